"""The short names of a package's notes, resolved against its real API."""

import re
from collections import defaultdict
from collections.abc import Iterable

from changegraph.ontology.differences import public_names
from changegraph.ontology.interfaces import Interface, Name

_WRITTEN = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+")


class Names:
    """A thing goes by its shortest public name. A spelling that fits two things resolves to neither."""

    def __init__(self, interfaces: Iterable[Interface]) -> None:
        self._by_leaf: dict[str, dict[Name, Name]] = defaultdict(dict)  # each spelling, and the shortest
        for interface in interfaces:
            shortest: dict[Name, Name] = {}
            for name, found in public_names(interface):
                self._by_leaf[name[-1]][name] = shortest.setdefault(found.home, name)

    def table(self, text: str) -> dict[str, str]:
        found = (
            (word, self._resolved(tuple(word.split(".")))) for word in sorted(set(_WRITTEN.findall(text)))
        )
        return {word: full for word, name in found if name and (full := ".".join(name)) != word}

    def _resolved(self, written: Name) -> Name | None:
        spellings = self._by_leaf.get(written[-1], {})
        if written in spellings:
            return None
        fitting = {name: shortest for name, shortest in spellings.items() if name[-len(written) :] == written}
        if len(written) == 1 and written[0].isalpha() and written[0].islower():
            # A plain word is as often an argument or a value as some class's method.
            fitting = {name: shortest for name, shortest in fitting.items() if len(name) == 2}
        things = set(fitting.values())
        return min(fitting, key=lambda name: (len(name), name)) if len(things) == 1 else None
