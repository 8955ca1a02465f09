"""Finding the few commits of a long history whose messages may cite a name, or bear it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate

_NO_DIGITS = bytes(set(range(1, 256)) - set(b"0123456789"))


class Messages:
    """A name is looked for in a small extract of all messages: their subjects, or their digits."""

    def __init__(self, by_hash: Mapping[str, str]) -> None:
        self._hashes, self._texts = list(by_hash), list(by_hash.values())

    def holding(self, names: Iterable[str]) -> set[str]:
        """The commits that hold any of these hashes, numbers, ids or quoted subjects.

        >>> messages = Messages({"a": "Oil (#12)", "b": "Sift\\n\\nOil 1 of 2", "c": "Mend\\n\\nSee GH-12"})
        >>> sorted(messages.holding(["#12"])), sorted(messages.holding(['"Oil"']))
        (['a', 'c'], ['a'])
        """
        return {self._hashes[index] for name in names for index in self._places(name)}

    def _places(self, name: str) -> Iterable[int]:
        if name.startswith('"'):
            return self._subjects.holding(name.strip('"').encode())
        text = name.removeprefix("#")
        return (index for index in self._digits.holding(_digits(text)) if text in self._texts[index])

    @cached_property
    def _subjects(self) -> "_Extract":
        return _Extract("\0".join(text.partition("\n")[0] for text in self._texts).encode())

    @cached_property
    def _digits(self) -> "_Extract":
        return _Extract(_digits("\0".join(self._texts)))


class _Extract:
    """One text, with a NUL between any two messages' parts. Git allows none within a message."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._ends = list(accumulate(len(part) + 1 for part in text.split(b"\0")))

    def holding(self, needle: bytes) -> Iterator[int]:
        start = 0
        while (at := self._text.find(needle, start)) >= 0:
            yield (index := bisect_right(self._ends, at))
            start = self._ends[index]


def _digits(text: str) -> bytes:
    return text.encode().translate(None, _NO_DIGITS)
