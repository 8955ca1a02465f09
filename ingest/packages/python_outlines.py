"""A module cut down to what it binds, with the bindings that griffe does not see."""

import ast
import re
import warnings
from collections.abc import Iterator

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

Function = ast.FunctionDef | ast.AsyncFunctionDef

_DYNAMIC = re.compile(
    rb"globals\(\)|locals\(\)|vars\(\)|sys\.modules|meta_path|exec\(|^\w[\w.]*\(.*__name__", re.M
)
_GLOBAL = re.compile(rb"^[ \t]+global ([\w, ]+)", re.MULTILINE)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def parse(code: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # of invalid escapes
        return ast.parse(code)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    return (block for field in _BLOCKS if isinstance(block := getattr(node, field, None), list))


def source_module(node: ast.ImportFrom, name: str, path: str) -> str:
    """The module that a statement in the module `name` imports from."""
    if not node.level:
        return node.module or ""
    parts = name.split(".") + ["__init__"] * ("/__init__." in path)
    return ".".join(filter(None, (*parts[: -node.level], node.module)))


class Outline:
    """Without bodies, annotations and values, griffe needs a fraction of its time."""

    def __init__(self, tree: ast.Module, code: bytes, name: str, path: str) -> None:
        self.tree, self._name, self._path = tree, name, path
        self.is_dynamic = bool(_DYNAMIC.search(code))
        self.stars: list[str] = []
        self.exports: list[str] | None = None
        self.bound = {word.strip() for line in _GLOBAL.findall(code) for word in line.decode().split(",")}
        self.deleted: set[str] = set()
        self._typed: set[str] = set()
        for statement in tree.body:
            if isinstance(statement, ast.Delete):
                self.deleted.update(filter(None, map(dotted, statement.targets)))
            elif self.deleted:
                self.deleted -= {word for node in ast.walk(statement) for word in _bound_by(node)}
        tree.body = self._cut(tree.body, self.bound)
        if self.exports is not None and code.count(b"__all__") > 1:
            self.exports = None  # it is added to
        self.for_checkers = self._typed - self.bound  # bound only under `if TYPE_CHECKING`

    def _cut(self, block: list[ast.stmt], bound: set[str] | None) -> list[ast.stmt]:
        """`bound` is None within a class."""
        kept: list[ast.stmt] = []
        for node in block:
            if bound is not None:
                bound.update(_bound_by(node))
            if isinstance(node, ast.ImportFrom):
                node.module, node.level = source_module(node, self._name, self._path), 0
                if node.names[0].name == "*":
                    self.stars.append(node.module)
                    continue
            elif isinstance(node, Function):
                _cut_function(node)
            elif isinstance(node, ast.ClassDef):
                node.body = self._cut(node.body, None)
                node.decorator_list = [getattr(each, "func", each) for each in node.decorator_list]
                node.bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                kept += self._assignments(node)
                continue
            elif not isinstance(node, ast.Import):
                is_typing = isinstance(node, ast.If) and dotted(node.test).endswith("TYPE_CHECKING")
                for index, inner in enumerate(blocks(node)):
                    kept += self._cut(
                        inner, self._typed if is_typing and not index and bound is not None else bound
                    )
                continue
            kept.append(node)
        return _without_rival_signatures(kept)

    def _assignments(self, node: ast.Assign | ast.AnnAssign) -> Iterator[ast.stmt]:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        if dotted(targets[0]) == "__all__" and isinstance(node.value, ast.List | ast.Tuple):
            words = [each.value for each in node.value.elts if isinstance(each, ast.Constant)]
            self.exports = list(map(str, words)) if len(words) == len(node.value.elts) else None
        is_alias = node.value and dotted(node.value) and isinstance(targets[0], ast.Name)
        value = node.value if node.value and is_alias else ast.Constant(None)
        for name in _bound_by(node):
            if name != "__all__":
                yield ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), node)


def _cut_function(node: Function) -> None:
    given, nothing = node.args, ast.Constant(None)
    for argument in (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg):
        if argument:
            argument.annotation = None
    given.defaults = [nothing] * len(given.defaults)
    given.kw_defaults = [each and nothing for each in given.kw_defaults]
    node.body, node.returns = [ast.Pass()], None
    node.decorator_list = [getattr(each, "func", each) for each in node.decorator_list]


def _without_rival_signatures(block: list[ast.stmt]) -> list[ast.stmt]:
    """Which of two definitions holds depends on the machine, so such a function may take anything."""
    seen: set[str] = set()
    for node in block:
        if isinstance(node, Function) and not any(
            dotted(d).endswith("overload") for d in node.decorator_list
        ):
            if node.name in seen:
                node.args = ast.arguments([], [], ast.arg("args"), [], [], ast.arg("options"), [])
            seen.add(node.name)
    return block


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names if alias.name != "*"]
    if isinstance(node, ast.Delete):
        return []
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None), getattr(node, "name", None)]
    targets += [item.optional_vars for item in getattr(node, "items", ())]
    names = (inner for target in targets if isinstance(target, ast.AST) for inner in ast.walk(target))
    return [name.id for name in names if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]
