"""Warm `ask` and `trace` in a large workspace, beside the same calls on the documents alone.

    python -m benchmarks.warm [--documents FOLDER] [--questions FILE] [--passages 100000] [--keep FOLDER]

Real: the documents with their vectors, the questions, and the whole ingest and every index. Synthetic: the
other passages, each spliced from two real ones, and their vectors, each the mean of those two's and noise.
Recall is that of the vector index against an exact scan of the same vectors, so it is on synthetic ones too.
"""

import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import filler
from benchmarks.harness.corpus import Corpus, catalog_of, opened, parser_for
from benchmarks.harness.processes import CHANGEGRAPH, timed
from benchmarks.harness.tables import Row, table
from changegraph import KnowledgeBase
from changegraph.embeddings.cache import digest
from changegraph.embeddings.encoders import load_encoder
from changegraph.embeddings.neighbours import VectorIndex
from changegraph.embeddings.vectors import VECTORS_FILE
from changegraph.embeddings.windows import windows
from changegraph.workspace.location import Layout

ROUNDS = 3
TRACES = 40  # of keys, and of topics
AT_MOST = 4
LEAST_RECALL = 0.95
TIE = 1e-6


def grow(corpus: Corpus, workspace: Path, passages: int) -> None:
    real = [text for passage in corpus.passages for text in windows(passage)]
    entries = filler.spliced(real, passages - len(corpus.passages))
    filler.write_changelogs(corpus.scratch / "filler", entries)
    shutil.copytree(corpus.workspace, workspace)
    ingest = [*CHANGEGRAPH, "ingest", corpus.scratch / "filler", "--project", filler.PROJECT, "-w", workspace]
    timed([*ingest, "--no-embed"])
    filler.invent_vectors(workspace, entries)
    timed(ingest)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def slow_end(calls: Sequence[Callable[[str], object]], subjects: Sequence[str]) -> list[float]:
    """For each call, in ms: the 95th percentile over the subjects of each one's median time."""
    times = np.array(
        [[[seconds(partial(call, subject)) for call in calls] for subject in subjects] for _ in range(ROUNDS)]
    )
    return list(1000 * np.percentile(np.median(times, axis=0), 95, axis=0))


def recall_at_ten(workspace: Path, questions: Sequence[str]) -> float:
    """A passage that ties with the tenth best counts as one of the ten."""
    known = filler.cached_vectors(workspace)
    excerpts = catalog_of(workspace).excerpts()
    rows = [(owner, known[digest(text)]) for owner, excerpt in excerpts.items() for text in windows(excerpt)]
    ids, places = np.unique([owner for owner, _ in rows], return_inverse=True)
    vectors = np.stack([vector for _, vector in rows])
    index = VectorIndex(Layout(workspace).published()[0] / VECTORS_FILE)
    shares = []
    for question in load_encoder().encode_questions(questions):
        exact = np.full(len(ids), -1, dtype=np.float32)
        np.maximum.at(exact, places, vectors @ question)
        found = exact[np.searchsorted(ids, list(index.nearest(question, 10)))]
        shares.append(np.sum(found >= np.partition(exact, -10)[-10] - TIE) / 10)
    return statistics.fmean(shares)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="build the large workspace here, or use the one that is")
    given = parser.parse_args()
    with opened(given) as corpus:
        grown = given.keep or corpus.scratch / "grown"
        if not grown.exists():
            grow(corpus, grown, given.passages)
        both = [KnowledgeBase(grown), KnowledgeBase(corpus.workspace)]
        asking, tracing = [one.ask for one in both], [one.trace for one in both]
        works = {
            "`ask`": (asking, corpus.questions),
            "`trace KEY`": (tracing, corpus.keys[:TRACES]),
            "`trace TOPIC`": (tracing, corpus.phrases(TRACES, 2)),
        }
        size, beside = len(catalog_of(grown).excerpts()), f"{len(corpus.passages):,} passages"
        rows = []
        for name, (calls, subjects) in works.items():
            large, usual = slow_end(calls, subjects)
            work = f"Warm {name}, p95 of {len(subjects)}, at {size:,} passages"
            rows.append(Row(work, large, beside, usual, at_most=AT_MOST, unit="ms"))
        recall = recall_at_ten(grown, corpus.questions)
    verdict = "met" if recall >= LEAST_RECALL else "**missed**"
    print(f"{table(rows)}\n\nRecall@10 against exact search: {recall:.3f} ({LEAST_RECALL}: {verdict}).")


if __name__ == "__main__":
    main()
