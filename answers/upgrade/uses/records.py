"""What is looked for in code, and what the readers of code find."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from changegraph.graph.catalog.rows import api_path

Name = tuple[str, ...]


def name_of(written: str) -> Name:
    return tuple(api_path(written))


@dataclass(frozen=True, slots=True)
class Target:
    name: Name  # as full as the notes give it; empty for an argument of an unnamed function
    keyword: str | None = None  # only the calls that pass this
    value: str | None = None  # and only with this value
    is_default: bool = False  # only the calls that leave `keyword` out
    is_positional: bool = False  # only the calls that pass `keyword` by position
    is_retired: bool = False  # removed or deprecated, with all that is under it
    is_removed: bool = False  # a text states that it is gone
    is_inferred: bool = False  # only a doubtful reading names it
    is_method: bool = False  # the notes call it one
    is_sure: bool = True  # the notes say that it changed, and do not only name it
    spared: frozenset[Name] = frozenset()  # its replacements
    separator: str = "."

    def __str__(self) -> str:
        name = self.separator.join(self.name)
        if self.keyword is None or self.is_default:
            return name
        return f"{name}({self.keyword}={self.value or '…'})" if name else f"{self.keyword}="


class Origin(Enum):
    IMPORTED = auto()  # resolved through the file's imports
    INSTANCE = auto()  # the same, by way of an object of an imported class
    GUESSED = auto()  # one of several things that the name may be bound to
    ATTRIBUTE = auto()  # of an object whose type is unknown
    ENVIRONMENT = auto()  # a variable that is read or set by name
    TOKEN = auto()  # in a language that is not parsed
    SETTING = auto()  # a variable or flag in a script or a configuration file

    @classmethod
    def resolved(cls) -> tuple["Origin", ...]:
        return cls.IMPORTED, cls.INSTANCE, cls.GUESSED


class Failure(Enum):
    """How a line fails, which decides what can catch it."""

    MODULE = auto()
    IMPORT = auto()
    ATTRIBUTE = auto()
    CALL = auto()


@dataclass(frozen=True, slots=True)
class Call:
    keywords: Mapping[str, tuple[str | None, int]] = field(default_factory=dict)  # literal value, and line
    positional: tuple[str | None, ...] = ()  # the names of the variables passed
    is_open: bool = False  # it passes `**options`
    is_spread: bool = False  # it passes `*values`


@dataclass(frozen=True, slots=True)
class Reference:
    name: Name
    origin: Origin
    line: int
    call: Call | None = None
    is_import: bool = False
    modules: int = 0  # how many of its parts an import takes as modules
    is_assigned: bool = False  # its last part is set, so need not exist
    is_required: bool = False  # loaded by `require`
    node: Any = field(default=None, compare=False)  # in the file's syntax tree


class Broken(NamedTuple):
    reference: Reference
    name: Name  # what is gone
    failure: Failure


def following_imports(broken: Sequence[Broken], are_guarded: Sequence[bool]) -> list[bool]:
    """The uses of an imported name share its import's fate: it has a fallback, or the file does not load."""
    pairs = list(zip(broken, are_guarded, strict=True))
    imports: dict[Name, bool] = {}
    for each, is_guarded in pairs:
        if each.reference.is_import:
            imports[each.name] = imports.get(each.name, True) and is_guarded
    return [own if each.reference.is_import else imports.get(each.name, own) for each, own in pairs]
