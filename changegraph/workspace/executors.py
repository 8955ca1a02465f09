"""Where batches of work run: here, in child processes, or on a cluster. Run as a module, this is the child.

The children are plain processes that speak pickle: `multiprocessing` would import the caller's script again,
or fork its threads.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain, islice
from queue import SimpleQueue
from typing import Any, NamedTuple, Protocol, TypeVar

from changegraph.language.minilm import cores

FEWEST_BATCHES = 6  # below this, starting the children takes longer than they save
MOST_CHILDREN = 8
BATCHES_AHEAD = 2  # for each worker

_COMMAND = (sys.executable, "-P", "-m", "changegraph.workspace.executors")
_YOUNG_OBJECTS = 100_000
_GREETING = b"changegraph\n"

Batch = TypeVar("Batch")
Done = TypeVar("Done")


class Executor(Protocol):
    def __call__(
        self, work: Callable[[Batch], Done], batches: Iterable[Batch]
    ) -> Generator[Done, None, None]:
        """Like `map`, taking only a few batches ahead. All must pickle. Close the result to stop the work."""


def in_process(work: Callable[[Batch], Done], batches: Iterable[Batch]) -> Generator[Done, None, None]:
    yield from map(work, batches)


def in_children(work: Callable[[Batch], Done], batches: Iterable[Batch]) -> Generator[Done, None, None]:
    """One child for each core, where the batches are many."""
    unsent, workers = iter(batches), min(cores(), MOST_CHILDREN)
    first = list(islice(unsent, FEWEST_BATCHES))
    unsent = chain(first, unsent)
    if workers < 2 or len(first) < FEWEST_BATCHES or not sys.executable:
        yield from map(work, unsent)
        return
    with ThreadPoolExecutor(workers) as threads, ExitStack() as running:
        idle: SimpleQueue[_Child] = SimpleQueue()
        for _ in range(workers):
            child = _Child()
            running.callback(child.stop)
            idle.put(child)

        def delegate(batch: Batch) -> list[Done]:
            child = idle.get()
            try:
                return child.run(work, batch)
            finally:
                idle.put(child)

        sent: deque[tuple[Batch, Future[list[Done]]]] = deque()
        while True:
            sent += (
                (b, threads.submit(delegate, b)) for b in islice(unsent, workers * BATCHES_AHEAD - len(sent))
            )
            if not sent:
                return
            batch, future = sent.popleft()
            # What stopped a child is met again here, where it can be raised as it is.
            yield from future.result() or [work(batch)]


class Executors(NamedTuple):
    """The default encoder keeps every core busy by itself."""

    extraction: Executor = in_children
    embedding: Executor = in_process


class _Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            self._process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )

    def run(self, work: Callable[[Batch], Done], batch: Batch) -> list[Done]:
        """Its one result, or none if the process is gone."""
        if self._process and self._process.stdin and self._process.stdout:
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):  # a broken or a closed pipe
                self._process.stdin.write(pickle.dumps((work, batch)))
                self._process.stdin.flush()
                if self._process.stdout.readline() == _GREETING:  # else something other printed
                    return [pickle.load(self._process.stdout)]
        self.stop()
        return []

    def stop(self) -> None:
        if self._process:
            with suppress(OSError, ValueError), self._process:
                self._process.kill()


def _serve() -> None:
    """It ends with its input, so it never outlives the writer by more than a batch."""
    gc.set_threshold(_YOUNG_OBJECTS)
    requests: Any = sys.stdin.buffer
    while requests.peek(1):
        work, batch = pickle.load(requests)
        sys.stdout.buffer.write(_GREETING + pickle.dumps(work(batch)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
