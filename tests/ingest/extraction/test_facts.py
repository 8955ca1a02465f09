"""Credits, titles, kinds and statuses."""

import pytest

from changegraph.ingest.extraction import extract
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document, Passage
from changegraph.ontology.vocabulary import Role

PULL = "https://github.com/acme/mill/pull"


def entry(extraction):
    (found,) = (facts for facts in extraction.facts if facts.key.startswith("entry:") and facts.title)
    return found


def said(extraction, key, field):
    return [value for facts in extraction.facts if facts.key == key and (value := getattr(facts, field))]


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        ("Keep the page (#1, #2)", "#1 #2"),
        ("Keep the page. (#1) (#2)", "#1 #2"),
        ("Keep the page ( #1, #2m #3, , )", "#1 #2 #3"),
        ("#1: Keep the page.", "#1"),
        ("[BUG #1]: Keep the page", "#1"),
        (f"Keep the page by @miller in {PULL}/1", "#1"),
        (f"Keep the page. By @miller [#1]({PULL}/1)", "#1"),
        (f"Keep the page ([#1]({PULL}/1)) (1a2b3c4)", "#1 @1a2b3c4"),
        ("#1 1a2b3c4 Thanks @miller! - Keep the page", "#1 @1a2b3c4"),
        ("Keep the page (Pull #1)", "#1"),
        ("Keep the page (#1, @miller)", "#1"),
        ("Keep the page (#1; Ada Miller)", "#1"),
        ("Keep the page (acme/mill#1)", "#1"),
        ("Keep the page (other/kiln#1)", ""),
        ("Keep the page (Debian Bug #123456)", None),
    ],
)
def test_signatures_credit_and_leave_the_title(text, credits, extracted):
    facts = entry(extracted(f"- {text}"))
    assert [key.removeprefix("mill") for key in facts.credits] == (credits or "").split()
    assert facts.title == "Keep the page" or credits is None


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        ("Keep the page, lost since #398", ()),
        ("Keep the page, see #398", ()),
        ('Revert "Keep the page (#398)" (#415)', ("mill#415",)),
        ("Undo the cache of 1.5 (#398), which hung. (#415)", ("mill#415",)),
        ("Keep the page (closes #398) (#415)", ("mill#415",)),
        ("#415 keeps the page that #398 dropped.", ("mill#415",)),
    ],
)
def test_a_number_that_is_only_pointed_at_gets_no_credit(text, credits, extracted):
    assert entry(extracted(f"- {text}")).credits == credits


@pytest.mark.parametrize(
    ("text", "title", "kinds", "components"),
    [
        ("feat(sieve)!: shake twice", "shake twice", ("feature", "breaking"), ("sieve",)),
        ("sieve: fix the mesh", "fix the mesh", ("fix",), ("sieve",)),
        ("(sieve) Fix the mesh", "Fix the mesh", ("fix",), ("sieve",)),
        ("[sieve] Added a mesh", "Added a mesh", ("feature",), ("sieve",)),
        ("[x] Fix the mesh", "Fix the mesh", ("fix",), ()),
        ("[ ] Fix the mesh", "Fix the mesh", ("fix",), ()),
        ("perf: fix the slow path", "fix the slow path", ("performance",), ()),
        ("`mesh: bool` is now an option", "mesh: bool is now an option", (), ()),
        ("Tiles may be (w, h) = (8, 8) (#1)", "Tiles may be (w, h) = (8, 8)", (), ()),
        ("Keep the page (Windows) (#1)", "Keep the page (Windows)", (), ()),
        ("Keep the page (Ada Miller) #1", "Keep the page", (), ()),
        ("Tiles (@ann, #1), and masks (@bob, #2)", "Tiles, and masks", (), ()),
        ("`mill.grind`: round down", "mill.grind: round down", (), ()),
        ("`mill.soak` is deprecated. It was slow.", "mill.soak is deprecated", ("deprecation",), ()),
    ],
)
def test_prefix_and_first_verb(text, title, kinds, components, extracted):
    facts = entry(extracted(f"- {text}"))
    assert (facts.title, facts.kinds, facts.components) == (title, kinds, components)


def test_an_entry_takes_its_place_and_keeps_its_key(extracted):
    text = "## 1.2.0 - 2026-03-02\n### Fixed\n- Add the missing check\n"
    facts = entry(extracted(text))
    assert (facts.releases, facts.kinds, facts.status) == (("mill@v1.2.0",), ("fix",), "merged")
    assert said(extracted(text), "mill@v1.2.0", "date") == ["2026-03-02"]
    assert said(extracted(f"## 1.3.0\n- Sift\n\n{text}"), facts.key, "title") == [facts.title]


def test_a_paragraph_under_a_release_is_an_entry_if_it_states_a_change(extracted):
    extraction = extracted("## 1.2.0\n\nThanks to all who helped.\n\nRemoved `mill.soak`.\n")
    assert entry(extraction).title == "Removed mill.soak"
    assert [excerpt.role for excerpt in extraction.excerpts] == ["prose", "entry"]


def test_prose_gives_title_commit_status_and_type(extracted):
    extraction = extracted("#7, squash commit 1a2b3c4d5e, keeps the page. It closes #3.\n\n#5 is still open.")
    assert said(extraction, "mill#7", "title") == ["keeps the page"]
    assert said(extraction, "mill#7", "same_as") == [("mill@1a2b3c4d5e",)]
    assert said(extraction, "mill#3", "type") == ["issue"]
    assert said(extraction, "mill#5", "status") == ["open"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("The cache arrived in #7.", ["The cache arrived in #7"]),
        ("In #7, the loader learnt to wait.", ["the loader learnt to wait"]),
        ("#5 added tiles, and #7 added masks.", ["added masks"]),
        ("Open are #5 on tiles, #7 on soft masks and #9 on rye.", ["soft masks"]),
        ("Tiles in #5 and soft masks in #7 are new this month.", ["soft masks in #7"]),
        ("#5 took the cache to disks, #7 to old tapes.", []),
        ("The code appeared last May in #7, and later moved.", []),
        ("That was done in #7. #7 keeps the page.", ["keeps the page"]),
    ],
)
def test_prose_titles_a_change_only_with_words_about_it(text, titles, extracted):
    assert said(extracted(text), "mill#7", "title") == titles


def test_an_announcement_ships_only_what_it_describes(extracted):
    extraction = extracted(
        "## 1.2.0\n\n#7 adds a cache and builds on #2. #9 is still open. Rye is discussed in #8."
    )
    assert [said(extraction, f"mill#{number}", "releases") for number in (7, 2, 9, 8)] == [
        [("mill@v1.2.0",)],
        [],
        [],
        [],
    ]


def test_a_commit_message(taxonomy, spell):
    text = (
        "sieve: keep the page (#9)\n\nThis reverts commit 1a2b3c4d5e.\n\nFollow-up to 5e4d3c2b1a #4\n\n"
        'Fixes: 1234567abc ("Remove mill.soak.")\nCloses #8\nDifferential Revision: D7654321'
    )
    passage = Passage("mill@feed123", 1, 9, Role.ENTRY, "mill", text, text, key="mill@feed123")
    extraction = extract(Document((passage,), Coverage("mill@feed123", "git")), taxonomy, None)
    assert {spell(claim, extraction) for claim in extraction.claims} == {
        "@feed123 reverts @1a2b3c4d5e",
        "@feed123 follows-up @5e4d3c2b1a",
        "@feed123 follows-up #4",
        "@feed123 fixes-regression-of @1234567abc",
        "@feed123 closes #8",
    }
    assert said(extraction, "mill@feed123", "credits") == [("mill#9",)]
    assert said(extraction, "mill@feed123", "same_as") == [("mill@D7654321",)]
    assert not said(extraction, "mill#8", "type")


def test_prose_dates_a_release(taxonomy):
    text = "The tag v1.2.0 was placed on 22 December. Version 1.1.0 came out on May 7, 2025."
    passage = Passage("notes", 1, 1, Role.PROSE, "mill", text, text)
    extraction = extract(
        Document((passage,), Coverage("notes", "plain", known_until="2026-01-31")), taxonomy, None
    )
    assert said(extraction, "mill@v1.2.0", "date") == ["2025-12-22"]
    assert said(extraction, "mill@v1.1.0", "date") == ["2025-05-07"]


@pytest.mark.parametrize(("ending", "is_marked"), [(" for callers.", True), (".", True), (" builds.", False)])
def test_breaking_something_is_no_breaking_change(ending, is_marked, extracted):
    facts = extracted(f"- Rework the mesh. This is breaking{ending}").facts
    assert any("breaking" in each.kinds for each in facts) is is_marked
