"""The order of releases. Versions are stored as strings and compared here.

`packaging` reads PEP 440 and `semver` reads SemVer. Neither compares with the other's versions, though one
project's tags and headings mix them (`v2.0.0-rc.1`, `2.0rc1`), so both readings become one key.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

VersionOrder = tuple[tuple[int, ...], int, str]  # the numbers, the stage, and the place within the stage

_VERSION = re.compile(
    r"v?(?:(?P<epoch>\d{1,4})[!:])?"
    r"(?P<numbers>(?:19|20)\d\d-\d\d-\d\d(?!\d)|\d{1,18}(?:\.\d{1,18})*)(?P<rest>.*)",
    re.DOTALL,
)
_EPOCH = 10**18  # counted into the first number, where it outweighs any major version
_EARLY, _FINAL, _LATE = -1, 0, 1
_IDENTIFIER = re.compile(r"[a-z]+|\d{1,18}")
_MEANS_FINAL = re.compile(r"[-._](?:final|release|ga|stable|lts)")
# Both standards would take these for pre-releases: OpenSSL's 1.1.1a, Ruby's 2.0.0-p648.
_PATCH = re.compile(r"[a-z]|[-._]?(?:p|pl|patch|post|rev|r|sp)[-.]?\d.*")
_BUILD_NUMBER = re.compile(r"\d{1,3}")  # Dart and Flutter release 0.5.0+1 after 0.5.0
_EARLY_WORDS = {"alpha", "beta", "dev", "pre", "preview", "rc", "milestone", "snapshot", "nightly", "canary"}
_SPELLED_OUT = {"a": "alpha", "b": "beta", "c": "rc", "cr": "rc", "m": "milestone"}


@lru_cache(maxsize=1 << 12)
def order(version: str) -> VersionOrder:
    """A sort key; two spellings of one version get the same.

    >>> order("2.9") == order("v2.9.0") and order("2.10rc1") < order("2.10") < order("2.10.post1")
    True
    """
    match = _VERSION.fullmatch(version.strip().lower())
    if not match:
        return (), _FINAL, version
    parts = [int(part) for part in re.split(r"[.-]", match["numbers"])]
    is_semantic = len(parts) == 3 and not match["epoch"]
    parts[0] += int(match["epoch"] or 0) * _EPOCH
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    suffix, _, build = match["rest"].partition("+")
    stage, identifiers = _stage(suffix, is_semantic)
    if build and (not is_semantic or _BUILD_NUMBER.fullmatch(build)):  # SemVer gives the rest no rank
        return tuple(parts), stage or _LATE, _ranked(identifiers) + _ranked(_IDENTIFIER.findall(build))
    return tuple(parts), stage, _ranked(identifiers) if stage else ""


def order_text(version: str) -> str:
    """`order` as text that sorts the same way."""
    parts, stage, place = order(version)
    return f"{''.join(map(_counted, parts))}-{stage + 5}-{place}"


def numbers(version: str) -> tuple[int, int, int]:
    """Major, minor and patch; 0 for each that it lacks."""
    major, minor, patch, *_ = (*order(version)[0], 0, 0, 0)
    return major % _EPOCH, minor, patch


def is_prerelease(version: str) -> bool:
    return order(version)[1] < _FINAL


def _stage(suffix: str, is_semantic: bool) -> tuple[int, Sequence[str]]:
    if not suffix or _MEANS_FINAL.fullmatch(suffix):
        return _FINAL, ()
    written = _IDENTIFIER.findall(suffix)
    if _PATCH.fullmatch(suffix):
        return _LATE, (_pep_440(suffix) if len(suffix) > 1 else None) or written
    if written[1:2] and written[1].isdigit():
        written[0] = _SPELLED_OUT.get(written[0], written[0])
    if suffix.startswith("-") and (is_semantic or not suffix[1:].isdigit()) and _is_semver(suffix):
        return _EARLY, written
    # PEP 440 reads "pre" as "rc", but a project that has both means two stages.
    identifiers = (None if "pre" in suffix else _pep_440(suffix)) or written
    is_early = suffix.startswith("~") or not _EARLY_WORDS.isdisjoint(identifiers[:1])
    return _EARLY if is_early else _LATE, identifiers


def _is_semver(suffix: str) -> bool:
    import semver

    return semver.Version.is_valid(f"0.0.0{suffix}")


def _pep_440(suffix: str) -> list[str] | None:
    from packaging.version import Version

    try:
        read = Version(f"0{suffix}")
    except ValueError:  # also for a number too long to convert
        return None
    letter, count = read.pre or ("", None)
    stages = ((_SPELLED_OUT.get(letter, letter), count), ("post", read.post), ("dev", read.dev))
    return [word for name, number in stages if number is not None for word in (name, str(number))]


def _ranked(identifiers: Sequence[str]) -> str:
    """Text that sorts as both standards ask: "dev", then the end, then numbers, then words."""
    ranks = (
        "0" if each == "dev" else f"2{_counted(int(each))}" if each.isdigit() else f"3{each}."
        for each in identifiers
    )
    return f"{''.join(ranks)}1"


def _counted(number: int) -> str:
    """A letter for its length comes first, so that 10 sorts after 9."""
    return f"{chr(64 + len(str(number)))}{number}"
