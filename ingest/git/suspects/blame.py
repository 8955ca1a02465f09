"""Which commit wrote each line, whatever was reindented or moved since."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from changegraph.ingest.git.repository import Repository

_LINE_HEADER = re.compile(r"^(?P<commit>[0-9a-f]{40,64}) \d+ (?P<line>\d+)(?: \d+)?$", re.MULTILINE)
_FILE_NAME = re.compile(r"^filename (?P<path>.+)$", re.MULTILINE)
_MOST_RANGES = 200  # keeps the command line short enough for every system


class Blame(NamedTuple):
    writers: dict[int, str]  # a commit for each line number
    paths: set[str]  # where the lines stood when they were written


def blame(
    repository: Repository, commit: str, path: str, lines: Collection[int], ignored: Collection[str] = ()
) -> Blame:
    """The writer of each of `lines`. A line that an `ignored` commit only rewrote goes to the one before."""
    if not lines:
        return Blame({}, set())
    spans = list(_spans(sorted(lines)))
    if len(spans) > _MOST_RANGES:
        spans = [(spans[0][0], spans[-1][1])]
    output = repository.run(
        *("blame", "--porcelain", "-w", "-M", "-C"),
        *(f"--ignore-rev={other}" for other in sorted(ignored)),
        *(f"-L{first},{last}" for first, last in spans),
        *(commit, "--", path),
    )
    text = os.fsdecode(output)
    writers = {int(match["line"]): match["commit"] for match in _LINE_HEADER.finditer(text)}
    return Blame(writers, set(_FILE_NAME.findall(text)))


def _spans(numbers: list[int]) -> Iterator[tuple[int, int]]:
    first = last = numbers[0]
    for number in numbers[1:]:
        if number > last + 1:
            yield first, last
            first = number
        last = number
    yield first, last
