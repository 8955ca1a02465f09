"""One-line answers, where the entry or the question is not in the plainest words."""

import pytest

from changegraph import KnowledgeBase

MILL = """# mill changelog

## 4.0.0 - 2026-06-01

- Remove deprecated `Mill::Chute`
- `hopper.tip_over` is removed
- `winnow_all` removed
- Support for tidal wheels
- Add a gauge for the sluice
- The dependency on horsehair is removed
- Drop support for Node.js v13.x

## 3.1.1 - 2026-04-01

- Revert "Bump sieve from 1.4 to 1.6"
- Revert "Require bolt >= 2.5"
- Fix "config.sacks.setLabel is not a function" for empty sacks

## 3.1.0 - 2026-03-01

- Bump sieve from 1.4 to 1.6
- Require bolt >= 2.5
- Update MSRV from 1.88 to 1.92
- Python 3.13 compatibility.
- Deprecate `Grinder(count=...)`
- Calling `mill.dust_off` is deprecated
- `mill.knock_once` now emits a deprecation warning
- In `mill.yard`, the `SackCart` class is deprecated
- Deprecate the `mill.loft` module. Use `attic` instead
- Add `mill.fill_sacks`. `mill.pour_out` is deprecated in favor of this
- `Hopper.tip_over` is deprecated
- The `pace` of `mill.grind` can now be set to `FULL_TILT`

## 3.0.0 - 2026-01-01

- Remove `Mill::Chute` from the default machines
- Remove `Mill::Sack#tie_up`
- `lid_size` replaces `lid_width`
- Rename `stone_gap` to `stone_distance`, and deprecate the old name
- Remove `mill.sweep_up`, add `mill.hoover` to the yard
- Some `mill.weigh_sack` parameters have been renamed, the old names are deprecated
- The `label` argument to `SackPress` and `SackScale` has been renamed to `tag`
- `flax_twine` is no longer used
- `mill.bag_up` no longer uses jute
- Bump minimum versions of gear and belt to 0.16 and 1.4, respectively
- Require bolt >= 2.0
- Require Rust 1.80
- Drop support for Node.js 10
- Add the `name` option to `mill.stamp_sack`
- These are renamed, and the old names are deprecated:
  - `mill.wet_down()` → `mill.damp_down()`
- Coarse rye meals are now supported

## 2.0.0 - 2025-01-01

- Add `mill.stamp_sack`
- Add support for making meal of rye in coarse form
- Add wet grain drying
- Add secure label hashing
- Fix a race in the ledger
- Fix the sluice on frosty days
- Passing `chaff_bin` to a sifter is deprecated
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mill")
    (folder / "mill.md").write_text(MILL, encoding="utf-8")
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "mill.md", project="mill", rules_only=True)
    return knowledge


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("when was winnow_all removed?", "Removed in mill 4.0.0"),
        ("when was Mill::Chute removed?", "Removed in mill 4.0.0"),
        ("when was Hopper.tip_over removed?", "Removed in mill 4.0.0"),
        ("when was lid_width removed?", "Replaced in mill 3.0.0"),
        ("does mill 2.0 have lid_width?", "Yes, it was only renamed in mill 3.0.0"),
        ("when did mill stop using flax_twine?", "Removed in mill 3.0.0"),
        ("when did mill stop depending on horsehair?", "Removed in mill 4.0.0"),
        ("when was stone_gap deprecated?", "Deprecated in mill 3.0.0"),
        ("when was mill.dust_off deprecated?", "Deprecated in mill 3.1.0"),
        ("when was mill.knock_once deprecated?", "Deprecated in mill 3.1.0"),
        ("when was SackCart deprecated?", "Deprecated in mill 3.1.0"),
        ("which version deprecated the count argument of Grinder?", "Deprecated in mill 3.1.0"),
        ("when did mill start warning about stone_gap", "Deprecated in mill 3.0.0"),
        ("which mill first supported python 3.13?", "Added in mill 3.1.0"),
        ("when did mill.stamp_sack get the name option?", "Added in mill 3.0.0"),
        ("when was FULL_TILT introduced?", "First named in mill 3.1.0"),
        ("when did mill add coarse rye meal?", "Added in mill 2.0.0"),
        ("does mill 3.1 have tidal wheels?", "No, it was only added in mill 4.0.0"),
        ("is mill 3.0 new enough for mill.fill_sacks", "No, it was only added in mill 3.1.0"),
        ("our old bakery runs mill 3.0. can we use tidal wheels?", "No, it was only added in mill 4.0.0"),
        ('which release fixed "config.sacks.setLabel is not a function"?', "Fixed in mill 3.1.1"),
    ],
)
def test_the_line_answers_what_was_asked(notes, question, opening):
    assert (notes.ask(question).answer or "").startswith(opening)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("which version of sieve does mill 3.1.0 need?", "mill 3.1.0 uses sieve 1.6"),
        ("which version of sieve does mill 3.1.1 need?", "mill 3.1.1 uses sieve 1.4"),
        ("which version of bolt does mill 3.1.1 need?", "mill 3.1.1 needs bolt 2.0 or newer"),
        ("which version of belt does mill 3.0 need?", "mill 3.0 needs belt 1.4 or newer"),
        ("what is the minimum Rust for mill 3.0?", "mill 3.0 needs Rust 1.80 or newer"),
        ("what is the MSRV of mill 3.1?", "mill 3.1 needs Rust 1.92 or newer"),
        ("does mill 4.0 support Node 12?", "Yes,"),
        ("does mill 4.0 support Node 13?", "No,"),
    ],
)
def test_a_minimum_is_the_one_that_stands(notes, question, opening):
    assert (notes.ask(question).answer or "").startswith(opening)


@pytest.mark.parametrize(
    ("question", "way_out"),
    [
        ("what replaced mill.pour_out?", "mill.fill_sacks"),
        ("what replaced mill.sweep_up?", "mill.hoover"),
        ("new name for lid_width", "lid_size"),
        ("ImportError: cannot import name 'hoist' from 'mill.loft'", "attic"),
        ("cannot import name 'lid_width' from 'mill' when I run it. How do I fix that?", "lid_size"),
        ("NameError: uninitialized constant Mill::Chute", "removed in mill 4.0.0"),
    ],
)
def test_the_line_names_the_way_out(notes, question, way_out):
    assert way_out in (notes.ask(question).answer or "")


@pytest.mark.parametrize(
    "question",
    [
        "when was Mill::Sack removed?",  # only a method of it was
        "when was mill.weigh_sack deprecated?",  # only some parameters were
        "when was SackScale removed?",  # only an argument of it was renamed
        "when was mill.damp_down deprecated?",  # it is the new name
        "when was flax_twine removed?",  # it may only be idle
        "when did mill stop supporting mill.bag_up?",  # only jute went
        "when did mill add the sluice?",  # it was fixed before its gauge came
        "when did mill stop passing chaff_bin to a sifter",  # it only warns
        "AttributeError: 'NoneType' object has no attribute 'lid_width'",  # the value is wrong
        "which release fixed the wet grain explosion?",  # no addition is a fix
        "when did mill add grain insurance?",  # one word of two is not the feature
        "when did mill add blake3 label hashing?",
        "which release fixed the race in the granary elevator?",
    ],
)
def test_a_doubt_gives_no_line(notes, question):
    assert notes.ask(question).answer is None


@pytest.mark.parametrize(
    "symptom",
    [
        "the sluice sticks when frosty days come to the Highlands",
        "frosty days give SluiceError instead of an open sluice",
        "the sluice stopped working on frosty days after going from 2.0 to 3.0",
    ],
)
def test_a_symptom_with_a_word_that_asks_is_searched_for(notes, symptom):
    answer = notes.ask(symptom)
    assert answer.answer is None
    assert "Fix the sluice on frosty days" in answer.results[0].title


def test_the_type_of_a_warning_is_no_missing_name(notes):
    answer = notes.ask("MillDeprecationWarning: mill.knock_twice is deprecated")
    assert not any("MillDeprecationWarning" in note for note in answer.notes)
