"""Many sources' claims become one graph, with one node for each thing.

The result is a function of the set of extractions: their order changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from changegraph.graph.resolution.edges import resolve_edges
from changegraph.graph.resolution.identities import Identities
from changegraph.graph.resolution.nodes import Assembly, in_version_order
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.records import Coverage, Edge, Excerpt, Node
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Kind


@dataclass(frozen=True)
class ResolvedGraph:
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    excerpts: Sequence[Excerpt]
    coverage: Sequence[Coverage]
    warnings: Sequence[str] = ()


class Resolution:
    """The edges, excerpts and coverage of some extractions; `assembly` makes their nodes on demand."""

    def __init__(
        self, extractions: Sequence[Extraction], taxonomy: Taxonomy, corrections: Sequence[Correction] = ()
    ) -> None:
        extractions = sorted(extractions, key=lambda extraction: extraction.coverage.source)
        self.identities = identities = Identities(extractions, taxonomy)
        self.excerpts = [each for e in extractions for each in _resolve_excerpts(e, identities)]
        self.assembly = Assembly(extractions, self.excerpts, identities, taxonomy)
        self.edges, self.warnings = resolve_edges(extractions, corrections, identities, self.assembly.date)
        by_source = groupby((extraction.coverage for extraction in extractions), attrgetter("source"))
        self.coverage = [_resolve_coverage(set(parts), identities) for _, parts in by_source]


def resolve(
    extractions: Sequence[Extraction], taxonomy: Taxonomy, corrections: Sequence[Correction] = ()
) -> ResolvedGraph:
    whole = Resolution(extractions, taxonomy, corrections)
    nodes = sorted(whole.assembly.each_node(whole.edges), key=attrgetter("key"))
    return ResolvedGraph(nodes, whole.edges, whole.excerpts, whole.coverage, whole.warnings)


def _resolve_excerpts(extraction: Extraction, identities: Identities) -> Iterator[Excerpt]:
    kinds: dict[tuple[str, int], tuple[Kind, ...]] = {}
    for facts in extraction.facts:
        if facts.kinds:
            kinds[facts.key, facts.line] = (*kinds.get((facts.key, facts.line), ()), *facts.kinds)
    for excerpt in extraction.excerpts:
        own = kinds.get((excerpt.keys[0], excerpt.evidence.line), ()) if len(excerpt.keys) == 1 else ()
        yield _resolve_excerpt(excerpt, tuple(dict.fromkeys(own)), identities)


def _resolve_excerpt(excerpt: Excerpt, kinds: tuple[Kind, ...], identities: Identities) -> Excerpt:
    return Excerpt(
        excerpt.evidence,
        excerpt.text,
        excerpt.role,
        identities.projects.name(excerpt.project),
        identities.all_nodes(excerpt.keys),
        excerpt.headings,
        excerpt.release and identities.spell(excerpt.release),
        excerpt.date,
        excerpt.code,
        excerpt.remarks,
        kinds,
        excerpt.anchor,
    )


def _resolve_coverage(distinct: set[Coverage], identities: Identities) -> Coverage:
    """The commits of a repository share one coverage."""
    parts = sorted(distinct, key=attrgetter("format", "missing_sections"))
    releases = identities.all_nodes(release for part in parts for release in part.releases)
    return replace(
        parts[0],
        projects=tuple(sorted({identities.projects.name(name) for part in parts for name in part.projects})),
        releases=in_version_order(releases, identities),
        known_until=max(filter(None, (part.known_until for part in parts)), default=None),
        known_from=min(filter(None, (part.known_from for part in parts)), default=None),
        cut_off=any(part.cut_off for part in parts),
        entries=max((part.entries for part in parts if part.entries is not None), default=None),
        missing_sections=tuple(dict.fromkeys(name for part in parts for name in part.missing_sections)),
    )
