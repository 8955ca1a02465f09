"""Many sources' claims become one graph, with one node for each thing.

The result is a function of the set of extractions: their order changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from changegraph.graph.resolution.edges import resolve_edges
from changegraph.graph.resolution.identities import Identities
from changegraph.graph.resolution.nodes import resolve_nodes
from changegraph.ontology import versions
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.records import Coverage, Edge, Excerpt, Node
from changegraph.ontology.taxonomy import Taxonomy


@dataclass(frozen=True)
class ResolvedGraph:
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    excerpts: Sequence[Excerpt]
    coverage: Sequence[Coverage]
    warnings: Sequence[str] = ()


def resolve(
    extractions: Sequence[Extraction], taxonomy: Taxonomy, corrections: Sequence[Correction] = ()
) -> ResolvedGraph:
    extractions = sorted(extractions, key=lambda extraction: extraction.coverage.source)
    identities = Identities(extractions, taxonomy)
    excerpts = [
        _resolve_excerpt(excerpt, identities) for extraction in extractions for excerpt in extraction.excerpts
    ]
    edges, warnings = resolve_edges(extractions, corrections, identities)
    nodes = resolve_nodes(extractions, edges, excerpts, identities, taxonomy)
    by_source = groupby((extraction.coverage for extraction in extractions), lambda part: part.source)
    coverage = [_resolve_coverage(list(parts), identities) for _, parts in by_source]
    return ResolvedGraph(nodes, edges, excerpts, coverage, warnings)


def _resolve_excerpt(excerpt: Excerpt, identities: Identities) -> Excerpt:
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
    )


def _resolve_coverage(parts: list[Coverage], identities: Identities) -> Coverage:
    """The commits of a repository share one coverage."""
    releases = identities.all_nodes(release for part in parts for release in part.releases)
    return replace(
        parts[0],
        projects=tuple(sorted({identities.projects.name(name) for part in parts for name in part.projects})),
        releases=tuple(sorted(releases, key=lambda key: (versions.order(identities.parts[key].name), key))),
        known_until=max(filter(None, (part.known_until for part in parts)), default=None),
        cut_off=any(part.cut_off for part in parts),
        missing_sections=tuple(dict.fromkeys(name for part in parts for name in part.missing_sections)),
    )
