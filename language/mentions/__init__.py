"""Every name in a passage, found once. Rules speak of a mention's sort and never of its spelling."""

import re
from collections.abc import Iterable
from dataclasses import replace

from changegraph.language.lexicon import Lexicon
from changegraph.language.mentions import apis, concepts, references
from changegraph.language.records import Mention, Sort
from changegraph.ontology.sources import Passage
from changegraph.ontology.taxonomy import Taxonomy

Span = tuple[int, int]

_DIGIT = re.compile(r"\d")


class _Claimed:
    """Hands each stretch of the text to the first finder that asks for it."""

    def __init__(self, length: int) -> None:
        self._taken = bytearray(length)
        self.mentions: list[Mention] = []
        self.opaque: list[Span] = []

    def is_free(self, start: int, end: int) -> bool:
        return self._taken.find(1, start, end) < 0

    def take(self, mentions: Iterable[Mention], *, sharing: bool = False) -> None:
        """With `sharing`, several of these mentions may have the same span."""
        free = (mention for mention in mentions if self.is_free(mention.start, mention.end))
        for mention in list(free) if sharing else free:
            self.mentions.append(mention)
            self._taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)

    def hide(self, start: int, end: int) -> None:
        if self.is_free(start, end):
            self.opaque.append((start, end))
            self._taken[start:end] = b"\1" * (end - start)


def find(passage: Passage, taxonomy: Taxonomy, lexicon: Lexicon) -> tuple[list[Mention], list[Span]]:
    """The mentions in order, and the stretches (URLs, code) whose words are not English."""
    text = passage.text
    claimed = _Claimed(len(text))
    for url in references.URL.finditer(text):
        claimed.take(filter(None, [references.linked_change(url[0], *url.span(), passage)]))
        claimed.hide(*url.span())
    written = list(references.hashes(passage, lexicon))
    terms = concepts.in_text(text, taxonomy, lexicon)
    versions: list[Mention] = []
    if _DIGIT.search(text):
        written += references.numbers(passage, lexicon)
        versions += references.releases(passage, lexicon)
    ends = {mention.end: mention for mention in written}
    _take_links(passage, ends, claimed)
    names = {(mention.start, mention.end) for mention in terms} | {
        (mark.start, mark.end) for mark in passage.marks if mark.end in ends
    }
    version_ends = {mention.end for mention in versions}
    claimed.take(mention for mention in written if text.endswith(")", 0, mention.end))  # with a quoted title
    for mark in passage.marks:
        if mark.code and (mark.start, mark.end) not in names and mark.end not in version_ends:
            claimed.take(filter(None, [apis.in_code(mark, passage, lexicon)]))
            if text[mark.start : mark.end].lower() not in lexicon.words("warning"):
                claimed.hide(mark.start, mark.end)
    claimed.take(written)
    # A name that the taxonomy knows is no API, but one that only holds such a name is.
    named = bytearray(len(text) + 1)
    for term in terms:
        named[term.start : term.end] = b"\1" * (term.end - term.start)
    claimed.take(api for api in apis.in_words(passage, lexicon) if named.find(0, api.start, api.end) >= 0)
    claimed.take(terms, sharing=True)
    claimed.take(versions)
    mentions = sorted(claimed.mentions, key=lambda mention: (mention.start, mention.end))
    return apis.tie_arguments(references.join_commits(mentions, text), text, lexicon), claimed.opaque


def _take_links(passage: Passage, written: dict[int, Mention], claimed: _Claimed) -> None:
    """A link to a change is that change where it shows its number; under other words, it follows them."""
    for mark in passage.marks:
        linked = references.linked_change(mark.target or "", mark.start, mark.end, passage)
        if linked is None or not claimed.is_free(mark.start, mark.end):
            continue
        shown = written.get(mark.end)
        if shown and shown.sort is Sort.CHANGE:
            claimed.take(
                [replace(linked, start=min(shown.start, mark.start), type=linked.type or shown.type)]
            )
        elif passage.text[mark.start : mark.end].lstrip("#!").isdigit():
            claimed.take([linked])
        else:
            claimed.take([replace(linked, start=mark.end)])
