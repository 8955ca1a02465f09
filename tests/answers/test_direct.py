"""One-line answers, on changelogs in the plainest words."""

import pytest

from changegraph import Filters, KnowledgeBase

MILL = """# mill changelog

## Unreleased

- Remove `mill.whistle` (#70)

## 3.1.0 - 2026-06-01

- Fix a crash of the hopper on wet grain, a regression in 3.0.0 (#61)
- Escape sack labels in the ledger, CVE-2026-1234 (#62)
- Add `mill.weigh_sack` (#63). Thanks @millwright.

## 2.1.2 - 2026-05-20

- Escape sack labels in the ledger, CVE-2026-1234 (#64)

## 3.0.0 - 2026-03-02

- Sweep the floor (#52)
- Changed `Sack.EMPTY` to `Sack.NONE` to avoid a clash (#54)
- The ledger no longer uses papyrus (#55)
- `mill.winnow`, deprecated since 1.5, is removed (#56)
- The `lid` attribute of `Hopper` is removed. It let dust in. Use `cover` instead (#57)
- Remove `mill.weigh` error handling (#58)

## 3.0.0rc1 - 2026-02-01

- Remove `mill.soak`; use `mill.rinse` instead (#50)
- Drop support for Python 3.8 and 3.9 (#51)
- Remove the `speed` argument of `mill.grind` (#53)

## 2.1.1 - 2025-11-03

- Require sieve >= 1.4 (#41)
- `mill.bolt` is deprecated, and will be removed for good in 3.0 (#42)

## 2.1.0 - 2025-10-01

- Deprecate `mill.soak` (#30)
- Drop support for Python 3.7 (#31)

## 2.0.0 - 2025-01-15

- Add `mill.soak` (#20)
- Add `mill.grind` (#21)
- Add `mill.whistle` (#22)
"""
OVEN = "# oven changelog\n\n## 2.0.0 - 2024-04-04\n\n- Add `oven.bake` (#1)\n"
KILN = """kiln changelog
==============

Version 1.3.0
-------------

Released 2024-09-09

- Require Python 3.12 or newer.

Version 1.2.0
-------------

Released 2024-06-06

- Dropped support for Python3.8, declared support for Python 3.13.

Version 1.1.0
-------------

- Fix the draught of the chimney.
"""


@pytest.fixture(scope="module")
def bakery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bakery")
    knowledge = KnowledgeBase(folder / ".changegraph")
    for project, text in (("mill", MILL), ("oven", OVEN), ("kiln", KILN)):
        (folder / f"{project}.md").write_text(text, encoding="utf-8")
        knowledge.ingest(folder / f"{project}.md", project=project, embed=False, rules_only=True)
    return knowledge


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("when did mill 2.1 come out?", "mill 2.1.0 was released on 2025-10-01: “2.1.0 - 2025-10-01”"),
        ("what is the newest mill?", "The latest release of mill in the sources is 3.1.0"),
        ("what was the last mill 2.x release?", "The latest release of mill 2.x in the sources is 2.1.2"),
        ("how many releases did mill have in 2025?", "The sources hold 3 releases of mill"),
        ("which version added mill.weigh_sack?", "Added in mill 3.1.0 (2026-06-01): “Add mill.weigh_sack"),
        ("when was mill.soak deprecated?", "Deprecated in mill 2.1.0 (2025-10-01), and removed in"),
        ("when was mill.soak removed?", "Removed in mill 3.0.0rc1 (2026-02-01), and so 3.0.0"),
        ("when was mill.whistle removed?", "Removed in mill, in no known release"),
        ("was mill.soak removed in mill 2.1?", "No, it was removed in mill 3.0.0rc1"),
        ("does mill 2.1.2 still have mill.soak?", "Yes,"),
        ("can I use mill.soak in mill 3.1?", "No, it was removed"),
        ("does mill 3.0.0 have mill.weigh_sack?", "No, it was only added in mill 3.1.0"),
        ("does mill 3.1 support Python 3.9?", "No, mill 3.1 needs Python 3.10 or newer"),
        ("what is the minimum Python for mill 2.1.2?", "mill 2.1.2 needs Python 3.8 or newer"),
        ("which version of sieve does mill 3.0 need?", "mill 3.0 needs sieve 1.4 or newer"),
        ("last mill version that supports Python 3.9", "The last release with it in the sources is 2.1.2"),
        ("which release fixed CVE-2026-1234?", "Fixed in mill 2.1.2 (2026-05-20) and mill 3.1.0"),
        ("is mill 3.0.0 affected by CVE-2026-1234?", "Yes,"),
        ("is mill 2.1.2 affected by CVE-2026-1234?", "No,"),
        ("which release fixed the hopper crash on wet grain?", "Fixed in mill 3.1.0"),
        (
            "which release broke the hopper on wet grain?",
            "Broken in mill 3.0.0 (2026-03-02), and fixed in 3.1.0",
        ),
        ("does mill 3.1 support Python 3.14?", "Yes, as far as its minimum goes"),
        ("when was my beloved mill.soak removed?", "Removed in mill 3.0.0rc1"),
        ("when did the mill ledger stop using papyrus?", "Removed in mill 3.0.0"),
        ("when was mill.winnow deprecated?", "Deprecated in mill 1.5, and removed in mill 3.0.0"),
        ("what replaced Sack.EMPTY?", "The notes say, in mill 3.0.0 (2026-03-02): “Changed Sack.EMPTY to"),
        ("when did kiln.py drop py3.8?", "Removed in kiln 1.2.0"),
        ("when did kiln drop Python 3.10?", "Dropped in kiln 1.3.0 (2024-09-09), which needs Python 3.12"),
        ("what is the minimum Python for kiln 1.2?", "kiln 1.2 needs Python 3.9 or newer"),
        ("who added mill.weigh_sack?", "The entry credits millwright"),
        ("what is the difference between mill 2.1.1 and 3.1?", "From mill 2.1.1 to 3.1 the sources record"),
    ],
)
def test_the_line_answers_what_was_asked(bakery, question, opening):
    answer = bakery.ask(question)
    assert (answer.answer or "").startswith(opening)
    assert answer.results and len(answer.answer) <= 300


def test_a_pasted_error_gets_the_removal_and_the_replacement(bakery):
    answer = bakery.ask(
        "Traceback (most recent call last):\nImportError: cannot import name 'soak' from 'mill'"
    )
    assert "removed in mill 3.0.0rc1" in answer.answer and "mill.rinse" in answer.answer
    assert "mill#50" in [result.keys[0] for result in answer.results]


@pytest.mark.parametrize(
    "question",
    [
        "when was mill.grind removed?",  # only its argument was
        "when was mill.rinse removed?",  # it is the way out
        "when was mill.weigh removed?",  # only its error handling was
        "when did papyrus drop Python 3.9?",  # no project of the sources
        "what replaced mill.whistle?",  # its removal is no answer
        "when was mill.bolt removed?",  # only announced
        "does mill 3.1 still have mill.bolt?",  # it may have gone unannounced
        "when was 2.0.0 released?",  # both projects have one
        "what is the minimum Python for mill 2.0?",
        "who added mill.grind?",
        "ImportError: cannot import name 'soak' from 'laundry'",
    ],
)
def test_a_doubt_gives_no_line(bakery, question):
    assert bakery.ask(question).answer is None


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("when was mill 9.0 released?", "The sources hold no release 9.0 of mill."),
        ("does mill 9.0 have mill.grind?", "No notes for mill 9.0."),
        ("what is the latest version of laundry?", "The sources hold no releases of laundry."),
        ("when did oven drop Python 3.7?", "No source on oven mentions Python."),
        ("which release fixed CVE-2026-123?", "No source mentions CVE-2026-123."),
        ("when did mill add wet sack telemetry?", "No source says that wet sack telemetry was added."),
        ("when did laundry drop Python 3.7?", "No source mentions laundry."),
        ("what was benchmarked on H100?", "No source says that a change was measured on hw:h100."),
        ("what replaced oven.bake?", "No source says that oven.bake was replaced, deprecated or removed."),
    ],
)
def test_what_is_not_recorded_is_said_to_be(bakery, question, note):
    answer = bakery.ask(question)
    assert (answer.answer, answer.results) == (None, ())
    assert note in answer.notes


def test_the_way_out_is_quoted_from_further_down_its_entry(bakery):
    line = bakery.ask("AttributeError: 'Hopper' object has no attribute 'lid'").answer
    assert "removed in mill 3.0.0" in line and "Use cover instead" in line


@pytest.mark.parametrize("question", ["when was kiln 1.2 released?", "what is the latest kiln 1.2?"])
def test_a_date_is_quoted_from_its_heading(bakery, question):
    answer = bakery.ask(question)
    (heading,) = answer.results[0].evidence
    assert (heading.source, heading.line, heading.end_line) == ("kiln.md", 11, 14)
    assert answer.answer.endswith("“Version 1.2.0 Released 2024-06-06”")


def test_a_date_is_quoted_from_its_tag(clone, ingested):
    clone.commit("Add the yard", on="2026-02-03")
    clone.git("tag", "mill-1.0.0")
    answer = ingested(clone).knowledge.ask("when was mill 1.0 released?")
    assert answer.answer == "mill 1.0.0 was released on 2026-02-03: the tag “mill-1.0.0”"


@pytest.mark.parametrize("question", ["kiln fixes in 2024", "how many releases did kiln have in 2024?"])
def test_a_date_in_a_question_says_what_it_leaves_out(bakery, question):
    assert any("has no date" in note and "left out (1 here" in note for note in bakery.ask(question).notes)


def test_the_author_of_a_merge_is_whoever_wrote_its_commits(clone, ingested):
    clone.commit("Add `mill.soak` (#3)")
    clone.git("switch", "-c", "rinse")
    clone.commit("Write the rinsing")
    clone.git("commit", "--amend", "--no-edit", "--author=Ada Baker <ada@example.org>")
    clone.git("switch", "main")
    clone.merge("rinse", "Merge pull request #4 from baker/rinse\n\nAdd `mill.rinse`")
    knowledge = ingested(clone).knowledge
    assert knowledge.ask("who added mill.soak?").answer.startswith("Miller wrote mill#3")
    assert knowledge.ask("who wrote #4?").answer.startswith("Ada Baker wrote mill#4")


def test_a_question_for_a_set_stays_one(bakery):
    assert bakery.ask("which mill command line options are being phased out?").answer.startswith("2 matches")


def test_an_option_chooses_the_project(bakery):
    answer = bakery.ask("when was 2.0.0 released?", filters=Filters(projects=("oven",)))
    assert answer.answer.startswith("oven 2.0.0 was released on 2024-04-04")
