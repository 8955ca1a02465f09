"""Hops through a shared name: from a change to what it made, and on to the other changes of that thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.words import phrase, words
from changegraph.graph import lookup
from changegraph.graph.catalog.rows import api_path
from changegraph.graph.chains import chronology
from changegraph.graph.selection import small_component
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.vocabulary import API_RELATIONS, NodeType, Relation, Status

ANCHORS = 2
MOST_NAMES = 3
MOST_HOLDERS = 30  # a commoner name ties nothing together
SMALL_COMPONENT = 10
MOST_PER_ANCHOR = 6
ASKED = 1.0
UNASKED = 0.7
HINT_BONUS = 0.08
# Not the parts of a path: changes that share a file name may have nothing else in common.
_WORDS = re.compile(r"(?<![\w/.-])\w++(?:(?:::|[.-])\w++)*+(?!/)")
_CODE = re.compile(r"_|::|[a-z][A-Z]|[a-z]\.[a-z]{2}|[a-z]\d")


def through_names(
    finder: Finder, reading: Reading, matches: Sequence[Candidate], reached: Sequence[Candidate]
) -> list[Candidate]:
    found: list[Candidate] = []
    for anchor in matches[:ANCHORS]:
        if anchor.score < 0.8 * matches[0].score:
            break
        successors = [
            step.via
            for step in reached
            if step.via[0].subject in anchor.keys and keys.parts_of(step.keys[0]).type is NodeType.API
        ]
        pivots = [(path[-1].subject, path) for path in successors] or _apis_made(finder, anchor)
        others = [other for api, path in pivots[:MOST_NAMES] for other in _on_api(finder, api, path)]
        others = [other for other in others if not set(other.keys) & set(anchor.keys)]
        others = others or [
            other for name in _names_in(finder, anchor) for other in _on_name(finder, name, ())
        ]
        others += _in_component(finder, anchor)
        found += _ranked(finder, reading, anchor, others)[:MOST_PER_ANCHOR]
    return found


def _apis_made(finder: Finder, anchor: Candidate) -> list[tuple[str, tuple[Edge, ...]]]:
    for relations in ([Relation.INTRODUCES], [Relation.MODIFIES]):
        if edges := finder.catalog.edges_from(anchor.keys, relations):
            return [(edge.object, (edge,)) for edge in edges]
    return []


def _on_api(finder: Finder, api: str, path: tuple[Edge, ...]) -> Iterator[Candidate]:
    edges = finder.catalog.edges_to(lookup.api_spellings(finder.catalog, api), API_RELATIONS)
    name = keys.parts_of(api).name
    for edge in edges if len(edges) <= MOST_HOLDERS else ():
        fit = 0.97 if edge.relation is Relation.MENTIONS else 1.0
        yield Candidate((edge.subject,), fit, via=(*path, edge), why=(f"{edge.relation} {name}",))
    leaf = api_path(name)[-1]
    yield from _on_name(finder, leaf if _CODE.search(leaf) else name, path)


def _on_name(finder: Finder, name: str, path: tuple[Edge, ...]) -> Iterator[Candidate]:
    holders = finder.holding(name, MOST_HOLDERS + 1)
    for excerpt in holders.values() if len(holders) <= MOST_HOLDERS else ():
        for described_keys in described(excerpt):
            yield Candidate(described_keys, 0.95, excerpt, via=path, why=(f"names {name} too",))


def _in_component(finder: Finder, anchor: Candidate) -> Iterator[Candidate]:
    """The later changes of a small component that the anchor belongs to, or that its title names."""
    catalog = finder.catalog
    for node in catalog.nodes(anchor.keys[:1]).values():
        titled = (keys.component(node.project or "", word) for word in words(node.title))
        for component in dict.fromkeys([*node.components, *catalog.nodes(titled)]):
            for other in catalog.nodes(small_component(catalog, component, SMALL_COMPONENT)).values():
                if other.status is Status.OPEN or chronology(other) > chronology(node):
                    yield Candidate((other.key,), 0.9, why=(f"later in {component}",))


def _names_in(finder: Finder, anchor: Candidate) -> list[str]:
    """The rarest names in its text that stand somewhere else too. The graph need not know them as APIs."""
    excerpts = [anchor.excerpt] if anchor.excerpt else finder.catalog.describing(anchor.keys[0])
    written = dict.fromkeys(word for excerpt in excerpts for word in _WORDS.findall(excerpt.text))
    frequency = finder.index.keywords.frequency
    names = {word: frequency(phrase(word)) for word in written if _CODE.search(word) or "-" in word}
    shared = [name for name, count in names.items() if 1 < count <= MOST_HOLDERS and not name[0].isdigit()]
    return sorted(shared, key=lambda name: (not _CODE.search(name), names[name]))[:MOST_NAMES]


def _ranked(finder: Finder, reading: Reading, anchor: Candidate, others: list[Candidate]) -> list[Candidate]:
    """A release or a kind in the question is that of the changes asked for, not of the one described."""
    catalog = finder.catalog
    others = [
        other
        for other in others
        if finder.allows(other.keys)
        and not set(other.keys) & set(anchor.keys)
        and (other.excerpt is None or other.excerpt != anchor.excerpt)
    ]
    for condition in reading.of(Field.RELEASE):
        inside = scope_of(catalog, condition).keys
        others = [other for other in others if not inside.isdisjoint(other.keys)]
    nodes = catalog.nodes(key for other in others for key in other.keys)
    fit = ASKED if "pivot" in reading.hops else UNASKED
    wants_later = not {"sequel", "afterwards", "repair"}.isdisjoint(reading.hops)
    start = catalog.get(anchor.keys[0]) if anchor.keys else None
    ranked = []
    for other in others:
        traits = {trait for key in other.keys for trait in (*nodes[key].kinds, nodes[key].status)}
        is_earlier = wants_later and any(_precedes(nodes[key], start) for key in other.keys)
        lean = HINT_BONUS * (len(traits & reading.hints) - is_earlier - (not other.keys))
        score = anchor.score * fit * (other.score + lean)
        origin = anchor.keys[0] if anchor.keys else "a passage"
        why = (*other.why, f"reached from {origin}, which scored {anchor.score:.2f}")
        ranked.append(replace(other, score=score, why=why, is_exact=anchor.is_exact))
    return best_first(ranked)


def _precedes(node: Node, start: Node | None) -> bool:
    return start is not None and node.status is not Status.OPEN and chronology(node) < chronology(start)
