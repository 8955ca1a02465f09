"""Bounds on input, set far above any real document."""

from typing import BinaryIO

from changegraph.errors import SourceError

MAX_BYTES = 50_000_000
MAX_LINE = 200_000
MAX_NESTING = 40


class NestingError(SourceError):
    """Lists, quotations or elements stand too deep inside each other."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} nests lists or quotations more than {MAX_NESTING} deep. Flatten them.")


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB. Split it into smaller files.")


def read_bounded(name: str, stream: BinaryIO) -> bytes:
    """A pipe or a device tells no size, and may never end."""
    data = stream.read(MAX_BYTES + 1)
    check_size(name, len(data))
    return data


def check_lines(name: str, text: str) -> None:
    for number, line in enumerate(text.split("\n"), start=1):
        if len(line) > MAX_LINE:
            raise SourceError(f"{name}:{number} is longer than {MAX_LINE:,} characters. Break the line.")
