"""The child processes that run queries. They are used again: a start costs more than most queries."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

IDLE_SECONDS = 120  # then a child ends itself; it is used again only in the first half

_GLANCE_SECONDS = 0.05
# -P keeps the user's current folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", "changegraph.graph.sparql.worker")

# By parent, which a fork changes, and by memory limit, which is set once.
_idle: dict[tuple[int, int | None], list["Child"]] = {}
_taking = threading.Lock()


class Child:
    def __init__(self) -> None:
        with ExitStack() as held:
            self._complaints = held.enter_context(tempfile.TemporaryFile())
            self._process = held.enter_context(
                subprocess.Popen(
                    _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._complaints
                )
            )
            self._held = held.pop_all()
        self._last_used = time.monotonic()

    def ask(
        self, request: dict[str, Any], deadline: float, stop: threading.Event
    ) -> tuple[dict[str, Any], bytes] | None:
        """The reply's header and text. None if the child died, or was killed at the deadline or on `stop`."""
        assert self._process.stdin and self._process.stdout
        with self._watched(deadline, stop), suppress(OSError, json.JSONDecodeError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            header = json.loads(self._process.stdout.readline())
            text = self._process.stdout.read(size := header.pop("bytes"))
            self._last_used = time.monotonic()
            if len(text) == size:
                return header, text
        self._process.kill()
        self._process.wait()
        return None

    def last_words(self) -> str:
        self._complaints.seek(0)
        return (
            self._complaints.read().decode(errors="replace").strip() or f"status {self._process.returncode}"
        )

    def is_usable(self) -> bool:
        return self._process.poll() is None and time.monotonic() - self._last_used < IDLE_SECONDS / 2

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):  # a request that it never read
            self._held.close()

    @contextmanager
    def _watched(self, deadline: float, stop: threading.Event) -> Iterator[None]:
        done = threading.Event()

        def watch() -> None:
            while not done.wait(min(_GLANCE_SECONDS, deadline - time.monotonic())):
                if stop.is_set() or time.monotonic() >= deadline:
                    self._process.kill()
                    self._process.wait()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


@contextmanager
def borrowed(most_memory: int | None) -> Iterator[Child]:
    """A child for this thread alone. Any error, and Ctrl-C, ends it."""
    with _taking:
        is_first = (kind := (os.getpid(), most_memory)) not in _idle
        idle = _idle.setdefault(kind, [])
        for spent in [child for child in idle if not child.is_usable()]:
            idle.remove(spent)
            spent.close()
        child = idle.pop() if idle else Child()
        if not idle and not is_first:  # if this query runs away, the next need not wait for a start
            idle.append(Child())
    with ExitStack() as on_error:
        on_error.callback(child.close)
        yield child
        on_error.pop_all()
    with _taking:
        idle.append(child)


@atexit.register
def _close_all() -> None:
    for child in [child for (parent, _), idle in _idle.items() if parent == os.getpid() for child in idle]:
        child.close()
