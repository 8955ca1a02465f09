"""What has no date cannot be placed before or after a day. These notes say whether it is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from changegraph.answers.records.backports import Backport
from changegraph.answers.records.releases import ReleaseHistory
from changegraph.answers.records.results import Answer, EdgeList, NodeList, Overview, Result, Trace
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.language.phrases import some
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType

_DATABLE = (*CHANGE_TYPES, NodeType.ISSUE, NodeType.RELEASE)
_MOST_NAMED = 5

Reply = TypeVar("Reply", Answer, Trace, Overview, NodeList, EdgeList, Backport, ReleaseHistory)


def as_of_noted(catalog: Catalog, reply: Reply, day: str) -> Reply:
    kept = _undated_in(catalog, reply)
    note = f"As of {day}: what came later is left out, and what has no date is kept"
    return replace(reply, notes=(f"{note} ({_counted(kept)})." if kept else f"{note}.", *reply.notes))


def period_notes(filters: Filters, undated: Sequence[str]) -> list[str]:
    """`undated` passed `--since` and `--until` only for want of a date."""
    if not (undated and (filters.since or filters.until)):
        return []
    return [f"What has no date cannot be placed in the period, and is kept ({_counted(undated)})."]


def left_out_notes(undated: Sequence[str]) -> list[str]:
    """A date in a question's own words selects only what is dated."""
    note = f"What has no date cannot be placed in the period, and is left out ({_counted(undated)})."
    return [note] if undated else []


def undated_results(results: Iterable[Result]) -> list[str]:
    return [result.keys[0] for result in results if not result.date and result.type in (*_DATABLE, None)]


def _undated_in(catalog: Catalog, reply: Reply) -> list[str]:
    if isinstance(reply, Answer):
        return undated_results(reply.results)
    if isinstance(reply, Trace):
        return undated_results(reply.steps)
    if isinstance(reply, Backport):
        return undated_results((*reply.required, *reply.optional, *reply.prerequisites))
    if isinstance(reply, ReleaseHistory):
        return [release.key for release in reply.releases if not release.date]
    if isinstance(reply, NodeList):
        return [node.key for node in reply.nodes if not node.date and node.type in _DATABLE]
    subjects: list[str] = [edge.subject for edge in reply.edges if not edge.date]
    nodes = catalog.nodes([*subjects, *([reply.node.key] if isinstance(reply, Overview) else [])]).values()
    return sorted(node.key for node in nodes if not node.date and node.type in _DATABLE)


def _counted(keys: Sequence[str]) -> str:
    return f"{len(keys):,} here: {some(list(dict.fromkeys(keys)), _MOST_NAMED)}"
