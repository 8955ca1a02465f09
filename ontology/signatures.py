"""What a function or a class takes, and whether a call fits it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from changegraph.ontology.interfaces import Found, Interface

_ADAPTING = re.compile(r"deprec|renam|alias|compat|legacy|kwarg|param|arg", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Signature:
    positional: tuple[str, ...]
    keywords: frozenset[str]
    required: tuple[str, ...]
    takes_more: bool  # `*args`
    takes_any: bool  # `**options`
    wrappers: frozenset[str] = frozenset()

    def unknown(self, keywords: Collection[str]) -> list[str]:
        return [] if self.takes_any else [keyword for keyword in keywords if keyword not in self.keywords]

    def lacking(self, count: int, keywords: Collection[str]) -> list[str]:
        """What a call with `count` positional arguments must pass, and does not."""
        return [name for name in self.required if name not in (*self.positional[:count], *keywords)]

    def overflows(self, count: int) -> bool:
        return count > len(self.positional) and not self.takes_more

    def may_adapt(self, earlier: "Signature") -> bool:
        """Whether a decorator may still accept what the earlier one took."""
        return bool(self.wrappers - earlier.wrappers) or any(map(_ADAPTING.search, self.wrappers))


def signature_of(interface: Interface, found: Found) -> Signature | None:
    """A method's is without `self`; a class has that of its `__init__`. None where the code cannot tell."""
    member, is_method = found.member, len(found.home) > 2
    if member and member["sort"] == "class":
        member, is_method = None, True
        for ancestor in interface.lineage(found):
            members = ancestor.member.get("members", {}) if ancestor.member else {}
            member = members.get("__init__")
            if member or not ancestor.member or ancestor.member.get("wrappers") or "__new__" in members:
                break
        if found.member and found.member.get("is_open") and "__init__" not in found.member.get("members", {}):
            return None
    if not member or "takes" not in member:
        return None
    parameters = [word for word in member["takes"].split(",") if word]
    if is_method and not member.get("is_static") and parameters and not parameters[0].startswith("*"):
        parameters = parameters[1:]
    named = {index: word for index, word in enumerate(parameters) if word[0] not in "*/"}
    slash = parameters.index("/") if "/" in parameters else -1
    star = next((index for index, word in enumerate(parameters) if word[0] == "*"), len(parameters))
    return Signature(
        tuple(word.rstrip("=") for index, word in named.items() if index < star),
        frozenset(word.rstrip("=") for index, word in named.items() if index > slash),
        tuple(word for word in named.values() if not word.endswith("=")),
        "*args" in parameters,
        "**" in parameters,
        frozenset((*member.get("wrappers", ()), *(found.member or member).get("wrappers", ()))),
    )
