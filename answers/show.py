"""One node, with what a reader wants to know of a node of its type."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from changegraph.answers.coverage import coverage_notes, covered_releases, window_notes
from changegraph.answers.presentation import (
    each_entry_once,
    fates_at,
    result_for,
    results_for_edges,
)
from changegraph.answers.records.results import Overview, Result, Section
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import acronym, api_path
from changegraph.graph.chains import chronology, later_repairs
from changegraph.graph.lookup import api_spellings, find_one, node_or_stand_in
from changegraph.graph.records import Filters
from changegraph.graph.selection import hardware_edges, select
from changegraph.language.quotes import quote_of
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Node
from changegraph.ontology.taxonomy import UNKNOWN_CARD
from changegraph.ontology.vocabulary import (
    API_RELATIONS,
    CHANGE_TYPES,
    Basis,
    Kind,
    NodeType,
    Relation,
    Status,
)

_HARDWARE_SECTIONS = {
    Relation.REQUIRES_HARDWARE: "Needs it, or a class that it meets",
    Relation.AFFECTS_HARDWARE: "Fixed or tuned on it",
    Relation.UNSUPPORTED_ON: "Unsupported on it",
    Relation.MEASURED_ON: "Only benchmarked on it",
}
_KIND_SECTIONS = {
    Kind.BREAKING: "Breaking changes",
    Kind.DEPRECATION: "Deprecations",
    Kind.SECURITY: "Security",
    Kind.FEATURE: "Features",
    Kind.FIX: "Fixes",
    Kind.PERFORMANCE: "Performance",
    Kind.IMPROVEMENT: "Improvements",
    Kind.DOCS: "Documentation",
    Kind.MAINTENANCE: "Maintenance",
}
_ACROSS_RELEASES = (NodeType.HARDWARE, NodeType.BACKEND, NodeType.PLATFORM, NodeType.COMPONENT, NodeType.FILE)
_SHORTEST_TELLING_ACRONYM = 4


def show(catalog: Catalog, typed: str) -> Overview:
    node = node_or_stand_in(catalog, find_one(catalog, typed))
    overview = _VIEWS.get(node.type, _change)(catalog, node)
    sections = tuple(section for section in overview.sections if section.results)
    notes = overview.notes
    if node.type in _ACROSS_RELEASES:
        projects = {
            keys.parts_of(result.keys[0]).project or "" for each in sections for result in each.results
        }
        notes = (*notes, *coverage_notes(catalog, projects.intersection(catalog.projects)))
    return replace(overview, sections=sections, notes=notes)


def _change(catalog: Catalog, node: Node) -> Overview:
    excerpts = catalog.describing(node.key)
    notes = [] if excerpts else [f"The sources cite {node.key}, but none describes it."]
    if node.type is not NodeType.ISSUE and node.status in (Status.OPEN, Status.CLOSED):
        fate = "was still open" if node.status is Status.OPEN else "was closed without merging"
        notes += [
            f"{node.key} {fate}: it has not shipped.",
            *coverage_notes(catalog, [node.project or ""], ()),
        ]
    edges = tuple(catalog.edges_at([node.key]))
    return Overview(
        node,
        edges,
        tuple(map(quote_of, excerpts)),
        tuple(sample for excerpt in excerpts for sample in excerpt.code),
        notes=tuple(notes),
        fates=fates_at(catalog, edges, [node.key]),
    )


def _api(catalog: Catalog, node: Node) -> Overview:
    spellings = api_spellings(catalog, node.key)
    members = [key for name in spellings for mark in (".", "::") for key in catalog.keys_under(name + mark)]
    edges = catalog.edges_at(spellings)
    timeline = results_for_edges(catalog, (edge for edge in edges if edge.relation in API_RELATIONS))
    changing = [edge.subject for edge in edges if edge.relation in API_RELATIONS - {Relation.MENTIONS}]
    code = (sample for key in changing for excerpt in catalog.describing(key) for sample in excerpt.code)
    of_members = catalog.edges_to(members, API_RELATIONS - {Relation.MENTIONS})
    replacements = [edge for edge in edges if edge.relation is Relation.SUPERSEDES]
    sections = (
        Section("Replaced by", _ends(replacements, spellings, lambda edge: (edge.object, edge.subject))),
        Section("Replaces", _ends(replacements, spellings, lambda edge: (edge.subject, edge.object))),
        Section("Timeline", timeline),
        Section("Its arguments and members", results_for_edges(catalog, of_members)),
        Section("Named in words or by its initials", _in_other_words(catalog, node, timeline)),
    )
    others = tuple(key for key in spellings if key != node.key)
    notes = tuple(coverage_notes(catalog, [node.project or ""]))
    return Overview(
        replace(node, aliases=others), tuple(edges), (), tuple(dict.fromkeys(code)), sections, notes
    )


def _ends(
    edges: Iterable[Edge], spellings: list[str], near_and_far: Callable[[Edge], tuple[str, str]]
) -> tuple[Result, ...]:
    far_ends = ((edge, far) for edge in edges for near, far in [near_and_far(edge)] if near in spellings)
    return tuple(Result((key,), keys.parts_of(key).name, edge.evidence, (edge,)) for edge, key in far_ends)


def _in_other_words(catalog: Catalog, node: Node, known: Iterable[Result]) -> tuple[Result, ...]:
    """Changes that say `SDPA` or "scaled dot-product attention" for the function of that name."""
    leaf = api_path(keys.parts_of(node.key).name)[-1]
    letters = acronym(leaf) or ""
    if len(letters) < _SHORTEST_TELLING_ACRONYM:
        return ()
    words = [word for word in leaf.split("_") if word]
    spelled = re.compile(rf"\b(?:{re.escape(letters.upper())}|(?i:{'[ -]'.join(map(re.escape, words))}))\b")
    seen = {key for result in known for key in result.keys}
    described = {
        key: excerpt
        for pattern in (letters, "_".join(words))
        for excerpt in catalog.excerpts_like(node.project or "", f"%{pattern}%")
        if spelled.search(excerpt.text)
        for key in excerpt.keys
        if key not in seen
    }
    return each_entry_once(
        replace(result_for(catalog, change.key, excerpt=described[change.key]), basis=Basis.INFERRED)
        for change in sorted(catalog.nodes(described).values(), key=chronology)
    )


def _hardware(catalog: Catalog, node: Node) -> Overview:
    edges = hardware_edges(catalog, node.key)
    # What was tuned for "NVIDIA GPUs" may never have run on this one.
    makers = {key for key in catalog.taxonomy.ancestors(node.key) if not catalog.taxonomy.is_placed(key)}
    vague = [edge for edge in edges if edge.relation is Relation.AFFECTS_HARDWARE and edge.object in makers]
    sections = (
        *_by_hardware_relation(catalog, [edge for edge in edges if edge not in vague], _HARDWARE_SECTIONS),
        Section("For its maker's hardware in general", results_for_edges(catalog, vague)),
    )
    notes = () if edges else (f"No source names {node.title} or a class that it belongs to.",)
    unknown = () if catalog.taxonomy.knows(node.key) else (UNKNOWN_CARD.format(node.title),)
    return Overview(node, tuple(edges), sections=sections, notes=(*unknown, *notes))


def _by_hardware_relation(
    catalog: Catalog, edges: list[Edge], relations: Iterable[Relation]
) -> Iterator[Section]:
    for relation in relations:
        chosen = [edge for edge in edges if edge.relation is relation]
        if relation is Relation.REQUIRES_HARDWARE:  # the card is only half of a requirement
            chosen += catalog.edges_from({edge.subject for edge in chosen}, [Relation.REQUIRES_PLATFORM])
        yield Section(_HARDWARE_SECTIONS[relation], results_for_edges(catalog, chosen))


def _backend(catalog: Catalog, node: Node) -> Overview:
    taxonomy = catalog.taxonomy
    targeting = catalog.edges_to({node.key, *taxonomy.descendants(node.key)}, [Relation.TARGETS_BACKEND])
    changes = {edge.subject for edge in targeting}
    cards = [
        key
        for key in catalog.keys_of_type(NodeType.HARDWARE)
        if (concept := taxonomy.concept(key)) and node.key in concept.backends
    ]
    needs = catalog.edges_from(changes, [Relation.REQUIRES_HARDWARE, Relation.REQUIRES_PLATFORM])
    on_cards = catalog.edges_to(cards, [Relation.UNSUPPORTED_ON, Relation.MEASURED_ON])
    sections = (
        Section("Needs particular hardware or versions", results_for_edges(catalog, needs)),
        *_by_kind(catalog, changes),
        *_by_hardware_relation(catalog, on_cards, (Relation.UNSUPPORTED_ON, Relation.MEASURED_ON)),
    )
    return Overview(node, (*targeting, *on_cards), sections=sections)


def _platform(catalog: Catalog, node: Node) -> Overview:
    edges = catalog.edges_to([node.key])
    return Overview(node, tuple(edges), sections=(Section("Needs it", results_for_edges(catalog, edges)),))


def _advisory(catalog: Catalog, node: Node) -> Overview:
    edges = catalog.edges_to([node.key])
    sections = tuple(
        Section(title, results_for_edges(catalog, (edge for edge in edges if edge.relation is relation)))
        for title, relation in (("Fixed by", Relation.CLOSES), ("Cited by", Relation.REFERENCES))
    )
    return Overview(node, tuple(edges), sections=sections)


def _release(catalog: Catalog, node: Node) -> Overview:
    project, members = node.project or "", catalog.having("release", node.key)
    later = results_for_edges(catalog, later_repairs(catalog, node.key))
    notes = coverage_notes(catalog, [project], [node.key])
    if node.key not in covered_releases(catalog, project):
        held_of_it = "only some of its changes" if members else "no notes for it"
        notes[:0] = [f"The sources cite {node.key}, but hold {held_of_it}.", *window_notes(catalog, project)]
    elif not members:
        notes.insert(0, f"The notes for {node.key} list no change.")
    sections = (*_by_kind(catalog, members), Section("Fixed or reverted afterwards", later))
    return Overview(node, tuple(catalog.edges_to([node.key])), sections=sections, notes=tuple(notes))


def _component_or_file(catalog: Catalog, node: Node) -> Overview:
    value = node.key if node.type is NodeType.COMPONENT else node.title
    members = [key for key in catalog.having(node.type, value) if keys.parts_of(key).project == node.project]
    return Overview(node, sections=_by_kind(catalog, members))


def _project(catalog: Catalog, node: Node) -> Overview:
    project = node.project or ""
    releases = catalog.nodes(covered := covered_releases(catalog, project))
    newest_first = tuple(
        Result((key,), releases[key].title, date=releases[key].date) for key in reversed(covered)
    )
    notes = tuple(coverage_notes(catalog, [project]))
    unfinished = select(catalog, Filters(projects=(project,), statuses=(Status.OPEN,)), CHANGE_TYPES)
    still_open = each_entry_once(result_for(catalog, key) for key in unfinished)
    sections = (Section("Releases", newest_first), Section("Still open", still_open))
    return Overview(node, sections=sections, notes=notes)


def _source(catalog: Catalog, node: Node) -> Overview:
    covered = [coverage for coverage in catalog.coverage if coverage.source == node.title]
    notes = [note for c in covered for note in coverage_notes(catalog, c.projects, c.releases)]
    return Overview(node, notes=tuple(notes))


def _by_kind(catalog: Catalog, changes: Iterable[str]) -> tuple[Section, ...]:
    """Each change once, under the kind that matters most."""
    groups: dict[str, list[Result]] = {title: [] for title in (*_KIND_SECTIONS.values(), "Other changes")}
    for node in sorted(catalog.nodes(changes).values(), key=chronology):
        title = next((title for kind, title in _KIND_SECTIONS.items() if kind in node.kinds), "Other changes")
        groups[title].append(result_for(catalog, node.key))
    return tuple(Section(title, each_entry_once(results)) for title, results in groups.items())


_VIEWS: dict[NodeType, Callable[[Catalog, Node], Overview]] = {
    NodeType.API: _api,
    NodeType.HARDWARE: _hardware,
    NodeType.BACKEND: _backend,
    NodeType.PLATFORM: _platform,
    NodeType.ADVISORY: _advisory,
    NodeType.RELEASE: _release,
    NodeType.COMPONENT: _component_or_file,
    NodeType.FILE: _component_or_file,
    NodeType.PROJECT: _project,
    NodeType.SOURCE: _source,
}
