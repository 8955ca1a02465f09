"""A node as a result: its quote, and what happened to it afterwards."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from changegraph.answers.records.results import Fates, Result
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.language.phrases import fate
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Evidence, Excerpt
from changegraph.ontology.vocabulary import NodeType, Relation, Role

_OVERTAKING = (Relation.FIXES_REGRESSION_OF, Relation.REVERTS, Relation.RELANDS, Relation.SUPERSEDES)
_LONGEST_TITLE = 100
_LONGEST_SUBJECT = 80  # words
_NO_LETTERS = re.compile(r"https?://\S+|[\W_]+")
_MERGE = re.compile(r"Merge pull request #\d+ from \S+ ")
_OWN_NUMBER = re.compile(r"\((?:#|GH-)\d+\)\.?")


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


def quote_of(excerpt: Excerpt) -> Evidence:
    """A subject has no full stop, so the line break after it is kept, for a commit or a pull request."""
    evidence = excerpt.evidence
    if not (evidence.line == 1 < evidence.end_line and evidence.is_record):
        return evidence
    merge = _MERGE.match(evidence.quote)  # its title stands in the body
    subject, rest = (
        (f"{merge[0].rstrip()}\n", evidence.quote[merge.end() :]) if merge else ("", evidence.quote)
    )
    title, _, body = excerpt.text.partition("\n")
    return replace(evidence, quote=subject + (_broken_after(title, rest) if body else rest))


def _broken_after(title: str, quote: str) -> str:
    words = quote.split(" ", _LONGEST_SUBJECT)
    end = _end_of(title, words[:_LONGEST_SUBJECT])
    while 0 < end < len(words) and _OWN_NUMBER.fullmatch(words[end]):
        end += 1
    return f"{' '.join(words[:end])}\n{' '.join(words[end:])}" if 0 < end < len(words) else quote


def _end_of(title: str, words: list[str]) -> int:
    """How many words it takes to hold the title, or 0. Only the quote has markup, so letters are compared."""
    wanted, letters = _letters(title), [_letters(word) for word in words]
    start = "".join(letters).find(wanted)
    if start < 0 or not wanted:
        return 0
    return sum(end < start + len(wanted) for end in accumulate(map(len, letters))) + 1


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text)
