import pytest

from changegraph.errors import InputError


def changelog(*releases):
    return {
        "CHANGELOG.md": "# mill changelog\n\nSee https://github.com/example/mill.\n\n" + "\n\n".join(releases)
    }


def release(heading, **sections):
    lists = (
        f"### {name.title()}\n\n" + "\n".join(f"- {e}" for e in entries) for name, entries in sections.items()
    )
    return f"## {heading}\n\n" + "\n\n".join(lists) + "\n"


def sections(report):
    return {key.removeprefix("mill#"): change.section for change in report.changes for key in change.keys}


def change(report, number):
    return next(change for change in report.changes if f"mill#{number}" in change.keys)


def test_a_removal_comes_with_its_replacement_code_and_quote(mill):
    report = mill.upgrade("mill", "3.0", "3.3")
    removal = change(report, 440)
    assert removal.section == "breaking"
    assert [(step.old, step.new) for step in removal.replacements] == [("mill.soak", "mill.rinse")]
    assert [sample.text.strip() for sample in removal.code] == ["mill.soak(grain)", "mill.rinse(grain)"]
    assert "Remove `mill.soak`" in removal.evidence[0].quote
    assert change(report, 412).deadline.startswith("3.3.0")
    assert report.notes[0] == report.missing[0] == "No notes for mill 3.2."


def test_the_range_starts_after_from_and_a_feature_raises_no_requirement(mill):
    assert sections(mill.upgrade("mill", "v3.1.0", "3.3")) == {"440": "breaking"}


@pytest.mark.parametrize(
    ("entry", "section"),
    [
        ("Make the feed faster, and drop the `mill.hurry` switch", "breaking"),
        ("`mill.weigh` now returns grams", "behaviour"),
        ("Enable double sifting by default", "behaviour"),
        ("Sum sacks pairwise, which can change the numerics of totals", "behaviour"),
        ("Sort the ledger by date; pass `by=None` to keep the old behaviour", "behaviour"),
        ("Empty sacks are refused instead of silently skipped", "behaviour"),
        ("Add `mill.tare`; `_tare` stays, with a deprecation warning", "deprecated"),
        ("Drop support for Python 3.9", "requirement"),
        ("The sieve now requires CUDA 12.4", "requirement"),
        ("Raise the minimum Rust version to 1.80", "requirement"),
        ("Fix a regression in the speed of sifting", "fixed-regression"),
        ("`mill.weigh` no longer crashes on an empty sack", None),
        ("Split the sieve in two, without any change in behaviour", None),
        ("Silence a deprecation warning of the compiler", None),
        ("Add a fused sieve, which requires CUDA 12.4", None),
        ("Add a turbo mode, which is off by default", None),
        ("Remove the `_scratch` helper", None),
    ],
)
def test_unmarked_changes_are_sorted_by_their_words(graph_of, entry, section):
    mill = graph_of(changelog(release("1.1.0", improvements=[f"{entry} (#7)"])))
    assert sections(mill.upgrade("mill", "1.0", "1.1")).get("7") == section


def test_a_deadline_is_in_the_words_of_the_notes(graph_of):
    entry = "Deprecate `mill.soak` (#7). It will be removed in 2.0, so plan ahead."
    report = graph_of(changelog(release("1.1.0", deprecations=[entry]))).upgrade("mill", "1.0", "1.1")
    assert change(report, 7).deadline == "2.0"


def test_entries_that_share_a_number_keep_their_own_deadlines(graph_of, tmp_path):
    notes = release(
        "1.1.0",
        removed=["Removed `mill.hurry` (#7)"],
        deprecated=[
            "Deprecated `mill.soak` in favour of `mill.rinse` (#7)",
            "Deprecated `mill.tare`, which will be removed in 2.0 (#7, #8)",
        ],
    )
    mill = graph_of(changelog(notes))
    assert [
        (c.section, c.keys, c.deadline, c.apis, [step.new for step in c.replacements])
        for c in mill.upgrade("mill", "1.0", "1.1").changes
    ] == [
        ("breaking", ("mill#7",), None, ("mill.hurry",), []),
        ("deprecated", ("mill#7",), None, ("mill.soak",), ["mill.rinse"]),
        ("deprecated", ("mill#7", "mill#8"), "2.0", ("mill.tare",), []),
    ]
    (tmp_path / "farm.py").write_text("import mill\nmill.tare()\n")
    report = mill.upgrade("mill", "1.0", "1.1", uses=[tmp_path / "farm.py"])
    assert [c.title for c in report.changes] == ["Deprecated mill.tare, which will be removed in 2.0"]
    assert not report.breaks_code


def test_a_deprecation_that_is_marked_as_breaking_stays_so_beside_another_entry(graph_of):
    notes = release("1.1.0", breaking=["Deprecate `mill.soak` (#7)"], added=["Add `mill.rinse` (#7)"])
    (only,) = graph_of(changelog(notes)).upgrade("mill", "1.0", "1.1").changes
    assert (only.section, "mill.soak" in only.evidence[0].quote) == ("breaking", True)


def test_a_replacement_is_followed_as_far_as_the_target(graph_of):
    mill = graph_of(
        changelog(
            release("1.3.0", removed=["Remove `mill.wash`; use `mill.clean` instead (#3)"]),
            release("1.2.0", removed=["Remove `mill.rinse`; use `mill.wash` instead (#2)"]),
            release("1.1.0", removed=["Remove `mill.soak`; use `mill.rinse` instead (#1)"]),
        )
    )

    def steps(target):
        found = change(mill.upgrade("mill", "1.0", target), 1).replacements
        return [(step.old, step.through, step.new, step.after_target) for step in found]

    assert steps("1.3") == [("mill.soak", ("mill.rinse", "mill.wash"), "mill.clean", False)]
    assert steps("1.2") == [
        ("mill.soak", ("mill.rinse",), "mill.wash", False),
        ("mill.wash", (), "mill.clean", True),
    ]


@pytest.mark.parametrize(
    ("after", "up_to", "expected", "reverted"),
    [
        ("1.0", "1.1", {"1": "breaking", "2": "open-regression"}, []),
        ("1.0", "1.2", {}, ["mill#1"]),
        ("1.0", "1.3", {"1": "breaking"}, []),
        ("1.1", "1.2", {"2": "behaviour"}, []),
        ("1.1", "1.3", {}, []),
        ("1.2", "1.3", {"3": "breaking"}, []),
    ],
)
def test_reverts_and_relands(graph_of, after, up_to, expected, reverted):
    mill = graph_of(
        changelog(
            release("1.3.0", changes=["Reland #1 (#3)"]),
            release("1.2.0", changes=["Revert #1 (#2)"]),
            release("1.1.0", removed=["Remove `mill.soak` (#1)"]),
        )
    )
    report = mill.upgrade("mill", after, up_to)
    assert sections(report) == expected
    assert [result.keys[0] for result in report.reverted] == reverted


def test_a_regression_is_open_until_the_release_that_fixes_it(mill):
    assert sections(mill.upgrade("mill", "2.9", "3.0")) == {"415": "open-regression"}
    assert sections(mill.upgrade("mill", "2.9", "3.1"))["415"] == "fixed-regression"


def test_a_patch_of_a_stable_branch_is_not_in_the_next_series(graph_of):
    entry = ["`mill.weigh` now returns grams (#9)"]
    mill = graph_of(
        changelog(
            release("1.2.1", fixes=entry), release("1.2.0", fixes=["Oil (#5)"]), release("1.1.1", fixes=entry)
        )
    )
    assert sections(mill.upgrade("mill", "1.1.0", "1.2.0")) == {}
    assert change(mill.upgrade("mill", "1.2.0", "1.2.1"), 9).releases[0] == "mill@v1.2.1"


def test_unreleased_holds_what_was_merged_and_nothing_else(graph_of):
    table = (
        "# Review\n\n| PR | Title | Status |\n|---|---|---|\n"
        "| #11 | feat!: weigh in grams | merged |\n| #12 | feat!: weigh in ounces | open |\n"
        "| #13 | feat!: weigh in stones | closed |\n"
    )
    mill = graph_of(
        {"review.md": table} | changelog(release("1.1.0", removed=["Remove `mill.soak` (#1)"])),
        project="mill",
    )
    report = mill.upgrade("mill", "1.1", "unreleased")
    assert sections(report) == {"11": "breaking"}
    assert "Breaking but still open, so not listed: mill#12." in report.notes
    assert sections(mill.upgrade("mill", "1.0", "1.1")) == {"1": "breaking"}


@pytest.mark.parametrize(
    ("after", "up_to", "gap"),
    [
        ("3.3", "3.5", "No notes for mill 3.4, 3.5."),
        ("3.3", "3.3.2", "No notes for mill 3.3.1, 3.3.2."),
        ("1.7", "3.1", "No notes for mill 2.x."),
        ("2.4", "3.1", "The sources begin at 3.0.0; later 2.x releases may be missing."),
    ],
)
def test_what_is_missing_is_named(mill, after, up_to, gap):
    assert gap in mill.upgrade("mill", after, up_to).missing


def test_a_covered_range_lacks_nothing(mill):
    assert mill.upgrade("mill", "3.0", "3.1").missing == ()


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"backends": ["rocm"]}, {"1", "3", "4"}),
        ({"backends": ["rocm", "cuda"]}, {"1", "2", "3", "4", "5", "6"}),
        ({"hardware": ["H100"]}, {"1", "2", "4", "5", "6"}),
        ({"hardware": ["V100"]}, {"1", "2", "4", "6"}),
    ],
)
def test_filters_keep_what_names_no_backend_or_card(graph_of, options, kept):
    entries = [
        "Totals now return grams (#1)",
        "Sifting on CUDA now returns grams (#2)",
        "Sifting on ROCm now returns grams (#3)",
        "The Triton sieve now returns grams (#4)",
        "Tune the sieve on Hopper GPUs, where it now rounds up (#5)",
        "The sieve now requires SM80 or newer (#6)",
    ]
    mill = graph_of(changelog(release("1.1.0", improvements=entries)))
    assert set(sections(mill.upgrade("mill", "1.0", "1.1", **options))) == kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("mil", "3.0", "3.3"), "Try: mill"),
        (("mill", "three", "3.3"), "'three' is no version"),
        (("mill", "3.0", "3.x"), "'3.x' is no version"),
        (("mill", "unreleased", "3.3"), "is no version"),
        (("mill", "3.3", "3.0"), "upgrade mill 3.0 3.3"),
        (("mill", "3.3", "v3.3.0"), "one release"),
    ],
)
def test_bad_input_names_its_remedy(mill, arguments, message):
    with pytest.raises(InputError, match=message):
        mill.upgrade(*arguments)


def test_a_package_of_a_monorepo_has_its_own_releases(graph_of):
    notes = "".join(
        release(heading, removed=[f"Remove `mill.part{number}` (#{number})"]) + "\n"
        for number, heading in enumerate(["mill-core@1.2.0", "mill-cli@1.2.0"], 1)
    )
    mill = graph_of(changelog(notes))
    package = mill.show("mill#1").node.releases[0].partition("@")[0]
    assert sections(mill.upgrade(package, "1.1", "1.2")) == {"1": "breaking"}


def test_a_release_without_notes_takes_changes_by_their_dates(graph_of):
    review = (
        "# Review\n\nThe v1.2.0 tag of 10 March 2026 is the latest.\n\n"
        "| PR | Merged | Title |\n|---|---|---|\n"
        "| #11 | 2026-03-09 | feat!: weigh in grams |\n| #12 | 2026-03-10 | feat!: sift twice |\n"
        "| #13 | 2026-03-11 | feat!: bake longer |\n"
    )
    mill = graph_of({"review.md": review}, project="mill")
    assert set(sections(mill.upgrade("mill", "1.1", "1.2"))) == {"11", "12"}
    assert set(sections(mill.upgrade("mill", "1.2", "unreleased"))) == {"12", "13"}
