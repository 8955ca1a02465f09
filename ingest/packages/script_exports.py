"""What one JavaScript or TypeScript file exports."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from changegraph.language.scripts import field, line_of, parse, text_of
from changegraph.ontology.interfaces import Member, Module

_TYPES = ("interface_declaration", "type_alias_declaration")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_EXPORTS = re.compile(rb"\bexport\b")
_HANDED_ON = re.compile(rb"""module\.exports *= *require\(['"]([\w./-]+)['"]\);?\s*$""", re.MULTILINE)
_LISTED = re.compile(rb"^module\.exports *= *\{", re.MULTILINE)
_COMMONJS = re.compile(rb"\bexports\.([A-Za-z_]\w*) *=[^=]")


def exports_of(code: bytes, path: str, module_for: Callable[[str], str]) -> Module:
    """`module_for` names the module behind an import's specifier."""
    statements = parse(code, path).named_children if _EXPORTS.search(code) else []
    if not any(statement.type == "export_statement" for statement in statements):
        return _commonjs(code, path, module_for)
    members: dict[str, Member] = {}
    local = {name: member for statement in statements for name, member in _declared(statement)}
    exported = [statement for statement in statements if statement.type == "export_statement"]
    stars, is_open = [], any(statement.type == "ERROR" for statement in statements)
    for statement in exported:
        parts = {child.type: child for child in statement.children}
        source, line = field(statement, "source"), line_of(statement)
        if "default" in parts:
            members["default"] = {"sort": "value", "line": line}
        elif "=" in parts:  # CommonJS: the module is one value, whose members a type may give
            members |= dict(_in_namespace(statements, text_of(statement.named_children[-1])))
            is_open = True
        elif "export_clause" in parts:
            for specifier in parts["export_clause"].named_children:
                name = field(specifier, "name")
                is_type = "type" in parts or (specifier.children[:1] and specifier.children[0].type == "type")
                own = local.get(name) or Member(sort="type" if is_type else "value", line=line)
                members[field(specifier, "alias") or name] = own
        elif "namespace_export" in parts:
            name = text_of(parts["namespace_export"].children[-1])
            members[name] = {"sort": "alias", "line": line, "to": [module_for(source)]}
        elif "*" in parts:
            stars.append(module_for(source))
        else:
            members |= dict(_declared(statement))
            is_open |= statement.has_error and not any(_declared(statement))
    if ".d." in path and not any(
        child.type == "export_clause" for each in exported for child in each.children
    ):
        members = local | members  # without `export {}`, a declaration file exports all that it declares
    members.pop("", None)
    module: Module = {"file": path, "members": members, "stars": stars}
    if is_open:
        module["is_open"] = True
    return module


def _commonjs(code: bytes, path: str, module_for: Callable[[str], str]) -> Module:
    """It is open unless each mention of `exports` is of a kind that shows its names."""
    words = [word.decode() for word in _COMMONJS.findall(code)]
    stars = [module_for(specifier.decode()) for specifier in _HANDED_ON.findall(code)]
    shown = len(words) + len(stars)
    if _LISTED.search(code):
        assignments = (
            each.named_children[0] for each in parse(code, path).named_children if each.named_children
        )
        values = (
            each.child_by_field_name("right")
            for each in assignments
            if field(each, "left") == "module.exports"
        )
        for value in (value for value in values if value and value.type == "object"):
            parts = [part for part in value.named_children if part.type != "comment"]
            keys = [field(part, "key") or field(part, "name") or text_of(part) for part in parts]
            words += filter(str.isidentifier, keys)
            shown += all(map(str.isidentifier, keys))
    module: Module = {"file": path, "members": {word: {"sort": "value"} for word in words}, "stars": stars}
    if not shown or shown < code.count(b"exports"):
        module["is_open"] = True
    return module


def _declared(node: Node) -> Iterator[tuple[str, Member]]:
    if node.type in ("export_statement", "ambient_declaration", "expression_statement", *_VARIABLES):
        for child in node.named_children:
            yield from _declared(child)
    elif node.type != "comment" and (name := node.child_by_field_name("name")):
        for word in _names_in(name):
            yield word, {"sort": "type" if node.type in _TYPES else "value", "line": line_of(node)}


def _names_in(pattern: Node) -> list[str]:
    if not pattern.type.endswith("_pattern") or not pattern.named_children:
        return [] if pattern.type == "string" else [text_of(pattern)]
    return [name for child in pattern.named_children for name in _names_in(child)]


def _in_namespace(statements: list[Node], name: str) -> Iterator[tuple[str, Member]]:
    for node in (child for statement in statements for child in statement.named_children):
        if node.type == "internal_module" and field(node, "name") == name:
            body = node.child_by_field_name("body")
            yield from (
                found for inner in (body.named_children if body else ()) for found in _declared(inner)
            )
