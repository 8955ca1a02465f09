"""Read-only SPARQL over a store, with limits on time and size."""

from changegraph.graph.sparql.formats import FORMATS
from changegraph.graph.sparql.guard import check_query
from changegraph.graph.sparql.library import examples
from changegraph.graph.sparql.runner import run_query

__all__ = ["FORMATS", "check_query", "examples", "run_query"]
