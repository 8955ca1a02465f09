"""What GitHub cuts short, and when its closing keywords count."""

import json

import pytest

HOME = "https://github.com/acme/mill"


@pytest.fixture
def saved(ingested, tmp_path):
    def ingest(*items):
        (tmp_path / "saved.json").write_text(json.dumps(items))
        return ingested(tmp_path / "saved.json", rules_only=True)

    return ingest


def pull(**fields):
    return {"number": 7, "title": "Oil it", "state": "MERGED", "url": f"{HOME}/pull/7", **fields}


@pytest.mark.parametrize(
    ("fields", "relation"),
    [
        ({}, "closes"),
        ({"baseRefName": "main"}, "closes"),
        ({"baseRefName": "release/1.x"}, "references"),
        ({"base": {"ref": "next", "repo": {"default_branch": "next"}}}, "closes"),
        ({"base": {"ref": "main", "repo": {"default_branch": "next"}}}, "references"),
    ],
)
def test_only_the_default_branch_closes_an_issue(saved, fields, relation):
    graph = saved(pull(body="Fixes #101", **fields))
    assert (graph.edges("#7"), graph.node("#101").type) == ({(relation, "mill#101")}, "issue")


@pytest.mark.parametrize(
    ("fields", "warnings"), [({}, 1), ({"changedFiles": 150}, 1), ({"changedFiles": 100}, 0)]
)
def test_gh_stops_at_a_hundred_files(saved, fields, warnings):
    graph = saved(pull(files=[{"path": f"{n}.c"} for n in range(100)], **fields))
    assert sum("gh stops at 100" in warning for warning in graph.warnings) == warnings


def test_notes_that_end_inside_a_number(saved):
    graph = saved(
        {"tagName": "v1.0.0", "url": f"{HOME}/releases/tag/v1.0.0", "body": "- Dry it (#3)\n- Oil it (#12"}
    )
    assert [node.key for node in graph.knowledge.list().nodes if "#" in node.key] == ["mill#3"]
    assert graph.knowledge.sources()[0].cut_off
