"""The model-written questions of questions.txt, with their choices made and their slots filled."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.questions.kinds import Asked

PROJECT = "mill"
DRAWS = 24  # from each line

_STRAY = 0.4  # the share of questions that get a word which is in no frame
_CHOICE = re.compile(r"\{(?P<options>[^{}]*)\}")
_SLOT = re.compile(r"\$(?P<name>[A-Z])")


class Example(NamedTuple):
    question: str
    kind: Asked
    line: int  # examples of one line are never split between fitting and testing


def examples() -> Iterator[Example]:
    sections: dict[str, list[tuple[int, str]]] = {}
    text = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8")
    for number, line in enumerate(text.splitlines(), 1):
        if line.startswith("["):
            rows = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("# "):
            rows.append((number, line))
    slots = {name: " | ".join(row for _, row in rows).split(" | ") for name, rows in sections.items()}
    chance = random.Random(0)

    def drawn(line: str) -> str:
        while _SLOT.search(line) or _CHOICE.search(line):
            line = _CHOICE.sub(lambda match: chance.choice(match["options"].split("|")), line)
            line = _SLOT.sub(lambda match: chance.choice(slots[match["name"]]), line)
        words = line.split()
        if chance.random() < _STRAY:
            words.insert(chance.randint(0, len(words)), "somehow")
        return " ".join(words)

    for kind in Asked:
        for number, line in sections[kind]:
            for question in dict.fromkeys(drawn(line) for _ in range(DRAWS)):
                yield Example(question, kind, number)
