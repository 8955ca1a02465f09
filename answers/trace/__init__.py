"""A thread of work: the stated chain around a key or a topic, and what belongs with it by likeness."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from changegraph.answers.coverage import coverage_notes, missing_note, missing_releases
from changegraph.answers.presentation import each_entry_once, result_for
from changegraph.answers.questions.wording import tokens_of
from changegraph.answers.records.results import Result, Trace
from changegraph.answers.trace.kin import Kin, kin_of, likely_sequels
from changegraph.answers.trace.releases import release_named, trace_release
from changegraph.errors import AmbiguousKeyError, InputError, UnknownKeyError
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.chains import Chain, oldest_first, walk
from changegraph.graph.lookup import api_spellings, find, is_identifier, suggestions
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import (
    API_RELATIONS,
    CHANGE_TYPES,
    Basis,
    NodeType,
    Relation,
    Role,
    Status,
)

if TYPE_CHECKING:
    from changegraph.embeddings.search import SearchIndex

_ACTING_ON_API = API_RELATIONS - {Relation.MENTIONS}
_LONGEST_TOPIC = 2_000


def trace(
    catalog: Catalog, index: Callable[[], "SearchIndex"], topic: str, *, depth: int | None = None
) -> Trace:
    """Only a topic loads the model."""
    topic = topic.strip()
    if not topic or len(topic) > _LONGEST_TOPIC:
        raise InputError(f"Give a key, or a topic of a few words (at most {_LONGEST_TOPIC:,} characters).")
    if release := release_named(catalog, topic):
        return trace_release(catalog, release)
    notes: list[str] = []
    found: dict[str, Kin] = {}
    start = _named_changes(catalog, topic) or _keys_among_words(catalog, topic)
    if not start:
        from changegraph.answers.trace.topics import changes_on, is_absent_name

        search = index()
        if is_absent_name(search, topic):
            raise UnknownKeyError(topic, suggestions(catalog, topic))
        found = changes_on(catalog, search, topic)
        start = list(found)[:1]
        notes += filter(None, [search.note])
    if not start:
        return Trace(notes=(*notes, *coverage_notes(catalog, catalog.projects)))

    stated = walk(catalog, start, depth)
    inferred = {key: kin for key, kin in found.items() if key not in start}
    if depth != 0:
        # Of a topic's matches, the files have been weighed already.
        kin = kin_of(catalog, stated.paths.keys(), by_files=not found)
        inferred = kin | inferred if found else _naming(catalog, index, topic) | kin
    chain = walk(catalog, [*start, *inferred], depth) if inferred else stated
    nodes = catalog.nodes(chain.paths)
    if found and depth != 0:
        from changegraph.answers.trace.unfinished import open_work

        # These are only guessed, so what is tied to them is not followed.
        unfinished = open_work(catalog, index(), nodes.values())
        chain.paths |= dict.fromkeys(unfinished, ())
        inferred |= unfinished
        nodes |= catalog.nodes(unfinished)
    ordered = _dates_ascending(oldest_first(nodes.values(), chain.edges))
    steps = each_entry_once(_step(catalog, node, stated, chain, inferred) for node in ordered)
    projects = {node.project or "" for node in nodes.values()} & set(catalog.projects)
    releases = {release for node in nodes.values() for release in node.releases}
    notes += [
        *_remarks(chain, ordered),
        *_later_gaps(catalog, releases),
        *coverage_notes(catalog, projects, releases),
    ]
    on_topic = [node for node in ordered if node.key in found and found[node.key].on_topic]
    return Trace(steps, (*chain.edges, *likely_sequels(catalog, on_topic, chain.edges)), tuple(notes))


def _named_changes(catalog: Catalog, typed: str) -> list[str]:
    """The change that a key names, or those that acted on a named API or advisory. None, for a topic."""
    found = [] if typed.isalpha() and typed.islower() else find(catalog, typed)
    if not found and is_identifier(typed):
        raise UnknownKeyError(typed, suggestions(catalog, typed))
    nodes = catalog.nodes(found).values()
    changes = [node.key for node in nodes if node.type in (*CHANGE_TYPES, NodeType.ISSUE)]
    if advised := [node.key for node in nodes if node.type is NodeType.ADVISORY]:
        naming = catalog.nodes(edge.subject for edge in catalog.edges_to(advised)).values()
        return [node.key for node in naming if node.type is not NodeType.RELEASE]
    apis = [node.key for node in nodes if node.type is NodeType.API]
    if not (changes or apis) and is_identifier(typed):
        raise InputError(
            f"'{typed}' is no change, API or release, so it has no thread. Use `changegraph show`."
        )
    if len(changes or apis) > 1:
        raise AmbiguousKeyError(typed, changes or apis)
    if changes or not apis:
        return changes
    spellings = api_spellings(catalog, apis[0])
    renamed = catalog.edges_at(spellings, [Relation.SUPERSEDES])
    lineage = {*spellings, *(end for edge in renamed for end in (edge.subject, edge.object))}
    acting = catalog.edges_to(lineage, _ACTING_ON_API) + catalog.edges_to(spellings, [Relation.MENTIONS])
    return list(dict.fromkeys(edge.subject for edge in acting))


def _naming(catalog: Catalog, index: Callable[[], "SearchIndex"], typed: str) -> dict[str, Kin]:
    """The changes that spell an API's name. Where no markup sets it off, they have no edge to it."""
    if not any(keys.parts_of(key).type is NodeType.API for key in find(catalog, typed)):
        return {}
    from changegraph.answers.finding.matches import Finder

    entries = (each for each in Finder(catalog, index()).holding(typed).values() if each.role is Role.ENTRY)
    return {key: Kin(0.7, f"names {typed}") for entry in entries for key in entry.keys}


def _keys_among_words(catalog: Catalog, topic: str) -> list[str]:
    """As in "mill#415 regression"."""
    tokens = tokens_of(topic)
    typed = [token.text for token in tokens if token.shape in ("reference", "url")] if len(tokens) > 1 else []
    return [key for text in typed for key in _named_changes(catalog, text)]


def _dates_ascending(ordered: list[Node]) -> list[Node]:
    """A wrong edge must not turn time back. What is open comes last: its date is only its last commit's."""
    done = [node for node in ordered if node.status is not Status.OPEN or node.type is NodeType.ISSUE]
    dated = iter(sorted((node for node in done if node.date), key=lambda node: node.date or ""))
    finished = {node.key for node in done}
    return [
        *(next(dated) if node.date else node for node in done),
        *(n for n in ordered if n.key not in finished),
    ]


def _step(catalog: Catalog, node: Node, stated: Chain, chain: Chain, inferred: dict[str, Kin]) -> Result:
    if node.key in stated.paths:
        path = stated.paths[node.key]
        guesses = [edge.confidence or 0 for edge in path if edge.basis is Basis.INFERRED]
        basis = Basis.INFERRED if guesses else Basis.STATED
        return replace(
            result_for(catalog, node.key, via=path), basis=basis, confidence=min(guesses, default=None)
        )
    path = chain.paths[node.key]
    root = next(
        (end for edge in path[:1] for end in (edge.subject, edge.object) if end in inferred), node.key
    )
    kin = inferred[root]
    reason = kin.reason if root == node.key else f"in a chain with {root}"
    result = result_for(catalog, node.key, via=path)
    return replace(result, basis=Basis.INFERRED, confidence=round(kin.confidence, 2), why=(reason,))


def _later_gaps(catalog: Catalog, releases: set[str]) -> Iterator[str]:
    """The thread may have gone on in a release whose notes no source holds."""
    for project in catalog.projects:
        if own := [key for key in releases if key.startswith(f"{project}@")]:
            first = keys.parts_of(min(own, key=release_order)).name
            if missing := missing_releases(catalog, project, first):
                yield missing_note(project, missing)


def _remarks(chain: Chain, nodes: list[Node]) -> list[str]:
    remarks = []
    if still_open := [node.key for node in nodes if node.status is Status.OPEN]:
        remarks.append(f"Still open: {', '.join(still_open)}.")
    if chain.hubs:
        remarks.append(f"Not followed further, as they join much unrelated work: {', '.join(chain.hubs)}.")
    if chain.cut_short:
        remarks.append("The chain goes on. Raise --depth, or trace one of its last steps.")
    if len(nodes) == 1 and not chain.edges:
        remarks.append(f"No fix, revert or follow-up of {nodes[0].key} is recorded.")
    return remarks
