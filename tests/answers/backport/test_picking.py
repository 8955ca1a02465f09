"""With a clone. A printed command is run, to see that it applies."""

import re
import shutil

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError


def commits_of(picks):
    return [commit for pick in picks for commit in pick.commits]


def test_the_order_is_the_history_s_though_the_clock_ran_backwards(project):
    change = project.edit("Sift faster; $(touch gotcha)", 5, "fast", on="2026-03-09")
    fix = project.fix(change, 5, "faster", on="2026-03-05")
    second = project.fix(change, 5, "fastest", on="2026-03-03")
    last = project.fix(fix, 5, "right", on="2026-03-01")
    plan = project.ingested().backport(change)
    assert commits_of(plan.required) == [fix, second, last]
    assert re.fullmatch(r"git cherry-pick -x( [0-9a-f]{12}){4}", plan.command)
    assert project.applied(plan.command)[5] == "right"


def test_a_revert_and_its_reland_travel_too(project):
    change = project.edit("Sift faster", 5, "fast")
    revert = project.revert(change)
    assert "no reland is recorded" in project.ingested().backport(change).warnings[0]
    reland = project.revert(revert)
    fix = project.fix(change, 5, "right")
    knowledge = project.ingested()
    plan = knowledge.backport(change)
    assert plan.commits == (change, revert, reland, fix)
    assert "and relanded" in plan.warnings[0]
    assert project.applied(plan.command)[5] == "right"
    assert knowledge.backport(reland).commits == (reland, fix)


def test_a_copy_of_the_first_landing_is_not_taken_for_the_reland(project):
    change = project.edit("Sift faster", 5, "fast")
    revert = project.revert(change)
    reland = project.revert(revert)
    project.carry(change)
    plan = project.ingested().backport(change, onto="stable")
    assert plan.commits == (revert, reland)
    assert project.applied(plan.command)[5] == "fast"
    project.carry(revert)
    assert project.ingested().backport(change, onto="stable").commits == (reland,)


def test_what_the_branch_reverted_is_picked_again_with_a_warning(project):
    change = project.edit("Sift faster", 5, "fast")
    copy = project.carry(change, "-x")
    project.git("switch", "stable")
    project.revert(copy)
    project.git("switch", "main")
    plan = project.ingested().backport(change, onto="stable")
    assert plan.commits == (change,)
    assert "stable had" in plan.warnings[0]


def merged_work(project):
    project.git("switch", "-c", "topic")
    parts = project.edit("Sift faster", 5, "fast"), project.edit("Shake harder", 20, "hard")
    project.git("switch", "main")
    project.edit("Oil the wheel", 35, "oiled")
    merge = project.merge("topic", "Merge pull request #7 from miller/topic\n\nA better sieve")
    return parts, merge, project.fix(parts[1], 20, "right")


def test_a_merge_is_picked_whole_with_the_fix_of_its_part(project):
    _, merge, fix = merged_work(project)
    plan = project.ingested().backport("7")
    assert plan.command == f"git cherry-pick -x -m 1 {merge[:12]} {fix[:12]}"
    rows = project.applied(plan.command)
    assert (rows[5], rows[20], rows[35]) == ("fast", "right", "line 35")


def test_of_a_merge_only_what_the_branch_lacks_is_picked(project):
    parts, _, fix = merged_work(project)
    project.carry(parts[0])
    knowledge = project.ingested()
    plan = knowledge.backport("7", onto="stable")
    assert plan.commits == (parts[1], fix)
    assert project.applied(plan.command)[20] == "right"
    project.carry(parts[1])
    assert knowledge.backport("7", onto="stable").commits == (fix,)


@pytest.mark.parametrize("revs", [(), ("main", "stable")])
@pytest.mark.parametrize("sign", ["ancestry", "cherry-pick marker", "patch id", "subject and author date"])
def test_onto_leaves_out_what_the_branch_has(project, sign, revs):
    change = project.edit("Sift faster", 5, "fast")
    day = project.day.isoformat()
    fix = project.fix(change, 5, "right")
    project.git("switch", "stable")
    if sign == "ancestry":
        project.git("merge", change)
    elif sign == "cherry-pick marker":
        project.edit(f"Adapt\n\n(cherry picked from commit {change})", 5, "fast")
    elif sign == "patch id":
        project.edit("Other words", 5, "fast")
    else:
        project.commit("Prepare", {"extra.c": "old"})
        project.edit("[1.0] Sift faster (#12)", 5, "fast", on=day)
    project.git("switch", "main")
    plan = project.ingested(revs=revs).backport(change, onto="stable")
    assert [pick.held.sign for pick in plan.present] == [sign]
    assert plan.commits == (fix,)
    assert project.applied(plan.command)[5] == "right"


def test_a_namesake_of_another_day_is_no_copy(project):
    change = project.edit("Tune the sieve", 5, "fast")
    project.git("switch", "stable")
    project.edit("Tune the sieve", 30, "slow")
    project.git("switch", "main")
    plan = project.ingested().backport(change, onto="stable")
    assert plan.commits == (change,)
    assert "Compare them" in plan.warnings[0]


@pytest.mark.parametrize("options", [(), ("-x",)])
def test_a_fix_is_picked_once_though_another_branch_has_a_copy(project, options):
    project.git("branch", "older")
    change = project.edit("Sift faster", 5, "fast")
    fix = project.fix(change, 5, "right")
    project.carry(change, *options, branch="older")
    project.carry(fix, *options, branch="older")
    plan = project.ingested(revs=("main", "older")).backport(change, onto="stable")
    assert (plan.commits, plan.optional) == ((change, fix), ())


def test_a_backport_needs_the_older_fix_of_its_original(project):
    project.git("branch", "older")
    change = project.edit("Sift faster", 5, "fast")
    fix = project.fix(change, 5, "right")
    copy = project.carry(change, "-x", branch="older")
    assert project.ingested(revs=("main", "older")).backport(copy).commits == (copy, fix)


def test_prerequisites_come_from_blame_and_new_files(project):
    writer = project.edit("Rework the mesh", 5, "mesh")
    project.edit("Oil the wheel", 35, "oiled")
    maker = project.commit("Add a chute", {"chute.c": "a\nb\nc\n"})
    (project.path / "chute.c").write_text("a\nb\nc\nd\n")
    change = project.edit("Sift faster", 5, "fast")
    knowledge = project.ingested()
    for onto in (None, "stable"):
        plan = knowledge.backport(change, onto=onto)
        assert commits_of(plan.prerequisites) == [maker, writer]
        assert {pick.basis for pick in plan.prerequisites} == {"inferred"}
        assert plan.commits == (change,)
    assert any("1 of 2" in note for note in knowledge.backport(change, limit=1).notes)
    project.carry(writer)
    assert commits_of(knowledge.backport(change, onto="stable").prerequisites) == [maker]


def test_a_fix_that_only_blame_ties_to_it_is_not_demanded(project, command):
    change = project.edit("Count the sacks", 5, "int sacks = count_sacks(store) + 1;")
    fix = project.edit("Fix a crash from a wrong count of sacks", 5, "int sacks = count_sacks(store);")
    plan = project.ingested(blame=True).backport(change)
    assert (plan.required, plan.commits) == ((), (change,))
    assert [(pick.commits, pick.basis) for pick in plan.optional] == [((fix,), "inferred")]
    printed = command("backport", change, cwd=project.path).stdout
    assert "POSSIBLY NEEDED (inferred" in printed
    assert "DO NOT TAKE ALONE" not in printed


def test_a_commit_that_was_not_ingested_is_said_to_be_so(project):
    knowledge = project.ingested()
    change = project.edit("Sift faster", 5, "fast")
    plan = knowledge.backport(change[:9])
    assert plan.commits == (change,)
    assert "was not ingested" in plan.warnings[0]


def test_the_repository_is_left_as_it_was(project):
    change = project.edit("Sift faster", 5, "fast")
    project.fix(change, 5, "right")
    project.carry(change)
    knowledge = project.ingested()

    def contents():
        return {path: path.read_bytes() for path in project.path.rglob("*") if path.is_file()}

    before = contents()
    assert knowledge.backport(change, onto="stable").command == knowledge.audit("stable").command
    assert contents() == before


def test_a_clone_that_is_gone_is_named(project):
    change = project.edit("Sift faster", 5, "fast")
    fix = project.fix(change, 5, "right")
    knowledge = project.ingested()
    with pytest.raises(InputError, match="has no commit '--all'"):
        knowledge.backport(change, onto="--all")
    shutil.rmtree(project.path)
    plan = knowledge.backport(change)
    assert plan.commits == (change, fix)
    assert "it is gone" in plan.notes[-1]
    for call in (lambda: knowledge.backport(change, onto="stable"), lambda: knowledge.audit("stable")):
        with pytest.raises(InputError, match="it is gone"):
            call()


def test_a_shallow_clone_s_boundary_is_no_prerequisite(project, tmp_path):
    project.edit("Oil the wheel", 35, "oiled")
    change = project.edit("Sift faster", 5, "fast")
    fix = project.fix(change, 5, "right")
    shallow = project.copy(tmp_path / "shallow", "--depth=3")
    knowledge = KnowledgeBase(tmp_path / ".changegraph")
    knowledge.ingest(shallow.path, project="mill", embed=False)
    plan = knowledge.backport(change)
    assert (plan.commits, plan.prerequisites) == ((change, fix), ())
    assert any("--unshallow" in note for note in plan.notes)
