"""What the tests in a Python module come to once the library is upgraded."""

import ast
import operator
import re
import sys
from collections.abc import Callable, Container, Iterable
from enum import Enum, auto
from typing import Any

from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.records import Name
from changegraph.ontology import versions
from changegraph.ontology.interfaces import Presence

_OPERATORS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_WORD = re.compile(r"[A-Za-z_]\w*")
_VERSIONED = re.compile(r"version|(?:^|_)ver(?:_|$)|^find_spec$|^signature$|^getfullargspec$", re.IGNORECASE)
_FLAG = re.compile(r"(?:^|_)(?:HAS|HAVE|[LG][TE]|OLD|NEW|LEGACY|AVAILABLE|V?\d+|[A-Z]+\d+)(?:_|$)|(?:^|_)v\d")
_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9})*")
_INSTALLED = {"", "has", "have", "is", "available", "installed", "use"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_DEEPEST = 6


class Outcome(Enum):
    TRUE = auto()
    FALSE = auto()
    VERSIONED = auto()  # it depends on some version or feature, in a way that the code does not show
    UNRELATED = auto()

    @classmethod
    def of(cls, truth: bool) -> "Outcome":
        return cls.TRUE if truth else cls.FALSE

    def negated(self) -> "Outcome":
        return {Outcome.TRUE: Outcome.FALSE, Outcome.FALSE: Outcome.TRUE}.get(self, self)


class Conditions:
    def __init__(
        self, tree: ast.Module, library: Library, broken: Iterable[Name], failing: Container[ast.AST]
    ) -> None:
        """`failing` holds each `try` whose body has a broken reference."""
        self._library, self._failing = library, failing
        self._broken = {name[-1] for name in broken}
        self._imports: dict[str, Name] = {}
        self._values: dict[tuple[ast.AST, str], list[ast.expr | None]] = {}  # None for what is unknown
        self._tried: dict[tuple[ast.AST, str], tuple[ast.Try, bool]] = {}  # with what its handler sets
        self._tree = tree
        self._functions: dict[ast.AST, ast.AST] = {}  # the one that each node is in, or the module
        for node in ast.walk(tree):
            scope = node if isinstance(node, _FUNCTIONS) else self._functions.get(node, tree)
            self._functions.update(dict.fromkeys(ast.iter_child_nodes(node), scope))
            self._bind(node, scope)

    def _bind(self, node: ast.AST, scope: ast.AST) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = (getattr(node, "module", None) or "").split(".")
            for alias in node.names:
                full = tuple(filter(None, (*module, *alias.name.split("."))))
                is_whole = alias.asname or isinstance(node, ast.ImportFrom)
                self._imports[alias.asname or alias.name.partition(".")[0]] = full if is_whole else full[:1]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._values.setdefault((scope, getattr(target, "id", "")), []).append(node.value)
        elif isinstance(node, ast.arg):
            self._values[scope, node.arg] = [None]
        elif isinstance(node, ast.Try):
            for each in (each for handler in node.handlers for each in handler.body):
                if isinstance(each, ast.Assign) and isinstance(each.value, ast.Constant):
                    self._tried[scope, getattr(each.targets[0], "id", "")] = node, bool(each.value.value)

    def _variable(self, name: ast.Name) -> tuple[ast.AST, str]:
        local = (self._functions.get(name, self._tree), name.id)
        return local if local in self._values else (self._tree, name.id)

    def _value(self, name: ast.Name) -> ast.expr | None:
        """That of a name which is set once."""
        values = self._values.get(self._variable(name), [])
        return values[0] if len(values) == 1 else None

    def outcome(self, test: ast.expr, depth: int = 0) -> Outcome:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.outcome(test.operand, depth).negated()
        if isinstance(test, ast.BoolOp):
            each = {self.outcome(value, depth) for value in test.values}
            decisive = Outcome.of(isinstance(test.op, ast.Or))
            return next(
                o for o in (decisive, Outcome.VERSIONED, Outcome.UNRELATED, decisive.negated()) if o in each
            )
        if isinstance(test, ast.Constant):
            return Outcome.of(bool(test.value))
        if isinstance(test, ast.Name | ast.Attribute):
            return self._flag(test, depth)
        if (
            isinstance(test, ast.Call)
            and getattr(test.func, "id", "") in ("hasattr", "getattr")
            and test.args[1:]
        ):
            return self._feature(*test.args[:2])
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Is | ast.IsNot):
            inner = self.outcome(test.left, depth)
            return inner if isinstance(test.ops[0], ast.IsNot) else inner.negated()
        words = self._words(test)
        if not any(map(_VERSIONED.search, words)) and not self._asks_for_broken(test):
            return Outcome.UNRELATED
        truth = self._version_test(test, words)
        return Outcome.VERSIONED if truth is None else Outcome.of(truth)

    def _flag(self, test: ast.Name | ast.Attribute, depth: int) -> Outcome:
        word = test.id if isinstance(test, ast.Name) else test.attr
        value = self._value(test) if isinstance(test, ast.Name) else None
        if word == "TYPE_CHECKING":
            return Outcome.FALSE
        if isinstance(test, ast.Name) and (tried := self._tried.get(self._variable(test))):
            attempt, fallback = tried
            if self._library.roots.isdisjoint(self._words(attempt.body[0])):
                return Outcome.UNRELATED
            return Outcome.of(fallback is (attempt in self._failing))
        if value and not isinstance(value, ast.Constant) and depth < _DEEPEST:
            return self.outcome(value, depth + 1)
        parts = set(word.lower().split("_"))
        own = parts & {root.lower() for root in self._library.roots}
        if own and parts - own <= _INSTALLED:
            return Outcome.UNRELATED
        is_flag = _FLAG.search(word) or (word.isupper() and (own or _VERSIONED.search(word)))
        return Outcome.VERSIONED if is_flag else Outcome.UNRELATED

    def _feature(self, owner: ast.expr, attribute: ast.expr) -> Outcome:
        word = str(attribute.value) if isinstance(attribute, ast.Constant) else ""
        first, *rest = ast.unparse(owner).split(".")
        name, comparison = (*self._imports.get(first, ("",)), *rest, word), self._library.comparison
        if not self._library.owns(name[0]):
            return Outcome.VERSIONED if word in self._broken else Outcome.UNRELATED
        presence = comparison.new.find(name).presence if comparison and word else Presence.HIDDEN
        if presence in (Presence.PRESENT, Presence.ABSENT):
            return Outcome.of(presence is Presence.PRESENT)
        return Outcome.FALSE if word in self._broken else Outcome.VERSIONED

    def _asks_for_broken(self, test: ast.expr) -> bool:
        """As in `"soak" in dir(mill)`."""
        is_membership = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.In | ast.NotIn)
        return is_membership and getattr(getattr(test, "left", None), "value", None) in self._broken

    def _words(self, node: ast.AST, depth: int = 0) -> set[str]:
        """Those of an expression, and of what its names stand for."""
        words = set(_WORD.findall(ast.unparse(node)))
        for name in (name for name in ast.walk(node) if isinstance(name, ast.Name)):
            words.update(self._imports.get(name.id, ()))
            if (value := self._value(name)) and depth < 2:
                words |= self._words(value, depth + 1)
        return words

    def _version_test(self, test: ast.expr, words: set[str]) -> bool | None:
        """A comparison of the library's version, or of Python's, with a literal."""
        if words & {*self._library.roots, self._library.name} and versions.order(self._library.version)[0]:
            actual = versions.numbers(self._library.version)
        elif {"sys", "version_info"} <= words:
            actual = sys.version_info[:3]
        else:
            return None
        if isinstance(test, ast.Call) and getattr(test.func, "attr", "") == "startswith" and test.args:
            start = getattr(test.args[0], "value", None)
            return ".".join(map(str, actual)).startswith(start) if isinstance(start, str) else None
        if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _OPERATORS):
            return None
        left, right = ast.unparse(test.left), ast.unparse(test.comparators[0])
        given = _NUMBERS.search(right.replace(", ", "."))
        if not given or (
            not left.endswith((")", "major", "[0]", "[:2]", "[:3]")) and "version" not in left.lower()
        ):
            return None
        literal = tuple(map(int, given[0].split(".")))
        if "minor" in left.lower() or "[1]" in left or isinstance(test.left, ast.Constant):
            return None
        is_cut = right.isdigit() or "[0]" in left or "[:2]" in left
        padded = literal if is_cut or right.startswith("(") else (*literal, 0, 0)[:3]
        return _OPERATORS[type(test.ops[0])](actual[: len(literal)] if is_cut else actual, padded)
