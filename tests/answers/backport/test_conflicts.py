def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_picks_are_tried_in_order_and_the_clone_is_untouched(project, command):
    change = project.edit("Sift faster", 5, "fast")
    fix = project.fix(change, 5, "right")
    knowledge = project.ingested(rules_only=True)
    assert knowledge.backport(change).conflicts is None
    plan = knowledge.backport(change, onto="stable")
    assert (plan.commits, plan.conflicts) == ((change, fix), ())

    project.git("switch", "stable")
    project.edit("Sift gently", 5, "gentle")
    project.git("config", "merge.trap.driver", "touch ran")
    (project.path / ".git/info/attributes").write_text("* merge=trap\n")
    before = contents(project.path)
    conflicts = knowledge.backport(change, onto="stable").conflicts
    assert [(each.commit, each.files, each.knock_on) for each in conflicts] == [
        (change, ("sieve.c",), False),
        (fix, ("sieve.c",), True),
    ]
    assert contents(project.path) == before
    printed = command("backport", change, "--onto", "stable", cwd=project.path.parent).stdout
    assert f"CONFLICTS ON stable\n  {change[:12]}  sieve.c" in printed


def test_a_renamed_file_takes_its_pick_and_a_deleted_one_conflicts(project):
    change = project.edit("Sift faster", 5, "fast")
    knowledge = project.ingested(rules_only=True)
    project.git("switch", "stable")
    project.git("mv", "sieve.c", "riddle.c")
    project.commit("Rename the sieve", {})
    assert knowledge.backport(change, onto="stable").conflicts == ()
    project.commit("Do without", {"riddle.c": None})
    assert [each.files for each in knowledge.backport(change, onto="stable").conflicts] == [("sieve.c",)]
