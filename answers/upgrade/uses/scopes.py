"""Python's scopes: what each binds, and what its names stand for."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from changegraph.answers.upgrade.uses.records import Name, Origin

_DEEPEST_ALIAS = 8
_MOST_BINDINGS = 8  # a name that is bound more often is a working variable


class Binding(NamedTuple):
    line: int
    value: Name | ast.expr | None  # an import, an expression, or unknown
    always: bool = False  # under no condition, so it ends the earlier ones
    is_type: bool = False  # the value is an annotation


class Scope:
    def __init__(self, parent: "Scope | None", node: ast.AST) -> None:
        self.parent, self.node = parent, node
        self.bindings: dict[str, list[Binding]] = {}
        self.stars: list[Name] = []
        self.imports: list[tuple[Name, int, ast.alias]] = []  # with how many parts are modules
        self.chains: list[tuple[ast.expr, Name, ast.expr, ast.Call | None]] = []  # base, attributes, whole
        self.subscripts: list[ast.Subscript] = []
        self._resolved: dict[str, list[tuple[Name, Origin]]] = {}

    def bind(self, name: str, binding: Binding) -> None:
        self.bindings.setdefault(name, []).append(binding)

    def resolve(self, node: ast.expr, depth: int = 0) -> list[tuple[Name, Origin]]:
        """The imported things that an expression may be, or be an instance of."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if depth > _DEEPEST_ALIAS:
            return []
        if isinstance(node, ast.Name):
            found = self._look_up(node, depth)
        elif isinstance(node, ast.Call):  # only a class tells the type of what it returns
            found = _instances(i for i in self.resolve(node.func, depth + 1) if i[0][-1][:1].isupper())
        else:
            return []
        return [((*name, *attributes), origin) for name, origin in found] if attributes else found

    def literal(self, node: ast.expr) -> str | None:
        """A constant, also through a name that is bound once."""
        value: object = node
        if isinstance(node, ast.Name) and (owner := self._owner(node.id)):
            bindings = owner.bindings[node.id]
            value = bindings[0].value if len(bindings) == 1 else None
        return str(value.value) if isinstance(value, ast.Constant) else None

    def bases(self) -> list[tuple[Name, Origin]]:
        """Those of the class that this scope is in."""
        scope = self
        while scope.parent and not isinstance(scope.node, ast.ClassDef):
            scope = scope.parent
        if not (isinstance(scope.node, ast.ClassDef) and scope.parent):
            return []
        plain = (base.value if isinstance(base, ast.Subscript) else base for base in scope.node.bases)
        found = [item for base in plain for item in scope.parent.resolve(base)]
        return found if len(scope.node.bases) == 1 else [(name, Origin.GUESSED) for name, _ in found]

    def leading_to(self, words: frozenset[str]) -> set[str]:
        """The names bound here that stand for something with one of `words` in its full name."""
        meanings = {name: self._meanings(bindings, 0) for name, bindings in self.bindings.items()}
        if isinstance(self.node, ast.ClassDef):
            meanings["super"] = self.bases()
        return {
            name for name, found in meanings.items() if any(words.intersection(full) for full, _ in found)
        }

    def _owner(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and not (
            name in scope.bindings and (scope is self or not isinstance(scope.node, ast.ClassDef))
        ):
            scope = scope.parent
        return scope

    def _look_up(self, node: ast.Name, depth: int) -> list[tuple[Name, Origin]]:
        owner = self._owner(node.id)
        if owner is None:
            module = self
            while module.parent:
                module = module.parent
            origin = Origin.IMPORTED if len(module.stars) == 1 else Origin.GUESSED
            return [((*star, node.id), origin) for star in module.stars]
        bindings = owner.bindings[node.id]
        if len(bindings) == 1:
            if node.id not in owner._resolved:
                owner._resolved[node.id] = []  # ends `a = a.b`
                owner._resolved[node.id] = owner._meanings(bindings, depth)
            return owner._resolved[node.id]
        live = sorted(bindings[: _MOST_BINDINGS + 1], key=lambda binding: binding.line)
        if len(live) > _MOST_BINDINGS or depth > 1:
            return [(b.value, Origin.GUESSED) for b in live if isinstance(b.value, tuple)]
        if owner is self:
            live = [binding for binding in live if binding.line < node.lineno] or live
        return owner._meanings(live[max((i for i, b in enumerate(live) if b.always), default=0) :], depth)

    def _meanings(self, bindings: list[Binding], depth: int) -> list[tuple[Name, Origin]]:
        found: dict[Name, Origin] = {}
        is_open = False
        for _, value, _, is_type in bindings:
            if isinstance(value, tuple):
                found[value] = Origin.IMPORTED
            elif not (isinstance(value, ast.Constant) and value.value is None):  # a missing import's stand-in
                meanings = self.resolve(value, depth + 1) if value else []
                found.update(_instances(meanings) if is_type else meanings)
                is_open |= not meanings
        return [(name, Origin.GUESSED if is_open or len(found) > 1 else how) for name, how in found.items()]


def _instances(classes: Iterable[tuple[Name, Origin]]) -> list[tuple[Name, Origin]]:
    return [(name, Origin.INSTANCE if origin is Origin.IMPORTED else origin) for name, origin in classes]
