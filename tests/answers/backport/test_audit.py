import pytest

from changegraph.errors import InputError


def commits_of(picks):
    return [commit for pick in picks for commit in pick.commits]


def test_inherited_and_picked_commits_lack_their_fixes(project):
    inherited = project.fix(project.first, 30, "mended")
    picked = project.edit("Sift faster", 5, "fast")
    fix = project.fix(picked, 5, "faster")
    second = project.fix(fix, 5, "right")
    elsewhere = project.edit("Shake harder", 20, "hard")
    project.fix(elsewhere, 20, "harder")
    copy = project.carry(picked)
    findings = project.ingested().audit("stable")
    assert commits_of(findings.required) == [inherited, fix, second]
    assert [pick.held.commit for pick in findings.requested] == [project.first, copy]
    rows = project.applied(findings.command)
    assert (rows[5], rows[20], rows[30]) == ("right", "line 20", "mended")


def test_it_exits_1_until_the_branch_has_the_fix(project, command):
    fix = project.fix(project.first, 30, "mended")
    project.ingested()
    failed = command("audit", "stable", cwd=project.path)
    assert failed.returncode == 1
    assert f"lacks mill@{fix[:12]}" in failed.stdout
    project.carry(fix)
    passed = command("audit", "stable", "--json", cwd=project.path)
    assert (passed.returncode, passed.json["required"]) == (0, [])
    assert "none recorded up to 2026-01-" in passed.json["notes"][0]


def test_a_revert_is_a_finding_until_the_change_is_relanded(project):
    change = project.edit("Sift faster", 5, "fast")
    project.carry(change, "-x")
    revert = project.revert(change)
    assert commits_of(project.ingested().audit("stable").required) == [revert]
    project.revert(revert)
    findings = project.ingested().audit("stable")
    assert findings.required == ()
    assert commits_of(findings.optional) == [revert]


def test_a_fix_that_was_withdrawn_is_no_finding(project):
    project.revert(project.fix(project.first, 30, "mended"))
    findings = project.ingested().audit("stable")
    assert findings.required == ()
    assert findings.optional[0].why == ("it was reverted itself",)


def test_a_fix_that_was_adapted_by_hand_is_no_finding(project):
    project.fix(project.first, 30, "mended", subject="Mend the mesh")
    unsure = project.fix(project.first, 10, "tightened", subject="Tighten the belt")
    project.git("switch", "stable")
    project.fix(project.first, 31, "adapted", subject="Mend the mesh")
    alike = project.edit("Tighten the belt", 11, "adapted")
    project.git("switch", "main")
    findings = project.ingested().audit("stable")
    assert (findings.required, commits_of(findings.optional)) == ((), [unsure])
    assert alike[:12] in findings.optional[0].why[0]


def test_a_cause_that_the_branch_lacks_is_named(project):
    absent = project.edit("Sift faster", 5, "fast")
    project.edit(f"Mend both\n\nFixes: {project.first[:12]}\nFixes: {absent[:12]}\n", 30, "mended")
    (finding,) = project.ingested().audit("stable").required
    assert finding.why == (f"it also fixes mill@{absent[:12]}, which the branch lacks",)


def test_what_the_branch_reverted_needs_no_fix(project):
    change = project.edit("Sift faster", 5, "fast")
    project.fix(change, 5, "right")
    copy = project.carry(change)
    project.git("switch", "stable")
    project.revert(copy)
    project.git("switch", "main")
    assert project.ingested().audit("stable").required == ()


def test_a_merged_pull_request_lacks_the_fix_of_its_part(project):
    project.git("switch", "-c", "topic")
    part = project.edit("Sift faster", 5, "fast")
    project.git("switch", "main")
    merge = project.merge("topic", "Merge pull request #7 from miller/topic\n\nA better sieve")
    fix = project.fix(part, 5, "right")
    project.carry(merge, "-x", "-m", "1")
    assert commits_of(project.ingested().audit("stable").required) == [fix]


def test_a_fix_from_another_branch_s_backport_is_only_offered(project):
    project.git("branch", "older")
    change = project.edit("Sift faster", 5, "fast")
    project.carry(change, "-x")
    copy = project.carry(change, "-x", branch="older")
    project.git("switch", "older")
    fix = project.fix(copy, 5, "adapted")
    project.git("switch", "main")
    knowledge = project.ingested(revs=("main", "older"))
    findings = knowledge.audit("stable")
    assert (findings.required, commits_of(findings.optional)) == ((), [fix])
    assert commits_of(knowledge.audit("older").required) == []
    assert commits_of(knowledge.audit(copy).required) == [fix]
    assert knowledge.backport(change, onto=copy).commits == (fix,)


def test_project_chooses_among_clones(project, new_project):
    kiln = new_project("kiln")
    change = kiln.edit("Dry the grain", 3, "dry")
    fix = kiln.fix(kiln.first, 30, "mended")
    other = project.edit("Sift faster", 5, "fast")
    knowledge = project.ingested(kiln.path)
    with pytest.raises(InputError, match=r"kiln, mill\. Choose one with --project"):
        knowledge.audit("stable")
    assert commits_of(knowledge.audit("stable", project="kiln").required) == [fix]
    assert knowledge.audit("stable", project="mill").required == ()
    with pytest.raises(InputError, match="one project at a time"):
        knowledge.backport(change, other)
