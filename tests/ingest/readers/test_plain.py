import random
import textwrap

import pytest

PASTED = """
Mill 2.1.0 Release Notes

Breaking Changes
Bug fixes
Performance
Security

Breaking Changes

Hopper

Remove mill.soak (#412)

Callers should move to mill.rinse, which takes *args, **kwargs.

Version 2.0:

with mill.soak(grain) as wet:
    grind(wet)

# nothing else to do
done = True

Version 2.1:
```
mill.rinse(grain)
```
Widen the slot (#413)

Bug Fixes

Build Frontend

Link the wheel (#414, #415)
Oil the axle ()
Sweep the loft (#416)
Mend the door (#417)

…
"""


def test_pasted_notes(read):
    document = read(PASTED, home=None)
    assert [(p.line, p.end_line, p.kinds, p.component) for p in document.passages] == [
        (12, 27, ("breaking",), "Hopper"),
        (28, 28, ("breaking",), "Hopper"),
        *((line, line, ("fix",), "Build Frontend") for line in range(34, 38)),
    ]
    first = document.passages[0]
    assert (
        first.text
        == "Remove mill.soak (#412)\nCallers should move to mill.rinse, which takes *args, **kwargs."
    )
    assert [sample.label for sample in first.code] == ["Version 2.0", "Version 2.1"]
    assert first.code[0].text.endswith("done = True")
    assert document.coverage.releases == ("mill@v2.1.0",)
    assert document.coverage.cut_off
    assert document.coverage.missing_sections == ("Performance", "Security")


def test_notes_pasted_without_blank_lines(entries):
    found = entries("v1.2.0\nFeatures\nHopper\nWiden the slot (#1)\nBug fixes\nOil the axle (#2)\n")
    assert [(entry.kinds, entry.component) for entry in found] == [(("feature",), "Hopper"), (("fix",), None)]


def test_news_with_labels_and_wrapped_bullets(read):
    document = read("""
        Mill ChangeLog
        ==============
        Version 0.3.1
         8-Aug-2025

        arm64:
         o made the stones turn at the same speed on every
           floor (broken since 0.3.0)
    """)
    (entry,) = document.passages
    assert entry.text == "made the stones turn at the same speed on every floor (broken since 0.3.0)"
    assert (entry.component, entry.line, entry.end_line) == ("arm64", 7, 8)
    assert document.releases[0].date == "2025-08-08"


def test_gnu_and_debian_news(read):
    gnu = read(
        "* Noteworthy changes in release 9.1 (2025-04-15) [stable]\n\n** Bug fixes\n\n  It turns. Again.\n"
    )
    assert [(p.role, p.release, p.kinds) for p in gnu.passages] == [("entry", "mill@v9.1", ("fix",))]
    debian = read(
        "mill (1.2) sid; urgency=low\n\n  * Oil it\n\n -- A <a@example.org>  Tue, 3 Mar 2026 09:00:00 +0100"
    )
    assert (len(debian.passages), debian.releases[0].date) == (1, "2026-03-03")


def test_paragraphs_are_recovered_without_blank_lines(read):
    document = read("""
        The repository reviewed is acme/mill, branch main, and the window is
        [2026-03-01T00:00:00Z, 2026-04-01T00:00:00Z). All of it was read.
        #412,
        squash commit 1a2b3c4d5e,
        made the stones turn more slowly when the hopper is nearly empty, in
        src/stones/speed.rs.
        The limit is a tenth of a sack, and it can be changed in the settings
        of the mill.
        A second change, #415, keeps the last page of the ledger, which was
        lost on every restart.
    """)
    assert [(passage.line, passage.end_line) for passage in document.passages] == [(1, 2), (3, 8), (9, 10)]
    assert document.coverage.projects == ("acme/mill",)
    assert document.coverage.known_until == "2026-03-31"


@pytest.mark.parametrize("seed", range(20))
def test_rewrapping_changes_no_paragraph(read, seed):
    paragraphs = [
        "The stones ran hot all week. PR 12 slows them down when the hopper is empty, and it closes GH-9 as "
        "well. Nobody has seen smoke since then, although the loft still smells of it.",
        "#14 then undid half of that. It was merged on a Friday, which we regret, and #15 put things right "
        "by the following Monday. Version 2.6.0 has all three.",
    ]
    width = random.Random(seed).randint(40, 120)
    text = "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs)
    assert [passage.text for passage in read(text).passages] == paragraphs


def test_monthly_summaries_have_their_own_projects(read):
    document = read(
        "March 2026 monthly summary for acme/mill: Oiled the axle on ROCm/AMD.February 2026 was spent on the "
        "brakes in Sieve.\n\nJune 2025: Shook the bran for read/write paths in acme/sieve.\n"
    )
    assert [(p.role, p.project, p.date, p.line) for p in document.passages] == [
        ("entry", "acme/mill", "2026-03-01", 1),
        ("entry", "acme/sieve", "2026-02-01", 1),
        ("entry", "acme/sieve", "2025-06-01", 3),
    ]
    assert document.passages[1].saved == "February 2026 was spent on the brakes in Sieve."
    assert document.coverage.known_until == "2026-03-31"


def test_a_review_may_open_a_paragraph_with_a_month(entries):
    assert not entries("It was calm.\n\nIn March 2026 we oiled the axle.\n\nThen it rained.\n")


@pytest.mark.parametrize("bullet", ["-", "•", "o", "12.", "b)", "aa."])
def test_bullets(entries, bullet):
    assert [entry.text for entry in entries(f"Revision 1.0.0\n\n{bullet} Oil it.\n")] == ["Oil it."]


def test_a_changelog_with_a_paragraph_for_each_change(entries):
    text = "".join(
        f"Mill 1.{minor}\n========\n\nIt turns. Again.\n\nIt stops. Twice.\n\n" for minor in range(3)
    )
    assert [entry.release for entry in entries(text)] == [f"mill@v1.{minor}" for minor in (0, 0, 1, 1, 2, 2)]


def test_comments_in_pasted_code_are_no_markdown(read):
    assert (
        read("1.0.0\n\nFeatures\n\nSift (#1)\n\nx = 1\n## twice\n\nBug fixes\n\nOil (#2)").coverage.format
        == "plain"
    )
