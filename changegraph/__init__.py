"""A knowledge graph of software change. The names in `__all__` are the library's public surface."""

from typing import TYPE_CHECKING, Any

from changegraph.lazy import exported

if TYPE_CHECKING:
    from changegraph.errors import ChangegraphError
    from changegraph.graph.records import Filters
    from changegraph.knowledge_base import KnowledgeBase
    from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Status
    from changegraph.records import as_json

__all__ = [
    "Basis",
    "ChangegraphError",
    "Filters",
    "Kind",
    "KnowledgeBase",
    "NodeType",
    "Relation",
    "Status",
    "as_json",
]

# Every import passes through this file, so it loads nothing until a name is asked for.
_HOMES = ("errors", "ontology.vocabulary", "records", "knowledge_base")


def __getattr__(name: str) -> Any:
    return exported(__name__, name, __all__, _HOMES)
