"""A node as a result: its quote, and what happened to it afterwards."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from changegraph.answers.records.results import Fates, Result
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.language.phrases import fate
from changegraph.language.quotes import quote_of
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Excerpt
from changegraph.ontology.vocabulary import NodeType, Relation, Role

_OVERTAKING = (Relation.FIXES_REGRESSION_OF, Relation.REVERTS, Relation.RELANDS, Relation.SUPERSEDES)
_LONGEST_TITLE = 100


def result_for(
    catalog: Catalog, key: str, *, excerpt: Excerpt | None = None, via: Sequence[Edge] = ()
) -> Result:
    """`excerpt` is quoted first; by default, the node's entry or else its first paragraph.

    The PRs of one entry come as one result. A node that nothing describes is quoted from its edges.
    """
    node = catalog.node(key)
    excerpt = excerpt or next(iter(catalog.describing(key)), None)
    shared = excerpt.keys if excerpt and excerpt.role is Role.ENTRY and key in excerpt.keys else ()
    members = tuple(dict.fromkeys((key, *shared)))
    citing = () if excerpt else via[-1:] or catalog.edges_at([key])[:1]
    evidence = (quote_of(excerpt),) if excerpt else tuple(edge.evidence[0] for edge in citing)
    later = tuple(catalog.edges_to(members, _OVERTAKING))
    return Result(
        members,
        node.title,
        evidence,
        tuple(via),
        node.status,
        node.date,
        node.releases,
        node.url,
        later,
        type=node.type,
        fates=fates_at(catalog, (*via, *later), members),
    )


def fates_at(catalog: Catalog, edges: Iterable[Edge], own: Collection[str]) -> Fates:
    """A fix that is still open must not read as one that shipped."""
    ends = {end for edge in edges for end in (edge.subject, edge.object) if "#" in end and end not in own}
    changes = (
        (node for node in catalog.nodes(ends).values() if node.type is not NodeType.ISSUE) if ends else ()
    )
    return tuple(sorted((node.key, words) for node in changes if (words := fate(node.status, node.type))))


def result_for_prose(excerpt: Excerpt) -> Result:
    """A passage that describes no change goes by its source."""
    title = (
        excerpt.text if len(excerpt.text) <= _LONGEST_TITLE else excerpt.text[:_LONGEST_TITLE].rstrip() + "…"
    )
    releases = (excerpt.release,) if excerpt.release else ()
    source = keys.source(excerpt.evidence.source)
    return Result((source,), title, (excerpt.evidence,), date=excerpt.date, releases=releases)


def results_for_edges(catalog: Catalog, edges: Iterable[Edge]) -> tuple[Result, ...]:
    """The subjects of edges, oldest first, each entry once with all of its edges under `via`."""
    by_subject: dict[str, list[Edge]] = {}
    for edge in edges:
        by_subject.setdefault(edge.subject, []).append(edge)
    nodes = sorted(catalog.nodes(by_subject).values(), key=chronology)
    return each_entry_once(result_for(catalog, node.key, via=by_subject[node.key]) for node in nodes)


def each_entry_once(results: Iterable[Result]) -> tuple[Result, ...]:
    shown: set[str] = set()
    distinct = []
    for result in results:
        if fresh := tuple(key for key in result.keys if key not in shown):
            shown.update(fresh)
            distinct.append(replace(result, keys=fresh))
    return tuple(distinct)
