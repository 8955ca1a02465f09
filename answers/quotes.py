"""A passage's quote as answers give it."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from changegraph.ontology.records import Evidence, Excerpt

_LONGEST_SUBJECT = 80  # words
_NO_LETTERS = re.compile(r"https?://\S+|[\W_]+")
_MERGE = re.compile(r"Merge pull request #\d+ from \S+ ")
_OWN_NUMBER = re.compile(r"\((?:#|GH-)\d+\)\.?")


def quote_of(excerpt: Excerpt) -> Evidence:
    """A subject has no full stop, so the line break after it is kept, for a commit or a pull request."""
    evidence = excerpt.evidence
    if not (evidence.line == 1 < evidence.end_line and evidence.is_record):
        return evidence
    merge = _MERGE.match(evidence.quote)  # its title stands in the body
    subject, rest = (
        (f"{merge[0].rstrip()}\n", evidence.quote[merge.end() :]) if merge else ("", evidence.quote)
    )
    title, _, body = excerpt.text.partition("\n")
    return replace(evidence, quote=subject + (_broken_after(title, rest) if body else rest))


def _broken_after(title: str, quote: str) -> str:
    words = quote.split(" ", _LONGEST_SUBJECT)
    end = _end_of(title, words[:_LONGEST_SUBJECT])
    while 0 < end < len(words) and _OWN_NUMBER.fullmatch(words[end]):
        end += 1
    return f"{' '.join(words[:end])}\n{' '.join(words[end:])}" if 0 < end < len(words) else quote


def _end_of(title: str, words: list[str]) -> int:
    """How many words it takes to hold the title, or 0. Only the quote has markup, so letters are compared."""
    wanted, letters = _letters(title), [_letters(word) for word in words]
    start = "".join(letters).find(wanted)
    if start < 0 or not wanted:
        return 0
    return bisect_left(list(accumulate(map(len, letters))), start + len(wanted)) + 1


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text)
