"""The order of releases. Versions are stored as strings and compared here."""

import re
from functools import lru_cache

VersionOrder = tuple[tuple[int, ...], int, tuple[int, ...], str]

_VERSION = re.compile(r"[vV]?(?P<numbers>\d{1,18}(?:\.\d{1,18})*)(?P<rest>.*)", re.DOTALL)
_FINAL = 0
_STAGES = {"dev": -5, "a": -4, "alpha": -4, "b": -3, "beta": -3, "pre": -2, "preview": -2, "c": -1, "rc": -1}
_STAGE = re.compile(r"[-_.~]?(?P<word>[a-z]*)(?P<count>\d?)")


@lru_cache(maxsize=1 << 12)
def order(version: str) -> VersionOrder:
    """A sort key; two spellings of one version get the same.

    >>> order("2.9") == order("v2.9.0") and order("2.10rc1") < order("2.10") < order("2.10.post1")
    True
    """
    match = _VERSION.fullmatch(version.strip())
    if not match:
        return (), _FINAL, (), version
    numbers = [int(part) for part in match["numbers"].split(".")]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    rest = match["rest"].lower()
    stage = _STAGE.match(rest)
    assert stage is not None  # every part of the pattern is optional
    # A lone letter with no count is a patch, as in 1.1.1a.
    is_patch = len(stage["word"]) == 1 and not stage["count"]
    rank = _FINAL if not rest else 1 if is_patch else _STAGES.get(stage["word"], 1)
    counts = tuple(int(digits) for digits in re.findall(r"\d{1,18}", rest))
    return tuple(numbers), rank, counts, "" if rank < _FINAL else re.sub(r"[\W\d_]", "", rest)


def numbers(version: str) -> tuple[int, int, int]:
    """Major, minor and patch; 0 for each that it lacks."""
    major, minor, patch, *_ = (*order(version)[0], 0, 0, 0)
    return major, minor, patch


def is_prerelease(version: str) -> bool:
    return order(version)[1] < _FINAL
