"""A Python package's API, read by griffe from the text of its modules. Nothing is imported."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import griffe

from changegraph.ingest.packages.python_lookups import Lookups
from changegraph.ingest.packages.python_outlines import UNREADABLE, Outline, parse
from changegraph.ontology.interfaces import Member, Module

_MODULE = re.compile(r"(?P<path>(?:\w+/)*\w+)(?:\.(?P<text>pyi?)|(?:\.[\w-]+)?\.(?:so|pyd)|\.pyx)")
_TESTS = re.compile(r"/tests/")
_ASSIGNED = re.compile(rb"\.(\w+) *(?::[^=\n]+)?= ")
_PLAIN_DECORATORS = {
    "staticmethod",
    "classmethod",
    "abstractmethod",
    "cache",
    "lru_cache",
    "final",
    "override",
}
_PLAIN_BASES = {"object", "Generic", "Protocol", "ABC"}
_MARKS = {griffe.ParameterKind.var_positional: "*args", griffe.ParameterKind.var_keyword: "**"}


def read_modules(files: Mapping[str, bytes]) -> tuple[dict[str, Module], list[str], list[str]]:
    """The modules, the attributes that their code assigns, and the files that did not parse."""
    places: dict[str, dict[str, str]] = {}
    for path in sorted(files):
        if found := _MODULE.fullmatch(path):
            name = found["path"].removesuffix("/__init__").replace("/", ".")
            places.setdefault(name, {})[found["text"] or "compiled"] = path
    reader = _Reader(files, places)
    modules = {name: reader.module(name) for name in places}
    for name in places:
        while (name := name.rpartition(".")[0]) and name not in modules:
            modules[name] = {}  # a namespace package
    return modules, sorted(reader.assigned), reader.unread


def is_code(path: str) -> bool:
    return path.endswith((".py", ".pyi")) and not _TESTS.search(path)


class _Reader:
    def __init__(self, files: Mapping[str, bytes], places: dict[str, dict[str, str]]) -> None:
        self._files, self._places = files, places
        self._lookups = Lookups({name: place["py"] for name, place in places.items() if "py" in place}, files)
        self._extensions = griffe.Extensions()
        read = (files[place["py"]] for place in places.values() if "py" in place)
        self.assigned = {word.decode() for code in read for word in _ASSIGNED.findall(code)}
        self.unread: list[str] = []

    def module(self, name: str) -> Module:
        place = self._places[name]
        code, stub = (self._read(name, place.get(kind)) for kind in ("py", "pyi"))
        module: Module = code or {"file": next(iter(place.values())), "is_open": True}
        if stub:
            declared, refused = stub.get("members", {}), module.get("refused", ())
            if declared and "__getattr__" not in declared and not stub.get("stars"):
                module["stubbed"] = sorted(declared)
            # A stub's signatures are often looser or stricter than the truth.
            known = {word: _unsigned(member) for word, member in declared.items() if word not in refused}
            module["members"] = known | module.get("members", {})
            module["stars"] = list(dict.fromkeys((*module.get("stars", ()), *stub.get("stars", ()))))
        return module

    def _read(self, name: str, path: str | None) -> Module | None:
        if not path or not is_code(path):
            return None
        try:
            outline = Outline(parse(self._files[path]), self._files[path], name, path)
            visitor = griffe.Visitor(name, Path(path), "", self._extensions)
            visitor.visit(outline.tree)
            members = dict(self._members(visitor.current.module))
        except UNREADABLE:
            self.unread.append(path)
            return None
        members = {word: Member(sort="value") for word in sorted(outline.bound)} | members
        module: Module = {"file": path, "members": members}
        if outline.stars:
            module["stars"] = outline.stars
        if outline.exports is not None:
            module["exports"] = outline.exports
        if path.endswith(".py"):
            if outline.is_dynamic or "__getattr__" in members:
                module.update(self._lookups.of(name, self._files[path]))
            is_lazy = "__getattr__" in members or module.get("is_open")
            for word in (*outline.deleted, *(() if is_lazy else outline.for_checkers - self.assigned)):
                members.pop(word, None)
        return module

    def _members(self, owner: griffe.Module | griffe.Class) -> Iterator[tuple[str, Member]]:
        for name, found in owner.members.items():
            if isinstance(found, griffe.Alias):
                yield (
                    name,
                    {"sort": "alias", "line": found.alias_lineno or 1, "to": self._split(found.target_path)},
                )
            elif isinstance(found, griffe.Class):
                yield name, self._class(found)
            elif isinstance(found, griffe.Function):
                yield name, _function(found)
            elif isinstance(found, griffe.Attribute) and isinstance(found.value, griffe.Expr):
                yield (
                    name,
                    {
                        "sort": "alias",
                        "line": found.lineno or 1,
                        "to": self._split(found.value.canonical_path),
                    },
                )
            else:
                yield name, {"sort": "value", "line": found.lineno or 1}
        for name in owner.overloads.keys() - owner.members.keys():
            yield name, {"sort": "function"}

    def _class(self, found: griffe.Class) -> Member:
        members = dict(sorted(self._members(found)))
        member: Member = {"sort": "class", "line": found.lineno or 1, "members": members}
        paths = [base if isinstance(base, str) else base.canonical_path for base in found.bases]
        if bases := [self._split(path) for path in paths if path.rpartition(".")[2] not in _PLAIN_BASES]:
            member["bases"] = bases
        if wrappers := _wrappers(found):
            member["wrappers"] = wrappers
        is_made = not str(found.keywords.get("metaclass", "ABCMeta")).endswith("ABCMeta")
        if is_made or {"__getattr__", "__getattribute__"} & members.keys() or set(wrappers) - {"dataclass"}:
            member["is_open"] = True
        return member

    def _split(self, path: str) -> list[str]:
        """The longest start that is a module, then the rest."""
        module, rest = path, list[str]()
        while module not in self._places and "." in module:
            module, _, last = module.rpartition(".")
            rest.insert(0, last)
        return [module, *rest]


def _function(found: griffe.Function) -> Member:
    words: list[str] = []
    previous = None
    for parameter in found.parameters:
        if previous is griffe.ParameterKind.positional_only and parameter.kind is not previous:
            words.append("/")
        if parameter.kind is griffe.ParameterKind.keyword_only and not {"*", "*args"} & set(words):
            words.append("*")
        mark = _MARKS.get(parameter.kind) if parameter.kind else None
        words.append(mark or parameter.name + "=" * (parameter.default is not None))
        previous = parameter.kind
    words += ["/"] * (previous is griffe.ParameterKind.positional_only)
    member: Member = {"sort": "function", "line": found.lineno or 1, "takes": ",".join(words)}
    if wrappers := _wrappers(found):
        member["wrappers"] = wrappers
    if "staticmethod" in found.labels:
        member["is_static"] = True
    return member


def _wrappers(found: griffe.Function | griffe.Class) -> list[str]:
    names = (decorator.callable_path.rpartition(".")[2] for decorator in found.decorators)
    return [name for name in names if name not in _PLAIN_DECORATORS]


def _unsigned(member: Member) -> Member:
    plain = member.copy()
    plain.pop("takes", None)
    if "members" in plain:
        plain["members"] = {name: _unsigned(inner) for name, inner in plain["members"].items()}
    return plain
