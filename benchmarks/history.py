"""Ingest of a long history, and of a little more: python -m benchmarks.history [--clone PATH]

It is `--no-embed --rules-only`.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness.histories import generate
from benchmarks.harness.peers import CONTENDERS, peers_python
from benchmarks.harness.processes import CHANGEGRAPH, Cost, in_turns, timed
from benchmarks.harness.tables import Row, table

NEW_COMMITS = 10
MOST_MEGABYTES = 4_000


def git(clone: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, text=True).stdout.strip()


def ingest(clone: Path, *options: str, afresh: bool = False) -> Cost:
    workspace = clone.with_name(f"{clone.name}-workspace")
    if afresh:
        shutil.rmtree(workspace, ignore_errors=True)
    return timed(
        [*CHANGEGRAPH, "--workspace", workspace, "ingest", "--no-embed", "--rules-only", clone, *options]
    )


def measure(clone: Path, name: str) -> tuple[Cost, list[Row]]:
    """The first ingest lacks the last commits. It moves the branch of `clone`, and puts it back."""
    tip, name = git(clone, "rev-parse", "HEAD"), f"{name}, {int(git(clone, 'rev-list', '--count', 'HEAD')):,}"
    git(clone, "update-ref", "HEAD", f"HEAD~{NEW_COMMITS}")
    log = in_turns({"log": lambda: timed(["git", "log", "--name-status", "--no-renames"], clone)}, 3)["log"]
    first = ingest(clone, afresh=True)
    git(clone, "update-ref", "HEAD", tip)
    more = ingest(clone)
    nothing = in_turns({"nothing": lambda: ingest(clone)}, 3)["nothing"]
    return first, [
        Row(f"Ingest, {name} commits", first.seconds, "`git log`", log.seconds, at_most=10),
        Row("In processor time", first.processor_seconds, "`git log`", log.processor_seconds),
        Row("Its memory", first.megabytes, "the limit", MOST_MEGABYTES, at_most=1, unit="MB"),
        Row(f"{NEW_COMMITS} new commits", more.seconds, "the first ingest", first.seconds, at_most=0.05),
        Row("Nothing new", nothing.seconds, "the first ingest", first.seconds, at_most=0.02),
    ]


def beside_pydriller(clone: Path, name: str, sample: int) -> Row:
    """Both read the commits since the day of the newest but `sample`."""
    day = git(clone, "log", f"-{sample}", "--format=%cs").rpartition("\n")[2]
    count = int(git(clone, "rev-list", "--count", f"--since={day}T00:00:00Z", "HEAD"))
    ours = ingest(clone, "--since", day, afresh=True)
    theirs = timed([peers_python(), CONTENDERS / "with_pydriller.py", clone, day])
    return Row(f"Ingest, {name}, newest {count:,}", ours.seconds, "PyDriller", theirs.seconds, faster=5)


def generated(scratch: Path, commits: int, sample: int) -> Iterator[Row]:
    small, large = scratch / "small" / "mill", scratch / "large" / "mill"
    with ProcessPoolExecutor(1) as apart:  # this process must stay small, or its size is what is measured
        list(apart.map(generate, (small, large), (commits // 10, commits)))
    usual = in_turns({"usual": lambda: ingest(small, afresh=True)}, 2)["usual"]
    first, rows = measure(large, "generated")
    yield from rows
    yield Row(
        "Ten times the commits, processor", first.processor_seconds, "a tenth", usual.processor_seconds, 12
    )
    yield Row("Its memory", first.megabytes, "a tenth", usual.megabytes, at_most=12, unit="MB")
    if sample:
        yield beside_pydriller(large, "generated", sample)


def real(scratch: Path, original: Path, sample: int) -> Iterator[Row]:
    """The original is only read: a second clone borrows its objects."""
    remote = git(original, "config", "remote.origin.url")
    clone = scratch / Path(remote or original.resolve()).name.removesuffix(".git")
    subprocess.run(["git", "clone", "--quiet", "--bare", "--shared", original, clone], check=True)
    if remote:
        git(clone, "config", "remote.origin.url", remote)
    yield from measure(clone, clone.name)[1]
    if sample:
        yield beside_pydriller(clone, clone.name, sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clone", type=Path, help="a real history, of 40,000 commits or so")
    parser.add_argument("--commits", type=int, default=100_000, help="of the generated history; 0 for none")
    parser.add_argument("--sample", type=int, default=4_000, help="commits for PyDriller; 0 for none")
    options = parser.parse_args()
    timed([*CHANGEGRAPH, "--version"])
    with tempfile.TemporaryDirectory() as scratch:
        rows = list(real(Path(scratch), options.clone, options.sample)) if options.clone else []
        if options.commits:
            rows += generated(Path(scratch), options.commits, options.sample)
    print(table(rows))


if __name__ == "__main__":
    main()
