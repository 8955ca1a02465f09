import pytest

from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.sections import kinds_of


@pytest.mark.parametrize(
    ("heading", "version"),
    [
        ("[1.2.0] - 2026-03-02", "1.2.0"),
        ("V1.2.0-RC1", "1.2.0-rc1"),
        ("What's new in Mill 1.2", "1.2"),
        ("Mill 1.2: lighter sacks", "1.2"),
        ("Mill 2.1.0 for ROCm 6.1.0", "2.1.0"),
        ("Changes between 1.1.0 and 1.1.1a", "1.1.1a"),
        ("Version 12", "12"),
        ("2026.03.02", "2026.03.02"),
        ("0.2.0.post1 [YANKED]", "0.2.0.post1"),
        ("Unreleased", None),
        ("[1.3.0] - 2026-??-??", None),
        ("Post-v1.2.0", None),
    ],
)
def test_release_headings(heading, version):
    assert parse_title(heading).version == version


@pytest.mark.parametrize(
    "heading",
    [
        "Data loss in 2.6.0",
        "Migrating from 1.1",
        "Python 3.12 support",
        "2.1 Attention",
        "Mill 4.x",
        "Version <2.9",
        "2026-03-02",
    ],
)
def test_other_headings(heading):
    assert parse_title(heading) is None


@pytest.mark.parametrize(
    "date",
    [
        "2026-03-14",
        "2026/3/14",
        "14.03.2026",
        "14/03/2026",
        "3/14/26",
        "14-Mar-2026",
        "14th of March, 2026",
        "Saturday, March 14th 2026",
        "MAR. 14, 2026",
        "2026-03-14T09:30:00Z",
        "20260314",
    ],
)
@pytest.mark.parametrize("layout", ["## 1.0.0 ({})", "## {} - 1.0.0", "## 1.0.0\nReleased on {}\n"])
def test_date_spellings(read, layout, date):
    document = read(layout.format(date) + "\n- Oil it")
    assert [(release.key, release.date) for release in document.releases] == [("mill@v1.0.0", "2026-03-14")]
    assert len(document.passages) == 1


def test_an_ambiguous_date_is_settled_by_others_or_named(read):
    assert read("## 1.1 (02/03/2026)\n## 1.0 (25/01/2026)").releases[0].date == "2026-03-02"
    document = read("## 1.1 (02/03/2026)")
    assert document.releases[0].date is None
    assert "notes:1: the date 02/03/2026 is ambiguous" in document.warnings[0]


@pytest.mark.parametrize(
    ("heading", "kinds"),
    [
        ("🐛 BUG FIXES", ["fix"]),
        ("Fixed (unstable)", ["fix"]),
        ("Performance Improvements", ["performance"]),
        ("Deprecations and removals", ["deprecation", "breaking"]),
        ("Backwards-incompatible changes", ["breaking"]),
        ("Non-breaking changes", []),
        ("Build Frontend", []),
        ("Feature flags", []),
        ("Known bugs", []),
    ],
)
def test_kinds(heading, kinds):
    assert list(kinds_of(heading)) == kinds


LINKS = "".join(f"- Oil it https://github.com/acme/mill/pull/{number}\n" for number in range(3))


@pytest.mark.parametrize(
    ("text", "fields", "project"),
    [
        ("# Changelog for Mill\n- Oil it", {"home": "downloads"}, "mill"),
        ("# Mill release notes\n- Oil it", {"home": "acme/mill"}, "acme/mill"),
        ("This week in Mill, number 3\n\nIt rained.", {"home": None}, "mill"),
        (f"# Changelog\n{LINKS}", {"home": "downloads"}, "acme/mill"),
        (f"# Changelog\n{LINKS}", {"project": "Quern"}, "quern"),
        ("# Changelog\n- See https://github.com/other/oil/issues/1", {"home": "acme/mill"}, "acme/mill"),
    ],
)
def test_projects(read, text, fields, project):
    document = read(text, **fields)
    assert document.coverage.projects == (project,)
    assert not any("names no project" in warning for warning in document.warnings)


def test_the_file_name_is_the_last_resort(read):
    document = read("## 1.0.0\n- Oil it", "a/quern-CHANGELOG.md", home=None)
    assert document.coverage.projects == ("quern",)
    assert "--project" in document.warnings[0]


def test_a_review_window(read):
    document = read("# Mill review, 2026\n\nIt covers what was merged between 1 and 20 March.")
    assert (document.coverage.known_until, document.coverage.cut_off) == ("2026-03-20", False)
