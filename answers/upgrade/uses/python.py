"""The names that a Python module refers to, resolved through its imports. Nothing is run."""

import ast
from collections.abc import Iterator, Sequence

from changegraph.answers.upgrade.uses.records import Call, Name, Origin, Reference
from changegraph.answers.upgrade.uses.scopes import Scope
from changegraph.answers.upgrade.uses.walking import scopes_of

_ENVIRONMENT = {("os", "getenv"), ("os", "putenv"), ("os", "environ")}


def references(tree: ast.Module, lines: Sequence[str], words: frozenset[str]) -> Iterator[Reference]:
    """The imports, and each reference whose name or keywords hold one of `words`."""
    for scope in scopes_of(tree, lines, words):
        for name, modules, alias in scope.imports:
            yield Reference(name, Origin.IMPORTED, alias.lineno, is_import=True, modules=modules, node=alias)
        for base, attributes, node, call in scope.chains:
            has_keyword = call is not None and any(keyword.arg in words for keyword in call.keywords)
            for name, origin in _meanings(scope, base, attributes):
                if has_keyword or not words.isdisjoint(name):
                    line = (node.end_lineno or node.lineno) if origin is Origin.ATTRIBUTE else node.lineno
                    is_assigned = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                    yield Reference(
                        name,
                        origin,
                        line,
                        _call(scope, call) if call else None,
                        is_assigned=is_assigned,
                        node=node,
                    )
                if call and call.args and name[:2] in _ENVIRONMENT:
                    yield from _variable(call.args[0])
        for subscript in scope.subscripts:
            if any(name in _ENVIRONMENT for name, _ in scope.resolve(subscript.value)):
                yield from _variable(subscript.slice)


def _meanings(scope: Scope, base: ast.expr, attributes: Name) -> list[tuple[Name, Origin]]:
    if isinstance(base, ast.Call) and isinstance(base.func, ast.Name) and base.func.id == "super":
        inherited = () if attributes == ("__init__",) else attributes
        known = [
            ((*name, *inherited), Origin.INSTANCE if inherited and origin is Origin.IMPORTED else origin)
            for name, origin in scope.bases()
        ]
    else:
        known = [((*name, *attributes), origin) for name, origin in scope.resolve(base)]
    return known or ([(attributes, Origin.ATTRIBUTE)] if attributes else [])


def _call(scope: Scope, call: ast.Call) -> Call:
    keywords: dict[str, tuple[str | None, int]] = {}
    is_open = False
    for keyword in call.keywords:
        if keyword.arg:
            keywords[keyword.arg] = scope.literal(keyword.value), keyword.lineno
        elif isinstance(keyword.value, ast.Dict):
            for key, value in zip(keyword.value.keys, keyword.value.values, strict=True):
                if key and (name := scope.literal(key)):
                    keywords[name] = scope.literal(value), key.lineno
                else:
                    is_open = True
        else:
            is_open = True
    positional = tuple(getattr(value, "id", None) or getattr(value, "attr", None) for value in call.args)
    return Call(keywords, positional, is_open, any(isinstance(value, ast.Starred) for value in call.args))


def _variable(node: ast.expr) -> Iterator[Reference]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield Reference((node.value,), Origin.ENVIRONMENT, node.lineno)
