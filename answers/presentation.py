"""A node as a result: its quote, and what happened to it afterwards."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from changegraph.answers.records.results import Fates, Result
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.chains import chronology
from changegraph.language.phrases import fate, squeezed
from changegraph.language.quotes import LONGEST_SENTENCE, quote_of, with_breaks
from changegraph.language.sentences import split_plain
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Excerpt, Node
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, Role

_OVERTAKING = (Relation.FIXES_REGRESSION_OF, Relation.REVERTS, Relation.RELANDS, Relation.SUPERSEDES)
_LONGEST_TITLE = 100
_CREDITS = re.compile(r"^(?:#\d+[,:]? )+| ?\([^()]{0,20}#\d[^()]{0,200}\)")


def result_for(
    catalog: Catalog, key: str, *, excerpt: Excerpt | None = None, via: Sequence[Edge] = ()
) -> Result:
    """`excerpt` is quoted first; by default, the node's entry or else its first paragraph.

    The PRs of one entry come as one result. A node that nothing describes is quoted from its edges.
    """
    node = catalog.node(key)
    excerpt = excerpt or _telling(node, catalog.describing(key), via)
    node = _as_listed(catalog, node, excerpt) if excerpt and len(node.releases) > 1 else node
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


def with_twins(catalog: Catalog, result: Result, twins: Sequence[str]) -> Result:
    """The same change under other keys adds those, its releases, its passages and its later history."""
    others = [result_for(catalog, key) for key in twins]
    if not others:
        return result
    releases = {release for other in others for release in other.releases} - {*result.releases}
    members = tuple(dict.fromkeys((*result.keys, *twins)))
    later = tuple(edge for edge in catalog.edges_to(members, _OVERTAKING) if edge.subject not in members)
    return replace(
        result,
        keys=members,
        evidence=tuple(dict.fromkeys(quote for each in (result, *others) for quote in each.evidence)),
        releases=(*result.releases, *sorted(releases, key=release_order)),
        later=later,
        fates=fates_at(catalog, (*result.via, *later), members),
    )


def marked_if_guessed(result: Result) -> Result:
    """Inferred, if every edge that leads to it is."""
    if any(edge.basis is not Basis.INFERRED for edge in result.via):
        return result
    return replace(result, basis=Basis.INFERRED, confidence=max(edge.confidence or 0 for edge in result.via))


def _telling(node: Node, excerpts: list[Excerpt], via: Sequence[Edge]) -> Excerpt | None:
    """Of a number that stands under several releases: the entry that states the edge, else the first."""
    if len(node.releases) > 1:
        stated = [release for edge in via if edge.subject == node.key for release in edge.releases]
        wanted = (None, (stated or node.releases)[0])
        excerpts = sorted(excerpts, key=lambda each: (each.role is Role.PROSE, each.release not in wanted))
    return next(iter(excerpts), None)


def _as_listed(catalog: Catalog, node: Node, entry: Excerpt) -> Node:
    """An entry is shown with its own words, release and date, whatever else its number stands for."""
    if entry.role is not Role.ENTRY or entry.release not in node.releases:
        return node
    first = next((each for each in catalog.describing(node.key) if each.release == node.releases[0]), entry)
    node = replace(node, title=title_in([entry], node.title))
    if entry.text == first.text:
        return node
    releases = tuple(sorted(node.releases, key=lambda release: release != entry.release))
    return replace(node, releases=releases, date=entry.date or catalog.node(releases[0]).date)


def title_in(excerpts: Sequence[Excerpt], title: str) -> str:
    """This title if they hold it, else their first sentence without the numbers that it credits."""
    if any(squeezed(title) in squeezed(excerpt.text) for excerpt in excerpts):
        return title
    text = excerpts[0].text
    sentences = split_plain(with_breaks(text[:LONGEST_SENTENCE]))
    return _CREDITS.sub("", text[: sentences[0].end] if sentences else "").strip().removesuffix(".")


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
