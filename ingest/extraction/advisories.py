"""The advisories that an entry closes, or only cites."""

import re
from collections.abc import Iterator

from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.linking import LONGEST_QUOTE
from changegraph.language.sentences import split_plain
from changegraph.ontology import advisories, keys
from changegraph.ontology.claims import Claim
from changegraph.ontology.records import Evidence
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Kind, Relation

_WRAP = re.compile(r"(?<=[^\n])\n(?![ \t]*(?:\n|[-*] ))")
_CITING = re.compile(
    r"\b(?:not (?:\w+ )?(?:affected|vulnerable)|unaffected|regression|revert\w*|tests? for|similar to|unlike"
    r"|(?:in|by|from|with|of|after|since) the (?:security )?(?:fix|patch|mitigation))\b",
    re.IGNORECASE,
)
_NOT_MENDING = frozenset({Kind.DEPRECATION, Kind.DOCS})


def claims(passage: Passage, entry: Entry) -> Iterator[Claim]:
    """An id is read as it was saved, since a link or a role may hold all of it that the text does not."""
    if not advisories.ID.search(passage.saved):
        return
    text, seen = _WRAP.sub(" ", passage.saved), set()
    for sentence in split_plain(text):
        for match in advisories.ID.finditer(text, sentence.start, sentence.end):
            if (name := advisories.spelling(match)) in seen:
                continue
            seen.add(name)
            start = max(sentence.start, match.start() - LONGEST_QUOTE)
            end = min(sentence.end, match.end() + LONGEST_QUOTE)
            first, last = (passage.line + passage.saved.count("\n", 0, at) for at in (start, end - 1))
            evidence = Evidence(passage.source, first, last, " ".join(text[start:end].split()), "advisory")
            only_cites = _CITING.search(text, start, match.start()) or entry.manner & _NOT_MENDING
            relation = Relation.REFERENCES if only_cites else Relation.CLOSES
            yield Claim(entry.key, relation, keys.advisory(name), evidence)
