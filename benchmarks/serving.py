"""The server under load, on loopback, over the bundled sample.

    python benchmarks/serving.py [--clients 16] [--seconds 60]

First the clients call it without pause while an ingest publishes generation after generation. Then one client
times each request with and without a runaway query beside it. Prints two Markdown tables, and exits 1 if a
request failed or the runaway query delayed one by more than a second.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2

from changegraph import KnowledgeBase

COMMAND = (sys.executable, "-m", "changegraph")
RUNAWAY = "SELECT (COUNT(*) AS ?n) WHERE { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
RUNAWAY_SECONDS = 8
ROUNDS = 3
FEWEST_GENERATIONS = 3  # on a slow machine the load goes on until then, so that an old one is cleared away
LONGEST_DELAY = 1.0


class Call(NamedTuple):
    path: str
    parameters: dict[str, str]
    expected: str  # a reply without this counts as failed


CALLS = (
    Call("/api/ask", {"question": "what replaced torch.cholesky?"}, "torch.linalg.cholesky"),
    Call("/api/ask", {"question": "reading a checkpoint fails on Windows"}, "burn#"),
    Call("/api/trace", {"topic": "reader hardening"}, "burn#5737"),
    Call("/api/show", {"key": "H100"}, "requires-hardware"),
    Call("/api/neighbourhood", {"key": "burn#5714", "depth": "2"}, "burn#5737"),
    Call("/api/list", {"kind": "breaking", "release": "2.14"}, "pytorch#"),
    Call("/api/backport", {"key": "burn#5714"}, "burn#5737"),
    Call("/sparql", {"query": "SELECT ?k { ?c cg:fixesRegressionOf ?b ; cg:key ?k }"}, "burn#5737"),
)


class Outcome(NamedTuple):
    path: str
    seconds: float
    fault: str | None


def timed(client: httpx2.Client, call: Call) -> Outcome:
    start = time.perf_counter()
    try:
        reply = client.get(call.path, params=call.parameters)
        sound = reply.status_code == 200 and call.expected in reply.text
        fault = None if sound else f"{reply.status_code} {reply.text[:200]}"
    except httpx2.HTTPError as error:
        fault = repr(error)
    return Outcome(call.path, time.perf_counter() - start, fault)


def connect(url: str) -> httpx2.Client:
    return httpx2.Client(base_url=url, timeout=120, trust_env=False)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    arguments = [*COMMAND, "serve", "--port", "0", "--workspace", ".changegraph"]
    environment = os.environ | {"CHANGEGRAPH_TOKEN": ""}
    with subprocess.Popen(
        arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def keep_calling(url: str, first: int, done: threading.Event) -> list[Outcome]:
    with connect(url) as client:
        calls = itertools.islice(itertools.cycle(CALLS), first, None)
        return [timed(client, call) for call in itertools.takewhile(lambda _: not done.is_set(), calls)]


def keep_publishing(url: str, folder: Path, end: float) -> list[Outcome]:
    """Each generation must be served as soon as its ingest has ended."""
    outcomes: list[Outcome] = []
    ingest = [*COMMAND, "ingest", "news.md", "--workspace", ".changegraph"]
    with connect(url) as client:
        while time.monotonic() < end or len(outcomes) < FEWEST_GENERATIONS:
            number = len(outcomes) + 1
            entry = f"Oil gear {number}"
            (folder / "news.md").write_text(f"# mill changelog\n\n## 1.0.0\n\n- {entry} (#{number})\n")
            subprocess.run(ingest, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            outcomes.append(timed(client, Call("/api/show", {"key": f"mill#{number}"}, entry)))
    return outcomes


def by_path(outcomes: list[Outcome]) -> dict[str, list[float]]:
    seconds = defaultdict(list)
    for outcome in sorted(outcomes):
        seconds[outcome.path].append(outcome.seconds)
    return seconds


def faults(outcomes: list[Outcome]) -> int:
    for outcome in outcomes:
        if outcome.fault:
            print(f"failed: {outcome.path}: {outcome.fault}", file=sys.stderr)
    return sum(bool(outcome.fault) for outcome in outcomes)


def under_load(url: str, folder: Path, clients: int, seconds: float) -> bool:
    start, done = time.monotonic(), threading.Event()
    with ThreadPoolExecutor(clients) as pool:
        callers = [pool.submit(keep_calling, url, first, done) for first in range(clients)]
        try:
            published = keep_publishing(url, folder, start + seconds)
        finally:
            done.set()
    outcomes = published + [outcome for caller in callers for outcome in caller.result()]
    failed = faults(outcomes)
    print(f"{clients} clients for {time.monotonic() - start:.0f} s, over {len(published)} new generations:")
    print(f"{len(outcomes)} requests, {failed} failed")
    print("\n| Route | Requests | Median (s) | Slowest (s) |\n|---|---|---|---|")
    for path, times in by_path(outcomes).items():
        print(f"| `{path}` | {len(times)} | {statistics.median(times):.3f} | {max(times):.3f} |")
    return not failed


def beside_a_runaway(url: str) -> bool:
    """The two states take turns, so that other work on the machine weighs on both."""
    alone, beside = [], []
    with connect(url) as client, connect(url) as other, ThreadPoolExecutor(1) as pool:
        for _ in range(ROUNDS):
            alone += [timed(client, call) for call in CALLS * 3]
            stuck = pool.submit(other.post, "/sparql", data={"query": RUNAWAY, "timeout": RUNAWAY_SECONDS})
            while not stuck.done():
                beside += [timed(client, call) for call in CALLS if not stuck.done()]
            assert stuck.result().status_code == 504, stuck.result().text
    print("\n| Route | Median alone (s) | Beside a runaway query (s) | Worst delay (s) |\n|---|---|---|---|")
    delays = []
    for path, times in by_path(beside).items():
        usual = statistics.median(by_path(alone)[path])
        delays.append(max(times) - usual)
        print(f"| `{path}` | {usual:.3f} | {statistics.median(times):.3f} | {delays[-1]:.3f} |")
    return not faults(alone + beside) and max(delays) <= LONGEST_DELAY


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        KnowledgeBase(folder / ".changegraph").ingest(sample=True)
        with serving(folder) as url:
            steady = under_load(url, folder, given.clients, given.seconds)
        with serving(folder) as url:  # a new one, with no spare query processes left from the load
            fair = beside_a_runaway(url)
    return 0 if steady and fair else 1


if __name__ == "__main__":
    sys.exit(main())
