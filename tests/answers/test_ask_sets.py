"""Questions that ask for all of something."""

import pytest

from changegraph import KnowledgeBase
from changegraph.embeddings.keywords import KeywordIndex

NOTES = """# kiln changelog

The code of kiln is at https://github.com/example/kiln.

## 2.4.0 - 2026-06-20

### Features

- Add a glaze kernel, which requires Hopper or newer (#41)
- Add a drying kernel, which requires SM80 or newer (#42)
- Support Python 3.14 (#43)

### Bug fixes

#### ROCm

- Fix uneven heat in the last rack (#44)

#### Shelves

- Fix sagging shelves on ROCm (#45)
- Fix a crash of the shelf counter on CUDA, a regression in 2.1.0 (#46)

## 2.1.0 - 2026-02-10

### Features

- Add stacking of shelves (#21)
- Support Python 3.13 (#22)

### Removed

- Drop the coal burner (#23)

### Bug fixes

- Fix the timer on XPU (#24)

## 2.0.0 - 2025-11-03

### Bug fixes

- Fix the door latch (#11)
"""


@pytest.fixture(scope="module")
def kiln(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kiln")
    (folder / "CHANGELOG.md").write_text(NOTES)
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "CHANGELOG.md")
    return knowledge


def numbers(answer):
    return [int(result.keys[0].rpartition("#")[2]) for result in answer.results]


@pytest.mark.parametrize(
    ("question", "members"),
    [
        ("bug fixes in 2.4", [44, 45, 46]),
        ("what was fixed in the latest kiln release?", [44, 45, 46]),
        ("AMD fixes", [44, 45]),
        ("Intel GPU fixes", [24]),
        ("ROCm or XPU fixes", [24, 44, 45]),
        ("ROCm fixes outside the ROCm section", [45]),
        ("fixes in 2.4 that are not for ROCm", [46]),
        ("2.4 fixes without a crash", [44, 45]),
        ("fixes since 2.1", [44, 45, 46]),
        ("fixes before 2.4", [11, 24]),
        ("fixes from 2.0 to 2.1", [11, 24]),
        ("which fixes do I get by upgrading from 2.0 to 2.1?", [24]),
        ("features added in February 2026", [21, 22]),
        ("changes in 2025", [11]),
        ("fixes after 2026-02-10", [44, 45, 46]),
        ("which features work on an H100?", [41, 42]),
        ("which features work on an H100 but not on an A100?", [41]),
        ("what can't I use on a V100?", [41, 42]),
        ("Python 3.14 changes", [43]),
        ("list the fixes for the latch and the timer", [11, 24]),
        ("what was removed in 2.1?", [23]),
        ("what broke in 2.1?", [46]),
        ("anything new for XPU?", [24]),
    ],
)
def test_a_set_has_all_its_members_and_only_them(kiln, question, members):
    answer = kiln.ask(question)
    assert (numbers(answer), answer.total) == (members, len(members))


def test_a_cut_set_says_of_how_many(kiln):
    answer = kiln.ask("all bug fixes", limit=2)
    assert (len(answer.results), answer.total) == (2, 5)
    assert "Showing 2 of 5." in answer.notes


def test_a_range_names_the_releases_that_it_lacks(kiln):
    assert "No notes for kiln 2.2, 2.3." in kiln.ask("fixes from 2.1 to 2.4").notes


@pytest.mark.parametrize("question", ["bug fixes in 2.2", "security fixes", "fixes for Kubernetes"])
def test_an_empty_set_is_not_filled_from_elsewhere(kiln, question):
    assert not kiln.ask(question).results


def test_a_verb_is_no_plural(kiln):
    assert "wants: the best matches" in kiln.ask("the heat changes between racks").reading


def test_what_is_unmerged_is_listed_only_when_asked_for(mill):
    features = mill.ask("mill features")
    assert 460 not in numbers(features)
    assert "Left out as not merged: mill#460." in features.notes
    assert numbers(mill.ask("which PRs haven't been merged?")) == [444, 460]
    assert numbers(mill.ask("open PRs")) == [460]
    assert numbers(mill.ask("abandoned PRs")) == [444]


def test_a_benchmark_card_is_no_requirement(mill):
    assert numbers(mill.ask("which changes were benchmarked on an H100?")) == [450]
    assert numbers(mill.ask("which changes need an H100?")) == [431]


def test_a_second_project_is_part_of_the_topic(graph_of):
    notes = "# Changelog\n\n## 1.0\n\n### Fixes\n\n- {} (#1)\n- Oil the hinges (#2)\n"
    graph_of({"a/CHANGELOG.md": notes.format("Read kiln files again")}, project="mill")
    knowledge = graph_of({"b/CHANGELOG.md": notes.format("Fix the door")}, project="kiln")
    assert [result.keys for result in knowledge.ask("mill fixes for kiln").results] == [("mill#1",)]
    assert knowledge.ask("mill or kiln fixes").total == 4


def test_opening_verbs_are_read_only_where_the_other_conditions_hold(graph_of, monkeypatch):
    entries = [f"- Add shelf {number} (#{number})" for number in range(2, 40)]
    notes = "\n".join(["# kiln 1.0.0\n", "- Add a glaze kernel for gfx942 (#1)", *entries])
    knowledge, read = graph_of({"CHANGELOG.md": notes}), []
    terms_of = KeywordIndex.terms_of
    monkeypatch.setattr(KeywordIndex, "terms_of", lambda self, ids: read.extend(ids) or terms_of(self, ids))
    answer = knowledge.ask("which changes added support for gfx942?")
    assert ([result.keys for result in answer.results], len(read)) == ([("kiln#1",)], 1)


UNSORTED = """# oven changelog

## 1.1.0 - 2026-03-01

- Dropped support for Python 3.9 (#11)
- Loaves now rise twice as fast, which makes baking faster (#12)
- Add performance tests for the optimizer (#13)
- The thermostat no longer overshoots (#14)
- Fix the thermostat display (#15)
- Add a second thermostat (#16)
- Fix smoke alarms that were false (#17)
- Add a latch to open the door with one hand (#18)

### Removed

- The coal scuttle (#19)

## 1.0.0 - 2026-01-01

- Dropped support for Python 3.8 (#1)
- Added support for Python 3.13 (#2)
- Speed up `oven migrate` (#3)
"""


@pytest.fixture(scope="module")
def oven(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oven")
    (folder / "CHANGELOG.md").write_text(UNSORTED)
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "CHANGELOG.md", project="oven", rules_only=True)
    return knowledge


@pytest.mark.parametrize(
    ("question", "members"),
    [
        ("which changes made something faster?", [3, 12]),
        ("all thermostat fixes", [14, 15]),
        ("what was removed in 1.1?", [11, 19]),
        ("which Python versions were dropped?", [1, 11]),
        ("which Python versions are no longer supported?", [1, 11]),
        ("which fixes removed false alarms?", [17]),
        ("which changes let me open the door?", [18]),
        ("list the changes to oven migrate", [3]),
    ],
)
def test_a_set_is_found_where_no_heading_sorts_the_entries(oven, question, members):
    assert sorted(numbers(oven.ask(question))) == members


def test_a_member_whose_kind_is_guessed_is_owned_up_to(oven):
    answer = oven.ask("all thermostat fixes")
    assert answer.answer is None
    assert any("by likeness" in note for note in answer.notes)
