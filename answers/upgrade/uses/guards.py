"""Which of the broken references in a Python module are never reached, or have their error caught."""

import ast
from collections.abc import Iterator, Sequence

from changegraph.answers.upgrade.uses.conditions import Conditions, Outcome
from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.records import Broken, Failure, following_imports

_CAUGHT_BY = {
    Failure.MODULE: {"ModuleNotFoundError", "ImportError"},
    Failure.IMPORT: {"ImportError"},
    Failure.ATTRIBUTE: {"AttributeError"},
    Failure.CALL: {"TypeError"},
}
_DEFERRED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_NOT_TAKEN = (Outcome.FALSE, Outcome.VERSIONED)


def guarded(tree: ast.Module, broken: Sequence[Broken], library: Library) -> list[bool]:
    guards = _Guards(tree, broken, library)
    found = [guards.hold(each) for each in broken]
    return following_imports(broken, found)


class _Guards:
    def __init__(self, tree: ast.Module, broken: Sequence[Broken], library: Library) -> None:
        self._parents = {
            child: (node, field)
            for node in ast.walk(tree)
            for field, value in ast.iter_fields(node)
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST)
        }
        self._names = {(each.name[0], each.name[-1]) for each in broken}
        self._postpones_annotations = any(
            isinstance(node, ast.ImportFrom)
            and node.module == "__future__"
            and "annotations" in ast.unparse(node)
            for node in tree.body
        )
        self._failing_tries = {
            parent
            for each in broken
            for _, parent, field in self._above(each.reference.node)
            if field == "body"
        }
        self._conditions = Conditions(tree, library, (each.name for each in broken), self._failing_tries)

    def hold(self, broken: Broken) -> bool:
        is_deferred = False  # a function's body runs after the `try` around its definition has ended
        for child, parent, field in self._above(broken.reference.node):
            if self._is_skipped(child, parent, field):
                return True
            if field == "body" and not is_deferred and _catches(parent, broken.failure):
                return True
            is_deferred |= field == "body" and isinstance(parent, _DEFERRED)
        return False

    def _above(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, str]]:
        while node in self._parents:
            parent, field = self._parents[node]
            yield node, parent, field
            node = parent

    def _is_skipped(self, child: ast.AST, parent: ast.AST, field: str) -> bool:
        outcome = self._conditions.outcome
        if field in ("annotation", "returns"):
            return self._postpones_annotations
        siblings = getattr(parent, field)
        earlier = siblings[: siblings.index(child)] if isinstance(siblings, list) else []
        if isinstance(parent, ast.BoolOp):
            reached = (
                outcome(e) if isinstance(parent.op, ast.And) else outcome(e).negated() for e in earlier
            )
            return any(each in _NOT_TAKEN for each in reached)
        exits = (each for each in earlier if isinstance(each, ast.If) and _leaves(each.body))
        if any(
            outcome(each.test).negated() in _NOT_TAKEN and not _only_refuses(each, outcome(each.test))
            for each in exits
        ):
            return True
        if isinstance(parent, ast.If | ast.IfExp) and field != "test":
            return (outcome(parent.test) if field == "body" else outcome(parent.test).negated()) in _NOT_TAKEN
        if isinstance(parent, ast.Try) and field == "orelse":
            return parent in self._failing_tries
        if isinstance(parent, ast.Try) and isinstance(child, ast.ExceptHandler):
            # The fallback for an older version is not reached while the first choice works.
            is_fallback = not _names(child.type).isdisjoint(set().union(*_CAUGHT_BY.values()))
            imports = all(isinstance(each, ast.Import | ast.ImportFrom) for each in parent.body[:1])
            # `from other.packages.mill import soak` is the same library by another path.
            path = getattr(parent.body[0], "module", None) or ""
            tried = {
                (root, a.name) for root in path.split(".")[1:] for a in getattr(parent.body[0], "names", ())
            }
            is_vendored = not tried.isdisjoint(self._names)
            return (is_fallback or imports) and parent not in self._failing_tries and not is_vendored
        marks = (each for each in getattr(parent, "decorator_list", ()) if field == "body")
        tests = (
            each.args[0]
            for each in marks
            if "skipif" in ast.unparse(each).lower() and isinstance(each, ast.Call) and each.args
        )
        return any(outcome(test).negated() in _NOT_TAKEN for test in tests)


def _leaves(block: list[ast.stmt]) -> bool:
    return isinstance(block[-1], ast.Return | ast.Raise | ast.Continue | ast.Break)


def _only_refuses(test: ast.If, outcome: Outcome) -> bool:
    """A check of a minimum version protects nothing below it."""
    return isinstance(test.body[-1], ast.Raise) and outcome is Outcome.VERSIONED


def _catches(node: ast.AST, failure: Failure) -> bool:
    errors = {*_CAUGHT_BY[failure], "Exception", "BaseException"}
    if isinstance(node, ast.Try | ast.TryStar):
        handler = next((each for each in node.handlers if not each.type or errors & _names(each.type)), None)
        return bool(handler and not isinstance(handler.body[-1], ast.Raise))
    if isinstance(node, ast.With):
        managers = (_names(item.context_expr) for item in node.items)
        return any(names & {"suppress", "raises", "assertRaises"} and names & errors for names in managers)
    return False


def _names(node: ast.expr | None) -> set[str]:
    return (
        {getattr(each, "id", "") or getattr(each, "attr", "") for each in ast.walk(node)} if node else set()
    )
