"""Paging, later fetches, windows, faults and resuming."""

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import ChangegraphError, InputError, SourceError

PULLS, ISSUES = list(range(1, 8)), list(range(11, 16))
ORIGIN = "github:acme/mill"


def interrupt_at(wanted, count):
    def progress(stage, done, total):
        if stage == wanted and done >= count:
            raise KeyboardInterrupt

    return progress


def test_cursor_pages_give_every_item_once(busy, fetch, knowledge, numbers):
    busy.last_page = 4  # the issues' list has six pages, so only its cursors reach the end
    update = fetch()
    assert (update.added, update.warnings) == ((ORIGIN,), ())
    assert (numbers("pull-request"), numbers("issue")) == (PULLS, ISSUES)
    assert len(knowledge.show("mill#3").node.passages) == 1
    assert len({request.path for request in busy.requests}) == len(busy.requests)
    (source,) = knowledge.sources()
    assert (source.name, source.releases, source.known_until) == (ORIGIN, ("mill@v1.0.0",), "2026-03-07")
    assert not source.cut_off


def test_a_fetch_with_nothing_new_costs_no_page_and_no_generation(busy, fetch, workspace):
    first = fetch()
    busy.mend()
    again = fetch()
    assert (again.unchanged, again.stats.generation) == ((ORIGIN,), first.stats.generation)
    assert [request.status for request in busy.requests] == [200, 304, 304, 304]
    assert not (workspace / "downloads").exists()


def test_a_new_download_count_changes_nothing(busy, fetch):
    fetch()
    busy.items["releases"]["v1.0.0"]["assets"] = [{"download_count": 9}]
    assert fetch().unchanged == (ORIGIN,)


def test_a_later_fetch_reads_only_changes_and_equals_a_fresh_one(busy, fetch, knowledge, snapshot, tmp_path):
    busy.release("v0.9.0", "- Lay the stones", day="2026-01-01")
    fetch()
    busy.mend()
    busy.pull(2, "Grind batch 2 finer", "Fixes #11", day="2026-04-01")
    busy.release("v1.0.0", "- Start the mill at last (#1)")
    del busy.items["releases"]["v0.9.0"]
    assert fetch().updated == (ORIGIN,)
    assert len(busy.asked("/pulls")) == 2
    assert knowledge.show("mill#2").node.title == "Grind batch 2 finer"
    fetch(into=tmp_path / "fresh")
    assert snapshot(knowledge) == snapshot(KnowledgeBase(tmp_path / "fresh"))


def test_an_item_that_changes_during_a_fetch_is_found_by_the_next(busy, fetch, knowledge, numbers):
    def edit(stage, done, total):
        if (stage, done) == ("Fetching pull requests", 2):
            busy.pull(3, "Grind batch 3 twice", day="2026-04-01")

    fetch(progress=edit)
    fetch()
    assert numbers("pull-request") == PULLS
    assert knowledge.show("mill#3").node.title == "Grind batch 3 twice"


def test_the_window_is_remembered_and_can_be_widened(busy, fetch, knowledge, numbers):
    busy.release("v0.9.0", "- Lay the stones", day="2026-01-01")
    fetch(since="2026-03-05")
    assert (numbers("pull-request"), numbers("issue")) == ([1, 5, 6, 7], [])  # the notes credit #1
    assert len(busy.asked("/pulls")) == 2
    assert knowledge.sources()[0].releases == ("mill@v1.0.0",)
    notes = knowledge.show("mill").notes
    assert "The history of mill before 2026-03-05 was not read (--since)." in notes
    assert not any("partial" in note for note in notes)
    assert fetch().unchanged == fetch(since="2026-03-07").unchanged == (ORIGIN,)
    fetch(since="2026-01-01")
    assert (numbers("pull-request"), numbers("issue")) == (PULLS, ISSUES)
    assert knowledge.sources()[0].releases == ("mill@v0.9.0", "mill@v1.0.0")


def test_releases_only_asks_for_nothing_else_and_removes_nothing(busy, fetch, numbers):
    fetch(releases_only=True)
    assert not busy.asked("/pulls") + busy.asked("/issues")
    fetch()
    assert fetch(releases_only=True).unchanged == (ORIGIN,)
    assert numbers("issue") == ISSUES


def test_a_given_project_is_remembered_and_can_be_changed(busy, fetch, knowledge):
    fetch(project="quern")
    assert fetch().unchanged == (ORIGIN,)
    fetch(project="stone")
    assert {node.project for node in knowledge.list(types=["pull-request"]).nodes} == {"stone"}


@pytest.mark.parametrize("status", [502, 0])
def test_a_failed_fetch_is_partial_keeps_what_it_got_and_resumes(busy, fetch, knowledge, numbers, status):
    busy.fail("/pulls", status, after=2, times=99)
    (warning,) = fetch().warnings
    assert "is partial" in warning and "pull requests, issues" in warning
    assert numbers("pull-request") == [1, 4, 5, 6, 7]
    assert knowledge.sources()[0].cut_off
    assert any("issues, pull requests" in note for note in knowledge.show("project:mill").notes)
    busy.mend()
    assert fetch().warnings == ()
    assert [request.status for request in busy.asked("/pulls")] == [304, 200, 200]
    assert (numbers("pull-request"), numbers("issue")) == (PULLS, ISSUES)
    assert not knowledge.sources()[0].cut_off


def test_a_list_that_goes_no_further_is_partial_until_the_window_fits(busy, fetch, knowledge, numbers):
    busy.last_page = 2
    (warning,) = fetch().warnings
    assert "422" in warning and "--since" in warning
    assert numbers("issue") == ISSUES
    busy.pull(8, "Grind batch 8", day="2026-03-08")
    assert fetch().warnings
    assert 8 in numbers("pull-request")
    assert fetch(since="2026-03-06").warnings == ()
    assert not knowledge.sources()[0].cut_off


def test_an_expired_cursor_is_replaced(busy, fetch, numbers):
    busy.fail("after=", 422, "Bad cursor", after=2)
    assert fetch().warnings
    assert fetch().warnings == ()
    assert numbers("issue") == ISSUES


def test_a_failed_list_of_releases_removes_none(busy, fetch, knowledge):
    for minor in range(1, 5):
        busy.release(f"v1.{minor}.0", "- Turn faster", day=f"2026-04-0{minor}")
    fetch(releases_only=True)
    busy.release("v1.5.0", "- Turn slower", day="2026-05-01")
    busy.fail("/releases", 500, after=1, times=99)
    assert fetch(releases_only=True).warnings
    assert knowledge.list(types=["release"]).total == 6


def test_pages_that_lead_in_a_circle_end(busy, fetch):
    circle = {"Link": f'<{busy.url}/repositories/7/pulls?state=all>; rel="next"'}
    busy.fail("/pulls", 200, headers=circle, times=99)
    assert "circle" in fetch().warnings[0]


def test_switched_off_issues_are_no_fault(busy, fetch):
    busy.fail("/issues", 410, "Issues are disabled", times=99)
    assert fetch().warnings == ()


def test_an_interrupted_fetch_resumes(busy, fetch, workspace, numbers):
    with pytest.raises(KeyboardInterrupt):
        fetch(progress=interrupt_at("Fetching pull requests", 4))
    (journal,) = (workspace / "downloads").iterdir()
    journal.write_bytes(journal.read_bytes() + b'[[{"number": 9')  # as a crash leaves it
    busy.mend()
    fetch()
    assert [request.status for request in busy.asked("/pulls")] == [304, 200, 200]
    assert (numbers("pull-request"), numbers("issue")) == (PULLS, ISSUES)


def test_pages_are_kept_until_a_generation_holds_them(busy, fetch, workspace, numbers):
    with pytest.raises(KeyboardInterrupt):
        fetch(progress=interrupt_at("Writing the graph", 2))
    busy.mend()
    fetch()
    assert [request.status for request in busy.requests] == [200, 304, 304, 304]
    assert numbers("pull-request") == PULLS
    assert not (workspace / "downloads").exists()


def test_pages_that_a_generation_already_holds_are_not_replayed(busy, fetch, workspace):
    with pytest.raises(KeyboardInterrupt):
        fetch(progress=interrupt_at("Writing the graph", 2))
    (journal,) = (workspace / "downloads").iterdir()
    pages = journal.read_bytes()
    busy.pull(2, "Grind batch 2 finer", day="2026-04-01")
    fetch()
    journal.parent.mkdir()
    journal.write_bytes(pages)
    assert fetch().unchanged == (ORIGIN,)
    assert not journal.parent.exists()


def test_a_repository_that_moved_is_stored_once(github, fetch, knowledge):
    github.pull(1, "Start the mill")
    fetch()
    github.name = "acme/quern"
    github.pull(1, "Start the mill")
    update = fetch()
    assert (update.added, update.removed) == (("github:acme/quern",), (ORIGIN,))
    assert "has moved" in update.warnings[0]
    assert [node.key for node in knowledge.list(types=["pull-request"]).nodes] == ["quern#1"]
    assert fetch().unchanged == ("github:acme/quern",)


def test_forgetting_removes_it_all(busy, fetch, knowledge):
    fetch()
    assert knowledge.forget(ORIGIN).removed == (ORIGIN,)
    assert knowledge.list().total == 0


def test_an_unknown_repository_leaves_no_workspace(github, knowledge, workspace):
    with pytest.raises(SourceError, match=r"404.*private repository needs a token"):
        knowledge.ingest("github:acme/nothing", github_url=github.url)
    assert not workspace.exists()


def test_a_server_that_never_answers_is_a_failure_not_bad_input(github, fetch):
    github.fail("/", 0, times=99)
    with pytest.raises(ChangegraphError, match="connection failed") as caught:
        fetch()
    assert caught.value.exit_code == 3


@pytest.mark.parametrize("name", ["mill", "acme/mill/pulls", "acme/..", "acme/mill?x=1", ""])
def test_a_bad_name_is_refused_before_any_request(github, knowledge, name):
    with pytest.raises(InputError, match="OWNER/REPO"):
        knowledge.ingest(f"github:{name}", github_url=github.url)
    assert not github.requests


def test_one_name_is_not_read_from_two_servers(busy, elsewhere, fetch, knowledge):
    fetch()
    with pytest.raises(InputError, match="was read from"):
        knowledge.ingest(ORIGIN, github_url=elsewhere.url)
    assert not elsewhere.requests
