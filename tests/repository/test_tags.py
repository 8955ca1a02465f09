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
        ("v0.2.0-book", None),
        ("ci/nightly/6098", None),
    ],
)
def test_tags(tag, parsed):
    assert parse_tag(tag) == parsed
