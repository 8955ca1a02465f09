"""Steps through a shared name: from a change to what it made, and on to the other changes of that thing."""

import re
from collections.abc import Iterator, Sequence

from changegraph.answers.finding.candidates import Candidate, described
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.finding.steps import Step
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.words import phrase, words
from changegraph.graph import lookup
from changegraph.graph.catalog.rows import api_path
from changegraph.graph.selection import small_component
from changegraph.ontology import keys
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import API_RELATIONS, Relation

MOST_NAMES = 3
MOST_HOLDERS = 30  # a commoner name ties nothing together
SMALL_COMPONENT = 10
BY_NAME = SAME_API, NAMES_THE_API, SHARED_NAME, SAME_COMPONENT = (
    "the same API",
    "names the same API",
    "a shared name",
    "the same component",
)
# Not the parts of a path: changes that share a file name may have nothing else in common.
_WORDS = re.compile(r"(?<![\w/.-])\w++(?:(?:::|[.-])\w++)*+(?!/)")
_CODE = re.compile(r"_|::|[a-z][A-Z]|[a-z]\.[a-z]{2}|[a-z]\d")


def through_names(
    finder: Finder, reading: Reading, anchor: Candidate, successors: Sequence[Step]
) -> list[Step]:
    """A release in the question is that of the changes asked for, not of the one described."""
    replacing = (
        step for step in successors if step.route and step.via[0].relation is not Relation.INTRODUCES
    )
    pivots = [(step.keys[0], step.via) for step in replacing] + _apis_made(finder, anchor)
    steps = [step for api, path in pivots[:MOST_NAMES] for step in _on_api(finder, anchor, api, path)]
    steps += (step for name in _names_in(finder, anchor) for step in _on_name(finder, anchor, name, ()))
    steps += _in_component(finder, anchor)
    for condition in reading.of(Field.RELEASE):
        inside = scope_of(finder.catalog, condition).keys
        steps = [step for step in steps if not inside.isdisjoint(step.keys)]
    own = {*anchor.keys, *anchor.twins}
    return [
        step
        for step in steps
        if finder.allows(step.keys)
        and own.isdisjoint(step.keys)
        and (step.excerpt is None or step.excerpt != anchor.excerpt)
    ]


def _apis_made(finder: Finder, anchor: Candidate) -> list[tuple[str, tuple[Edge, ...]]]:
    for relations in ([Relation.INTRODUCES], [Relation.MODIFIES]):
        if edges := finder.catalog.edges_from(anchor.keys, relations):
            return [(edge.object, (edge,)) for edge in edges]
    return []


def _on_api(finder: Finder, anchor: Candidate, api: str, path: tuple[Edge, ...]) -> Iterator[Step]:
    edges = finder.catalog.edges_to(lookup.api_spellings(finder.catalog, api), API_RELATIONS)
    for edge in edges if len(edges) <= MOST_HOLDERS else ():
        yield Step(anchor, (edge.subject,), {SAME_API: 1.0}, (*path, edge), peers=len(edges))
    name = keys.parts_of(api).name
    leaf = api_path(name)[-1]
    yield from _on_name(finder, anchor, leaf if _CODE.search(leaf) else name, path)


def _on_name(finder: Finder, anchor: Candidate, name: str, path: tuple[Edge, ...]) -> Iterator[Step]:
    holders = finder.holding(name, MOST_HOLDERS + 1)
    features = {NAMES_THE_API if path else SHARED_NAME: 1.0}
    for excerpt in holders.values() if len(holders) <= MOST_HOLDERS else ():
        for changes in described(excerpt):
            yield Step(anchor, changes, features, path, excerpt=excerpt, peers=len(holders))


def _in_component(finder: Finder, anchor: Candidate) -> Iterator[Step]:
    """The changes of a small component that the anchor belongs to, or that its title names."""
    catalog = finder.catalog
    for node in catalog.nodes(anchor.keys[:1]).values():
        titled = (keys.component(node.project or "", word) for word in words(node.title))
        for component in dict.fromkeys([*node.components, *catalog.nodes(titled)]):
            members = small_component(catalog, component, SMALL_COMPONENT)
            yield from (Step(anchor, (key,), {SAME_COMPONENT: 1.0}, peers=len(members)) for key in members)


def _names_in(finder: Finder, anchor: Candidate) -> list[str]:
    """The rarest names in its text that stand somewhere else too. The graph need not know them as APIs."""
    excerpts = [anchor.excerpt] if anchor.excerpt else finder.catalog.describing(anchor.keys[0])
    written = dict.fromkeys(word for excerpt in excerpts for word in _WORDS.findall(excerpt.text))
    frequency = finder.index.keywords.frequency
    names = {word: frequency(phrase(word)) for word in written if _CODE.search(word) or "-" in word}
    shared = [name for name, count in names.items() if 1 < count <= MOST_HOLDERS and not name[0].isdigit()]
    return sorted(shared, key=lambda name: (not _CODE.search(name), names[name]))[:MOST_NAMES]
