"""A history read with --since must not pass for the whole."""

import pytest

from changegraph import Filters

UNREAD = "The history of mill before 2026-03-01 was not read (--since)."


@pytest.fixture
def knowledge(clone, ingested):
    for day, message, tag in [
        ("2026-01-10", "feat: grind rye (#1)", "v1.0.0"),
        ("2026-02-10", "feat!: drop the hand crank (#2)", None),
        ("2026-03-10", "fix: oil the wheel (#3)", "v1.1.0"),
        ("2026-04-10", "feat!: drop the donkey (#4)", "v1.2.0"),
    ]:
        clone.commit(message, on=day)
        if tag:
            clone.git("tag", tag)
    clone.commit("docs: start the notes", {"CHANGELOG.md": "## 1.3.0\n\n- Sift twice\n"}, on="2026-05-10")
    return ingested(clone, since="2026-03-01").knowledge


def test_an_upgrade_across_the_start_is_incomplete(knowledge):
    assert UNREAD in knowledge.upgrade("mill", "1.0", "1.2").missing
    assert not knowledge.upgrade("mill", "1.1", "1.2").missing


def test_sets_and_releases_name_the_start(knowledge):
    assert UNREAD in knowledge.ask("all breaking changes").notes
    assert UNREAD in knowledge.list(filters=Filters(kinds=("breaking",))).notes
    assert UNREAD in knowledge.show("mill@v1.1.0").notes
    assert UNREAD not in knowledge.show("mill@v1.2.0").notes


def test_an_undated_heading_does_not_hide_the_last_day(knowledge):
    assert "mill is known up to 2026-05-10." in knowledge.trace("4").notes


def test_a_folder_that_names_no_project_is_pointed_out(new_clone, ingested):
    clone = new_clone("repo")
    clone.commit("Grind rye")
    assert ["--project" in warning for warning in ingested(clone).warnings] == [True]
    assert not ingested(clone, project="mill").warnings
