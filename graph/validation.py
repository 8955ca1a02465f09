"""Checks a store against the SHACL shapes."""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from changegraph.graph.store import to_rdflib
from changegraph.ontology.terms import NODE, PREFIXES, SHAPES_FILE

if TYPE_CHECKING:
    import rdflib

__all__ = ["violations"]


def violations(store_folder: Path) -> list[str]:
    """One line for each broken constraint, sorted; none for a sound graph."""
    import pyshacl
    import rdflib

    shapes = rdflib.Graph().parse(data=SHAPES_FILE.read_bytes(), format="turtle")
    _, report, _ = pyshacl.validate(to_rdflib(store_folder), shacl_graph=shapes, inplace=True)
    return sorted({_describe(report, result) for result in report.objects(None, rdflib.SH.result)})


def _describe(report: "rdflib.Graph", result: "rdflib.term.Node") -> str:
    from rdflib import SH

    focus, path, value, message = (
        report.value(result, term) for term in (SH.focusNode, SH.resultPath, SH.value, SH.resultMessage)
    )
    place = " ".join(_short(term) for term in (focus, path) if term is not None)
    found = f" (found {_short(value)})" if value is not None and value != focus else ""
    return " ".join(f"{place}: {message}{found}".split())


def _short(term: object) -> str:
    """A node by its key, a term by its prefixed name."""
    text = str(term)
    if text.startswith(NODE):
        return unquote(text.removeprefix(NODE))
    for prefix, iri in PREFIXES.items():
        if text.startswith(iri):
            return f"{prefix}:{text.removeprefix(iri)}"
    return text
