"""Code fences and comments that were never closed. Each would swallow the releases below it."""

import re
from collections.abc import Sequence

from changegraph.ingest.readers.listings import FENCE
from changegraph.ingest.readers.releases import parse_title
from changegraph.ingest.readers.shapes import BULLET

_MARKED = re.compile(r"(?P<signs>#{1,6}|={1,4}) ?(?P<title>[^#=].*)")
_UNDERLINE = re.compile(r"(?P<sign>[-=~])(?P=sign){2,}\s*")
_LINK_TARGET = re.compile(r"\]\([^()]*\)")


def overrun(lines: Sequence[str], opening: int, closing: int | None) -> int | None:
    """The line at which a fence should have ended, if it was left open. `closing` is where it does end.

    A fence that the next one's opening closes shows itself by a release inside it, with fences that
    do not pair. A sample of a changelog has the release alone.
    """
    inside = range(opening + 1, len(lines) if closing is None else closing)
    release = _first_release(lines, inside)
    if closing is not None:
        fences = [FENCE.match(line) for line in lines[opening:]] if release else []
        own = fences[0]["fence"] if fences and fences[0] else ""
        alike = [(at, found) for at, found in enumerate(fences, opening) if found and found["fence"] == own]
        reopens = any(found["info"].strip() for at, found in alike if at in inside)
        if release is None or not (reopens or len(alike) % 2):
            return None
    resumed = (
        at
        for at in range(opening + 2, inside.stop if release is None else release)
        if lines[at].startswith("##") or (BULLET.match(lines[at]) and not lines[at - 1].strip())
    )
    return next(resumed, release)


def warning(name: str, line: int, what: str, resumed: int) -> str:
    """Lines count from 0."""
    return (
        f"{name}:{line + 1}: this {what} is never closed, so it was taken to end before line {resumed + 1}, "
        "and the releases and entries from there on are read. Close it."
    )


def _first_release(lines: Sequence[str], inside: range) -> int | None:
    """One that is marked as a release above is, since "# 1.2" may also be a comment in code."""
    marks = {at: mark for at in inside if (mark := _release_mark(lines, at))}
    if not marks:
        return None
    above = (mark for at in range(inside.start - 2, -1, -1) if (mark := _release_mark(lines, at)))
    own = next(above, None)
    return next((at for at, mark in marks.items() if mark == own or mark.startswith("##")), None)


def _release_mark(lines: Sequence[str], at: int) -> str | None:
    line = _LINK_TARGET.sub("]", lines[at][:400])
    if marked := _MARKED.match(line):
        return marked["signs"] if parse_title(marked["title"]) else None
    if at + 1 < len(lines) and (underline := _UNDERLINE.fullmatch(lines[at + 1])):
        return underline["sign"] if parse_title(line) else None
    title = parse_title(line) if line[:1].isalnum() and (at == 0 or not lines[at - 1].strip()) else None
    return "bare" if title and title.version and title.is_bare else None
