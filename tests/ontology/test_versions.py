from itertools import combinations, pairwise, product

import pytest
import semver
from packaging.version import Version

from changegraph.ontology import versions

PEP_440 = [
    "".join(parts)
    for parts in product(
        ("1.0", "1.0.1", "2", "1!0.5"),
        ("", "a1", "a10", "b2", "rc1"),
        ("", ".post0", ".post2"),
        ("", ".dev1", ".dev10"),
    )
] + ["1.0+abc", "1.0-2", "1.0.c1"]
SEMVER = [
    "".join(parts)
    for parts in product(
        ("1.0.0", "2.0.0"),
        [
            "-",
            "-0",
            "-1",
            "-0.3.7",
            "-alpha",
            "-alpha.1",
            "-alpha.beta",
            "-beta.2",
            "-beta.11",
            "-canary.3",
            "-next.1",
            "-rc.1",
            "-x.7.z",
        ],
        ("", "+e4f5a6b"),
    )
]


@pytest.mark.parametrize(
    ("written", "library"),
    [(PEP_440, Version), ([v.replace("-+", "+").rstrip("-") for v in SEMVER], semver.Version.parse)],
)
def test_each_standard_has_its_librarys_order(written, library):
    for key in (versions.order, versions.order_text):
        for (a, ours_a, theirs_a), (b, ours_b, theirs_b) in combinations(
            [(version, key(version), library(version)) for version in written], 2
        ):
            assert (ours_a < ours_b, ours_a == ours_b) == (theirs_a < theirs_b, theirs_a == theirs_b), (a, b)


@pytest.mark.parametrize(
    "ascending",
    [
        "1.1.1 1.1.1a 1.1.1b 1.1.2",
        "9.8 9.8p1 9.8p2 9.9",
        "2.0.0.M1 2.0.0.RC1 2.0.0.Final 2.0.0.SP1",
        "2.13-pre1 2.13-rc1 2.13-rc2 2.13-rc10 2.13",
        "1.0~beta1 1.0 1.0-1 1.0-2 1:0.9-1",
        "0.5.0 0.5.0+1 0.5.0+2 0.5.1",
        "2023-12-31 2024-01-15 2024-01-15.1 2024-02-01",
    ],
)
def test_what_neither_standard_reads(ascending):
    assert all(versions.order(a) < versions.order(b) for a, b in pairwise(ascending.split()))


@pytest.mark.parametrize(
    "spellings", ["2.0rc1 v2.0.0-rc.1 2.0.0-RC1 2.0.0.rc1", "1.0b2 1.0.0-beta.2", "2024-01-15 2024.1.15"]
)
def test_spellings_of_one_version(spellings):
    assert len(set(map(versions.order, spellings.split()))) == 1


def test_a_removal_in_a_prerelease_is_listed(graph_of):
    notes = "## 2.0.0\n\n- Add tiles\n\n## 2.0.0-next.1\n\n### Removed\n\n- `soak` (#4)\n\n## 1.0.0\n"
    report = graph_of({"CHANGELOG.md": notes}, rules_only=True, project="mill").upgrade(
        "mill", "1.0.0", "2.0.0"
    )
    assert [change.keys for change in report.changes] == [("mill#4",)]
