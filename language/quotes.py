"""An excerpt's quote, whose whitespace was folded: its line breaks put back, or its markup taken out."""

import re
from dataclasses import replace
from itertools import accumulate

from changegraph.ontology.records import Evidence, Excerpt

LINK_TARGET = re.compile(r"(?<=\])\(https?://[^\s()]{1,300}\)")
LABEL = re.compile(r"[`*]{0,3}[\w#/()\[\]-]{1,30}[`*]{0,3}:[`*]{0,3} ")  # as in "ledger: rename ..."
LONGEST_SENTENCE = 1000  # characters that are read of one

_MARKUP = re.compile(rf"[`*]|{LINK_TARGET.pattern}")
# Where a paragraph or an item most likely began: after a credit, and at a bullet or bracket after a stop.
_LOST_BREAK = re.compile(r"(?<=\d\)) (?=[A-Z`]|\w+[_=.(])|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[-(\[:.])")
_LONGEST_SUBJECT = 80  # words
_NO_LETTERS = re.compile(r"https?://\S+|[\W_]+")
_MERGE = re.compile(r"Merge pull request #\d+ from \S+ ")
_OWN_NUMBER = re.compile(r"\((?:#|GH-)\d+\)\.?")


def with_breaks(quote: str) -> str:
    """As long as the quote, so that an offset holds for both."""
    return _LOST_BREAK.sub("\n", quote)


def without_markup(quote: str) -> str:
    return _MARKUP.sub("", quote)


def plain(sentence: str) -> str:
    """
    >>> plain("ledger: drop `soak` ([#7](https://example.org/7))")
    'drop soak ([#7])'
    """
    label = LABEL.match(sentence)
    return without_markup(sentence[label.end() if label else 0 : LONGEST_SENTENCE])


def subject_of(commit: Excerpt) -> tuple[int, int]:
    """Where a commit's subject stands in its quote, without its label, its own number and its full stop."""
    quote = commit.evidence.quote
    start = merge.end() if (merge := _MERGE.match(quote)) else 0
    words = quote[start:].split(" ", _LONGEST_SUBJECT)[:_LONGEST_SUBJECT]
    line = " ".join(words[: _end_of(commit.text.partition("\n")[0], words) or None]).removesuffix(".")
    end = start + len(line)
    return end - len(line.partition(": ")[2] or line), end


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
    return sum(end < start + len(wanted) for end in accumulate(map(len, letters))) + 1


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text)
