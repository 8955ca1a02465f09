"""One changelog in many dialects, formats that have fields, and what is said when reading fails."""

from pathlib import Path

import pytest

CASES = Path(__file__).with_name("dialects.txt").read_text(encoding="utf-8").split("\n.... ")[1:]
OLDER = "\n## 1.2.0\n\n- Add the hopper\n"


def placed(passages):
    return [(passage.release, passage.text) for passage in passages if passage.role == "entry"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:40])
def test_a_dialect(read, case):
    name, _, text = case.partition("\n")
    document = read(text + "\n", name)
    for words, release in (("Add the hopper", "mill@v1.2.0"), ("Fix the sieve", "mill@v1.1.0")):
        (entry,) = (each for each in document.passages if words in each.text)
        assert (entry.release, entry.role) == (release, "entry")
        assert any(words in line for line in text.split("\n")[entry.line - 1 : entry.end_line])
    assert (sorted(document.coverage.releases), document.warnings) == (["mill@v1.1.0", "mill@v1.2.0"], ())


@pytest.mark.parametrize("opening", ["```", "```python", "~~~", "<!-- to do", "<pre>"])
@pytest.mark.parametrize(
    "below", ["", "\n```\ngrind()\n```\n", "\n```sh\nmill\n```\n\n## 1.1.0\n\n- Oil it\n"]
)
def test_what_is_left_open_loses_no_release(read, opening, below):
    document = read(f"## 1.3.0\n\n- Soak it\n\n{opening}\nsoak()\n\n- Dry it\n{OLDER}{below}", "CHANGELOG.md")
    assert placed(document.passages)[1:3] == [("mill@v1.3.0", "Dry it"), ("mill@v1.2.0", "Add the hopper")]
    assert [warning.partition(" ")[0] for warning in document.warnings] == ["CHANGELOG.md:5:"]


def test_an_open_fence_in_plain_text(read):
    document = read("1.3.0\n=====\n\n- Soak it\n\n```\nsoak()\n\n1.2.0\n=====\n\n- Dry it\n", "NEWS")
    assert placed(document.passages)[-1] == ("mill@v1.2.0", "Dry it")
    assert document.warnings[0].startswith("NEWS:6: this code fence is never closed")


def test_a_sample_of_a_changelog_stays_code(read):
    document = read(f"## 1.3.0\n\n- Print this:\n\n```\n## 9.0.0\n- Oats\n```\n{OLDER}", "CHANGELOG.md")
    assert document.coverage.releases == ("mill@v1.3.0", "mill@v1.2.0")


@pytest.mark.parametrize("heading", ["mill (development version)", "mill 1.2.0.9000", "1.3.0-SNAPSHOT"])
def test_a_development_version_is_merged_and_unreleased(entries, heading):
    new, old = entries(f"# {heading}\n\n* Soak it\n\n# mill 1.2.0\n\n* Dry it\n", "NEWS.md")
    assert (new.status, new.release, old.release) == ("merged", None, "mill@v1.2.0")


@pytest.mark.parametrize("joint", ["<br>", " / ", "</h1><h2>"])
def test_a_release_series(entries, joint):
    title = f"<h1>Mill 12 Release Series{joint}Changes, New Features, and Fixes</h1>"
    (entry,) = entries(f"<html>{title}<ul><li>The soaker is gone.</li></ul>")
    assert (entry.release, entry.kinds) == ("mill@v12", ())


def test_a_reno_note(read):
    note = """
        ---
        prelude: >
            Oats at last.
        upgrade:
          - |
            ``soak`` is gone.

            Use ``steep``.
        issues:
          - The sieve still jams.
        fixes:
          - 'It doesn''t leak.'
    """
    document = read(note, "releasenotes/notes/oats-0123456789abcdef.yaml")
    assert [(p.line, p.role, p.kinds, p.text) for p in document.passages] == [
        (3, "prose", (), "Oats at last."),
        (6, "entry", ("breaking",), "soak is gone.\nUse steep."),
        (10, "prose", (), "The sieve still jams."),
        (12, "entry", ("fix",), "It doesn't leak."),
    ]
    assert document.warnings == ()


def test_blurb(graph_of):
    entry = ".. date: 2026-01-05-10-00-00\n.. gh-issue: {}\n.. nonce: aB3\n{}.. section: {}\n\n{}\n"
    notes = [
        entry.format(71, ".. release date: 2026-03-02\n", "Security", "Check the\nsack's size."),
        entry.format(72, "", "Library", "Add the hopper."),
    ]
    files = {
        "mill/Misc/NEWS.d/3.1.0a1.rst": "\n..\n\n".join(notes),
        "mill/Misc/NEWS.d/next/Security/2026-04-01-10-00-00.gh-issue-73.x_Y-z.rst": "Lock the bin.\n",
    }
    nodes = graph_of(files, rules_only=True, project="mill").list().nodes
    assert {(n.title, n.releases, "security" in n.kinds) for n in nodes if n.passages} == {
        ("Check the sack's size", ("mill@v3.1.0a1",), True),
        ("Add the hopper", ("mill@v3.1.0a1",), False),
        ("Lock the bin", (), True),
    }
    assert {"mill#71", "mill#73"} < {node.key for node in nodes}


def test_a_rebuild_without_a_version_is_in_no_release(entries):
    spec = "%changelog\n* Tue Mar 03 2026 M - 1.2.0-2.fc44\n- Oil it\n\n* Mon Mar 02 2026 M\n- Rebuild\n"
    assert [(e.release, e.date) for e in entries(spec)] == [("mill@v1.2.0-2", None), (None, "2026-03-02")]


@pytest.mark.parametrize(
    ("name", "text", "release"),
    [
        ("UPGRADING.md", "# Upgrading\n\n## From 1.x to 2.0\n\n### Sacks", "2.0"),
        ("UPGRADING.md", "# Upgrading\n\n## 1.4 -> 1.5", "1.5"),
        ("docs/migration.md", "# Migrating to Mill 3", "3"),
        ("docs/migration.md", "# Migration guide\n\nMill V2 introduces sacks.\n\n## Python 3.12", "2"),
        ("docs/migration.md", "# v4 Migration Guide", "4"),
        ("UPGRADE-2.1.md", "# Read this first", "2.1"),
        ("docs/release-notes/2.2.md", "# Notes\n\n## Python 3.12", "2.2"),
        ("docs/migration.md", "# Migrating to Python 3.12", None),
        ("CHANGELOG.md", "## 2.1.0\n\n### Migrating to 3.0", "2.1.0"),
    ],
)
def test_a_guide_is_of_the_release_that_it_names(read, name, text, release):
    assert read(f"{text}\n\n- Soaking is gone\n", name).passages[-1].release == (
        release and f"mill@v{release}"
    )


@pytest.mark.parametrize("end", ["(#12", "(#7, #1", "([#12](https://example.org/acme/mill/pull/1"])
def test_a_number_that_is_cut_through_is_not_read(read, end):
    document = read(f"## 1.0.0\n\n- Oil it {end}")
    assert (document.coverage.cut_off, "#1" in document.passages[0].text) == (True, False)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# Changelog\n\n- Oil it\n- Dry it\n", "CHANGELOG:3: no release was found"),
        ("## 1.1.0\n\n```\noil()\n```\n\n## 1.0.0\n", "no entry was found"),
        ("## 1.3.0\n\n- Oil it\n\n```\n\n## 1.2.0\n\n```\n", "CHANGELOG:7: '## 1.2.0' looks like"),
        (
            "".join(f"@@ our long awaited drop 1.{n} @@\n\n- Oil\n\n" for n in (3, 2, 1)),
            "CHANGELOG:1: '@@",
        ),
        ("## 1.0.0\n\n- Oil it\n" + "  and the next wheel; then\n" * 40, "CHANGELOG:3: most of the file"),
    ],
)
def test_a_misreading_is_told_with_its_line(read, text, said):
    assert any(said in warning for warning in read(text, "CHANGELOG").warnings)


def test_a_review_and_a_topic_are_no_misreading(read):
    assert read("# Mill review\n\nIn March, #12 made the sieve faster.\n").warnings == ()
    assert read("## 1.2.0\n\n### CUDA 13.0\n\n- Oil it\n\n### Python 3.9\n\n- Dry it\n").warnings == ()


def test_marks_that_an_upgrade_must_list(graph_of):
    notes = """# Mill changelog

## 2.0.0

### Commits

* [[`1a2b3c4d5e`](https://github.com/acme/mill/commit/1a2b3c4d5e)] - **(SEMVER-MAJOR)** **fs**: wide bins (#1)
* **(SEMVER-MINOR)** **fs**: taller bins (#2)

### Semver-Major Commits

* Rounder stones (#3)

### Compatibility Notes

* Flatter sieves (#4)

### Changes in behavior

* Slower wheels (#5)

## 1.0.0
"""
    knowledge = graph_of({"CHANGELOG.md": notes}, rules_only=True)
    listed = {
        change.keys[0]: change.section for change in knowledge.upgrade("mill", "1.0.0", "2.0.0").changes
    }
    assert listed == {"mill#1": "breaking", "mill#3": "breaking", "mill#4": "breaking", "mill#5": "behaviour"}
    assert knowledge.show("mill#1").node.title == "wide bins"


def test_titles_advisories_and_second_names(graph_of):
    notes = """Changes
=======

3.7.1
-----

- ``--fast`` is new (#1)
- -1 is now a size (#2)
- Check the sack. :ghsa:`2222-3333-4444`
- Check the bin. :cve:`2026-1234`
- Oil the wheel, broken since 3.7 beta1 (#3)

3.6.90 (3.7 beta1)
------------------

- Add the wheel
"""
    knowledge = graph_of({"CHANGES.rst": notes}, rules_only=True, project="mill")
    assert [knowledge.show(n).node.title for n in ("#1", "#2")] == ["--fast is new", "-1 is now a size"]
    for advisory in ("GHSA-2222-3333-4444", "CVE-2026-1234"):
        found = knowledge.ask(advisory).results[0]
        assert advisory[5:] in found.evidence[0].quote
        assert "security" in knowledge.show(found.keys[0]).node.kinds
    assert [edge.object for edge in knowledge.show("#3").edges] == ["mill@v3.6.90"]
    assert knowledge.show("mill@v3.7beta1").node.key == "mill@v3.6.90"
    assert [n.key for n in knowledge.list().nodes if n.type == "release"] == ["mill@v3.6.90", "mill@v3.7.1"]
