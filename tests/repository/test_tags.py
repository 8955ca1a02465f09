import pytest

from changegraph.repository.tags import parse_tag


@pytest.mark.parametrize(
    ("tag", "parsed"),
    [
        ("2.1", ("", "2.1")),
        ("v3", ("", "3")),
        ("mill-7_34_0", ("mill", "7.34.0")),
        ("mill-core-v0.2.0-pre.4", ("mill-core", "0.2.0-pre.4")),
        ("release/2.4.0b1", ("release", "2.4.0b1")),
        ("v2.0.0-next.1", ("", "2.0.0-next.1")),
        ("v6.0.0-1", ("", "6.0.0-1")),
        ("v1.4.0-M1", ("", "1.4.0-m1")),
        ("v3.0.0-oats.2+linux", ("", "3.0.0-oats.2")),
        ("mill-4.1.0.Final", ("mill", "4.1.0.final")),
        ("go1.21rc2", ("go", "1.21rc2")),
        ("REL_16_1", ("rel", "16.1")),
        ("n6.1", ("", "6.1")),
        ("r128", ("", "128")),
        ("release-2-8", ("release", "2.8")),
        ("release-20240115", ("release", "20240115")),
        ("libs/core/v1.2.0", ("libs/core", "1.2.0")),
        ("v1.2.11_fork-2.1", None),
        ("v0.2.0-book", None),
        ("ci/nightly/6098", None),
    ],
)
def test_tags(tag, parsed):
    assert parse_tag(tag) == parsed
