"""Sources become pieces for the archive, in batches that any executor can run."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial

from changegraph.graph.archive import Filed
from changegraph.ingest.pieces import extract_pieces
from changegraph.ingest.pipeline import fitted_reader
from changegraph.ontology.claims import Piece
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.workspace.executors import Executor

BATCH_CHARACTERS = 100_000

Task = tuple[Source, Sequence[Piece]]  # a source, with the pieces of its last reading
Extracted = tuple[str, list[Filed]]


def extract_all(
    tasks: Iterable[Task], extensions: tuple[Source, ...], has_reader: bool, executor: Executor
) -> Generator[Extracted, None, None]:
    """In the order of the sources. Close the iterator to stop the workers."""
    with closing(executor(partial(_extract, extensions, has_reader), _batches(tasks))) as batches:
        for batch in batches:
            yield from batch


@lru_cache(maxsize=2)
def taxonomy_with(extensions: tuple[Source, ...]) -> Taxonomy:
    return Taxonomy.load(extensions)


def _extract(extensions: tuple[Source, ...], has_reader: bool, batch: Sequence[Task]) -> list[Extracted]:
    taxonomy, reader = taxonomy_with(extensions), fitted_reader if has_reader else None
    return [
        (source.name, list(map(Filed.of, extract_pieces(source, taxonomy, reader, earlier))))
        for source, earlier in batch
    ]


def _batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    size = 0
    for task in tasks:
        batch.append(task)
        if (size := size + len(task[0].text)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
