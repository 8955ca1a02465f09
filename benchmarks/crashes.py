"""Kill a command at seeded moments, and check what is left: `python -m benchmarks.crashes [--rounds N]`.

Rounds take turns: a first ingest, an update of a workspace that holds a correction, the write that moves a
workspace from format 1, and the first SPARQL query, which builds the triple store. The moment is a share of
the time that an undisturbed run took. `--signal INT` presses Ctrl-C in place of kill -9. Every ingest is
`--rules-only`.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tarfile
import tempfile
import time
from collections import Counter
from itertools import takewhile
from multiprocessing.process import BaseProcess
from pathlib import Path

from changegraph import KnowledgeBase, as_json
from changegraph.errors import MissingWorkspaceError
from changegraph.graph.store import open_store
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import FOLDER_NAME, Layout

# Imported once for all writers, so that the kills land in the work and not in start-up.
PRELOADED = [
    *(
        f"changegraph.{name}"
        for name in ("workspace.commands", "workspace.building", "cli.main", "graph.sparql.guard")
    ),
    *("changegraph.ingest.readers.markdown", "changegraph.ingest.files", "faiss", "filelock", "tokenizers"),
]
FORMAT_1 = Path(__file__).parent.parent / "tests/compatibility/format-1.tar.xz"
CASES = ("first ingest", "update", "migration", "first query")
INTERRUPTED = 130
COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }"


def write_notes(path: Path, release: int) -> None:
    numbers = range(release * 100, release * 100 + 20)
    entries = "".join(f"- Fix `mill.sack_{n}`, broken since #{n - 50} (#{n})\n" for n in numbers)
    path.write_text(f"# mill {release}.0.0\n\n{entries}", encoding="utf-8")


def run(folder: Path, arguments: list[str]) -> None:
    from changegraph.__main__ import main

    os.chdir(folder)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.argv[1:] = [*arguments, "--workspace", FOLDER_NAME]
    main()


def state(folder: Path) -> object:
    """It builds the triple store, if the workspace lacks it."""
    knowledge = KnowledgeBase(folder / FOLDER_NAME)
    try:
        held = as_json((knowledge.list(), knowledge.edges(), knowledge.sources(), knowledge.stats().format))
    except MissingWorkspaceError:
        return None
    return held, len(open_store(Generation.newest(Layout(knowledge.location)).store))


class Case:
    """A folder and a command, with what the folder answers before and after."""

    def __init__(self, scratch: Path, name: str, *, embed: bool) -> None:
        self.name, self._start, self._folder, self._embed = name, scratch / name, scratch / "mill", embed
        self._start.mkdir()
        write_notes(self._start / "1.md", 1)
        if name == "migration":
            with tarfile.open(FORMAT_1) as archive:
                archive.extractall(self._start, filter="data")
        elif name != "first ingest":
            knowledge = KnowledgeBase(self._start / FOLDER_NAME)
            knowledge.ingest(self._start, embed=embed, rules_only=True)
            knowledge.link("102", "follows-up", "101", reason="found by bisecting")
        if name == "update":
            write_notes(self._start / "1.md", 2)
        ingest = ["ingest", "1.md", "--rules-only", *([] if embed else ["--no-embed"])]
        self._command = ["sparql", COUNT] if name == "first query" else ingest
        self._before, self._corrections = state(self._fresh_folder()), self._saved_corrections(self._start)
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
        stores = sorted(path.suffix for path in self._folder.glob("*/generations/*/rdf-*") if path.is_dir())
        left = state(self._folder)
        if left not in (self._before, self._after):
            return "FAILED: neither the old graph nor the new"
        if self.name == "first query":
            found = "no store" if not stores else "an unfinished store" if stores[0] else "the whole store"
        else:
            found = "the earlier state" if left == self._before else "the new graph"
        return self._fault_after_rerun() or (found if writer.exitcode else "finished before the signal")

    def _fault_after_rerun(self) -> str | None:
        layout = Layout(self._folder / FOLDER_NAME)
        update = KnowledgeBase(layout.root).ingest(self._folder / "1.md", embed=self._embed, rules_only=True)
        is_unfinished = self._embed and update.stats.pending
        if (
            is_unfinished
            or state(self._folder) != self._after
            or Generation.newest(layout).damage(thorough=True)
        ):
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

    def _fresh_folder(self) -> Path:
        shutil.rmtree(self._folder, ignore_errors=True)
        return shutil.copytree(self._start, self._folder)

    def _fresh_writer(self) -> BaseProcess:
        context = multiprocessing.get_context("forkserver")
        writer = context.Process(target=run, args=(self._fresh_folder(), self._command))
        writer.start()
        return writer

    @staticmethod
    def _saved_corrections(folder: Path) -> bytes:
        path = Layout(folder / FOLDER_NAME).corrections
        return path.read_bytes() if path.exists() else b""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1_000)
    parser.add_argument("--no-embed", action="store_true", help="make no new vectors, which is quicker")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="end early after so many")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--signal", choices=["KILL", "INT"], default="KILL")
    options = parser.parse_args()
    multiprocessing.set_forkserver_preload(PRELOADED)
    chance, sent = random.Random(options.seed), signal.Signals[f"SIG{options.signal}"]
    outcomes: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        end = time.monotonic() + 60 * options.minutes
        cases = [Case(Path(scratch), name, embed=not options.no_embed) for name in CASES]
        for number in takewhile(lambda _: time.monotonic() < end, range(options.rounds)):
            case = cases[number % len(cases)]
            outcomes[case.name, case.outcome(chance.random(), sent)] += 1
    print(f"| Command | Left after {sent.name} | Rounds |\n|---|---|---|")
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"| {name} | {outcome} | {count} |")
    sys.exit(any(outcome.startswith("FAILED") for _, outcome in outcomes))


if __name__ == "__main__":
    main()
