"""Labels as they are kept: by the place of a passage, and by offsets in its saved text."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Relation

FOLDER = Path(__file__).with_name("labels")
RELATIONS = {
    "reg": Relation.FIXES_REGRESSION_OF,
    "fol": Relation.FOLLOWS_UP,
    "sup": Relation.SUPERSEDES,
    "rev": Relation.REVERTS,
    "rel": Relation.RELANDS,
    "bak": Relation.BACKPORTS,
    "clo": Relation.CLOSES,
    "add": Relation.INTRODUCES,
    "mod": Relation.MODIFIES,
    "dep": Relation.DEPRECATES,
    "rem": Relation.REMOVES,
    "req": Relation.REQUIRES_HARDWARE,
    "aff": Relation.AFFECTS_HARDWARE,
    "uns": Relation.UNSUPPORTED_ON,
    "mea": Relation.MEASURED_ON,
    "plat": Relation.REQUIRES_PLATFORM,
}
DEMANDS = {"B": "breaking", "V": "behaviour", "R": "requirement", "S": "security"}

Span = tuple[int, int]
ELSEWHERE = (-1, -1)  # a name that is not in the passage's own text, as one in its heading
Place = tuple[str, str, int]  # a repository, a path or a commit's hash, and a line


class Label(NamedTuple):
    """`word` is as the guide writes it. No subject means the passage's own change; a demand has no object."""

    subject: Span | None
    word: str
    object: Span | None

    @property
    def is_debatable(self) -> bool:
        return self.word.endswith("?")

    @property
    def meaning(self) -> str:
        word = self.word.removesuffix("?")
        return RELATIONS.get(word) or DEMANDS[word]


def saved_span(passage: Passage, start: int, end: int) -> Span:
    """Offsets in the saved text outlast a change in how the readers strip markup."""
    first = passage.saved_offset(start)
    return first, max(first + 1, passage.saved_offset(max(start, end - 1)) + 1)


def write(path: Path, labelled: Iterable[tuple[Place, list[Label]]]) -> None:
    rows = (json.dumps([*place, labels], separators=(",", ":")) for place, labels in sorted(labelled))
    path.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")


def read(path: Path) -> dict[Place, list[Label]]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {
        (repository, file, line): [Label(a and tuple(a), word, b and tuple(b)) for a, word, b in labels]
        for repository, file, line, labels in rows
    }
