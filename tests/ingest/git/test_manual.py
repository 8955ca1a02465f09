"""The manual's examples that need a clone."""

import pytest

pytestmark = pytest.mark.slow

LEDGER = "def pages(rows):\n    count = {}\n    return range(count)\n"


@pytest.fixture
def history(clone):
    clone.commit("Start the ledger (#300)", {"ledger.py": LEDGER.format("1")})
    culprit = clone.commit(
        "Split the ledger into pages (#398)", {"ledger.py": LEDGER.format("len(rows) // 50")}
    )
    for branch in ("release-3.1", "stable/2.x"):
        clone.git("branch", branch)
    fix = f"Fix the loss of the last page (#415)\n\nFixes: {culprit[:12]}"
    clone.commit(fix, {"ledger.py": LEDGER.format("(len(rows) + 49) // 50")})
    clone.copy(clone.path.with_name("mill.git"), "--bare")
    return clone.path


@pytest.mark.parametrize(
    ("page", "name", "code", "printed"),
    [
        ("git.md", "ingest", 0, "nodes"),
        ("suspects.md", "suspects", 0, "mill#398"),
        ("backport.md", "audit", 1, "mill#415"),
    ],
)
def test_the_example_runs(command, shell_example, history, page, name, code, printed):
    *first, last = (command(*arguments, cwd=history) for arguments in shell_example(page, name))
    assert [(done.args, done.stderr) for done in first if done.returncode] == []
    assert (last.returncode, printed in last.stdout) == (code, True)
