"""How the public API of one version of a package differs from an earlier one's."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from changegraph.ontology.interfaces import Found, Interface, Name, Presence, is_gone
from changegraph.ontology.signatures import signature_of

_BACKSTAGE = {"tests", "test", "conftest", "setup", "vendor", "vendored"}


class Shift(StrEnum):
    GONE = "gone"
    NEW = "new"
    ARGUMENT_GONE = "argument-gone"
    ARGUMENT_REQUIRED = "argument-required"


class Difference(NamedTuple):
    shift: Shift
    owner: str  # a module, class or function; empty for a top-level module
    name: str

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def differences(old: Interface, new: Interface) -> Iterator[Difference]:
    """What went with its module or class is not listed again."""
    for name, before, after in _pairs(old, new):
        owner = ".".join(name[:-1])
        if is_gone(before, after):
            yield Difference(Shift.GONE, owner, name[-1])
        elif (
            (was := signature_of(old, before))
            and (now := signature_of(new, after))
            and not now.may_adapt(was)
        ):
            renamed = dict(zip(now.positional, was.positional, strict=False))
            for keyword in now.unknown(sorted(was.keywords)):
                yield Difference(Shift.ARGUMENT_GONE, ".".join(name), keyword)
            for keyword in now.required:
                if keyword not in was.required and renamed.get(keyword) not in was.required:
                    yield Difference(Shift.ARGUMENT_REQUIRED, ".".join(name), keyword)
    for name, after, before in _pairs(new, old):
        if is_gone(after, before):
            yield Difference(Shift.NEW, ".".join(name[:-1]), name[-1])


def public_names(interface: Interface) -> Iterator[tuple[Name, Found]]:
    """Owners before their members, and short names first. A class is entered under its first name only."""
    entered: set[Name] = set()
    roots = interface.roots
    for module in sorted(interface.modules, key=lambda name: (name.count("."), name)):
        path = (module,) if module in roots else tuple(module.split("."))
        if not all(map(_is_public, path)) or path[0] not in roots or "file" not in interface.modules[module]:
            continue
        owner = interface.find((module,))
        yield path, owner
        for name in sorted(_offered(interface, module)):
            found = interface.step(owner, name)
            if found.presence is Presence.PRESENT and not found.member:
                continue  # a module, which has its own turn
            yield (*path, name), found
            if found.member and found.home not in entered:
                entered.add(found.home)
                for inner in filter(_is_public, found.member.get("members", ())):
                    yield (*path, name, inner), interface.step(found, inner)


def _pairs(own: Interface, other: Interface) -> Iterator[tuple[Name, Found, Found]]:
    for name, found in public_names(own):
        steps = other.walk(name)
        if len(steps) == len(name):
            yield name, found, steps[-1]


def _offered(interface: Interface, module: str) -> set[str]:
    """What a module only imports for its own use is no part of its API."""
    held = interface.modules[module]
    members, is_face = (
        held.get("members", {}),
        ".py" not in held.get("file", "") or "__init__" in held["file"],
    )

    def is_own(name: str) -> bool:
        target = members[name].get("to") if name in members else None
        return not target or (is_face and target[0] in interface.modules)

    defined = {name for name, member in members.items() if member["sort"] in ("class", "function")}
    listed = interface.names_in(module) | defined | set(held.get("served", ()))
    return {name for name in listed if _is_public(name) and (is_own(name) or name in held.get("exports", ()))}


def _is_public(name: str) -> bool:
    return not name.startswith(("_", "<")) and name not in _BACKSTAGE
