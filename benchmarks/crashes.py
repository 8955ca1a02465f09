"""Kill an ingest at seeded moments, and check what is left: `python -m benchmarks.crashes [--rounds N]`.

Rounds alternate between a first ingest and an update of a workspace that holds a correction. The moment is a
share of the time that an undisturbed run took. `--signal INT` presses Ctrl-C in place of kill -9.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from multiprocessing.process import BaseProcess
from pathlib import Path

from changegraph import KnowledgeBase, as_json
from changegraph.errors import MissingWorkspaceError
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import FOLDER_NAME, Layout

# Imported once for all writers, so that the kills land in the work and not in start-up.
PRELOADED = ["changegraph.workspace.commands", "changegraph.cli.main", "faiss", "filelock", "tokenizers"]
INTERRUPTED = 130
COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }"


def write_notes(path: Path, release: int) -> None:
    numbers = range(release * 100, release * 100 + 20)
    entries = "".join(f"- Fix `mill.sack_{n}`, broken since #{n - 50} (#{n})\n" for n in numbers)
    path.write_text(f"# mill {release}.0.0\n\n{entries}", encoding="utf-8")


def ingest(folder: Path) -> None:
    from changegraph.__main__ import main

    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.argv[1:] = ["ingest", ".", "--workspace", FOLDER_NAME]
    main()


def started(folder: Path) -> BaseProcess:
    writer = multiprocessing.get_context("forkserver").Process(target=ingest, args=(folder,))
    writer.start()
    return writer


def state(folder: Path) -> object:
    knowledge = KnowledgeBase(folder / FOLDER_NAME)
    try:
        return as_json((knowledge.list(), knowledge.edges(), knowledge.sources())), knowledge.sparql(
            COUNT
        ).text
    except MissingWorkspaceError:
        return None


class Case:
    """A folder to ingest, with what it answers before and after."""

    def __init__(self, scratch: Path, name: str, *, is_update: bool) -> None:
        self.name, self._start, self._folder = name, scratch / name, scratch / "mill"
        self._start.mkdir()
        write_notes(self._start / "1.md", 1)
        if is_update:
            knowledge = KnowledgeBase(self._start / FOLDER_NAME)
            knowledge.ingest(self._start)
            knowledge.link("102", "follows-up", "101", reason="found by bisecting")
            write_notes(self._start / "2.md", 2)
        self._before, self._corrections = state(self._start), self._saved_corrections(self._start)
        self._seconds = min(self._undisturbed() for _ in range(3))
        self._after = state(self._folder)

    def outcome(self, share: float, sent: signal.Signals) -> str:
        writer = self._fresh_writer()
        writer.join(share * self._seconds)
        if writer.exitcode is None and writer.pid:
            os.kill(writer.pid, sent)
        writer.join()
        if writer.exitcode not in (0, -sent, INTERRUPTED):
            return f"FAILED: exit {writer.exitcode}"
        left = state(self._folder)
        if left not in (self._before, self._after):
            return "FAILED: neither the old graph nor the new"
        knowledge = KnowledgeBase(self._folder / FOLDER_NAME)
        if left == self._before:
            found = "the earlier state"
        else:
            found = "the new graph, " + ("vectors to come" if knowledge.stats().pending else "with vectors")
        del knowledge
        return self._fault_after_rerun() or (found if writer.exitcode else "finished before the signal")

    def _fault_after_rerun(self) -> str | None:
        layout = Layout(self._folder / FOLDER_NAME)
        pending = KnowledgeBase(layout.root).ingest(self._folder).stats.pending
        if pending or state(self._folder) != self._after or Generation.newest(layout).damage(thorough=True):
            return "FAILED: the next ingest did not finish the work"
        if self._saved_corrections(self._folder) != self._corrections:
            return "FAILED: the corrections changed"
        if sorted(layout.generations.iterdir()) != sorted(layout.published()[:2]):
            return "FAILED: old generations or drafts are left"
        return None

    def _undisturbed(self) -> float:
        writer = self._fresh_writer()
        start = time.perf_counter()
        writer.join()
        return time.perf_counter() - start

    def _fresh_writer(self) -> BaseProcess:
        shutil.rmtree(self._folder, ignore_errors=True)
        return started(shutil.copytree(self._start, self._folder))

    @staticmethod
    def _saved_corrections(folder: Path) -> bytes:
        path = Layout(folder / FOLDER_NAME).corrections
        return path.read_bytes() if path.exists() else b""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--signal", choices=["KILL", "INT"], default="KILL")
    options = parser.parse_args()
    multiprocessing.set_forkserver_preload(PRELOADED)
    chance, sent = random.Random(options.seed), signal.Signals[f"SIG{options.signal}"]
    outcomes: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [Case(Path(scratch), name, is_update=name == "update") for name in ("first", "update")]
        for number in range(options.rounds):
            case = cases[number % len(cases)]
            outcomes[case.name, case.outcome(chance.random(), sent)] += 1
    print(f"| Ingest | Left after {sent.name} | Rounds |\n|---|---|---|")
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"| {name} | {outcome} | {count} |")
    sys.exit(any(outcome.startswith("FAILED") for _, outcome in outcomes))


if __name__ == "__main__":
    main()
