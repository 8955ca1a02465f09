import pytest

from changegraph import KnowledgeBase


@pytest.fixture
def read(tmp_path):
    def ingest(*releases):
        notes = "".join(f"## {heading}\n\n- {entry}\n\n" for heading, entry in releases)
        (tmp_path / "CHANGELOG.md").write_text(f"# Changelog\n\n{notes}## 1.0.0 (2025-01-01)\n\n- First\n")
        knowledge = KnowledgeBase(tmp_path / ".changegraph")
        knowledge.ingest(tmp_path / "CHANGELOG.md", project="demo", embed=False, rules_only=True)
        return knowledge

    return ingest


@pytest.fixture
def demo(read):
    return read(
        ("1.2.0 (2025-06-01)", "Remove `demo.old()` (#12)"),
        ("1.1.0 (2025-03-01)", "Deprecate `demo.old()` (#12)"),
    )


def test_each_edge_has_the_release_and_date_of_its_own_entry(demo):
    assert {(e.subject, str(e.relation), e.releases, e.date) for e in demo.edges().edges} == {
        ("demo#12", "deprecates", ("demo@v1.1.0",), "2025-03-01"),
        ("demo#12", "removes", ("demo@v1.2.0",), "2025-06-01"),
    }


def test_only_the_release_that_removes_breaks_code(demo, tmp_path):
    app = tmp_path / "app.py"
    app.write_text("import demo\n\ndemo.old()\n")
    first, second = (demo.upgrade("demo", *span, uses=[app]) for span in (("1.0", "1.1"), ("1.1", "1.2")))
    assert (first.breaks_code, second.breaks_code) == (False, True)
    (deprecation,), (removal,) = first.changes, second.changes
    assert (deprecation.section, deprecation.releases) == ("deprecated", ("demo@v1.1.0",))
    assert deprecation.deadline.startswith("1.2.0")
    assert (removal.section, removal.releases, removal.date) == ("breaking", ("demo@v1.2.0",), "2025-06-01")
    assert removal.title.startswith("Remove")
    assert [change.section for change in demo.upgrade("demo", "1.0", "1.2").changes] == [
        "breaking",
        "deprecated",
    ]


def test_another_matter_under_the_number_of_a_patch_stays_in_its_release(read):
    knowledge = read(
        ("1.2.0 (2025-06-01)", "Drop support for Python 3.9 (#12)"),
        ("1.0.1 (2025-03-01)", "Mend the docs (#12)"),
    )
    (change,) = knowledge.upgrade("demo", "1.0.1", "1.2.0").changes
    assert (change.section, change.releases) == ("requirement", ("demo@v1.2.0",))
    assert knowledge.upgrade("demo", "1.0.0", "1.0.1").changes == ()


@pytest.mark.parametrize(
    "again", ["Fix a regression in sifting", "Fix a regression that lost all of the bran"]
)
def test_a_fix_on_two_branches_counts_once(read, again):
    knowledge = read(
        ("1.1.0 (2025-06-01)", f"{again} (#12)"), ("1.0.1 (2025-03-01)", "Fix a regression in sifting (#12)")
    )
    assert len(knowledge.upgrade("demo", "1.0.0", "1.1.0").changes) == 1
    assert knowledge.upgrade("demo", "1.0.1", "1.1.0").changes == ()
