"""Nodes and edges as rows of plain values: CSV and GraphML."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Mapping
from typing import BinaryIO, TypeVar
from xml.sax.saxutils import escape, quoteattr

from changegraph.graph.sparql.formats import inert
from changegraph.ontology.records import Edge, Node

Record = TypeVar("Record", Node, Edge)

_NODE_COLUMNS: dict[str, Callable[[Node], object]] = {
    "key": lambda node: node.key,
    "type": lambda node: node.type,
    "project": lambda node: node.project,
    "title": lambda node: node.title,
    "status": lambda node: node.status,
    "date": lambda node: node.date,
    "kinds": lambda node: " ".join(node.kinds),
    "releases": lambda node: " ".join(node.releases),
    "components": lambda node: " ".join(node.components),
    "aliases": lambda node: " ".join(node.aliases),
    "url": lambda node: node.url,
}
_EDGE_COLUMNS: dict[str, Callable[[Edge], object]] = {
    "subject": lambda edge: edge.subject,
    "relation": lambda edge: edge.relation,
    "object": lambda edge: edge.object,
    "basis": lambda edge: edge.basis,
    "confidence": lambda edge: edge.confidence,
    "bound": lambda edge: edge.bound,
    "source": lambda edge: edge.evidence[0].source,
    "line": lambda edge: edge.evidence[0].line,
    "quote": lambda edge: edge.evidence[0].quote,
    "rule": lambda edge: edge.evidence[0].rule,
}
# Graph tools take an edge's `source` for its start, so the evidence's goes by another name.
_GRAPHML_EDGE_COLUMNS = {
    "quoted_from" if name == "source" else name: of for name, of in _EDGE_COLUMNS.items()
}
_GRAPHML_TYPES = {"confidence": "double", "line": "int"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def write_nodes(nodes: Iterable[Node], output: BinaryIO) -> None:
    _write_csv(nodes, _NODE_COLUMNS, output)


def write_edges(edges: Iterable[Edge], output: BinaryIO) -> None:
    _write_csv(edges, _EDGE_COLUMNS, output)


def write_graphml(nodes: Iterable[Node], edges: Iterable[Edge], output: BinaryIO) -> None:
    """Written piece by piece, as networkx would need the whole graph in memory."""

    def write(markup: str) -> None:
        output.write(fit_for_xml(markup).encode() + b"\n")

    write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    for owner, names in (("node", _NODE_COLUMNS), ("edge", _GRAPHML_EDGE_COLUMNS)):
        for name in names:
            kind = _GRAPHML_TYPES.get(name, "string")
            write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>')
    write('<graph edgedefault="directed">')
    for node in nodes:
        write(f"<node id={quoteattr(node.key)}>{_data(node, _NODE_COLUMNS)}</node>")
    for edge in edges:
        ends = f"source={quoteattr(edge.subject)} target={quoteattr(edge.object)}"
        write(f"<edge {ends}>{_data(edge, _GRAPHML_EDGE_COLUMNS)}</edge>")
    write("</graph>\n</graphml>")


def _write_csv(
    records: Iterable[Record], columns: Mapping[str, Callable[[Record], object]], output: BinaryIO
) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(output))
    writer.writerow(columns)
    for record in records:
        values = (value_of(record) for value_of in columns.values())
        writer.writerow(inert(value) if isinstance(value, str) else value for value in values)


def _data(record: Record, columns: Mapping[str, Callable[[Record], object]]) -> str:
    values = ((name, value_of(record)) for name, value_of in columns.items())
    return "".join(f'<data key="{n}">{escape(str(v))}</data>' for n, v in values if v not in (None, ""))
