"""Slips that leave a query valid and its result empty: a misspelt term, or a variable that nothing binds."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from changegraph.graph.sparql.tree import nested, parts_of
from changegraph.ontology.terms import CG, PREFIXES, Class, Property, relation_iri
from changegraph.ontology.vocabulary import Relation

if TYPE_CHECKING:
    from rdflib.plugins.sparql.parserutils import CompValue

_MOST_WARNINGS = 10
_LONGEST_NAME = 80
_BORROWED = ("rdf", "rdfs", "owl", "skos", "prov", "doap", "foaf", "dcterms")
_SELECTS = ("SelectQuery", "SubSelect")
_BINDING_NOTHING = ("Filter", "MinusGraphPattern")
_OWN_SCOPE = ("Builtin_EXISTS", "Builtin_NOTEXISTS")


def slips_in(parts: "Sequence[CompValue]") -> tuple[str, ...]:
    """`parts` are those of the query's parse tree."""
    return tuple(dict.fromkeys((*_unknown_terms(parts), *_unbound_variables(parts))))[:_MOST_WARNINGS]


def _unknown_terms(parts: "Sequence[CompValue]") -> Iterator[str]:
    from rdflib import URIRef

    declared = PREFIXES | {part.prefix or "": str(part.iri) for part in parts if part.name == "PrefixDecl"}
    # Only what is matched counts: a CONSTRUCT template may make up terms.
    matched = [part.where for part in parts if part.name.endswith("Query")]
    iris = {str(item) for item in nested(matched) if isinstance(item, URIRef)}
    iris |= {
        declared[part.prefix or ""] + (part.localname or "")
        for part in parts_of(matched)
        if part.name == "pname"
    }
    for prefix in ("cg", *_BORROWED):
        names = (iri.removeprefix(PREFIXES[prefix]) for iri in iris if iri.startswith(PREFIXES[prefix]))
        for name in sorted(name for name in names if name and name not in _terms(prefix))[:_MOST_WARNINGS]:
            hint = _nearest(name, _terms(prefix), f"{prefix}:")
            yield f"{prefix}:{name[:_LONGEST_NAME]} is not a term of the vocabulary.{hint}"


@cache
def _terms(prefix: str) -> frozenset[str]:
    from rdflib import namespace

    if prefix == "cg":
        return frozenset(iri.removeprefix(CG) for iri in (*Class, *Property, *map(relation_iri, Relation)))
    return frozenset(iri.removeprefix(PREFIXES[prefix]) for iri in dir(getattr(namespace, prefix.upper())))


def _unbound_variables(parts: "Sequence[CompValue]") -> Iterator[str]:
    for select in (part for part in parts if part.name in _SELECTS):
        bound = _bound_in([select.where, select.valuesClause])
        bound |= {str(part.var) for part in parts_of(select.groupby) if part.name == "GroupAs" and part.var}
        for column in select.projection or ():
            for name in sorted(_variables([column.var, column.expr]) - bound):
                hint = _nearest(name, bound, "?")
                yield f"?{name[:_LONGEST_NAME]} is selected, but nothing binds it.{hint}"
            bound |= _variables(column.evar)


def _bound_in(pattern: object) -> set[str]:
    ends = (*_BINDING_NOTHING, "Bind", "SubSelect")
    bound = _variables(pattern, ends)
    for part in parts_of(pattern, ends):
        if part.name == "Bind":
            bound.add(str(part.var))
        elif part.name == "SubSelect":
            columns = {str(column.var or column.evar) for column in part.projection or ()}
            bound |= columns or _bound_in([part.where, part.valuesClause])
    return bound


def _variables(tree: object, ends: Collection[str] = _OWN_SCOPE) -> set[str]:
    from rdflib import Variable

    return {str(item) for item in nested(tree, ends) if isinstance(item, Variable)}


def _nearest(name: str, known: Collection[str], mark: str) -> str:
    spelt = {each.lower(): each for each in sorted(known)}
    close = difflib.get_close_matches(name[:_LONGEST_NAME].lower(), spelt, n=1)
    return f" Did you mean {mark}{spelt[close[0]][:_LONGEST_NAME]}?" if close else ""
