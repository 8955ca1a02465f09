"""Whether a reference that worked with one version's code can work with another's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from changegraph.answers.upgrade.uses.records import Call, Failure, Name, Origin, Reference, Target
from changegraph.ontology.interfaces import Found, Interface, Member, Presence, is_gone
from changegraph.ontology.packages import Code
from changegraph.ontology.signatures import Signature, signature_of

_GONE = {True: "is gone", False: "may be gone"}
_SHOWN = (Presence.PRESENT, Presence.SERVED)
_UNTOLD = (Presence.HIDDEN, Presence.UNSTUBBED)
_END_OF_NAME = re.compile(r"[^\w.-]")


@dataclass(frozen=True, slots=True)
class Fault:
    name: Name  # up to the part that is gone; for an argument, its function
    failure: Failure
    is_sure: bool  # otherwise the later code no longer shows it, but may supply it at run time
    what: str  # the words that follow the name
    keyword: str | None = None

    @property
    def api(self) -> str:
        return ".".join((*self.name, *filter(None, [self.keyword])))


class Comparison:
    def __init__(self, before: Code, after: Code) -> None:
        self.before, self.after = before, after
        self.old, self.new = before.interface, after.interface
        self._has_new_dependencies = bool(_needed(after) - _needed(before))

    @cached_property
    def lost_members(self) -> dict[str, Name]:
        """The methods and attributes that are gone, where their name is telling and no other class has it."""
        kept = {word for _, member in _classes(self.new) for word in member.get("members", ())}
        return {
            word: (*owner, word)
            for owner, member in _classes(self.old)
            for word in member.get("members", ())
            if "_" in word.strip("_")
            and word[0] != "_"
            and word not in kept
            and word not in self.new.assigned
        }

    def entry_of(self, reference: Reference) -> tuple[Name, bool]:
        """The member of a module that it uses, if any, and whether the later code shows it.

        Nothing for one that has a fault.
        """
        steps = self.new.walk(reference.name, reference.modules)
        for count, step in enumerate(steps, 1):
            name = reference.name[:count]
            if step.member or step.presence is Presence.SERVED:
                return name, True
            if step.presence in _UNTOLD and self.old.find(name).presence in _UNTOLD:
                return name, False
        return (), False

    def faults(self, reference: Reference, *, is_importer: bool) -> Iterator[tuple[Fault, int]]:
        """Each with its line. `is_importer` tells whether the reference's file imports the package."""
        if reference.origin is Origin.ATTRIBUTE and is_importer and not reference.is_assigned:
            lost = (self.lost_members[word] for word in reference.name if word in self.lost_members)
            for member in lost:
                is_sure = self.new.find(member).presence is Presence.ABSENT
                yield Fault(member, Failure.ATTRIBUTE, is_sure, _GONE[is_sure]), reference.line
        name = reference.name[:-1] if reference.is_assigned else reference.name
        if not name or name[0] not in self.old.modules or reference.origin not in Origin.resolved():
            return
        was, now = self.old.walk(name, reference.modules), self.new.walk(name, reference.modules)
        if now[-1].presence is not Presence.PRESENT:
            if fault := self._missing(reference, was[: len(now)], now):
                yield fault, reference.line
        elif fault := self._misused(reference, was[-1], now[-1]):
            yield fault, reference.line
        elif reference.call and len(was) == len(now):
            yield from self._misfits(reference, reference.call, was[-1], now[-1])

    def respelled(self, reference: Reference, target: Target, *, is_faulty: bool) -> Reference | None:
        """The reference under the name that the notes use for it; None if the two are different things."""
        wanted = self.old.find(target.name) if len(target.name) > 1 else None
        if not wanted or wanted.presence is not Presence.PRESENT or reference.origin not in Origin.resolved():
            return reference
        steps = self.old.walk(reference.name)
        # Retiring one alias leaves the others.
        is_shared = is_faulty or not target.is_retired or ".".join(wanted.home) == ".".join(target.name)
        for count, step in enumerate(steps, 1):
            if step.home == wanted.home and is_shared:
                return replace(reference, name=(*target.name, *reference.name[count:]))
        is_inside = reference.name[: len(target.name)] == target.name
        return reference if is_inside or steps[-1].presence is not Presence.PRESENT else None

    def still_has(self, name: Name) -> bool:
        return bool(name) and self.new.find(name).presence in _SHOWN

    def has_lost(self, name: Name) -> bool:
        return bool(name) and self.old.find(name).presence in _SHOWN and not self.still_has(name)

    def is_untold(self, name: Name) -> bool:
        """Whether the earlier version may have had it, and the later one's code does not tell."""
        return self.old.find(name).presence is not Presence.ABSENT and self.new.find(name).presence in _UNTOLD

    def passes_by_position(self, reference: Reference, keyword: str) -> bool | None:
        """None where the code does not show the function."""
        signature = signature_of(self.old, self.old.find(reference.name))
        if not (signature and reference.call):
            return None
        return keyword in signature.positional[: len(reference.call.positional)]

    def _missing(self, reference: Reference, was: list[Found], now: list[Found]) -> Fault | None:
        before, after, name = was[-1], now[-1], reference.name[: len(now)]
        owner = now[-2] if len(now) > 1 else None
        is_type = before.member and before.member["sort"] == "type"
        if is_type and self.new.modules.get(name[0], {}).get("is_untyped"):
            return None  # its types may be a package of their own now
        was_shown = len(was) == len(now) and before.presence in _SHOWN
        # Only a module's own code tells for sure what it lacks.
        is_sure = is_gone(before, after) and (was_shown or not (owner and owner.member))
        if not (is_sure or (was_shown and after.presence in _UNTOLD and self._is_own(owner, name[-1]))):
            return None
        if self._has_new_dependencies and before.file.endswith(".py") and not (owner and owner.file):
            is_sure = False  # a whole top-level package may have moved to one of them
        is_imported = Failure.MODULE if len(now) <= reference.modules else Failure.IMPORT
        return Fault(name, is_imported if reference.is_import else Failure.ATTRIBUTE, is_sure, _GONE[is_sure])

    def _misused(self, reference: Reference, before: Found, after: Found) -> Fault | None:
        """What is still there, but is now a module of another sort."""
        name = reference.name
        if reference.call and _is_namespace(self.new, after) and not _is_namespace(self.old, before):
            return Fault(name, Failure.CALL, True, "is no longer a function")
        was, now = (each.modules[name[0]] for each in (self.old, self.new))
        if reference.is_required and now.get("is_import_only") and not was.get("is_import_only"):
            return Fault(name[:1], Failure.MODULE, True, "can no longer be required")
        if reference.is_required and now.get("is_esm") and not was.get("is_esm"):
            return Fault(
                name[:1], Failure.MODULE, False, "is now an ES module, which older Node.js cannot require"
            )
        return None

    def _is_own(self, owner: Found | None, word: str) -> bool:
        """Not so for a member that another package's class, or an assignment, probably supplies."""
        if not (owner and owner.member):
            return True
        is_inside = all(each.member and each.member["sort"] == "class" for each in self.new.lineage(owner))
        return is_inside and word not in self.new.assigned

    def _misfits(
        self, reference: Reference, call: Call, before: Found, after: Found
    ) -> Iterator[tuple[Fault, int]]:
        was, now = signature_of(self.old, before), signature_of(self.new, after)
        is_class = bool(after.member and after.member["sort"] == "class")
        if not (was and now) or (is_class and reference.origin is Origin.INSTANCE):
            return
        name, is_sure = reference.name, not now.may_adapt(was)
        for keyword, (_, line) in call.keywords.items():
            is_swallowed = keyword in was.keywords and keyword not in now.keywords and now.takes_any
            if is_swallowed or (now.unknown([keyword]) and not was.unknown([keyword])):
                is_refused = is_sure and not is_swallowed
                what = f"{'no longer takes' if is_refused else 'may no longer take'} `{keyword}`"
                yield Fault(name, Failure.CALL, is_refused, what, keyword), line
        count = len(call.positional)
        if not (
            call.is_open or call.is_spread or was.lacking(count, call.keywords) or now.unknown(call.keywords)
        ):
            for keyword in now.lacking(count, call.keywords):
                yield Fault(name, Failure.CALL, is_sure, f"now requires `{keyword}`", keyword), reference.line
        passes_self = len(after.home) > 2 and reference.origin is not Origin.INSTANCE and not is_class
        if not call.is_spread and now.overflows(count - passes_self) and not was.overflows(count):
            yield Fault(name, Failure.CALL, is_sure, _fewer(now)), reference.line


def _is_namespace(interface: Interface, found: Found) -> bool:
    """A module whose code shows all of it, and which therefore cannot be called."""
    is_module = found.presence is Presence.PRESENT and not found.member
    return is_module and interface.step(found, "call").presence is Presence.ABSENT


def _classes(interface: Interface) -> Iterator[tuple[Name, Member]]:
    for name, module in interface.modules.items():
        members = module.get("members", {}).items()
        yield from (
            ((name, word), member) for word, member in members if "members" in member and word[0] != "_"
        )


def _fewer(signature: Signature) -> str:
    return f"takes at most {len(signature.positional)} by position"


def _needed(code: Code) -> set[str]:
    return {_END_OF_NAME.split(line)[0].lower() for line in code.required}
