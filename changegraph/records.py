"""The records that `KnowledgeBase` takes and returns. `as_json` of each is what `--json` prints."""

from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from changegraph.lazy import exported

if TYPE_CHECKING:
    from changegraph.answers.records.backports import Backport, Conflict, Holding, Pick, Sign
    from changegraph.answers.records.checks import Check, Ignored, PackageCheck, Verdict
    from changegraph.answers.records.releases import Regression, ReleaseHistory, ReleaseSummary
    from changegraph.answers.records.results import (
        Answer,
        EdgeList,
        Fates,
        NodeList,
        Overview,
        Result,
        Section,
        Trace,
    )
    from changegraph.answers.records.suspicions import Suspect, Suspects
    from changegraph.answers.records.upgrades import (
        Certainty,
        Impact,
        Replacement,
        Upgrade,
        UpgradeChange,
        Use,
    )
    from changegraph.graph.records import Example, Filters, Neighbourhood, QueryResult, Tie
    from changegraph.workspace.reports import SourceSummary, Stats, Update

__all__ = [
    "Answer",
    "Backport",
    "Certainty",
    "Check",
    "Conflict",
    "EdgeList",
    "Example",
    "Fates",
    "Filters",
    "Holding",
    "Ignored",
    "Impact",
    "Neighbourhood",
    "NodeList",
    "Overview",
    "PackageCheck",
    "Pick",
    "QueryResult",
    "Regression",
    "ReleaseHistory",
    "ReleaseSummary",
    "Replacement",
    "Result",
    "Section",
    "Sign",
    "SourceSummary",
    "Stats",
    "Suspect",
    "Suspects",
    "Tie",
    "Trace",
    "Update",
    "Upgrade",
    "UpgradeChange",
    "Use",
    "Verdict",
    "as_json",
]

# Defining all records takes longer than a look-up, so each home loads when needed, the commonest first.
_HOMES = (
    "answers.records.results",
    "graph.records",
    "workspace.reports",
    *(f"answers.records.{name}" for name in ("releases", "suspicions", "upgrades", "backports", "checks")),
)


def __getattr__(name: str) -> Any:
    return exported(__name__, name, __all__, _HOMES)


def as_json(value: Any) -> Any:
    """A record, or any nest of them, as plain lists and dictionaries."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {name: as_json(item) for name, item in value.items()}
    if is_dataclass(value):
        return {each.name.removesuffix("_"): as_json(getattr(value, each.name)) for each in fields(value)}
    raise TypeError(f"no JSON form for {type(value).__name__}")
