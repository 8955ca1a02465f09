"""Reads the SKOS Turtle of the taxonomies, the bundled and the user's alike."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING
from urllib.parse import unquote

from changegraph.errors import SourceError
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy_forms import read_key
from changegraph.ontology.terms import CG, NODE, PREFIXES, Property, expand

if TYPE_CHECKING:
    from pyoxigraph import Quad

BUNDLED = "bundled-taxonomy"  # the `Source.kind` of our own files

PREFERRED = expand("skos:prefLabel")
ALTERNATIVE = expand("skos:altLabel")
HIDDEN = expand("skos:hiddenLabel")
BROADER = expand("skos:broader")
_NARROWER = expand("skos:narrower")
_TYPE = expand("rdf:type")

_LINKS = {BROADER, _NARROWER, Property.SUPPORTS, Property.IMPLIES_BACKEND}
_LITERALS = {PREFERRED, ALTERNATIVE, HIDDEN, Property.CASED_LABEL, Property.AMBIGUOUS_LABEL}
_LITERALS |= {Property.BRAND, Property.SERIES, Property.RANK}
_KEY = re.compile(r"(?:hw|backend|platform):[a-z0-9][a-z0-9._+-]*")
# On one line, so that a parser's line numbers stay those of the file.
_PREAMBLE = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in PREFIXES.items())


@dataclass(slots=True)
class Description:
    """All that the files say of one concept: by property, its literals or keys in the order given."""

    source: Source  # the last that speaks of it
    values: dict[str, list[str]] = field(default_factory=dict)

    def all(self, *properties: str) -> list[str]:
        return list(dict.fromkeys(value for name in properties for value in self.values.get(name, ())))

    def last(self, name: str) -> str | None:
        return self.values[name][-1] if name in self.values else None


def read_descriptions(sources: Iterable[Source]) -> dict[str, Description]:
    """The concepts by key. A later source adds to the earlier ones."""
    described: dict[str, Description] = {}
    links: list[tuple[Source, str]] = []
    for source in sources:
        for key, name, value in _statements(source):
            description = described.setdefault(key, Description(source))
            description.source = source
            description.values.setdefault(name, []).append(value)
            if name in _LINKS:
                links.append((source, value))
    for source, key in links:
        if key not in described and (form := read_key(key)) and form.key == key:
            described[key] = Description(source)
        elif key not in described:
            raise _error(source, key, f"{key} is not defined. Mend its spelling, or give it a skos:prefLabel")
    _refuse_cycles(described)
    return described


def _statements(source: Source) -> Iterator[tuple[str, str, str]]:
    for quad in _parse(source):
        name = quad.predicate.value
        if name in _LINKS:
            key, target = _key(source, quad.subject), _key(source, quad.object)
            _check_link(source, key, name, target)
            if name == _NARROWER:
                yield from ((key, _TYPE, ""), (target, BROADER, key))
            else:
                yield key, name, target
        elif name in _LITERALS:
            key = _key(source, quad.subject)
            yield key, name, _literal(source, key, quad)
        elif name.startswith(CG):
            term = name.removeprefix(CG)
            known = ", ".join(sorted(f"cg:{p.removeprefix(CG)}" for p in _LINKS | _LITERALS if CG in p))
            raise _error(source, f":{term}", f"cg:{term} is no property of a taxonomy. Use one of {known}")
        elif name == _TYPE and str(quad.subject).startswith(f"<{NODE}"):
            yield _key(source, quad.subject), name, ""


def _parse(source: Source) -> "list[Quad]":
    from pyoxigraph import RdfFormat, parse

    try:
        return list(parse(_PREAMBLE + source.text, RdfFormat.TURTLE))
    except SyntaxError as error:
        reason = " ".join(error.msg.split(": ", 1)[-1].split())
        raise SourceError(
            f"{source.name}:{error.lineno}: this is not valid Turtle ({reason}). Mend it."
        ) from None


def _key(source: Source, term: object) -> str:
    key = unquote(str(term).strip("<>").removeprefix(NODE))
    if not _KEY.fullmatch(key):
        raise _error(
            source,
            re.split(r"[/#]", key)[-1],
            f"{key} cannot name a concept. Write hw:name, backend:name or platform:name, in lower case",
        )
    return key


def _check_link(source: Source, key: str, name: str, target: str) -> None:
    wanted = "backend" if name == Property.IMPLIES_BACKEND else key.partition(":")[0]
    if not target.startswith(f"{wanted}:"):
        raise _error(source, target, f"{key} cannot point at {target} there. Give a {wanted}: name")


def _literal(source: Source, key: str, quad: "Quad") -> str:
    from pyoxigraph import Literal

    value = quad.object.value.strip() if isinstance(quad.object, Literal) else ""
    if not value:
        raise _error(source, key, f"a label, brand, series or rank of {key} is empty or no literal. Give one")
    if quad.predicate.value == Property.RANK and not _is_number(value):
        raise _error(source, value, f"the rank of {key} is '{value}'. Give a number")
    return value


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _refuse_cycles(described: dict[str, Description]) -> None:
    try:
        TopologicalSorter({key: about.all(BROADER) for key, about in described.items()}).prepare()
    except CycleError as error:
        cycle: list[str] = error.args[1]
        # The bundled files have no cycle, so the one to blame is a user's.
        key = max(cycle, key=lambda key: described[key].source.kind != BUNDLED)
        message = f"skos:broader goes in a circle ({', '.join(cycle)}). Remove one step"
        raise _error(described[key].source, key, message) from None


def _error(source: Source, words: str, message: str) -> SourceError:
    """The parser gives no place for a triple, so the line is the first that has `words`."""
    found = re.search(re.escape(words) + r"(?![\w-])", source.text)
    line = source.text.count("\n", 0, found.start() if found else 0) + 1
    return SourceError(f"{source.name}:{line}: {message}.")
