"""The names that a module supplies at run time: by `__getattr__`, or by writing to its own namespace.

A `__getattr__` that returns only for names in constant tables hides nothing. Any other may hide any.
"""

import ast
from collections.abc import Mapping, Sequence

from changegraph.ingest.packages.python_outlines import Function, blocks, dotted
from changegraph.ingest.packages.python_tables import Spot, Tables, statements
from changegraph.ontology.interfaces import Module

_NAMESPACES = ("globals", "locals", "vars")
_ONLY_READING = (
    "getLogger",
    "get_logger",
    "TypeVar",
    "warn",
    "print",
    "filterwarnings",
    "__import__",
    "eval",
    "list",
)
_DEEPEST = 4


class Lookups:
    def __init__(self, paths: Mapping[str, str], files: Mapping[str, bytes]) -> None:
        self._tables = Tables(paths, files)
        self._getters: dict[ast.AST, _Getter] = {}

    def of(self, name: str, code: bytes) -> Module:
        has_system = b"sys.modules" in code or b"meta_path" in code
        spot, served, refused, is_open = Spot(name), set[str](), set[str](), False
        for node, place in self._tables.definitions("__getattr__", spot):
            getter = self.getter(node, place)
            served, refused, is_open = (
                served | getter.served,
                refused | getter.refused,
                is_open or getter.is_open,
            )
        body = self._tables.body(name)
        is_open |= any(isinstance(node, ast.Assign) and _unpacks_getter(node) for node in statements(body))
        for statement in _outermost(body):
            if _writes_namespace(statement):
                words = (
                    self._tables.strings(getattr(statement, "iter", None), spot)
                    if _copies_names(statement)
                    else None
                )
                served, is_open = served | (words or set()), is_open or not words
        module: Module = {}
        if has_system and any(_adds_modules(node) for statement in body for node in ast.walk(statement)):
            module["adds_modules"] = is_open = True
        if is_open:
            module["is_open"] = True
        if own := _within(name, served):
            module["served"] = own
        if own := _within(name, refused):
            module["refused"] = own
        return module

    def getter(self, node: ast.AST, spot: Spot, depth: int = 0) -> "_Getter":
        """Through an alias, or the call of a function that makes it."""
        if node not in self._getters:
            self._getters[node] = getter = _Getter(self, self._tables, depth)
            called = node.func if isinstance(node, ast.Call) else node
            found = self._tables.definitions(dotted(called), spot) if depth < _DEEPEST else []
            if isinstance(node, ast.FunctionDef):
                getter.read(node, spot)
            elif len(found) == 1 and called is node:
                self._getters[node] = self.getter(*found[0], depth + 1)
            elif len(found) == 1 and isinstance(maker := found[0][0], ast.FunctionDef):
                made = [each for each in maker.body if isinstance(each, ast.FunctionDef)]
                if len(made) == 1 and dotted(getattr(maker.body[-1], "value", None)) == made[0].name:
                    self._getters[node] = self.getter(made[0], found[0][1], depth + 1)
        return self._getters[node]


class _Getter:
    def __init__(self, lookups: Lookups, tables: Tables, depth: int) -> None:
        self._lookups, self._tables, self._depth = lookups, tables, depth
        self.served: set[str] = set()
        self.refused: set[str] = set()
        self.is_open = True

    def read(self, function: ast.FunctionDef, spot: Spot) -> None:
        self._spot = Spot(spot.module, function.body)
        self.is_open = bool(function.decorator_list)
        self._block(function.body, None)

    def _block(self, block: Sequence[ast.stmt], gate: set[str] | None) -> set[str] | None:
        """`gate` holds the only names that can get here, or is None if any can. Returns that of its end."""
        for node in block:
            if isinstance(node, ast.If):
                words, is_positive = self._test(node.test)
                inside, outside = (node.body, node.orelse) if is_positive else (node.orelse, node.body)
                if words and inside and isinstance(inside[-1], ast.Raise):
                    self.refused |= words
                self._block(inside, gate if words is None else words)
                self._block(outside, gate)
                if words is not None and _ends(outside):
                    gate = words
            elif isinstance(node, ast.Try):
                passed = self._block(node.orelse, self._block(node.body, gate))
                for handler in node.handlers:
                    self._block(handler.body, gate)
                gate = passed if all(_ends(handler.body) for handler in node.handlers) else gate
            elif any(blocks(node)):
                for inner in blocks(node):
                    self._block(inner, gate)
            elif not isinstance(node, ast.Raise):
                tables = (
                    each.value
                    for each in ast.walk(node)
                    if isinstance(each, ast.Subscript) and _is_lookup(each)
                )
                gate = gate or next(filter(None, (self._tables.strings(t, self._spot) for t in tables)), gate)
                if isinstance(node, ast.Return):
                    self._returns(node, gate)
        return gate

    def _returns(self, node: ast.Return, gate: set[str] | None) -> None:
        if gate is not None:
            self.served |= gate
            return
        found = self._tables.definitions(dotted(getattr(node.value, "func", None)), self._spot)
        if len(found) == 1 and len(getattr(node.value, "args", ())) == 1:
            other = self._lookups.getter(*found[0], self._depth + 1)
            self.served, self.refused = self.served | other.served, self.refused | other.refused
            self.is_open |= other.is_open
        else:
            self.is_open = True

    def _test(self, test: ast.AST, depth: int = 0) -> tuple[set[str] | None, bool]:
        """The names that it singles out, and whether it is true for those."""
        local = self._tables.definitions(test.id, self._spot) if isinstance(test, ast.Name) else []
        if len(local) == 1 and depth < _DEEPEST:
            return self._test(local[0][0], depth + 1)
        if isinstance(test, ast.NamedExpr | ast.UnaryOp):
            words, is_positive = self._test(
                test.value if isinstance(test, ast.NamedExpr) else test.operand, depth
            )
            return words, is_positive is isinstance(test, ast.NamedExpr)
        if isinstance(test, ast.Call) and isinstance(test.func, ast.Attribute) and test.func.attr == "get":
            return self._tables.strings(test.func.value, self._spot) if len(test.args) == 1 else None, True
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
            each = [self._test(value, depth) for value in test.values]
            is_known = all(words is not None and is_positive for words, is_positive in each)
            return {word for words, _ in each for word in words or ()} if is_known else None, True
        if not isinstance(test, ast.Compare):
            return None, True
        operator, right = test.ops[0], test.comparators[0]
        if isinstance(operator, ast.Is | ast.IsNot):
            words, is_positive = self._test(test.left, depth)
            return words, is_positive is isinstance(operator, ast.IsNot)
        values = [right, *(value for value, _ in self._tables.definitions(dotted(right), self._spot))]
        if any(_is_namespace(value) for value in values):
            return set(), isinstance(operator, ast.In)
        words = self._tables.strings(right, self._spot) if isinstance(test.left, ast.Name) else None
        return words or None, isinstance(operator, ast.In | ast.Eq)


def _within(module: str, words: set[str]) -> list[str]:
    """A table may serve several modules, and then gives full names."""
    return sorted(word for word in {word.removeprefix(f"{module}.") for word in words} if word.isidentifier())


def _ends(block: Sequence[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], ast.Raise | ast.Return)


def _is_lookup(node: ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Load) and isinstance(node.slice, ast.Name)


def _is_namespace(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute) and node.attr == "__dict__":
        return dotted(getattr(node.value, "value", None)) == "sys.modules"
    return isinstance(node, ast.Call) and dotted(node.func) in _NAMESPACES and not node.args


def _unpacks_getter(node: ast.Assign) -> bool:
    return any(dotted(each) == "__getattr__" for each in getattr(node.targets[0], "elts", ()))


def _outermost(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    """Its statements, with each loop and each definition as one."""
    found = []
    for node in block:
        if isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            found += [inner for each in blocks(node) for inner in _outermost(each)]
        elif getattr(node, "name", "") not in ("__getattr__", "__dir__"):
            found.append(node)
    return found


def _writes_namespace(statement: ast.stmt) -> bool:
    """Also if it hands the namespace or the module's name to something that may write to it."""
    is_deferred = isinstance(statement, Function | ast.ClassDef)
    only_read: set[ast.AST] = set()
    for node in ast.walk(statement):
        name = dotted(node.func) if isinstance(node, ast.Call) else ""
        if name.endswith(_ONLY_READING) or _looks_up(node):
            only_read.update(ast.iter_child_nodes(node))
        elif node in only_read:
            continue
        elif (
            name == "globals"
            or (not is_deferred and (name in ("exec", "setattr") or _is_namespace(node)))
            or _hands_on_module(node, statement)
        ):
            return True
    return False


def _hands_on_module(node: ast.AST, statement: ast.stmt) -> bool:
    if isinstance(node, ast.Subscript) and isinstance(statement, Function | ast.ClassDef):
        return (dotted(node.value), dotted(node.slice)) == ("sys.modules", "__name__")
    is_whole = isinstance(statement, ast.Expr) and node is statement.value
    return is_whole and "__name__" in map(dotted, getattr(node, "args", ()))


def _looks_up(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load) and _is_namespace(node.value)
    is_view = isinstance(node, ast.Attribute) and node.attr in ("get", "items", "keys", "values", "copy")
    return is_view or isinstance(node, ast.Compare | ast.comprehension | ast.BinOp)


def _copies_names(statement: ast.stmt) -> bool:
    """A loop that binds the names in its table as they are."""
    made = (ast.JoinedStr, ast.BinOp)
    return isinstance(statement, ast.For) and not any(
        isinstance(node, made)
        or (isinstance(node, ast.Call) and not dotted(node.func).endswith(("attr", "globals")))
        for inner in statement.body
        for node in ast.walk(inner)
    )


def _adds_modules(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Store) and dotted(node.value) == "sys.modules"
    return isinstance(node, ast.Attribute) and dotted(node) in (
        "sys.meta_path",
        "sys.modules.update",
        "sys.modules.setdefault",
    )
