"""What gets embedded: an excerpt cut into short windows."""

import re
from collections.abc import Iterator
from itertools import islice

from changegraph.language.sentences import split_plain
from changegraph.ontology.records import Excerpt

WINDOW_WORDS = 48  # one vector blurs the topics of a longer text
MOST_WINDOWS = 12
LONGEST_TEXT = 8_000

# To a model, numbers of changes, hashes and addresses are noise. Keywords still find them.
_NOISE = re.compile(r"https?://\S+|#\d+|\b(?=[a-f]{0,39}\d)[0-9a-f]{7,40}\b")
_EMPTY_BRACKETS = re.compile(r"[(\[][\s,;]*[)\]]")


def windows(excerpt: Excerpt) -> list[str]:
    """Without headings: they make short entries look alike, and keywords find them anyway."""
    return list(dict.fromkeys(islice(_stretches(excerpt.text[:LONGEST_TEXT]), MOST_WINDOWS)))


def without_noise(text: str) -> str:
    return " ".join(_EMPTY_BRACKETS.sub("", _NOISE.sub("", text)).split())


def _stretches(text: str) -> Iterator[str]:
    is_short = len(text.split()) <= WINDOW_WORDS
    held: list[str] = []
    for sentence in [text] if is_short else (text[each.start : each.end] for each in split_plain(text)):
        sentence_words = without_noise(sentence).split()
        if len(held) >= WINDOW_WORDS // 4 and len(held) + len(sentence_words) > WINDOW_WORDS:
            yield " ".join(held)
            held = []
        held += sentence_words
        while len(held) > 2 * WINDOW_WORDS:
            yield " ".join(held[:WINDOW_WORDS])
            held = held[WINDOW_WORDS:]
    if held:
        yield " ".join(held)
