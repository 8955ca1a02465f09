"""Names in languages that are not parsed, and the variables and flags in scripts."""

import re
from collections.abc import Iterator

from changegraph.answers.upgrade.uses.records import Name, Origin, Reference, name_of

# An unclosed comment or string runs to the end, so that no text is scanned twice.
_LEXEME = re.compile(
    r"""//[^\n]*+ | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | "(?:[^"\\]++|\\.)*+"? | '(?:[^'\\\n]|\\.)'
    | (?P<dot>\.|->)?(?P<name>[A-Za-z_]\w*+(?:(?:::|\.)[A-Za-z_]\w*+)*+)(?P<group>::\{)?
    | \d\w*+ | (?P<close>[};])""",
    re.VERBOSE | re.DOTALL,
)
_SETTING = re.compile(r"(?<!\S)#[^\n]*+|(?<![\w-])(?P<name>--[\w-]++|[A-Z][A-Z0-9_]++)")
_DEEPEST_GROUP = 16


def in_code(text: str, words: frozenset[str]) -> Iterator[Reference]:
    """Comments and strings are passed over, and Rust's `use a::{b, c}` is spelled out."""
    groups: list[Name] = []
    line, counted = 1, 0
    for match in _LEXEME.finditer(text):
        if match["close"]:
            groups = groups[:-1] if match["close"] == "}" else []
        elif match["name"]:
            name = (*(groups[-1] if groups else ()), *name_of(match["name"]))
            if match["group"] and len(groups) < _DEEPEST_GROUP:
                groups.append(name)
            elif not words.isdisjoint(name) or len(name) > 1:  # a path may show what the file imports
                line, counted = line + text.count("\n", counted, match.start()), match.start()
                if not match["dot"]:
                    yield Reference(name, Origin.TOKEN, line)
                if match["dot"] or "." in match["name"]:
                    yield Reference(name if match["dot"] else name[1:], Origin.ATTRIBUTE, line)


def in_settings(text: str, words: frozenset[str]) -> Iterator[Reference]:
    for number, line in enumerate(text.split("\n"), 1):
        for match in _SETTING.finditer(line):
            if match["name"] in words:
                yield Reference((match["name"],), Origin.SETTING, number)
