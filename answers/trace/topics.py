"""The changes that a few words are about: those that score as members, and their close neighbours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from changegraph.answers.finding.belonging import chances, proposed
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import CUE_WEIGHT, Reading, read_question
from changegraph.answers.questions.wording import read_wording
from changegraph.answers.trace.kin import Kin
from changegraph.embeddings.scoring import Hit, Keyword
from changegraph.embeddings.search import SearchIndex
from changegraph.embeddings.words import phrase, terms
from changegraph.graph.catalog import Catalog
from changegraph.graph.selection import small_component
from changegraph.language.cues import positions
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import Kind, NodeType, Role, Status

_QUALIFIED_NAME = re.compile(r"[A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)++(?:\(\))?")
_GENERAL = ("set", "kind", "deed")  # tables of cues; their words say little of a topic
_WEAKEST_MATCH = 0.35  # below this fused score, the sources do not speak of the topic
_CLOSE = 0.6  # of the best match's score
_COMMON = 0.04  # of all passages
_COMMONER = 5  # times as many passages
_NEIGHBOURING = 4  # lines between two paragraphs
_SURE = 0.7
_OWN_THREAD = 3  # with this many sure matches the words define the thread, and not a component


@dataclass(frozen=True, slots=True)
class _Match:
    node: Node
    hit: Hit
    excerpt: Excerpt


def is_absent_name(index: SearchIndex, topic: str) -> bool:
    """A name in code that no passage holds. What merely looks like it is another API."""
    return bool(_QUALIFIED_NAME.fullmatch(topic.strip("`"))) and not index.keywords.frequency(phrase(topic))


def read_topic(finder: Finder, topic: str) -> Reading:
    wording = read_wording(topic)
    reading = read_question(finder.catalog, finder.index.keywords, glossary.load(), wording)
    general = {wording.tokens[at].text for table in _GENERAL for at in positions(wording.cues[table])}
    words = (replace(w, weight=CUE_WEIGHT) if w.text in general else w for w in reading.keywords)
    # A question's keywords leave out a project's name, which may be all that the topic has.
    said = " ".join(token.text for at, token in enumerate(wording.tokens) if at not in wording.filler)
    plain = (Keyword(term, {term: 1.0}) for term in dict.fromkeys(terms(said)))
    return replace(reading, subject=topic, keywords=tuple(words) or tuple(plain))


def changes_on(catalog: Catalog, index: SearchIndex, topic: str) -> dict[str, Kin]:
    """Likeliest first, and all of one project."""
    finder = Finder(catalog, index)
    proposals = [each for each in proposed(finder, read_topic(finder, topic)) if each.passage.nodes]
    if not any(each.is_titled or each.hit.score >= _WEAKEST_MATCH for each in proposals):
        return {}
    matches = [_Match(node, hit, passage.excerpt) for hit, passage, _ in proposals for node in passage.nodes]
    best = matches[0]
    matches = [match for match in matches if match.node.project == best.node.project]
    hits = {match.hit for match in matches}
    likely = chances(finder, [each for each in proposals if each.hit in hits])
    equals = sorted((m for m in matches if m.hit.id in likely), key=lambda match: -likely[match.hit.id])
    found: dict[str, Kin] = {}
    for match in equals:
        found.setdefault(match.node.key, Kin(likely[match.hit.id], "on the topic", on_topic=True))
    for match in matches:
        share = match.hit.score / best.hit.score
        if share >= _CLOSE and _is_beside(match.excerpt, equals):
            found.setdefault(match.node.key, Kin(0.9 * share, "told in the next passage"))
    # What is unfinished is worth knowing even where the words alone give a thread.
    sure = sum(kin.confidence >= _SURE for kin in found.values())
    statuses = (Status.OPEN,) if sure >= _OWN_THREAD else (Status.OPEN, Status.MERGED, None)
    for name, filed in _named_components(catalog, topic, best):
        if _is_commonplace(index, name, best.hit):
            continue
        for key in (node.key for node in filed if node.status in statuses):
            found.setdefault(key, Kin(0.6, f"in {name}"))
        for key in _speaking_of(name, matches):
            found.setdefault(key, Kin(0.4, f"speaks of {name}"))
    return found


def _is_commonplace(index: SearchIndex, word: str, best: Hit) -> bool:
    """Beside the rarest word of the topic, as "backend" is in "oven backend"."""
    counts = [count for each in best.matched if (count := index.keywords.frequency(phrase(each)))]
    own = index.keywords.frequency(phrase(word))
    return own > _COMMON * index.keywords.size and own > _COMMONER * min(counts, default=own)


def _is_beside(excerpt: Excerpt, equals: list[_Match]) -> bool:
    """Neighbouring paragraphs tell one story; neighbouring list items need not."""
    at = excerpt.evidence
    return excerpt.role is Role.PROSE and any(
        other.role is Role.PROSE
        and (other.evidence.source, other.headings) == (at.source, excerpt.headings)
        and max(at.line - other.evidence.end_line, other.evidence.line - at.end_line) <= _NEIGHBOURING
        for other in (match.excerpt for match in equals)
    )


def _named_components(catalog: Catalog, topic: str, best: _Match) -> Iterator[tuple[str, list[Node]]]:
    """The name and the changes of each small component that both the topic and its best match name."""
    asked, said = set(terms(topic)), _words(best)
    for component in catalog.keys_of_type(NodeType.COMPONENT, best.node.project):
        name = keys.parts_of(component).name
        words = set(terms(name))
        if words & asked and words <= said | asked and (filed := small_component(catalog, component)):
            yield name, [node for node in catalog.nodes(filed).values() if node.kinds != (Kind.DOCS,)]


def _speaking_of(name: str, matches: list[_Match]) -> Iterator[str]:
    """Open pull requests with no component: a title often gets its prefix only at the merge."""
    for match in matches:
        is_unfiled = match.node.status is Status.OPEN and not match.node.components
        if is_unfiled and len(match.excerpt.keys) == 1 and set(terms(name)) <= _words(match):
            yield match.node.key


def _words(match: _Match) -> set[str]:
    return set(terms(match.excerpt.text.lower()))
