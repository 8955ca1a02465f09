"""From an Accept header to the format of a query's result."""

from typing import NamedTuple

# By media type, in our order of preference. The plain JSON and XML types are what older clients send.
_FOR_TABLES = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
_FOR_GRAPHS = {
    "text/turtle": "turtle",
    "application/n-triples": "ntriples",
    "application/ld+json": "jsonld",
    "application/rdf+xml": "xml",
    "application/sparql-results+json": "json",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "jsonld",
    "application/xml": "xml",
}
MEDIA_TYPES = tuple(_FOR_TABLES | _FOR_GRAPHS)


class Choice(NamedTuple):
    """The form of a query is known only once it is checked. None: nothing acceptable fits that form."""

    for_table: str | None
    for_graph: str | None


def choose(accept: str) -> Choice:
    """
    >>> choose("text/csv;q=0.5, application/rdf+xml")
    Choice(for_table='csv', for_graph='xml')
    """
    weights = _weights(accept if accept.strip() else "*/*")
    return Choice(_best(_FOR_TABLES, weights), _best(_FOR_GRAPHS, weights))


def _weights(accept: str) -> dict[str, float]:
    weights = {}
    for item in accept.lower().split(","):
        media_range, *options = (part.strip() for part in item.split(";"))
        try:
            weights[media_range] = next((float(o[2:]) for o in options if o.startswith("q=")), 1.0)
        except ValueError:
            continue
    return weights


def _best(formats: dict[str, str], weights: dict[str, float]) -> str | None:
    def rank(media_type: str) -> tuple[float, int]:
        """The most specific range gives the weight; among equals, a type that was named wins."""
        ranges = (media_type, media_type.partition("/")[0] + "/*", "*/*")
        return next(((weights[r], -place) for place, r in enumerate(ranges) if r in weights), (0, 0))

    best = max(formats, key=rank)
    return formats[best] if rank(best)[0] > 0 else None
