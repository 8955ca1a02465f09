"""What one version of a package lets code import and call, as it is stored. Part of the workspace format."""

import builtins
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Literal, NamedTuple, Required, TypedDict

Name = tuple[str, ...]

_DEEPEST = 24  # aliases and bases; this also ends a cycle


class Member(TypedDict, total=False):
    sort: Required[Literal["alias", "class", "function", "value", "type"]]
    line: int
    to: Sequence[str]  # what an alias stands for: a module, then its attributes
    bases: Sequence[Sequence[str]]
    takes: str  # a function's parameters: "sack,/,heat=,*,fan=,**"
    wrappers: Sequence[str]  # decorators that may change what it takes
    is_static: bool
    members: dict[str, "Member"]
    is_open: bool  # it may have members that its code does not show


class Module(TypedDict, total=False):
    file: str
    members: dict[str, Member]
    stars: Sequence[str]  # the modules whose names it takes over
    exports: Sequence[str]  # `__all__`, where it is a plain list
    is_open: bool  # it may have names that its code does not show
    served: Sequence[str]  # by its `__getattr__`, or by a loop
    refused: Sequence[str]  # its `__getattr__` raises an error for these
    stubbed: Sequence[str]  # what the stub of an open module declares
    adds_modules: bool  # it writes to `sys.modules`
    is_untyped: bool  # JavaScript without declarations, which shows no types
    is_esm: bool  # it has only an ES module, which `require` loads from Node.js 20.19 on
    is_import_only: bool  # `require` cannot load it


class Presence(Enum):
    PRESENT = auto()
    SERVED = auto()  # not defined, but supplied on request
    HIDDEN = auto()  # the code cannot tell
    UNSTUBBED = auto()  # the code cannot tell, and its stub lacks the name
    ABSENT = auto()


class Found(NamedTuple):
    presence: Presence
    home: Name  # where it is defined, or was looked for
    member: Member | None = None  # None for a module, and for what is not there
    file: str = ""
    is_stubbed: bool = False


class Interface:
    """Names resolve as they would at run time, through aliases, star imports and base classes."""

    def __init__(self, modules: dict[str, Module], assigned: Sequence[str] = ()) -> None:
        self.modules = modules
        self.assigned = frozenset(assigned)  # the attributes that some code sets on an object
        self._steps: dict[tuple[Name, str], Found] = {}

    @property
    def roots(self) -> frozenset[str]:
        """The names that it is imported by."""
        return frozenset(
            name for name in self.modules if name and name.rpartition(".")[0] not in self.modules
        )

    def walk(self, name: Sequence[str], modules: int = 0, depth: int = 0) -> list[Found]:
        """Each part of a name, up to the first that is not present. The first `modules` are imported."""
        if name[0] not in self.modules:
            return [Found(Presence.ABSENT, (name[0],))]
        steps = [self._module(name[0])]
        for index, part in enumerate(name[1:], 1):
            if steps[-1].presence is not Presence.PRESENT:
                break
            is_imported = index < modules
            steps.append(self._submodule(steps, part) if is_imported else self.step(steps[-1], part, depth))
        return steps

    def find(self, name: Sequence[str]) -> Found:
        return self.walk(name)[-1]

    def step(self, owner: Found, part: str, depth: int = 0) -> Found:
        if depth > _DEEPEST:
            return Found(Presence.HIDDEN, (*owner.home, part))
        if (owner.home, part) not in self._steps:
            self._steps[owner.home, part] = Found(Presence.ABSENT, (*owner.home, part))  # ends a cycle
            look = self._in_member if owner.member else self._in_module
            self._steps[owner.home, part] = look(owner, part, depth + 1)
        return self._steps[owner.home, part]

    def lineage(self, owner: Found, depth: int = 0) -> Iterator[Found]:
        """A class, then its bases. One of another package has no `member`."""
        yield owner
        for base in owner.member.get("bases", ()) if owner.member else ():
            steps = self.walk(base, depth=depth) if depth < _DEEPEST else []
            if steps and steps[-1].member and steps[-1].member["sort"] == "class":
                if steps[-1].home != owner.home:
                    yield from self.lineage(steps[-1], depth + 4)
            else:
                yield Found(Presence.HIDDEN, tuple(base))

    def names_in(self, module: str, depth: int = 0) -> set[str]:
        """What `from module import *` gives, as far as the code shows."""
        held = self.modules.get(module, {})
        if "exports" in held:
            return set(held["exports"])
        inner = (self.names_in(star, depth + 4) for star in held.get("stars", ()) if depth < _DEEPEST)
        return {name for name in held.get("members", ()) if not name.startswith("_")}.union(*inner)

    def _module(self, name: str) -> Found:
        return Found(Presence.PRESENT, (name,), None, self.modules[name].get("file", ""))

    def _submodule(self, steps: list[Found], part: str) -> Found:
        name = f"{steps[-1].home[0]}.{part}"
        if name in self.modules:
            return self._module(name)
        is_open = any(self.modules[step.home[0]].get("adds_modules") for step in steps)
        return Found(Presence.HIDDEN if is_open else Presence.ABSENT, (name,), None, steps[-1].file)

    def _in_module(self, owner: Found, part: str, depth: int) -> Found:
        name, home = owner.home[0], (*owner.home, part)
        module = self.modules[name]
        is_stubbed = part in module.get("stubbed", ())
        member = module.get("members", {}).get(part)
        if (inner := f"{name}.{part}") in self.modules and not (member and self._shadows(member, home)):
            is_replaced = inner in module.get("stars", ()) and part in self.names_in(inner)
            return self.step(self._module(inner), part, depth) if is_replaced else self._module(inner)
        if member:
            return self._followed(Found(Presence.PRESENT, home, member, owner.file), depth)._replace(
                is_stubbed=is_stubbed
            )
        starred = [self._in_star(star, part, depth) for star in module.get("stars", ())]
        if found := next((each for each in starred if each and each.presence is Presence.PRESENT), None):
            return found._replace(is_stubbed=is_stubbed)
        if part in module.get("served", ()):
            presence = Presence.SERVED
        elif part in module.get("refused", ()) or not (module.get("is_open") or any(starred)):
            presence = Presence.ABSENT
        else:
            presence = Presence.UNSTUBBED if "stubbed" in module else Presence.HIDDEN
        return Found(presence, home, None, owner.file)

    def _shadows(self, member: Member, home: Name) -> bool:
        """Whether a name hides the submodule of that name, as after `from .sift import sift`."""
        target = tuple(member.get("to", ()))
        return target[0] in self.modules and target != home if target else "line" in member

    def _in_star(self, star: str, part: str, depth: int) -> Found | None:
        if star not in self.modules:
            return Found(Presence.HIDDEN, (star, part))
        held = self.modules[star]
        is_private = part.startswith("_") and "__all__" not in held.get("members", ()) and star[0] != "<"
        if is_private or part not in held.get("exports", [part]):
            return None
        found = self.step(self._module(star), part, depth)
        return None if found.presence is Presence.ABSENT else found

    def _in_member(self, owner: Found, part: str, depth: int) -> Found:
        is_open = part in self.assigned or hasattr(object, part)
        for ancestor in self.lineage(owner, depth):
            if not ancestor.member:
                plain = getattr(builtins, ancestor.home[0], None) if len(ancestor.home) == 1 else None
                is_open |= plain is None or hasattr(plain, part)
            elif member := ancestor.member.get("members", {}).get(part):
                return self._followed(
                    Found(Presence.PRESENT, (*ancestor.home, part), member, ancestor.file), depth
                )
            else:
                is_open |= ancestor.member["sort"] != "class" or ancestor.member.get("is_open", False)
        return Found(Presence.HIDDEN if is_open else Presence.ABSENT, (*owner.home, part), None, owner.file)

    def _followed(self, found: Found, depth: int) -> Found:
        """An alias is there even if what it stands for is out of sight."""
        target = found.member.get("to") if found.member else None
        end = self.walk(target, depth=depth)[-1] if target else found
        return end if end.presence is Presence.PRESENT else found


def is_gone(before: Found, after: Found) -> bool:
    if after.presence is Presence.UNSTUBBED:
        return before.is_stubbed
    return after.presence is Presence.ABSENT and before.presence is not Presence.ABSENT
