import pytest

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


def test_a_topic_that_the_sources_lack_gives_no_steps(mill):
    assert steps(mill.trace("kubernetes ingress certificates")) == []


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
