"""JavaScript and TypeScript as syntax trees."""

from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser


def parse(code: bytes, path: str) -> Node:
    """It never fails: what does not parse becomes an ERROR node."""
    return Parser(_language(path.endswith((".ts", ".mts", ".cts")))).parse(code).root_node


def text_of(node: Node | None) -> str:
    """A string's is without its quotes."""
    text = node.text.decode(errors="replace") if node and node.text else ""
    return text[1:-1] if node and node.type == "string" else text


def field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


@cache
def _language(is_typescript: bool) -> Language:
    """Only the grammar without JSX reads `<T>value`."""
    grammars = tree_sitter_typescript
    return Language(grammars.language_typescript() if is_typescript else grammars.language_tsx())
