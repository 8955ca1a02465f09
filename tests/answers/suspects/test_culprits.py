"""Ranking suspects on small real histories."""

import pytest

from changegraph.answers.suspects.code import CODE, NEWS, SUPPORT, bare_lines, tier
from changegraph.answers.suspects.culprits import confident_culprit, investigate
from changegraph.repository.git import Repository

SIEVE = """\
int sieve_flour(struct sieve *sieve, int grains)
{
    int passed = grains / sieve->mesh_width;
    sieve->shaken_total += passed;
    return passed;
}
"""
WEIGH = """
int weigh_sack(struct sack *sack, int tare_grams)
{
    int gross_grams = read_scale(sack->hook_number);
    int net_grams = gross_grams + tare_grams * sack->layers;
    record_weight(sack->ledger_page, net_grams);
    return net_grams;
}
"""
FAULTY = SIEVE + WEIGH


def mend(text):
    return text.replace(" + tare", " - tare")


@pytest.fixture
def culprit(clone):
    clone.commit("Sieve flour", {"mill.c": SIEVE})
    return clone.commit("Weigh sacks", {"mill.c": FAULTY})


def finding(clone, fix):
    return investigate(Repository(clone.path), fix)


def accused(clone, fix):
    return [found.commit for found in finding(clone, fix).culprits]


def test_the_writer_of_the_changed_line_comes_first_with_that_line(clone, culprit):
    later = FAULTY.replace("+= passed", "-= passed")
    clone.commit("Count down", {"mill.c": later})
    culprits = finding(clone, clone.commit("Fix weights", {"mill.c": mend(later)})).culprits
    first = culprits[0]
    assert (first.commit, first.title, first.date) == (culprit, "Weigh sacks", "2026-01-03")
    (evidence,) = first.evidence
    assert (evidence.source, evidence.line, evidence.rule) == ("mill.c", 11, "changed-line")
    assert evidence.quote == "int net_grams = gross_grams + tare_grams * sack->layers;"
    assert 0.7 < first.confidence <= sum(found.confidence for found in culprits) <= 1


def test_the_message_plays_no_part(clone, culprit):
    innocent = clone.git("rev-parse", "HEAD^")
    clone.git("branch", "other")
    silent = clone.commit("Adjust", {"mill.c": mend(FAULTY)}, on="2026-02-01")
    clone.git("switch", "other")
    telling = clone.commit(f"Fix sieve\n\nFixes: {innocent}", {"mill.c": mend(FAULTY)}, on="2026-02-01")
    assert finding(clone, telling) == finding(clone, silent)
    assert accused(clone, telling)[0] == culprit


@pytest.mark.parametrize(
    "restyled",
    [
        FAULTY.replace("    ", "\t"),
        FAULTY.replace("\n", "\r\n"),
        FAULTY.replace("layers;", "layers; /* net */"),
        WEIGH + SIEVE,
    ],
    ids=["indent", "line ends", "comment", "order"],
)
def test_restyling_takes_no_blame(clone, culprit, restyled):
    clone.commit("Second pass", {"mill.c": restyled})
    assert accused(clone, clone.commit("Fix weights", {"mill.c": mend(restyled)}))[0] == culprit


@pytest.mark.parametrize("rest", [None, SIEVE], ids=["renamed", "split"])
def test_code_is_followed_to_another_file(clone, culprit, rest):
    moved = WEIGH if rest else FAULTY
    clone.commit("Second pass", {"mill.c": rest, "src/wägen [1].c": moved})
    first = finding(clone, clone.commit("Fix weights", {"src/wägen [1].c": mend(moved)})).culprits[0]
    assert (first.commit, first.evidence[0].source) == (culprit, "src/wägen [1].c")


def test_a_fix_may_rename_its_file(clone, culprit):
    assert accused(clone, clone.commit("Fix weights", {"mill.c": None, "b.c": mend(FAULTY)}))[0] == culprit


def test_a_sweeping_rename_is_looked_past(clone, culprit):
    renamed = FAULTY.replace("layers", "plies").replace("mesh_width", "gauge")
    clone.commit("Shorter names", {"mill.c": renamed} | {f"part{n}.c": f"int plies{n};" for n in range(30)})
    first = finding(clone, clone.commit("Fix weights", {"mill.c": mend(renamed)})).culprits[0]
    assert (first.commit, first.evidence[0].rule) == (culprit, "earlier-form-of-changed-line")


def test_a_rewrite_that_made_the_fault_is_not_looked_past(clone):
    clone.commit("Weigh sacks", {"mill.c": mend(FAULTY)})
    culprit = clone.commit("Second pass", {"mill.c": FAULTY} | {f"part{n}.c": f"{n}" for n in range(30)})
    assert accused(clone, clone.commit("Fix weights", {"mill.c": mend(FAULTY)}))[0] == culprit


def test_commits_that_the_project_calls_cosmetic_are_never_accused(clone, culprit):
    shouted = FAULTY.replace("grams", "GRAMS").replace("sack", "SACK").replace("layers", "LAYERS")
    cosmetic = clone.commit("Second pass", {"mill.c": shouted})
    clone.commit("List it", {".git-blame-ignore-revs": f"# style\n{cosmetic}\n{'0' * 40}\nnonsense\n"})
    found = accused(clone, clone.commit("Fix weights", {"mill.c": mend(shouted)}))
    assert found[0] == culprit
    assert cosmetic not in found


def test_a_fix_that_only_adds_lines_blames_the_code_around_them(clone, culprit):
    later = FAULTY.replace("+= passed", "-= passed")
    clone.commit("Count down", {"mill.c": later})
    guarded = later.replace("    record_", "    if (net_grams < 0)\n        return 0;\n    record_")
    first = finding(clone, clone.commit("Refuse negative weights", {"mill.c": guarded})).culprits[0]
    assert (first.commit, first.evidence[0].rule) == (culprit, "beside-added-line")


def test_a_commit_that_deleted_what_the_fix_restores_is_accused(clone, culprit):
    without = FAULTY.replace("    record_weight(sack->ledger_page, net_grams);\n", "")
    deleter = clone.commit("Weigh faster", {"mill.c": without}, on="2027-06-01")
    assert deleter in accused(clone, clone.commit("Keep the ledger", {"mill.c": FAULTY}))[:2]


def test_tests_docs_and_news_count_only_without_other_code(clone, culprit):
    beside = dict.fromkeys(("tests/weigh.c", "docs/weigh.md", "NEWS"), "weigh(1)\nweigh(2)\n")
    writer = clone.commit("Describe weighing", beside)
    fix = clone.commit("Fix weights", {"mill.c": mend(FAULTY)} | dict.fromkeys(beside, "weigh(3)\n"))
    assert writer not in accused(clone, fix)
    assert accused(clone, clone.commit("Fix a test", {"tests/weigh.c": "weigh(4)\n"}))[0] == fix
    assert accused(clone, clone.commit("Fix the news", {"NEWS": "weigh(4)\n"})) == []


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"new.c": "int fresh;"},
        {"mill.c": FAULTY.replace("layers;", "layers; // net\n/* two\n lines */")},
        {"mill.c": FAULTY.replace("+ tare", "+\n        tare")},
        {"mill.c": b"\0\1\2"},
    ],
    ids=["empty", "new file", "comments", "rewrapped", "binary"],
)
def test_a_change_to_no_code_has_no_suspect(clone, culprit, files):
    found = finding(clone, clone.commit("Fix things", files))
    assert not found.culprits
    assert "nothing to blame" in found.notes[0]


def test_odd_bytes_and_lines_like_headers_keep_their_numbers(clone):
    odd = b"-- caf\xe9\x0c\r@@ x\n@@ -1 +1 @@\ndiff --git a b\n\\ y\n" + FAULTY.encode().rstrip()
    culprit = clone.commit("Weigh sacks", {"mill.c": odd})
    first = finding(clone, clone.commit("Fix", {"mill.c": odd.replace(b" + tare", b" - tare")})).culprits[0]
    assert (first.commit, first.evidence[0].line) == (culprit, 15)


def test_a_merge_is_judged_by_all_that_it_brought_in(clone, culprit):
    clone.git("switch", "-c", "mending")
    clone.commit("Fix weights", {"mill.c": mend(FAULTY)})
    clone.commit("Note it", {"NEWS": "Weights are right."})
    clone.git("switch", "main")
    assert accused(clone, clone.merge("mending", "Merge the fix"))[0] == culprit


def test_a_first_commit_has_no_suspect(clone):
    assert "first commit" in finding(clone, clone.commit("Begin", {"mill.c": FAULTY})).notes[0]


@pytest.mark.parametrize("depth", [1, 2])
def test_the_boundary_of_a_shallow_clone_is_never_accused(clone, culprit, tmp_path, depth):
    clone.commit("Unrelated")
    fix = clone.commit("Fix weights", {"mill.c": mend(FAULTY)})
    found = finding(clone.copy(tmp_path / "shallow", f"--depth={depth}"), fix)
    assert not found.culprits
    assert "--unshallow" in found.notes[0]


def test_a_bare_clone_with_its_own_settings_gives_the_same(clone, culprit, tmp_path):
    fix = clone.commit("Fix weights", {"mill.c": mend(FAULTY)})
    bare = clone.copy(tmp_path / "bare.git", "--bare")
    for setting in ("blame.ignoreRevsFile=absent", "blame.blankBoundary=true", "diff.noprefix=true"):
        bare.git("config", *setting.split("="))
    assert finding(bare, fix) == finding(clone, fix)


def test_only_confident_culprit_are_kept_for_edges(clone, culprit):
    clear = clone.commit("Fix weights", {"mill.c": mend(FAULTY)})
    lines = [f"int {name}_speed = 1;\n" for name in ("wheel", "stone", "hoist", "fan")]
    for count in range(1, 5):
        clone.commit("Add a speed", {"speeds.c": "".join(lines[:count])})
    muddled = clone.commit("Fix speeds", {"speeds.c": "".join(lines).replace("1", "2")})
    assert confident_culprit(Repository(clone.path), clear)[0] == culprit
    assert confident_culprit(Repository(clone.path), muddled) is None


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/latest.c", CODE),
        ("src/history.py", CODE),
        ("CMakeLists.txt", CODE),
        ("src/sieve_test.go", SUPPORT),
        ("src/SieveTest.java", SUPPORT),
        ("Documentation/sieve.xml", SUPPORT),
        ("CHANGELOG.md", NEWS),
        ("changelog/415.bugfix.rst", NEWS),
        ("Cargo.lock", NEWS),
    ],
)
def test_files_are_sorted_by_their_distance_from_the_product(path, expected):
    assert tier(path) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.c", 'open("a//b"); // c\n/* d\ne */ *p = 1;\n#if X', ['open("a//b");', "", "*p = 1;", "#if X"]),
        ("a.rs", "fn f(x: &'a str) // it's", ["fn f(x: &'a str)"]),
        ("a.py", 'def f():\n  """A\n  b"""\n  g("#") # c', ["def f():", "", "", 'g("#")']),
        ("a.sh.in", "echo ${#words} # c", ["echo ${#words}"]),
        ("a.unknown", "a // b # c", ["a // b # c"]),
    ],
)
def test_comments_are_known_by_the_language(path, text, expected):
    assert bare_lines(path, text.split("\n")) == expected
