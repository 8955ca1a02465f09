"""The only way to the terminal. Source text is printed as text, with no markup and no control characters."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from changegraph.records import as_json

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

# C0 and C1 controls, less tab and newline; and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SECONDS_BETWEEN_LINES = 60


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


@cache
def _console(*, stderr: bool, stream: int) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def console(*, stderr: bool = False) -> "Console":
    """One for each stream, which a program that embeds the command line may replace."""
    return _console(stderr=stderr, stream=id(sys.stderr if stderr else sys.stdout))


def print_json(record: Any) -> None:
    sys.stdout.write(json.dumps(as_json(record)) + "\n")
    sys.stdout.flush()


def tell(message: str, label: str = "", style: str = "dim") -> None:
    """One line on standard error."""
    line = harmless(f"{label}: {message}" if label else message)
    if sys.stderr.isatty():
        console(stderr=True).print(line, style=style, soft_wrap=True)
    else:
        sys.stderr.write(line + "\n")


class ProgressBars:
    """Bars on a terminal; elsewhere only stages without a known end are named, and waits are counted down."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._stages: dict[str, TaskID] = {}

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if not total and not done:
                tell(f"{stage}…")
            elif stage.startswith("Waiting") and done < total and done % _SECONDS_BETWEEN_LINES == 0:
                tell(f"{stage}: {total - done} s left")
            return
        bars = self._bars = self._bars or _start_bars()
        if stage not in self._stages:
            self._stages[stage] = bars.add_task(harmless(stage))
        bars.update(self._stages[stage], completed=done, total=total or None)

    def clear(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars, self._stages = None, {}


@contextmanager
def progress_bars() -> Iterator[ProgressBars]:
    bars = ProgressBars()
    try:
        yield bars
    finally:
        bars.clear()


def _start_bars() -> "Progress":
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    bars = Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
