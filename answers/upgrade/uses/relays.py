"""The library's names that the user's own modules pass on, as a `compat.py` does."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from changegraph.answers.upgrade.uses.records import Name, Origin, Reference
from changegraph.answers.upgrade.uses.walking import scopes_of


class Relays:
    """A module goes by the last part of its name; two of one name that disagree cancel out."""

    def __init__(self, roots: frozenset[str]) -> None:
        self._roots = roots
        self._names: dict[tuple[str, str], tuple[Name, Origin] | None] = {}

    @property
    def modules(self) -> frozenset[str]:
        return frozenset(module for module, _ in self._names)

    def add(self, file: Path, tree: ast.Module) -> None:
        module = file.resolve().parent.name if file.stem == "__init__" else file.stem
        scope = next(scopes_of(tree, (), frozenset()))
        for word, bindings in scope.bindings.items():
            found = scope.resolve(ast.Name(word, lineno=1 << 30))
            if len(found) == 1 and found[0][0][0] in self._roots and bindings[-1].always:
                is_clear = self._names.get((module, word), found[0]) == found[0]
                self._names[module, word] = found[0] if is_clear else None

    def followed(self, references: Iterable[Reference], own: frozenset[str]) -> list[Reference]:
        """`own` are the names of the user's files and folders, which tell their imports from others'."""
        return [self._followed(each) if each.name[0] in own else each for each in references]

    def _followed(self, reference: Reference) -> Reference:
        name = reference.name
        for index in range(len(name) - 1) if reference.origin in Origin.resolved() else ():
            if name[0] not in self._roots and (found := self._names.get((name[index], name[index + 1]))):
                origin = found[1] if reference.origin is Origin.IMPORTED else reference.origin
                return replace(reference, name=(*found[0], *name[index + 2 :]), origin=origin, modules=0)
        return reference
