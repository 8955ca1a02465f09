import pytest


def test_releases_at_mixed_levels_share_no_entry(read):
    document = read("# 3.2.0\n- Oil the axle\n## 3.1.1\n- Sweep the loft\n# 3.1.0\n- Patch the sail\n")
    assert [(passage.release, passage.text) for passage in document.passages] == [
        ("mill@v3.2.0", "Oil the axle"),
        ("mill@v3.1.1", "Sweep the loft"),
        ("mill@v3.1.0", "Patch the sail"),
    ]


def test_a_section_may_outrank_its_release(entries):
    (entry,) = entries("### 1.0.1\n## Bug Fixes\n- Patch the sail\n")
    assert (entry.release, entry.kinds, entry.status) == ("mill@v1.0.1", ("fix",), "merged")


def test_a_compare_link_is_no_change(read):
    document = read(
        "## 0.9.1\n\nhttps://github.com/acme/mill/compare/v0.9.0...v0.9.1\n\n## 0.9.0\n- Oil it\n"
    )
    assert [release.key for release in document.releases] == ["acme/mill@v0.9.1", "acme/mill@v0.9.0"]
    assert [passage.release for passage in document.passages] == ["acme/mill@v0.9.0"]


def test_an_entry_keeps_its_paragraphs_sub_items_and_code(entries):
    (entry,) = entries("""
        ## 2.0.0
        - Drop `mill.soak` (#412).

          Before:
          ```python
          mill.soak()
          ```
          Callers should move to `mill.rinse`.
          - It takes the same arguments.
    """)
    assert [line for line in entry.text.split("\n") if line] == [
        "Drop mill.soak (#412).",
        "Callers should move to mill.rinse.",
        "It takes the same arguments.",
    ]
    assert [(sample.label, sample.text) for sample in entry.code] == [("Before", "mill.soak()")]
    assert (entry.line, entry.end_line) == (2, 9)
    start = entry.text.index("Callers")
    evidence = entry.evidence(start, entry.text.index("\n", start), "rule")
    assert (evidence.line, evidence.quote) == (8, "Callers should move to `mill.rinse`.")
    assert entry.evidence(0, entry.text.index("\n"), "rule").quote == "Drop `mill.soak` (#412)."


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("- Bug fixes\n  - Patch the sail", [("Patch the sail", "Bug fixes")]),
        ("- Hopper\n  - Widen the slot\n  - Oil it", [("Widen the slot", "Hopper"), ("Oil it", "Hopper")]),
        (
            "- Add a sieve (#1)\n  - Shake it (#2)",
            [("Add a sieve (#1)", "1.0.0"), ("Shake it (#2)", "Add a sieve (#1)")],
        ),
        ("- Remove these calls:\n  - `soak`\n  - `dry`", [("Remove these calls:\n\nsoak\n\ndry", "1.0.0")]),
        (
            "- Sieve\n  - It sorts the grain.\n  - PRs: #1, #2",
            [("Sieve\n\nIt sorts the grain.\n\nPRs: #1, #2", "1.0.0")],
        ),
    ],
)
def test_sub_items_explain_or_stand_alone(entries, listed, expected):
    assert [(entry.text, entry.headings[-1]) for entry in entries(f"## 1.0.0\n{listed}")] == expected


def test_a_change_with_a_heading_of_its_own(entries):
    (entry,) = entries("## 1.0.0\n### Features\n#### Sails turn\nThey follow the wind.\n\nBy @ada in #7.\n")
    assert entry.text == "Sails turn\nThey follow the wind.\nBy @ada in #7."
    assert entry.kinds == ("feature",)


def test_links_roles_and_names_survive(entries, marked):
    (entry,) = entries("""
        ## 1.0.0
        - Mend {func}`~mill.soak`, `Grid<T>::fill`, Sack<T> and __init__ ({pr}`7`, [#8]), see {ref}`it <x>`

        [#8]: https://example.org/8
    """)
    assert entry.text == "Mend mill.soak, Grid<T>::fill, Sack<T> and __init__ (#7, #8), see it"
    assert marked(entry) == [
        ("mill.soak", True, "mill.soak"),
        ("Grid<T>::fill", True, None),
        ("#7", False, "pull:7"),
        ("#8", False, "https://example.org/8"),
    ]


def test_a_sign_that_is_no_reference_is_left_as_written(entries):
    text = "The fill is #204060 under #ifdef DARK, as https://example.org/style#12 says. Fixes #55."
    (entry,) = entries(f"## 1.0.0\n- {text}")
    assert (entry.text, entry.credits) == (text, ())


def test_what_is_no_change_is_left_out(read):
    document = read("""
        # Changelog
        All notable changes to the mill are documented here.

        - [1.0.0](#100)

        <!-- - Not this -->
        ## 1.0.0
        ### What's Changed
        * Oil the axle by @ada in https://github.com/acme/mill/pull/3
        ### Known issues
        * The sail creaks
        ## New Contributors
        * @ada made their first contribution in https://github.com/acme/mill/pull/3

        **Full Changelog**: https://github.com/acme/mill/compare/v0.9.0...v1.0.0
    """)
    assert [(passage.role, passage.line) for passage in document.passages] == [("entry", 9), ("prose", 11)]


def test_setext_headings_and_labels(entries):
    found = entries("TBD\n===\nBug fixes:\n\n* Oil it\n\n1.0.0\n=====\n**Features**\n\n* Sift\n", "a.md")
    assert [(entry.release, entry.kinds) for entry in found] == [
        (None, ("fix",)),
        ("mill@v1.0.0", ("feature",)),
    ]


def test_html_inside_markdown_keeps_later_lines_true(entries):
    found = entries("## 1.0.0\n<details>\n<ul><li>Oil <b>it</b></li></ul>\n</details>\n\n- Sift `bran`\n")
    assert [(entry.line, entry.saved) for entry in found] == [(3, "Oil it"), (6, "Sift `bran`")]


def test_monorepo_packages(read):
    document = read("## core@1.2.0\n- Oil it\n## sieve@0.3.0\n- Shake it\n")
    assert document.coverage.releases == ("mill/core@v1.2.0", "mill/sieve@v0.3.0")
    document = read("# @mill/core\n## 2.0.0\n### Major Changes\n- Drop it\n### Patch Changes\n- Oil it\n")
    assert [(entry.release, entry.kinds) for entry in document.passages] == [
        ("mill/core@v2.0.0", ("breaking",)),
        ("mill/core@v2.0.0", ()),
    ]


def test_a_version_in_a_sub_heading_is_a_topic(entries):
    (entry,) = entries("## 1.0.0\n### CUDA 13.0\n- Oil it\n")
    assert entry.release == "mill@v1.0.0"


def test_a_release_among_a_newsletters_topics_ends_with_its_section(entries):
    found = entries(
        "# Weekly\n## Weather\nDry.\n## Mill 2.6.1 released\n- Oil it\n## Around the yard\n- Sweep it\n"
    )
    assert [entry.release for entry in found] == ["mill@v2.6.1", None]


def test_a_broken_table_under_a_heading(entries):
    (entry,) = entries("# Review\n\n| PR | Title |\n|---|---|\n| #12 |\nPatch the sail |\n")
    assert (entry.credits, entry.text) == (("mill#12",), "Patch the sail")
