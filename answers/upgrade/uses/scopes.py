"""Python's scopes: what each binds, and what its names stand for."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from changegraph.answers.upgrade.uses.records import Name, Origin

_DEEPEST_ALIAS = 8
_MOST_BINDINGS = 8  # a name that is bound more often is a working variable
_LEAVES = frozenset({ast.Constant, ast.Load, ast.Store, str, type(None)})


class Binding(NamedTuple):
    line: int
    value: Name | ast.expr | None  # an import, an expression, or unknown
    always: bool = False  # under no condition, so it ends the earlier ones


class Scope:
    def __init__(self, parent: "Scope | None", node: ast.AST) -> None:
        self.parent, self.node = parent, node
        self.bindings: dict[str, list[Binding]] = {}
        self.stars: list[Name] = []
        self.imports: list[tuple[Name, int]] = []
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
            found = [item for item in self.resolve(node.func, depth + 1) if item[0][-1][:1].isupper()]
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
        return [item for base in plain for item in scope.parent.resolve(base)]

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
        for _, value, _ in bindings:
            if isinstance(value, tuple):
                found[value] = Origin.IMPORTED
            elif not (isinstance(value, ast.Constant) and value.value is None):  # a missing import's stand-in
                meanings = self.resolve(value, depth + 1) if value else []
                found.update(meanings)
                is_open |= not meanings
        return [(name, Origin.GUESSED if is_open or len(found) > 1 else how) for name, how in found.items()]


def scopes_of(tree: ast.Module) -> list[Scope]:
    scopes = [Scope(None, tree)]
    for scope in scopes:
        _Walk(scope, scopes).run()
    return scopes


class _Walk:
    """One pass over a scope, without recursion. It runs for every node, so it is kept lean."""

    def __init__(self, scope: Scope, scopes: list[Scope]) -> None:
        self._scope, self._scopes = scope, scopes
        body = getattr(scope.node, "body", [])
        self._pending: list[Any] = list(body) if isinstance(body, list) else [body]
        self._unconditional = set(self._pending)
        if isinstance(scope.node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            self._pending = list(ast.iter_child_nodes(scope.node))

    def run(self) -> None:
        pending = self._pending
        while pending:
            node = pending.pop()
            kind = type(node)
            if kind in _LEAVES:
                continue
            if visit := _VISITS.get(kind):
                visit(self, node)
                continue
            for field in kind._fields:
                child = getattr(node, field, None)
                if type(child) is list:
                    pending += child
                elif isinstance(child, ast.AST):
                    pending.append(child)

    def chain(self, node: ast.expr, call: ast.Call | None = None) -> None:
        base: ast.expr = node
        attributes: Name = ()
        while type(base) is ast.Attribute:
            attributes = (base.attr, *attributes)
            base = base.value
        if type(base) is not ast.Name:
            self._pending.append(base)
        if attributes or type(base) is ast.Name:
            self._scope.chains.append((base, attributes, node, call))

    def name(self, node: ast.Name) -> None:
        if type(node.ctx) is ast.Store:
            self._scope.bind(node.id, Binding(node.lineno, None))
        else:
            self._scope.chains.append((node, (), node, None))

    def call(self, node: ast.Call) -> None:
        self.chain(node.func, node)
        self._pending += node.args
        self._pending += [keyword.value for keyword in node.keywords]

    def subscript(self, node: ast.Subscript) -> None:
        if type(node.slice) is ast.Constant and type(node.slice.value) is str:
            self._scope.subscripts.append(node)
        self._pending += (node.value, node.slice)

    def assignment(self, node: ast.Assign | ast.AnnAssign) -> None:
        meaning = node.value
        if isinstance(node, ast.AnnAssign):
            self._pending.append(node.annotation)
            meaning = node.value if isinstance(node.value, ast.Constant) else node.annotation
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Name):
                line = node.end_lineno or node.lineno
                self._scope.bind(target.id, Binding(line, meaning, node in self._unconditional))
            else:
                self._pending.append(target)
        self._pending.append(node.value)

    def imported(self, node: ast.Import | ast.ImportFrom) -> None:
        module: Name = ()
        if isinstance(node, ast.ImportFrom):  # a relative import is the user's own, and matches nothing
            module = (".",) * bool(node.level) + tuple(filter(None, (node.module or "").split(".")))
        for alias in node.names:
            if alias.name == "*":
                self._scope.stars.append(module)
                self._scope.imports.append((module, node.lineno))
                continue
            name = (*module, *alias.name.split("."))
            bound = name if module or alias.asname else name[:1]
            self._scope.imports.append((name, alias.lineno))
            binding = Binding(node.lineno - 1, bound, node in self._unconditional)
            if all(b.value != bound for b in self._scope.bindings.get(alias.asname or bound[-1], [])[-1:]):
                self._scope.bind(alias.asname or bound[-1], binding)

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        inner, given = self.nested(node), node.args
        for argument in (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg):
            if argument:
                inner.bind(argument.arg, Binding(0, argument.annotation))
                self._pending.append(argument.annotation)
        self._pending += (*given.defaults, *given.kw_defaults)
        if not isinstance(node, ast.Lambda):
            self._scope.bind(node.name, Binding(node.lineno, None, node in self._unconditional))
            self._pending += (*node.decorator_list, node.returns)

    def class_(self, node: ast.ClassDef) -> None:
        self.nested(node)
        self._scope.bind(node.name, Binding(node.lineno, None, node in self._unconditional))
        self._pending += (*node.decorator_list, *node.bases, *node.keywords)

    def nested(self, node: ast.AST) -> Scope:
        self._scopes.append(Scope(self._scope, node))
        return self._scopes[-1]


_VISITS: dict[type, Callable[[_Walk, Any], object]] = {
    ast.Name: _Walk.name,
    ast.Attribute: _Walk.chain,
    ast.Call: _Walk.call,
    ast.Subscript: _Walk.subscript,
    ast.ClassDef: _Walk.class_,
    **dict.fromkeys((ast.Assign, ast.AnnAssign), _Walk.assignment),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _Walk.imported),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), _Walk.function),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), _Walk.nested),
}
