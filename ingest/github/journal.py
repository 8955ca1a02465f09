"""The pages of a fetch that no generation holds yet, so that an interrupted one resumes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from changegraph.ingest.github.records import Record
from changegraph.ingest.github.state import State


class Journal:
    """One file for a repository, and one line for a page: its records, and the state after it.

    The workspace deletes the file once a generation holds it. It is named for the stored state that it
    continues, so that one which a crash left behind at that moment is never replayed.
    """

    def __init__(self, folder: Path, repository: str, stored_state: str) -> None:
        prefix = _digest(repository)
        self.path = folder / f"{prefix}-{_digest(stored_state)}.jsonl"
        for spent in set(folder.glob(f"{prefix}-*.jsonl")) - {self.path}:
            spent.unlink()

    def replay(self) -> Iterator[tuple[list[Record], State]]:
        """The pages so far. A line that a crash left unfinished is cut away, with all that follows."""
        if not self.path.exists():
            return
        with self.path.open("r+b") as file:
            whole = 0
            with suppress(ValueError, LookupError, TypeError):
                while (line := file.readline()).endswith(b"\n"):
                    records, state = json.loads(line)
                    yield [Record.restored(record) for record in records], State.restored(state)
                    whole = file.tell()
            file.truncate(whole)

    def append(self, records: Sequence[Record], state: State) -> None:
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps([[record.stored() for record in records], state.stored()]) + "\n")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
