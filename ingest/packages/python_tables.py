"""The strings in a package's constant tables, followed from module to module."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from changegraph.ingest.packages.python_outlines import (
    UNREADABLE,
    Function,
    blocks,
    dotted,
    parse,
    source_module,
)

_CONTAINERS = {"set", "frozenset", "dict", "list", "tuple", "sorted"}
_VIEWS = {"keys", "items", "values", "split", "__members__"}
_DEEPEST = 10


class Spot(NamedTuple):
    """Where a name is looked up: in some statements of a function, then in its module."""

    module: str
    local: Sequence[ast.stmt] = ()


class Tables:
    def __init__(self, paths: Mapping[str, str], files: Mapping[str, bytes]) -> None:
        self._paths, self._files = paths, files
        self._bodies: dict[str, list[ast.stmt]] = {}

    def body(self, module: str) -> list[ast.stmt]:
        if module not in self._bodies:
            try:
                self._bodies[module] = parse(self._files[self._paths[module]]).body
            except (KeyError, *UNREADABLE):
                self._bodies[module] = []
        return self._bodies[module]

    def definitions(self, name: str, spot: Spot, depth: int = 0) -> list[tuple[ast.AST, Spot]]:
        """The values, functions and classes that a name is bound to."""
        first, _, rest = name.partition(".")
        for scope, block in ((spot, spot.local), (Spot(spot.module), self.body(spot.module))):
            found: list[tuple[ast.AST, Spot]] = []
            for node in statements(block):
                if isinstance(node, Function | ast.ClassDef) and node.name == name:
                    found.append((node, scope))
                elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
                    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                    found += [(node.value, scope)] * (name in map(dotted, targets))
                elif isinstance(node, ast.ImportFrom) and depth < _DEEPEST:
                    source = source_module(node, spot.module, self._paths[spot.module])
                    for alias in (alias for alias in node.names if (alias.asname or alias.name) == first):
                        home = Spot(f"{source}.{alias.name}" if rest else source)
                        found += self.definitions(rest or alias.name, home, depth + 1)
            if found:
                return found
        return []

    def strings(self, node: ast.AST | None, spot: Spot, depth: int = 0) -> set[str] | None:
        """Those that a table may have as members or keys. None unless the code shows them all."""
        if node is None or depth > _DEEPEST:
            return None
        if isinstance(node, ast.Constant):
            words = node.value.split() if isinstance(node.value, str) else ()
            return {word.replace(":", ".") for word in words}
        if isinstance(node, ast.ClassDef):  # an enumeration
            return {dotted(each.targets[0]) for each in node.body if isinstance(each, ast.Assign)}
        if isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and node.attr not in _VIEWS):
            parts = [] if self._is_filled(dotted(node), spot) else self.definitions(dotted(node), spot)
            if not parts:
                return None
        elif (inner := _parts(node)) is not None:
            parts = [(part, spot) for part in inner]
        else:
            return None
        found = [self.strings(part, place, depth + 1) for part, place in parts]
        return None if None in found else {word for words in found for word in words or ()}

    def _is_filled(self, name: str, spot: Spot) -> bool:
        """Whether code adds to it after it is made."""
        adding = {f"{name}.{verb}" for verb in ("update", "add", "append", "extend", "setdefault")}
        return any(
            dotted(node) in adding
            if isinstance(node, ast.Attribute)
            else isinstance(node, ast.Subscript)
            and isinstance(node.ctx, ast.Store)
            and dotted(node.value) == name
            for statement in self.body(spot.module)
            for node in ast.walk(statement)
        )


def statements(block: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Those of one scope, under any condition."""
    for node in block:
        yield node
        if not isinstance(node, Function | ast.ClassDef):
            for inner in blocks(node):
                yield from statements(inner)


def _parts(node: ast.AST) -> list[ast.expr] | None:
    """The expressions that a table's strings come from."""
    if isinstance(node, ast.Dict):
        return [key or value for key, value in zip(node.keys, node.values, strict=True)]
    if isinstance(node, ast.List | ast.Set | ast.Tuple):
        # In a row, what follows the name tells of it.
        return [each.elts[0] if isinstance(each, ast.Tuple) and each.elts else each for each in node.elts]
    if isinstance(node, ast.DictComp | ast.SetComp | ast.ListComp | ast.GeneratorExp):
        key = node.key if isinstance(node, ast.DictComp) else node.elt
        prefix = key.values[0] if isinstance(key, ast.JoinedStr) and len(key.values) == 2 else None
        is_qualified = isinstance(prefix, ast.Constant) and str(prefix.value).endswith((".", ":"))
        is_plain = len(node.generators) == 1 and (isinstance(key, ast.Name) or is_qualified)
        target = node.generators[0].target
        is_first = is_qualified or dotted(key) == dotted(
            target.elts[0] if isinstance(target, ast.Tuple) else target
        )
        return [node.generators[0].iter] if is_plain and is_first else None
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.BitOr):
        return [node.left, node.right]
    if isinstance(node, ast.Starred | ast.Attribute):
        return [node.value]
    if isinstance(node, ast.Call) and dotted(node.func) in _CONTAINERS:
        return [*node.args, *(ast.Constant(each.arg) if each.arg else each.value for each in node.keywords)]
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("keys", "items", "split"):
        return [node.func]
    return None
