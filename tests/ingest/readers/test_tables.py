def test_rows_over_several_lines(entries):
    found = entries("""
        | PR | Merged | Squash commit | Content |
        |---|---|---|---|
        | #12 | 2026-03-02 | 1a2b3c4d5e |
        fix(sail): patch it |
        | PR | Purpose | Last commit |
        |---|---|---|
        | #13 | Add a second
        sail |
        2026-03-09 |
    """)
    assert [(e.credits, e.status, e.date, e.commit, e.title, e.line, e.end_line) for e in found] == [
        (("mill#12",), "merged", "2026-03-02", "1a2b3c4d5e", "fix(sail): patch it", 3, 4),
        (("mill#13",), "open", None, None, "Add a second sail", 7, 9),
    ]


def test_columns_give_facts_and_notes_stay_text(entries):
    first, second = entries("""
        # Review
        | Pull request | Area | Type | Release | Status | Summary | Notes |
        |---|---|---|---|---|---|---|
        | 12, acme/sieve#3 | sail | Bug fix | 1.2.0 | Merged | Patch `Sail` | Torn by #9 |
        | #13 | axle | Feature | 1.3.0 | Closed unmerged | Gild it | |
    """)
    assert first.credits == ("mill#12", "acme/sieve#3")
    assert (first.component, first.kinds, first.release) == ("sail", ("fix",), "mill@v1.2.0")
    assert first.text.split("\n\n") == ["Patch Sail", "Torn by #9"]
    assert first.evidence(0, len(first.text), "rule").quote.startswith("| 12, acme/sieve#3 |")
    assert (second.status, second.release) == ("closed", None)


def test_a_table_pasted_with_tabs(entries):
    (entry,) = entries("PR\tTitle\n#12\tPatch the sail\n")
    assert (entry.credits, entry.text) == (("mill#12",), "Patch the sail")


def test_counted_rows_are_no_changes(read):
    document = read("# Speeds\n| # | Stone | Turns |\n|---|---|---|\n| 1 | Upper | 90 |\n")
    assert [(passage.role, passage.credits) for passage in document.passages] == [("prose", ())]


def test_a_heading_marks_a_table_as_open(entries):
    (entry,) = entries("## Open PRs\n| PR | Title |\n|---|---|\n| #12 | Patch the sail |\n")
    assert entry.status == "open"
