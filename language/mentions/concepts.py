"""Mentions of hardware, backends and platforms, with their bounds ("or newer", ">= 13.3")."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from changegraph.language.lexicon import Lexicon
from changegraph.language.mentions.neighbours import (
    word_after,
    word_before,
    words_after,
    words_before,
)
from changegraph.language.records import Mention, Sort
from changegraph.ontology.taxonomy import Taxonomy, TermMatch
from changegraph.ontology.vocabulary import NodeType

_LATER = (
    r"(?:\+|,? (?:or|and) (?:newer|later|higher|above|greater|better|up|beyond|more recent)\b"
    r"| onwards?\b| at least\b)"
)
_EARLIER = r"(?:,? (?:or|and) (?:older|earlier|lower|below)\b)"
_TAIL = rf"(?:(?P<later>{_LATER})|(?P<earlier>{_EARLIER}))"
_HARDWARE_BOUND = re.compile(
    rf"(?:[ -](?:GPUs?|CPUs?|cards?|class|series|generation)){{0,2}}{_TAIL}", re.IGNORECASE
)
_VERSION_BOUND = re.compile(
    r" ?(?:(?:toolkit|version|SDK|runtime|driver) ){0,2}"
    r"(?:(?P<sign>[<>]=?|[≥≤]|==|(?:newer|later|older|earlier) than) ?)?"
    rf"v?(?P<version>\d{{1,4}}(?:\.\d{{1,4}}){{0,3}})(?:\.x)?(?!\w|\.\d|-bit){_TAIL}?",
    re.IGNORECASE,
)
_OWN_VERSION = re.compile(r" ?(?:[<>]=? ?)?v?\d{1,2}\.\d")
_SIGNS = {"≥": ">=", "≤": "<=", "newer": ">", "later": ">", "older": "<", "earlier": "<"}
_LONGEST_HEADING = 6  # words; a longer one is a title, and names things in passing


def in_text(text: str, taxonomy: Taxonomy, lexicon: Lexicon) -> list[Mention]:
    if not (terms := taxonomy.scan(text)):
        return []
    certain = {term.concept.type for term in terms if not term.concept.ambiguous}
    found = [
        _bounded(term, text, lexicon)
        for term in terms
        if not _is_in_package_name(term, text, lexicon)
        and (not term.concept.ambiguous or _is_meant(term, text, term.concept.type in certain, lexicon))
    ]
    # One span can name a backend and a platform; the platform's version then belongs to both.
    ends = {mention.start: mention.end for mention in sorted(found, key=lambda mention: mention.end)}
    return list(_narrowest([replace(mention, end=ends[mention.start]) for mention in found], text, taxonomy))


@lru_cache(maxsize=1024)
def in_heading(heading: str, taxonomy: Taxonomy) -> Sequence[Mention]:
    """What a heading or a component names. An ambiguous name counts where it is the whole of one."""
    if len(heading.split()) > _LONGEST_HEADING:
        return []
    parts = {part.strip(" :") for part in re.split(r"[(),/]", heading.removeprefix("backend"))}
    return [
        Mention(term.start, term.end, Sort(term.concept.type), term.concept.key)
        for term in taxonomy.scan(heading)
        if not term.concept.ambiguous or _is_whole(term, heading, parts)
    ]


def _is_whole(term: TermMatch, heading: str, parts: set[str]) -> bool:
    """A component "metal" is the backend, but "m4" is a folder of macros."""
    name = heading[term.start : term.end]
    is_model = term.concept.type is NodeType.HARDWARE and not name.isalpha()
    return name in parts and not (is_model and name.islower())


def _is_in_package_name(term: TermMatch, text: str, lexicon: Lexicon) -> bool:
    """ "nvidia-smi" is a program; "cuda-only" and "aarch64-linux" do name what they seem to."""
    name = text[term.start : term.end]
    if not (name.isalpha() and name.islower() and text.startswith("-", term.end)):
        return False
    return lexicon.words("after-hyphen").isdisjoint(words_after(text, term.end + 1)[:1])


def _is_meant(term: TermMatch, text: str, has_company: bool, lexicon: Lexicon) -> bool:
    before, after = words_before(text, term.start), words_after(text, term.end)
    beside = lexicon.words("beside-device").intersection([*before[-1:], *after[:1]])
    name, lead = text[term.start : term.end], word_before(text, term.start)
    if term.concept.type is NodeType.HARDWARE and word_after(text, term.end) in lexicon.words(
        "after-namesake"
    ):
        return False
    if term.concept.type is NodeType.PLATFORM and _OWN_VERSION.match(text, term.end):
        return True
    if name.islower():
        return bool(beside)
    is_word = term.concept.type is NodeType.HARDWARE and name.isalpha() and not name.isupper()
    if lead in lexicon.words("before-model") and not is_word:
        return True
    near = lexicon.words("beside-device").intersection([*before[-2:], *after[:3]])
    return bool(near) or has_company or lead in lexicon.words("before-device")


def _bounded(term: TermMatch, text: str, lexicon: Lexicon) -> Mention:
    mention = Mention(term.start, term.end, Sort(term.concept.type), term.concept.key)
    before = [word for word in words_before(text, term.start)[-3:] if word not in ("a", "an")]
    at_least = not lexicon.words("before-minimum").isdisjoint([*before[-1:], " ".join(before[-2:])])
    at_least = at_least or text.endswith((">=", ">= "), 0, term.start)
    if mention.sort is Sort.HARDWARE:
        if tail := _HARDWARE_BOUND.match(text, term.end):
            return replace(mention, end=tail.end(), bound=">=" if tail["later"] else "<=")
        return replace(mention, bound=">=" if at_least or ">=" in text[term.start : term.end] else None)
    if mention.sort is Sort.PLATFORM and (tail := _VERSION_BOUND.match(text, term.end)):
        written = (tail["sign"] or "").lower().removesuffix(" than")
        implied = ">=" if tail["later"] or at_least else "<=" if tail["earlier"] else "=="
        return replace(
            mention, end=tail.end(), bound=(_SIGNS.get(written, written) or implied) + tail["version"]
        )
    return mention


def _narrowest(mentions: list[Mention], text: str, taxonomy: Taxonomy) -> Iterator[Mention]:
    """In "NVIDIA H100" and "Blackwell SM120" the first name only qualifies the second."""
    start = None
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if (
            following
            and mention.sort is following.sort is Sort.HARDWARE
            and following.start - mention.end == 1
            and text[mention.end] == " "
            and mention.key in taxonomy.ancestors(following.key)
        ):
            start = mention.start if start is None else start
        else:
            yield mention if start is None else replace(mention, start=start)
            start = None
