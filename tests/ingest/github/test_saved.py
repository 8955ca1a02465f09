"""Files that gh saved."""

import json

import pytest

from changegraph.errors import SourceError

HOME = "https://forge.example/acme/mill"
COMMIT = "1a2b3c4d5e6f" * 3 + "7a8b"


def listed(number, state="MERGED", **fields):
    """As `gh pr list --json` has it."""
    merged = state == "MERGED"
    return {
        "number": number,
        "title": f"Mahle feiner — Übung {number}",
        "body": None,
        "author": None,
        "state": state,
        "url": f"{HOME}/pull/{number}",
        "mergedAt": "2026-03-02T12:00:00Z" if merged else "0001-01-01T00:00:00Z",
        "mergeCommit": {"oid": COMMIT} if merged else None,
        "potentialMergeCommit": {"oid": "f" * 40},
        "commits": [{"oid": "e" * 40, "authors": [{"email": "miller@example.org"}]}],
    } | fields


ONE, TWO = listed(1), listed(2, "OPEN")


def dumps(*values, between="", **options):
    return between.join(json.dumps(value, ensure_ascii=False, **options) for value in values)


def graphql(*nodes, more=False):
    return {"data": {"repository": {"pullRequests": {"nodes": nodes, "pageInfo": {"hasNextPage": more}}}}}


SHAPES = {
    "array": dumps([ONE, TWO]).encode(),
    "paginated": dumps([ONE], [ONE, TWO], []).encode(),
    "slurped": dumps([[ONE], [TWO]]).encode(),
    "lines": dumps(ONE, TWO, between="\n").encode(),
    "search": dumps({"total_count": 2, "incomplete_results": False, "items": [ONE, TWO]}).encode(),
    "graphql": dumps(graphql(ONE, more=True), graphql(None, TWO)).encode(),
    "byte order mark": dumps([ONE, TWO], indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": dumps([ONE, TWO]).encode("utf-16"),
    "powershell's code page": dumps([ONE, TWO]).encode().decode("cp437").encode("utf-16"),
    "powershell's objects": dumps({"value": [ONE | {"mergedAt": "/Date(1772452800000)/"}, TWO]}).encode(),
}


@pytest.fixture
def ingest(knowledge, tmp_path):
    def save_and_ingest(content, name="pulls.json", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return knowledge.ingest(tmp_path / name, embed=False, **options)

    return save_and_ingest


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_reads_alike(ingest, knowledge, stored_bytes, shape):
    assert ingest(SHAPES[shape], "export.txt").warnings == ()
    nodes = knowledge.list(types=["pull-request"]).nodes
    assert {(node.key, node.title, node.status, node.date, node.commits) for node in nodes} == {
        ("mill#1", "Mahle feiner — Übung 1", "merged", "2026-03-02", (COMMIT,)),
        ("mill#2", "Mahle feiner — Übung 2", "open", None, ()),
    }
    assert b"example.org" not in stored_bytes()


def test_what_gh_api_saved_equals_a_fetch(github, ingest, fetch, knowledge, tmp_path):
    github.pull(415, "Keep the last sack", "Fixes #55. Broken by #398.", labels=["bug"])
    github.issue(55, "A sack is missing")
    github.release("v3.0.0", "- Keep the last sack (#415)")
    ingest(dumps(*map(github.listed, ("pulls", "issues", "releases"))))
    fetch(into=tmp_path / "fetched")
    fetched, types = type(knowledge)(tmp_path / "fetched"), ["pull-request", "issue", "release"]
    assert (knowledge.list(types=types), knowledge.edges()) == (fetched.list(types=types), fetched.edges())
    fetch()
    assert (knowledge.list(types=types), knowledge.edges()) == (fetched.list(types=types), fetched.edges())
    assert knowledge.validate().valid


def test_a_release_that_gh_viewed_and_the_files_of_a_pull_request(ingest, knowledge):
    release = {"tagName": "v3.0.0", "body": "- Sift (#1)", "publishedAt": "2026-03-05T09:00:00Z"}
    ingest(dumps(release, listed(1, files=[{"path": "src/sieve.py", "additions": 3}])), project="mill")
    node = knowledge.show("1").node
    assert (node.releases, node.files) == (("mill@v3.0.0",), ("src/sieve.py",))


def test_fields_that_were_not_asked_for_are_named(ingest, knowledge):
    bare = [
        {"number": 1, "title": "Sift", "state": "OPEN"},
        {"number": 2, "state": "CLOSED", "stateReason": ""},
    ]
    assert [
        "names no project" in warning or "`url`" in warning for warning in ingest(dumps(bare)).warnings
    ] == [True] * 2
    ingest(dumps(bare), project="mill")
    assert [
        (knowledge.show(key).node.type, knowledge.show(key).node.status) for key in ("mill#1", "mill#2")
    ] == [
        ("pull-request", "open"),
        ("issue", "closed"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        dumps([ONE, TWO])[:-40],
        dumps([ONE])[:-1] + ",",
        dumps([ONE], {"message": "Rate limit exceeded", "documentation_url": "https://forge.example"}),
        dumps(graphql(ONE, None) | {"errors": [{"type": "FORBIDDEN", "message": "Not for this token"}]}),
        dumps(graphql(ONE, more=True)),
        dumps({"incomplete_results": True, "items": [ONE]}),
    ],
    ids=["cut in an item", "cut between items", "error page", "partial data", "more pages", "search"],
)
def test_a_partial_file_is_read_and_reported(ingest, knowledge, numbers, content):
    (warning,) = ingest(content).warnings
    assert "is partial" in warning
    assert numbers("pull-request") == [1]
    assert knowledge.sources()[0].cut_off


def test_gh_s_default_limit_is_pointed_out(ingest):
    assert "--limit" in ingest(dumps([listed(number, "OPEN") for number in range(1, 31)])).warnings[0]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("[]", "holds no release"),
        ('{"name": "mill", "version": "1.0.0"}', "holds no release"),
        (dumps([{"number": 7, "title": "Harvest", "html_url": f"{HOME}/milestone/7"}]), "holds no release"),
        ('{"data": null, "errors": [{"type": "RATE_LIMITED", "message": "Slow down"}]}', "Slow down"),
        ('{"a":' * 100_000, "breaks off"),
    ],
    ids=["empty", "manifest", "milestones", "rate limit", "deep"],
)
def test_json_without_records_is_refused(ingest, content, said):
    with pytest.raises(SourceError, match=said):
        ingest(content)


def test_fields_of_the_wrong_type_are_passed_over(ingest, knowledge):
    odd = listed(1, title=7, labels={"nodes": [None, 3, {"name": "bug"}]}, mergeCommit="x", updatedAt="soon")
    ingest(dumps([odd, {"number": True, "title": "No"}, 3, None]))
    (node,) = knowledge.list(types=["pull-request"]).nodes
    assert (node.key, node.kinds, node.commits) == ("mill#1", ("fix",), ())


def test_a_document_that_opens_like_json_stays_a_document(ingest, numbers):
    ingest('{"draft": true}\n\n## 1.0.0\n- Sift (#9)\n', "CHANGELOG.md")
    assert numbers("pull-request") == [9]


def test_a_folder_gives_its_exports_and_names_other_json(knowledge, numbers, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "pulls.json").write_bytes(SHAPES["array"])
    (folder / "settings.json").write_text('{"theme": "rye"}')
    (warning,) = knowledge.ingest(folder, embed=False).warnings
    assert "settings.json" in warning
    assert numbers("pull-request") == [1, 2]


def test_gh_can_be_piped_in(command, tmp_path):
    assert command("ingest", "-", "--no-embed", cwd=tmp_path, stdin=json.dumps([ONE])).returncode == 0
    assert command("show", COMMIT[:7], "--json", cwd=tmp_path).json["node"]["key"] == "mill#1"


def test_an_item_whose_number_is_no_integer_is_not_dropped_in_silence(graph_of, tmp_path):
    (tmp_path / "prs.json").write_text(json.dumps([ONE, TWO | {"number": "2"}]))
    knowledge = graph_of({"a.md": "# mill 1.0\n\n- Oil the door (#7)\n"})
    assert "the number '2' is no integer" in knowledge.ingest(tmp_path / "prs.json", embed=False).warnings[0]
