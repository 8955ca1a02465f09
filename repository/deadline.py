"""A time limit on all the git processes that one call starts."""

import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from changegraph.errors import GitTimeoutError

_DEADLINE: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """It holds for this thread alone. None sets no limit."""
    earlier = _DEADLINE.set(None if seconds is None else time.monotonic() + seconds)
    try:
        yield
    finally:
        _DEADLINE.reset(earlier)


@contextmanager
def killed_at_deadline(process: subprocess.Popen[bytes]) -> Iterator[None]:
    if (deadline := _DEADLINE.get()) is None:
        yield
        return
    timer = threading.Timer(min(deadline - time.monotonic(), threading.TIMEOUT_MAX), process.kill)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
    if time.monotonic() >= deadline:
        raise GitTimeoutError("Git was stopped at the time limit. The command line sets none.")
