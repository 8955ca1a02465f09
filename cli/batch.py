"""Reading a query, or one query a line, from a file or standard input."""

import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from changegraph.cli.terminal import print_json
from changegraph.decoding import BinaryFileError, decode
from changegraph.errors import InputError, UnknownKeyError

STANDARD_INPUT = "-"
_MOST_BYTES = 50_000_000


def read_text(name: str) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as stream:
            saved = _bounded(stream.read)
    except OSError as error:
        raise InputError(
            f"Cannot read {name} ({error.strerror}). Check the path, or give - for standard input."
        ) from None
    try:
        return decode(name, saved)
    except BinaryFileError:
        raise InputError(f"{name} is not a text file. Save it as plain text.") from None


def run_batch(name: str, answer: Callable[[str], Any], failed: Callable[[str, str], Any]) -> None:
    """One JSON object for each line that is not blank. `failed` makes it from a bad line and its error."""
    for query in filter(None, (line.strip() for line in _lines(name))):
        try:
            print_json(answer(query))
        except (InputError, UnknownKeyError) as error:
            print_json(failed(query, str(error)))


def _lines(name: str) -> Iterable[str]:
    if name == STANDARD_INPUT:  # line by line, so that a program can hold a conversation
        lines = iter(lambda: _bounded(sys.stdin.buffer.readline), b"")
        return (line.decode("utf-8-sig", errors="replace") for line in lines)
    return read_text(name).split("\n")


def _bounded(read: Callable[[int], bytes]) -> bytes:
    if len(data := read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"The input is larger than {_MOST_BYTES // 1_000_000} MB. Check what was given.")
    return data
