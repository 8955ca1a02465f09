"""Python's cycle collector, held back while a build makes millions of records that hold no cycle."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 1 << 30
_YOUNG_OBJECTS = 50_000


@contextmanager
def young_garbage_only() -> Iterator[None]:
    """Parsers do leave cycles, but they die young. Going through the old objects is what takes the time."""
    before = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS, _NEVER, _NEVER)
    try:
        yield
    finally:
        if before[1] != _NEVER:  # else another thread's build set it, and will put it back
            gc.set_threshold(*before)
