"""Code that lost its fence, and the labels that stand above samples."""

import re

from changegraph.ingest.readers.shapes import BULLET, ends_with_credit

FENCE = re.compile(r"[ \t]*(?P<fence>`{3,}|~{3,})(?P<info>[^`]*)$")
_LABEL = re.compile(
    r"(?:before|after|old|new|now|previously|was|examples?|usage|workaround|instead of|"
    r"(?:old|new|previous|current) (?:code|way|usage|behaviou?r|api|syntax)|"
    r"(?:in )?(?:[a-z]{1,20} )?[<>=≤≥ ]{0,4}v?\d+\.[\dx.]+\+?(?: (?:and|or) [a-z]+)?)"
    r"(?: \([^()]*\))?:{0,2}",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"""(?:import\ [\w.]+(?:\ as\ \w+|(?:,\ [\w.]+)*);?$ | from\ [\w.]+\ import\b
      | \#include\b | >>>\  | \$\ \w
      | (?:def|class|fn|func|function)\ \w+[(:<] | (?:let|const|var|auto)\ [\w\ ]{1,60}= | @[\w.]+(?:\(|$)
      | (?:with|for|if|while|try|else|elif|except|finally)\b.*[(\[=.].*[:({]$ | use\ \w+::
      | [\w.\[\]"]{1,80}(?:,\ [\w.]{1,40}){0,5}\ [-+*:]?=\ \S
      | [\w.:]{1,120}[(\[].*[()\[\]{,;](?:\ +(?:\#\ |//).*)?$
      | (?:pip|python3?|cargo|npm|git|cmake|conda|export)\ (?:-|install\b|add\b|run\b|\w+[.=])
    )""",
    re.VERBOSE,
)
_CONTINUATION = re.compile(r"[ \t]|[)\]}]|# |//|(?:return|assert|try|else|finally)\b|.*[;{]$")
_PROSE = re.compile(r"(?: [a-z]{1,20}){5}")


def is_code_label(text: str) -> bool:
    """Whether the text is "Before:", "Version 2.13:" or the like."""
    return len(text) < 60 and bool(_LABEL.fullmatch(text))


def opens_code(line: str) -> bool:
    statement = line.strip().partition(" # ")[0].rstrip()
    return bool(_STATEMENT.match(statement)) and not ends_with_credit(line) and not _PROSE.search(statement)


def continues_code(line: str) -> bool:
    if BULLET.match(line) or FENCE.match(line) or ends_with_credit(line):
        return False
    return opens_code(line) or bool(_CONTINUATION.match(line))
