import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError, UnknownKeyError


def steps(thread):
    return [step.keys[0] for step in thread.steps]


@pytest.mark.parametrize("start", ["398", "415", "418"])
def test_a_key_gives_its_chain_in_both_directions_oldest_first(mill, start):
    thread = mill.trace(start)
    assert steps(thread) == ["mill#398", "mill#415", "mill#418"]
    assert {step.basis for step in thread.steps} == {"stated"}


def test_depth_bounds_the_walk_and_says_so(mill):
    thread = mill.trace("398", depth=1)
    assert steps(thread) == ["mill#398", "mill#415"]
    assert any("--depth" in note for note in thread.notes)


def test_a_topic_gives_its_thread_and_nothing_else(mill):
    assert steps(mill.trace("parallel grinding")) == ["mill#444", "mill#450", "mill#451", "mill#452"]


@pytest.mark.parametrize("topic", ["kubernetes ingress certificates", "the"])
def test_a_topic_that_the_sources_lack_gives_no_steps(mill, topic):
    assert steps(mill.trace(topic)) == []


def test_work_on_the_same_api_joins_as_inferred(mill):
    thread = mill.trace("440")
    assert [(step.keys[0], step.basis) for step in thread.steps] == [
        ("mill#390", "inferred"),
        ("mill#412", "inferred"),
        ("mill#440", "stated"),
    ]


def test_an_unknown_number_is_not_taken_for_a_topic(mill):
    with pytest.raises(UnknownKeyError):
        mill.trace("mill#9999")


def test_a_cycle_ends(graph_of):
    knowledge = graph_of({"a.md": "# mill 1.0.0\n\n- Revert #2 (#1)\n- Revert #1 (#2)\n"})
    thread = knowledge.trace("1")
    assert (steps(thread), len(thread.edges)) == (["mill#1", "mill#2"], 2)


def test_a_hub_is_reached_but_not_walked_through(graph_of):
    fixes = "".join(f"- Mend part {n}, a regression from #1 (#{n})\n" for n in range(2, 22))
    knowledge = graph_of({"a.md": f"# mill 1.0.0\n\n- Rewrite it all (#1)\n{fixes}"})
    assert steps(knowledge.trace("7")) == ["mill#1", "mill#7"]
    assert len(knowledge.trace("1").steps) == 21


def test_matches_of_one_component_are_joined_by_inferred_edges(graph_of):
    rows = [
        "perf(sieve): shake the mesh sideways",
        "fix(oven): bake evenly",
        "fix(sieve): shake the mesh gently",
    ]
    table = "".join(f"| #{day} | 2026-05-0{day} | {row} |\n" for day, row in enumerate(rows, 1))
    knowledge = graph_of({"a.md": f"| PR | Merged | Summary |\n|---|---|---|\n{table}"}, project="mill")
    (edge,) = knowledge.trace("shaking the mesh").edges
    assert (edge.subject, edge.object, edge.basis) == ("mill#3", "mill#1", "inferred")


def test_open_work_on_the_component_that_a_topic_names_is_told(graph_of):
    rows = [
        "merged | fix(grain-sieve): strengthen the sieve against stones",
        "open | feat(grain-sieve): take a finer mesh",
        "open | Let the grain sieve run backwards",
        "open | Buy grain in bulk",
        "closed | feat(grain-sieve): shake harder",
    ]
    table = "".join(f"| #{number} | {row} |\n" for number, row in enumerate(rows, 1))
    knowledge = graph_of({"a.md": f"| PR | Status | Summary |\n|---|---|---|\n{table}"}, project="mill")
    assert "Still open: mill#2, mill#3." in knowledge.trace("strengthening the sieve").notes


def test_an_api_that_no_source_names_has_no_thread(mill):
    with pytest.raises(UnknownKeyError):
        mill.trace("mill.thresh")


def test_the_key_of_a_card_is_not_searched_as_a_topic(mill):
    with pytest.raises(InputError, match="changegraph show"):
        mill.trace("hw:h100")


def test_a_thread_names_the_missing_releases_in_which_it_may_go_on(mill):
    assert "No notes for mill 3.2." in mill.trace("415").notes
    assert "No notes for mill 3.2." not in mill.trace("436").notes


def test_a_key_among_words_starts_the_thread_and_dates_ascend(graph_of):
    notes = (
        "# mill changelog\n\n## 1.2.0 - 2026-03-01\n\n- Oil the wheel (#3)\n"
        "- Mend a regression in the roof (#4)\n\n"
        "## 1.1.0 - 2026-02-01\n\n- Revert #3 (#2)\n"
    )
    thread = graph_of({"CHANGELOG.md": notes}, rules_only=True).trace("mill#3 regression")
    assert [step.keys[0] for step in thread.steps] == ["mill#2", "mill#3"]


def test_a_commit_without_the_words_joins_by_the_files_of_those_that_have_them(new_clone, tmp_path):
    clone = new_clone("mill")
    for number, chore in enumerate(["Paint the barn", "Oil the wheel", "Feed the cat", "Sweep the yard"]):
        clone.commit(chore, {f"chore{number}.py": "1"})
    clone.commit("Add a sieve for coarse flour", {"sieve/flour.py": "1"})
    clone.commit("Shake the flour sieve harder", {"sieve/flour.py": "2"})
    clone.commit("Stop the mesh from clogging", {"sieve/flour.py": "3"})
    clone.commit("Stop the gutter from clogging", {"roof.py": "1"})
    knowledge = KnowledgeBase(tmp_path / "workspace")
    knowledge.ingest(tmp_path / "mill", rules_only=True)
    assert {step.title for step in knowledge.trace("flour sieve").steps} == {
        "Add a sieve for coarse flour",
        "Shake the flour sieve harder",
        "Stop the mesh from clogging",
    }


def test_a_long_thread_keeps_every_title_that_has_the_topic(graph_of):
    entries = "".join(f"- Mend part {number} of the flour sieve (#{number})\n" for number in range(1, 61))
    knowledge = graph_of({"a.md": f"# mill 1.0.0\n\n{entries}- Paint the barn (#99)\n"}, rules_only=True)
    assert steps(knowledge.trace("flour sieve")) == [f"mill#{number}" for number in range(1, 61)]


def test_an_api_is_followed_into_entries_that_name_it_without_markup(graph_of):
    notes = "# mill 1.0.0\n\n- Add `GrainSieve` (#1)\n- Oil the wheel (#2)\n- GrainSieve rattles less (#3)\n"
    assert steps(graph_of({"a.md": notes}, rules_only=True).trace("GrainSieve")) == ["mill#1", "mill#3"]


def test_a_thread_ends_with_the_open_work_that_is_most_like_it(tmp_path):
    rows = [
        "merged | Harden the oven against cracks when baking bread",
        "merged | Harden the oven door for baking large loaves of bread",
        "merged | Harden the oven floor so that bread bakes evenly",
        "merged | Paint the barn",
        "merged | Feed the cat",
        "open | Bake two loaves of bread at once",
        "open | Give the barn a red roof",
    ]
    table = "".join(f"| #{number} | {row} |\n" for number, row in enumerate(rows, 1))
    (tmp_path / "a.md").write_text(f"| PR | Status | Summary |\n|---|---|---|\n{table}")
    knowledge = KnowledgeBase(tmp_path / "workspace")
    knowledge.ingest(tmp_path / "a.md", project="mill", rules_only=True)
    thread = knowledge.trace("oven hardening")
    assert steps(thread) == ["mill#1", "mill#2", "mill#3", "mill#6"]
    assert thread.steps[-1].why == ("open, and most like this work",)
