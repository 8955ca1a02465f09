"""General software terms that may stand for each other. The terms themselves are in glossary.txt."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from changegraph.embeddings.words import phrase

SPELLING_FIT = 0.95
NEAR_FIT = 0.75

_SEPARATOR = re.compile(r" [=~] |, ")


class Glossary(NamedTuple):
    forms: Mapping[str, Mapping[str, float]]  # for a stemmed phrase, those that may stand for it and how well
    wording: Mapping[str, str]  # a stemmed phrase as it is written


@cache
def load() -> Glossary:
    return parse(rows())


def rows() -> list[str]:
    lines = Path(__file__).with_name("glossary.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def parse(lines: Iterable[str]) -> Glossary:
    forms: dict[str, dict[str, float]] = {}
    wording: dict[str, str] = {}
    for line in lines:
        sides = [{phrase(text): text for text in _SEPARATOR.split(side)} for side in line.split(" > ")]
        wording.update(sides[-1])
        is_spelling = " = " in line
        group = dict.fromkeys(sides[-1], SPELLING_FIT if is_spelling else NEAR_FIT)
        for said in sides[0]:
            known = forms.get(said, {})
            forms[said] = known | group if is_spelling else group | known
    return Glossary(forms, wording)
