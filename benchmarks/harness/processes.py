"""Timing whole processes, on equal terms."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "changegraph-benchmarks"
CHANGEGRAPH = (sys.executable, "-m", "changegraph")
_MEGABYTE = 1024 * 1024 if sys.platform == "darwin" else 1024  # in the unit of ru_maxrss

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak of the largest single process; Linux never reports less than the caller's


def environment() -> dict[str, str]:
    """Every contender keeps its bytecode, as an installed program does, and outside its own folders."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    inherited.pop("CHANGEGRAPH_WORKSPACE", None)
    return inherited | {"PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}


def timed(command: Command, cwd: Path | None = None, codes: Sequence[int] = (0,)) -> Cost:
    """Run a command with its output thrown away. A failure ends the benchmark: it must not count as fast."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in codes:
            errors.seek(0)
            said = errors.read().decode(errors="replace")[-2000:]
            raise SystemExit(f"{' '.join(map(str, command))} exited with {process.returncode}:\n{said}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MEGABYTE)


def in_turns(contenders: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """The median cost of each. They take turns, so that other work on the machine weighs on all."""
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            costs[name].append(contender())
    return {name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()}
