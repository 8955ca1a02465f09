"""Extraction on every core, where the sources are many. Run as a module, this is the worker.

The workers are plain child processes that speak JSON: `multiprocessing` would import the caller's script
again, or fork its threads.
"""

import gc
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from queue import SimpleQueue

from changegraph.graph.archive import Filed
from changegraph.ingest.pipeline import extract_source, fitted_reader
from changegraph.language.minilm import cores
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.stored_sources import source_row

BATCH_CHARACTERS = 100_000
FEWEST_BATCHES = 6  # below this, starting the workers takes longer than they save
MOST_WORKERS = 8

_COMMAND = (sys.executable, "-P", "-m", "changegraph.workspace.extracting")
_BATCHES_AHEAD = 2  # for each worker
_YOUNG_OBJECTS = 100_000


def extract_all(
    sources: Sequence[Source], extensions: Sequence[Source], taxonomy: Taxonomy, has_reader: bool
) -> Generator[Filed, None, None]:
    """In the order of the sources. Close the iterator to stop the workers."""
    batches = _batches(sources)
    workers = min(cores(), MOST_WORKERS)
    if workers < 2 or len(batches) < FEWEST_BATCHES or not sys.executable:
        yield from _extract(sources, taxonomy, has_reader)
        return
    with ThreadPoolExecutor(workers) as threads, ExitStack() as running:
        idle: SimpleQueue[_Worker] = SimpleQueue()
        for _ in range(workers):
            worker = _Worker(extensions, has_reader)
            running.callback(worker.stop)
            idle.put(worker)

        def delegate(batch: list[Source]) -> list[Filed] | None:
            worker = idle.get()
            try:
                return worker.extract(batch)
            finally:
                idle.put(worker)

        unsent = iter(batches)
        sent: deque[Future[list[Filed] | None]] = deque()
        for batch in batches:
            room = workers * _BATCHES_AHEAD - len(sent)
            sent += (threads.submit(delegate, each) for each in islice(unsent, room))
            # What stopped a worker is met again here, where it can be raised as it is.
            yield from sent.popleft().result() or _extract(batch, taxonomy, has_reader)


class _Worker:
    def __init__(self, extensions: Sequence[Source], has_reader: bool) -> None:
        self._has_reader = has_reader
        self._extensions = [source_row(source) for source in extensions]
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            self._process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )

    def extract(self, batch: list[Source]) -> list[Filed] | None:
        """None if the process is gone."""
        if not (self._process and self._process.stdin and self._process.stdout):
            return None
        try:
            request = json.dumps(
                (self._has_reader, self._extensions, [source_row(source) for source in batch])
            )
            self._process.stdin.write(f"{request}\n".encode())
            self._process.stdin.flush()
            lines = list(islice(self._process.stdout, len(batch)))
        except (OSError, ValueError):  # a broken or a closed pipe
            return None
        answers = [line.decode(errors="replace").split("\t") for line in lines if line.endswith(b"\n")]
        if [len(fields) for fields in answers] != [len(Filed._fields)] * len(batch):
            self.stop()  # it died, or something else in it printed
            return None
        return [Filed(text, summary, tags.rstrip()) for text, summary, tags in answers]

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def _extract(sources: Sequence[Source], taxonomy: Taxonomy, has_reader: bool) -> Iterator[Filed]:
    reader = fitted_reader if has_reader else None
    return (Filed.of(extract_source(source, taxonomy, reader)) for source in sources)


def _batches(sources: Sequence[Source]) -> list[list[Source]]:
    batches: list[list[Source]] = []
    room = 0
    for source in sources:
        if room <= 0:
            batches.append([])
            room = BATCH_CHARACTERS
        batches[-1].append(source)
        room -= len(source.text)
    return batches


def _serve() -> None:
    """It ends with its input, so it never outlives the writer by more than a batch."""
    gc.set_threshold(_YOUNG_OBJECTS)
    taxonomy = None
    for request in sys.stdin.buffer:
        has_reader, *listed = json.loads(request)
        extensions, batch = ([Source(*row) for row in rows] for rows in listed)
        taxonomy = taxonomy or Taxonomy.load(extensions)
        answer = "".join("\t".join(filed) + "\n" for filed in _extract(batch, taxonomy, has_reader))
        sys.stdout.buffer.write(answer.encode())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
