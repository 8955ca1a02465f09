"""What is looked for in code, and what the readers of code find."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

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
    GUESSED = auto()  # one of several things that the name may be bound to
    ATTRIBUTE = auto()  # of an object whose type is unknown
    ENVIRONMENT = auto()  # a variable that is read or set by name
    TOKEN = auto()  # in a language that is not parsed
    SETTING = auto()  # a variable or flag in a script or a configuration file


@dataclass(frozen=True, slots=True)
class Call:
    keywords: Mapping[str, tuple[str | None, int]] = field(default_factory=dict)  # literal value, and line
    positional: tuple[str | None, ...] = ()  # the names of the variables passed
    is_open: bool = False  # it passes `**options`


@dataclass(frozen=True, slots=True)
class Reference:
    name: Name
    origin: Origin
    line: int
    call: Call | None = None
    is_import: bool = False
