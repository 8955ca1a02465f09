"""Many sources' claims become one graph, with one node for each thing.

The result is a function of the set of extractions: their order changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from changegraph.graph.resolution.edges import resolve_edges
from changegraph.graph.resolution.identities import Identities
from changegraph.graph.resolution.nodes import resolve_nodes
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
    coverage = [_resolve_coverage(extraction.coverage, identities) for extraction in extractions]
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


def _resolve_coverage(coverage: Coverage, identities: Identities) -> Coverage:
    return replace(
        coverage,
        projects=tuple(sorted({identities.projects.name(project) for project in coverage.projects})),
        releases=identities.all_nodes(coverage.releases),
    )
