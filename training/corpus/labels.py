"""Labels as they are kept: by the place of a passage, and by offsets in its saved text."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Relation

FOLDER = Path(__file__).with_name("labels")
FIRST, SECOND = FOLDER / "first.jsonl", FOLDER / "second.jsonl"  # the second labels some passages again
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


def agreement(first: Mapping[Place, list[Label]], second: Mapping[Place, list[Label]]) -> float:
    """The share of either pass's sure labels that the other pass gives too, if only as debatable."""
    met = [
        any(
            (other.subject, other.meaning, other.object) == (label.subject, label.meaning, label.object)
            for other in b
        )
        for place in second
        for a, b in ((first[place], second[place]), (second[place], first[place]))
        for label in a
        if not label.is_debatable
    ]
    return sum(met) / len(met)


def write(path: Path, labelled: Iterable[tuple[Place, list[Label]]]) -> None:
    rows = (json.dumps([*place, labels], separators=(",", ":")) for place, labels in sorted(labelled))
    path.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")


def read(path: Path) -> dict[Place, list[Label]]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {
        (repository, file, line): [Label(a and tuple(a), word, b and tuple(b)) for a, word, b in labels]
        for repository, file, line, labels in rows
    }
