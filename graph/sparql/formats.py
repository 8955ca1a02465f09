"""The formats of query results, and writing them."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from changegraph.errors import FormatError, QueryError
from changegraph.graph.sparql.guard import Form
from changegraph.ontology.terms import NODE, PREFIXES, expand

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples, Store

_TABLES = {
    "json": "application/sparql-results+json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xml": "application/sparql-results+xml",
}
_GRAPHS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "jsonld": "application/ld+json",
    "xml": "application/rdf+xml",
}
FORMATS = tuple(_TABLES | _GRAPHS)

_OTHER_NAMES = {"ttl": "turtle", "nt": "ntriples", "n-triples": "ntriples", "json-ld": "jsonld"}
_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBERS = {expand(f"xsd:{name}") for name in ("integer", "decimal", "double", "float")}
_NUMERAL = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?")
_COLUMNS = "?subject ?predicate ?object"
_AS_ROWS = f"SELECT {_COLUMNS} WHERE {{ {_COLUMNS} }} ORDER BY {_COLUMNS}"


def choose(form: Form, format: str | Sequence[str | None] | None) -> tuple[str, str]:
    """The format's name and its media type. A graph can also be a table of its triples.

    A pair names one format for SELECT and ASK and one for graphs; None in it refuses that form.
    """
    if format is not None and not isinstance(format, str):
        for_table, for_graph = format
        if not (format := for_graph if form == "graph" else for_table):
            raise FormatError("No format was given for a query of this form. Name one.")
    if format is None:
        format = "turtle" if form == "graph" else "json"
    name = _OTHER_NAMES.get(format.lower(), format.lower())
    fitting = _TABLES | _GRAPHS if form == "graph" else _TABLES
    if name in fitting:
        return name, fitting[name]
    problem = (
        f"The format '{name}' writes a graph, which only CONSTRUCT and DESCRIBE give."
        if name in FORMATS
        else f"There is no format {format!r}."
    )
    raise FormatError(f"{problem} Use one of: {', '.join(fitting)}.")


def write(results: "QuerySolutions | QueryBoolean | QueryTriples", media_type: str, most_bytes: int) -> str:
    """Raises `QueryError` once the text passes `most_bytes`: a cut result would pass for a whole one."""
    from pyoxigraph import QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, Store

    output = _LimitedBuffer(most_bytes)
    if isinstance(results, QueryTriples):
        results.serialize(output, RdfFormat.N_TRIPLES)
        text = output.getvalue().decode()
        graph = Store()  # drops the repeats of a template
        graph.load(text, RdfFormat.N_TRIPLES)
        if media_type in _TABLES.values():
            return write(graph.query(_AS_ROWS), media_type, most_bytes)
        return _write_graph(graph, text, media_type, most_bytes)
    if isinstance(results, QuerySolutions) and media_type == _TABLES["csv"]:
        _write_csv(results, output)
    else:
        results.serialize(output, QueryResultsFormat.from_media_type(media_type))
    return output.getvalue().decode()


def _write_graph(graph: "Store", text: str, media_type: str, most_bytes: int) -> str:
    from pyoxigraph import RdfFormat, serialize

    used = {prefix: iri for prefix, iri in PREFIXES.items() if iri in text and not iri.startswith(NODE)}
    output = _LimitedBuffer(most_bytes)
    serialize(sorted(graph, key=str), output, RdfFormat.from_media_type(media_type), prefixes=used)
    return output.getvalue().decode()


def _write_csv(solutions: "QuerySolutions", output: "_LimitedBuffer") -> None:
    text = codecs.getwriter("utf-8")(output)
    writer = csv.writer(text)
    writer.writerow(variable.value for variable in solutions.variables)
    writer.writerows([_cell(term) for term in solution] for solution in solutions)


def inert(text: str) -> str:
    """A title is someone else's text, and a spreadsheet would run one that starts like a formula."""
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text


def _cell(term: object) -> str:
    from pyoxigraph import Literal, NamedNode

    if isinstance(term, Literal):
        is_number = term.datatype.value in _NUMBERS and _NUMERAL.fullmatch(term.value)
        return term.value if is_number else inert(term.value)
    return term.value if isinstance(term, NamedNode) else "" if term is None else str(term)


class _LimitedBuffer(io.BytesIO):
    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self._most_bytes = most_bytes

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._most_bytes:
            raise QueryError(f"The result is larger than {self._most_bytes:,} bytes. Add a LIMIT.")
        return written
