"""What the sources lack for one span. Silence about a release must never read as safety."""

from collections.abc import Iterator
from itertools import pairwise

from changegraph.answers.coverage import (
    coverage_notes,
    known_until,
    missing_note,
    missing_releases,
    window_notes,
)
from changegraph.answers.packages import Ingested
from changegraph.answers.upgrade.span import Span
from changegraph.graph.selection import UNRELEASED
from changegraph.language.phrases import counted
from changegraph.ontology import keys, versions
from changegraph.ontology.packages import Listing
from changegraph.ontology.records import HISTORY
from changegraph.ontology.versions import numbers

_LONGEST_GAP = 30  # a wider jump is a change of numbering
_FIRST_YEAR = 20  # from here on a major version is likely a year, whose months need not all ship


def missing(span: Span, ingested: Ingested | None) -> list[str]:
    inside = [key for key in span.covered if span.contains(key)]
    if ingested and not span.covered and not span.members:
        unnoted = ingested.listing.package.without_notes(ingested.listing.repository)
        return [*_uncompared(span, ingested), unnoted]
    listing = ingested.listing if ingested and ingested.listing.latest else None  # one from an index
    absent = _unnoted(span, listing) if listing else _absent_versions(span)
    notes = [missing_note(span.owner, absent)] if absent else []
    horizon = coverage_notes(span.catalog, [span.project], ())
    notes += [note for note in coverage_notes(span.catalog, [span.project], inside) if note not in horizon]
    notes += [
        f"{coverage.source} was read only in part."
        for coverage in span.catalog.coverage
        if span.project in coverage.projects and not coverage.releases and coverage.is_partial
    ]
    return [
        *_uncompared(span, ingested),
        *notes,
        *_unread(span),
        *([] if listing else _late_start(span)),
        *_unplaced(span),
    ]


def bounds(span: Span, ingested: Ingested | None) -> Iterator[str]:
    """How the ends were read."""
    published = ingested and ingested.listing.get(span.up_to)
    if published and published.yanked is not None:
        yield f"{span.up_to} is yanked or deprecated on its index: {published.yanked or 'no reason is given'}"
    series = span.up_to.split(".")
    patches = [
        name
        for name in _names(span)
        if len(series) == 2 and numbers(name)[:2] == numbers(span.up_to)[:2] and numbers(name)[2]
    ]
    if patches:
        yield f"{span.up_to} is read as {span.up_to}.0; the latest patch known is {patches[-1]}."
    if by_date := sum(not node.releases for node in span.members.values()) * (span.up_to != UNRELEASED):
        yield f"Placed in this range by date alone: {counted(by_date)}."
    if horizon := known_until(span.catalog, span.project):
        yield f"{span.project} is known up to {horizon}; later fixes and reverts are not."


def _uncompared(span: Span, ingested: Ingested | None) -> Iterator[str]:
    if not ingested or span.up_to == UNRELEASED:
        return
    read, package = set(map(versions.order, ingested.listing.read)), ingested.listing.package
    if lacking := [package.at(end) for end in (span.after, span.up_to) if versions.order(end) not in read]:
        yield f"The code was not compared. Run `changegraph ingest {' '.join(lacking)}`."


def _unnoted(span: Span, listing: Listing) -> list[str]:
    """An index tells which versions exist, where the numbering only suggests it."""
    final = (each.version for each in listing.published if not versions.is_prerelease(each.version))
    inside = (version for version in final if span.contains(keys.release(span.owner, version)))
    return [version for version in inside if not span.is_covered(version)]


def _names(span: Span) -> list[str]:
    return [keys.parts_of(key).name for key in span.covered]


def _absent_versions(span: Span) -> list[str]:
    is_project = span.owner == span.project
    absent = missing_releases(span.catalog, span.project, span.after, span.up_to) if is_project else []
    ends = [span.after] if span.up_to == UNRELEASED else [span.after, span.up_to]
    inside = [keys.parts_of(key).name for key in span.covered if span.contains(key)]
    for earlier, later in pairwise(sorted({numbers(name) for name in (*ends, *inside)})):
        first = earlier[2] + 1 if earlier[:2] == later[:2] else 0
        if later[2] - first <= _LONGEST_GAP and f"{later[0]}.{later[1]}" not in absent:
            absent += [f"{later[0]}.{later[1]}.{patch}" for patch in range(first, later[2])]
        if earlier[0] < later[0] <= earlier[0] + _LONGEST_GAP:
            absent += [f"{major}.x" for major in range(earlier[0] + 1, later[0])]
            if later[0] < _FIRST_YEAR:
                absent += [f"{later[0]}.{minor}" for minor in range(min(later[1], _LONGEST_GAP))]
    series = "{}.{}".format(*numbers(span.up_to))
    if span.up_to != UNRELEASED and not span.is_covered(span.up_to) and series not in absent:
        absent.append(span.up_to)
    return sorted(set(absent), key=versions.order)


def _unread(span: Span) -> list[str]:
    """A history that begins within the span, with no release notes to stand in for the rest."""
    documents = (coverage for coverage in span.catalog.coverage if coverage.format != HISTORY)
    noted = (key for coverage in documents for key in coverage.releases if key in span.covered)
    if any(map(span.contains, noted)):
        return []
    return window_notes(span.catalog, span.project, span.date_of(span.after))


def _late_start(span: Span) -> Iterator[str]:
    """The numbering cannot tell how far an older series went on."""
    names = _names(span)
    if not names:
        days = sorted(node.date for node in span.members.values() if node.date)
        dated = f", dated {days[0]} to {days[-1]}" if days else ""
        yield (
            f"No source holds a release of {span.owner}: this rests on the {counted(len(span.members))} "
            f"described{dated}, which may not be all since {span.after}."
        )
    elif numbers(names[0])[0] > numbers(span.after)[0]:
        yield f"The sources begin at {names[0]}; later {numbers(span.after)[0]}.x releases may be missing."


def _unplaced(span: Span) -> Iterator[str]:
    """Changes without a release that a span ending before the newest notes might still hold."""
    if span.up_to == UNRELEASED or span.is_covered(span.up_to):
        return
    cut = span.date_of(span.up_to)
    left = [
        key
        for key, node in span.changes.items()
        if span.is_unplaced(node) and not (cut and node.date) and not span.has(span.after, key)
    ]
    if left:
        yield f"Left out, as in no known release: {counted(len(left))}. The target '{UNRELEASED}' has them."
