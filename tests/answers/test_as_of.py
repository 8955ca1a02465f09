import json

import pytest

from changegraph import Filters, KnowledgeBase, as_json
from changegraph.errors import InputError, UnknownKeyError

RELEASES = [
    "## 1.2.0 (2025-06-01)\n\n- Remove `demo.old()` (#12)\n- Fix the sieve, broken since #11 (#20)\n"
    "- Add `demo.winnow` (#21)\n",
    "## 1.1.0 (2025-03-01)\n\n- Deprecate `demo.old()` (#12)\n- Speed up the sieve (#11)\n",
]
REQUEST = {
    "number": 20,
    "url": "https://github.com/example/demo/pull/20",
    "title": "Fix the sieve, broken since #11",
    "state": "MERGED",
    "createdAt": "2025-04-10T09:00:00Z",
    "mergedAt": "2025-05-20T09:00:00Z",
}


def built(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(*(folder / name for name in files), project="demo", embed=False, rules_only=True)
    return knowledge


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    files = {"NEWS.md": "\n".join(RELEASES), "pulls.json": json.dumps([REQUEST])}
    return built(
        tmp_path_factory.mktemp("demo"), files | {"old.md": "## 0.9.0\n\n- Fix the sieve's frame (#3)\n"}
    )


def test_the_past_is_the_graph_of_the_notes_of_that_day(tmp_path_factory):
    def held(knowledge, day=None):
        found = as_json((knowledge.list(as_of=day).nodes, knowledge.edges(as_of=day).edges))
        return json.dumps(found).replace('"line": 9', '"line": 3').replace('"line": 10', '"line": 4')

    now, then = (built(tmp_path_factory.mktemp("d"), {"NEWS.md": "\n".join(RELEASES[n:])}) for n in (0, 1))
    assert held(now, "2025-05-31") == held(then).replace('"end_line": 3', '"end_line": 9').replace(
        '"end_line": 4', '"end_line": 10'
    )
    assert held(now, "2025-06-01") == held(now)


def test_a_pull_request_is_unknown_then_open_then_merged_then_released(demo):
    with pytest.raises(UnknownKeyError):
        demo.show("20", as_of="2025-04-09")
    nodes = [demo.show("20", as_of=day).node for day in ("2025-04-10", "2025-05-20", "2025-06-01")]
    assert [(node.status, node.date, node.releases) for node in nodes] == [
        ("open", "2025-04-10", ()),
        ("merged", "2025-05-20", ()),
        ("merged", "2025-05-20", ("demo@v1.2.0",)),
    ]
    assert "Still open: demo#20." in demo.trace("11", as_of="2025-05-01").notes
    assert [step.keys for step in demo.trace("11", as_of="2025-04-01").steps] == [("demo#11",)]


def test_a_backport_lacks_the_fix_that_came_later(demo):
    required = [
        [pick.keys[0] for pick in demo.backport("11", as_of=day).required] for day in ("2025-04-01", None)
    ]
    assert ["demo#20" in keys for keys in required] == [False, True]


def test_a_search_finds_nothing_later_and_names_the_undated(demo):
    answer = demo.ask("sieve", as_of="2025-04-01")
    assert {result.keys[0] for result in answer.results + answer.near} == {"demo#11", "demo#3"}
    (note, *_) = demo.ask("fix the sieve's frame", as_of="2025-04-01").notes
    assert note.startswith("As of 2025-04-01") and "1 here: demo#3" in note
    assert demo.ask("demo.winnow").results and not demo.ask("demo.winnow", as_of="2025-04-01").results


def test_a_period_keeps_and_counts_the_undated(demo):
    filters = Filters(since="2025-05-01")
    listed, answer = (
        demo.list(types=["pull-request"], filters=filters),
        demo.ask("fix the sieve's frame", filters=filters),
    )
    assert {node.key for node in listed.nodes} == {"demo#3", "demo#20", "demo#21"}
    assert answer.results[0].keys == ("demo#3",)
    assert all(any("1 here: demo#3" in note for note in reply.notes) for reply in (listed, answer))


def test_the_command_takes_the_day_and_refuses_another_word(demo, command):
    shown = command("edges", "--as-of", "2025-04-01", "--json", cwd=demo.location.parent).json
    assert [edge["relation"] for edge in shown["edges"]] == ["deprecates"]
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        demo.list(as_of="spring'")
