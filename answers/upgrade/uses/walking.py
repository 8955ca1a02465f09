"""One pass over a Python module, which fills its scopes."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from changegraph.answers.upgrade.uses.records import Name
from changegraph.answers.upgrade.uses.scopes import Binding, Scope

_LEAVES = frozenset({ast.Constant, ast.Load, ast.Store, str, type(None)})
_WORD = re.compile(r"\w+")


def scopes_of(tree: ast.Module, lines: Sequence[str], words: frozenset[str]) -> Iterator[Scope]:
    """Outer ones first. A function whose text has no name that could lead to `words` is not entered."""
    scopes = [Scope(None, tree)]
    leads: dict[Scope | None, frozenset[str]] = {None: words}
    has_star = False
    for scope in scopes:
        node, waiting = scope.node, len(scopes)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not has_star:
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            if leads[scope.parent].isdisjoint(_WORD.findall(text)):
                continue
        _Walk(scope, scopes).run()
        has_star |= any(words.intersection(star) for star in scope.stars)
        if len(scopes) > waiting:
            own = scope.leading_to(words)
            leads[scope] = leads[scope.parent] | own if own else leads[scope.parent]
        yield scope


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
                self._scope.bind(
                    target.id, Binding(line, meaning, node in self._unconditional, meaning is not node.value)
                )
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
                self._scope.imports.append((module, len(module), alias))
                continue
            name = (*module, *alias.name.split("."))
            bound = name if module or alias.asname else name[:1]
            self._scope.imports.append((name, len(module or name), alias))
            binding = Binding(node.lineno - 1, bound, node in self._unconditional)
            if all(b.value != bound for b in self._scope.bindings.get(alias.asname or bound[-1], [])[-1:]):
                self._scope.bind(alias.asname or bound[-1], binding)

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        inner, given = self.nested(node), node.args
        for argument in (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg):
            if argument:
                inner.bind(argument.arg, Binding(0, argument.annotation, is_type=True))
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
