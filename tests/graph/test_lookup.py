"""What people type, and the filters of `list`."""

import pytest

from changegraph import Filters
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("415", "mill#415"),
        ("#415", "mill#415"),
        ("PR 415", "mill#415"),
        ("example/mill#415", "mill#415"),
        ("https://github.com/example/mill/pull/415/files", "mill#415"),
        ("1a2b3c4", "mill#450"),
        ("mill@1A2B3C4D5E6F7A8B", "mill#450"),
        ("v3.1", "mill@v3.1.0"),
        ("mill 3.1", "mill@v3.1.0"),
        ("soak", "api:mill:mill.soak"),
        ("`mill.soak()`", "api:mill:mill.soak"),
        ("WEGS", "api:mill:mill.weigh_each_grain_sack"),
        ("H100", "hw:h100"),
        ("sm_80", "hw:sm80"),
        ("mill", "project:mill"),
        ("grinder", "component:mill:grinder"),
    ],
)
def test_names_resolve(mill, typed, key):
    assert mill.show(typed).node.key == key


def test_a_mistyped_name_gets_suggestions(mill):
    with pytest.raises(UnknownKeyError, match=r"Did you mean api:mill:mill\.rinse"):
        mill.show("mill.rinze")


def test_another_projects_number_is_not_ours(mill):
    with pytest.raises(UnknownKeyError):
        mill.show("kiln#415")


def test_spellings_of_one_api_find_each_other_and_namesakes_stay_apart(graph_of):
    knowledge = graph_of(
        {
            "a.md": "# mill 1.0.0\n\n- Add `mill.Grid.fill` (#1)\n- Deprecate `Grid.fill` (#2)\n"
            "- Add `mill.Sack.fill` (#3)\n- Remove `fill` (#4)\n"
        }
    )
    assert {edge.subject for edge in knowledge.show("Grid.fill").edges} == {"mill#1", "mill#2"}
    assert {edge.subject for edge in knowledge.show("Sack.fill").edges} == {"mill#3"}
    with pytest.raises(AmbiguousKeyError) as raised:
        knowledge.show("fill")
    assert raised.value.candidates == ("api:mill:mill.Grid.fill", "api:mill:mill.Sack.fill")


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        (Filters(releases=("3.1",)), {412, 415, 418}),
        (Filters(releases=("3.0..3.1",), kinds=("fix",)), {415, 418}),
        (Filters(releases=("unreleased",)), {450, 452}),
        (Filters(statuses=("open",)), {460}),
        (Filters(hardware=("A100",)), {431}),
        (Filters(hardware=("MI300X",)), {436}),
        (Filters(backends=("rocm",)), {436}),
        (Filters(components=("grinder",), since="2026-05-12"), {452, 460}),  # the last has no date
    ],
)
def test_filters(mill, filters, numbers):
    found = mill.list(types=["pull-request"], filters=filters)
    assert {node.key for node in found.nodes} == {f"mill#{number}" for number in numbers}


@pytest.mark.parametrize(
    ("filters", "remedy"),
    [
        (Filters(projects=("mil",)), "Try: mill"),
        (Filters(hardware=("H1000",)), "h100"),
        (Filters(releases=("newest",)), "2.9..2.14"),
        (Filters(since="May"), "YYYY-MM-DD"),
    ],
)
def test_a_filter_that_names_nothing_is_an_error(mill, filters, remedy):
    with pytest.raises(InputError, match=remedy):
        mill.list(filters=filters)
