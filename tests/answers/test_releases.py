"""A project's releases, and one release's trace."""

import pytest

from changegraph.errors import InputError

NOTES = """\
# mill changelog

## 2.1.0 - 2026-06-01

- Keep the last page, a regression from #10 (#30)
- Count empty sacks again, a regression in 1.1.0 (#31)

## 2.0.0 - 2026-04-01

### Breaking changes

- `strict=True` is now the default in `mill.sift` (#20)
- The sieve refuses lumps. To keep them, pass `strict=False` to `mill.sift`.
- Remove `mill.soak` (#21)
- Remove `mill.dry`, which only served `mill.soak`

### ROCm

- Remove `mill.warm` (#22)

## 1.1.0 - 2026-02-01

- Split the ledger into pages (#10)
- Number the pages (#11)
- Start at page one, a regression from #11 (#12)

## 1.0.0 - 2026-01-01

- Add a ledger (#1)
"""


@pytest.fixture
def knowledge(graph_of):
    return graph_of({"CHANGELOG.md": NOTES}, project="mill", rules_only=True)


def test_a_regression_lasts_from_its_cause_to_its_fix(knowledge):
    history = knowledge.releases("mill")
    assert [bool(release.breaking) for release in history.releases] == [False, False, True, False]
    lasted = (("mill@v1.1.0", "mill@v2.0.0"), ("mill@v2.1.0",))
    found = {each.fix.keys: (each.affected, each.fixed_in) for each in history.regressions}
    assert found == {("mill#30",): lasted, ("mill#31",): lasted}
    assert knowledge.releases("mill", as_of="2026-05-01").regressions == ()


def test_a_backport_spares_its_own_release_and_a_fix_to_ci_is_no_regression(clone, ingested):
    clone.commit("Add a scale (#1)")
    flawed = clone.commit("Allow for the tare (#2)")
    clone.git("tag", "v1.0.0")
    clone.git("branch", "stable")
    clone.commit("Add a sieve (#3)")
    clone.git("tag", "v1.1.0")
    fix = clone.commit(f'Fix the tare (#4)\n\nFixes: {flawed[:12]} ("Allow for the tare")')
    clone.commit(f'Mend the build (#5)\n\nFixes: {flawed[:12]} ("Allow for the tare")', {"ci/run": "make"})
    clone.git("tag", "v1.2.0")
    clone.git("switch", "stable")
    clone.commit(f"Fix the tare\n\n(cherry picked from commit {fix})")
    clone.git("tag", "v1.0.1")
    (regression,) = ingested(clone, revs=["main", "stable"]).knowledge.releases("mill").regressions
    assert regression.affected == ("mill@v1.0.0", "mill@v1.1.0")
    assert regression.fixed_in == ("mill@v1.0.1", "mill@v1.2.0")


def test_the_trace_of_a_release_is_the_fixes_of_its_regressions(knowledge):
    assert [step.keys for step in knowledge.trace("mill@v1.1").steps] == [("mill#30",), ("mill#31",)]
    sound = knowledge.trace("1.0.0")
    assert (sound.steps, "no later fix" in sound.notes[0]) == ((), True)


def test_an_upgrade_joins_a_bullet_to_the_one_that_it_explains(knowledge):
    changes = {change.keys[0]: change for change in knowledge.upgrade("mill", "1.1", "2.0").changes}
    assert [evidence.line for evidence in changes["mill#20"].evidence][:2] == [12, 13]
    assert [change.title for key, change in changes.items() if key.startswith("entry:")] == [
        "Remove mill.dry, which only served mill.soak"
    ]


def test_an_upgrade_keeps_what_its_filter_left_out(knowledge):
    report = knowledge.upgrade("mill", "1.1", "2.0", backends=["cuda"])
    assert [change.keys for change in report.left_out] == [("mill#22",)]
    with pytest.raises(InputError, match=r"is hardware\. Try: .*rocm"):
        knowledge.upgrade("mill", "1.1", "2.0", backends=["amd"])
