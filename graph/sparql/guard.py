"""Lets through only queries that read the local graph.

Oxigraph opens a connection for SERVICE even on a read-only store, and has no switch against it. So a query
must be understood by rdflib's parser, whose tree can be inspected, before Oxigraph sees it.
"""

import re
import threading
from typing import TYPE_CHECKING, Literal

from changegraph.errors import QueryError
from changegraph.graph.sparql.slips import slips_in
from changegraph.graph.sparql.tree import parts_of
from changegraph.ontology.terms import PREFIXES

if TYPE_CHECKING:
    from rdflib.plugins.sparql.parserutils import CompValue

Form = Literal["select", "ask", "graph"]

LONGEST_QUERY = 200_000  # characters

_FORMS: dict[str, Form] = {
    "SelectQuery": "select",
    "AskQuery": "ask",
    "ConstructQuery": "graph",
    "DescribeQuery": "graph",
}
_REFUSED = {
    "ServiceGraphPattern": ("SERVICE", "queries never leave this machine. Remove it"),
    "DatasetClause": ("FROM", "everything is in the default graph. Remove it"),
}
_UPDATE_WORDS = "INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH"
_SERVICE = re.compile("service", re.IGNORECASE)
_ASCII_ESCAPE = re.compile(r"\\[uU](?:0000)?00[0-7][0-9A-Fa-f]")
_ESCAPE = re.compile(r"\\(?:\\|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
_QUOTED_OR_COMMENT = re.compile(r"""<[^<>\s]*>|"[^"\n]*"|'[^'\n]*'|#.*""")
_ENGINE_PLACE = re.compile(r"error at (?P<line>\d+):(?P<column>\d+): ")
# Among the tokens that it expected, Oxigraph lists any rule on variables that the query breaks.
_ENGINE_SENTENCE = re.compile(r"(?:The|SELECT|Duplicated) [\w* ]{20,200}")
_PARSER = threading.Lock()  # pyparsing is not safe in threads


def check_query(query: str) -> Form:
    """The query's form. Raises `QueryError` for an update, SERVICE, FROM or anything unparsable."""
    return review_query(query)[0]


def review_query(query: str) -> tuple[Form, tuple[str, ...]]:
    """As `check_query`, with warnings of what is valid but probably not meant."""
    if len(query) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than {LONGEST_QUERY:,} characters. Split it.")
    query = normalised(query)
    if not _without_quotes(query).strip():
        raise QueryError("The query is empty. Give one, such as: SELECT * WHERE { ?s ?p ?o } LIMIT 10")
    if escape := _ASCII_ESCAPE.search(query):
        # The two parsers expand escapes at different stages, so this could hide text from one of them.
        raise _error(query, escape.start(), f"{escape[0]} is not allowed. Write the character itself")
    parts = _parse(query)
    for part in parts:
        if part.name in _REFUSED:
            keyword, reason = _REFUSED[part.name]
            raise _error(query, _offset(query, keyword), f"{keyword} is not allowed: {reason}")
    _check_prefixes(query, parts)
    if _SERVICE.search(query) and (complaint := _engine_complaint(query)):
        raise complaint
    return next(_FORMS[part.name] for part in parts if part.name in _FORMS), slips_in(parts)


def normalised(query: str) -> str:
    """The text that is checked and run. The parsers disagree on whether a lone CR ends a comment."""
    text = query.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()


def syntax_error(query: str, error: SyntaxError) -> QueryError:
    """Oxigraph's complaint, in one line."""
    message = " ".join(str(error).split())
    place = _ENGINE_PLACE.match(message)
    if not place:
        return QueryError(f"The query is not valid SPARQL: {message[:200]}. Mend it.")
    lines = query.split("\n")[: int(place["line"]) - 1]
    offset = sum(len(line) + 1 for line in lines) + int(place["column"]) - 1
    if sentence := _ENGINE_SENTENCE.search(message, place.end()):
        return _error(query, offset, f"{sentence[0]}. Check the query's variables and its GROUP BY")
    return _unexpected(query, offset)


def _parse(query: str) -> "list[CompValue]":
    from pyparsing import ParseBaseException
    from rdflib.plugins.sparql.parser import QueryUnit

    # rdflib's grammar expects Unicode escapes to be gone. Letters of the same length keep the positions.
    text = _ESCAPE.sub(lambda escape: "u" * len(escape[0]), query).replace("\t", " ")
    try:
        with _PARSER:
            return parts_of(QueryUnit.parse_string(text, parse_all=True))
    except RecursionError:
        raise QueryError("The query is too long or too deeply nested to be checked. Simplify it.") from None
    except ParseBaseException as error:
        if re.match(_UPDATE_WORDS, text[error.loc : error.loc + 6], re.IGNORECASE):
            reason = "updates are not allowed. Use `changegraph link` or `changegraph unlink`"
            raise _error(query, error.loc, reason) from None
        # rdflib tends to blame the start of the group; Oxigraph points at the spot.
        raise _engine_complaint(query) or _unexpected(query, error.loc) from None
    except ValueError as error:  # a literal that Python refuses, such as an integer of 5,000 digits
        raise QueryError(f"The query cannot be checked ({str(error)[:80]}). Simplify it.") from None


def _check_prefixes(query: str, parts: "list[CompValue]") -> None:
    known = {part.prefix or "" for part in parts if part.name == "PrefixDecl"} | PREFIXES.keys()
    if unknown := {part.prefix or "" for part in parts if part.name == "pname"} - known:
        prefix = min(unknown)
        reason = f"the prefix '{prefix}:' is unknown. Declare it, or use one of {', '.join(PREFIXES)}"
        raise _error(query, _offset(query, f"{prefix}:"), reason)


def _engine_complaint(query: str) -> QueryError | None:
    """Oxigraph's own view, on an empty store and with the word SERVICE misspelt.

    In a name or a string the misspelling does no harm; as a keyword it no longer parses. That holds even
    where the two parsers would cut the text into different tokens.
    """
    from pyoxigraph import Store

    try:
        Store().query(_SERVICE.sub(lambda word: word[0][:-1] + "q", query), prefixes=PREFIXES)
    except SyntaxError as error:
        return syntax_error(query, error)
    except RuntimeError:
        return None  # it parsed; the real run reports what is wrong with it
    return None


def _without_quotes(query: str) -> str:
    return _QUOTED_OR_COMMENT.sub(lambda match: " " * len(match[0]), query)


def _offset(query: str, word: str) -> int:
    """Where a word probably stands, for the message alone: the parse tree keeps no positions."""
    found = re.search(rf"(?<![\w?$:]){re.escape(word)}", _without_quotes(query), re.IGNORECASE)
    return found.start() if found else 0


def _unexpected(query: str, offset: int) -> QueryError:
    code = _without_quotes(query)
    if not code[offset:].strip() and code.count("{") > code.count("}"):
        return _error(query, offset, "the query ends inside braces. Close them")
    offset = min(offset, len(query.rstrip()))
    # Oxigraph stops at the far end of what it tried, so the fault may lie just before.
    line_start = query.rfind("\n", 0, offset) + 1
    near = " ".join(query[max(line_start, offset - 20) : offset + 20].partition("\n")[0].split())
    return _error(query, offset, f"this is not valid SPARQL 1.1, near {near!r}. Mend it")


def _error(query: str, offset: int, reason: str) -> QueryError:
    line, column = query.count("\n", 0, offset) + 1, offset - query.rfind("\n", 0, offset)
    return QueryError(f"Query line {line}, column {column}: {reason}.")
