"""Which releases fixed, broke or changed something, and whom an entry credits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct.deeds import Deed, opening_deed, read_sentence
from changegraph.answers.direct.described import best_described, is_copy
from changegraph.answers.direct.events import life_of
from changegraph.answers.direct.query import Fact, Query, is_version, unrecorded
from changegraph.answers.direct.statements import Statement, holding, quoting, sentences_of, shipped
from changegraph.answers.direct.timeline import Timeline, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import Asked
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.words import phrase, words
from changegraph.graph.catalog import release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation

MOST_BRANCHES = 3
_OPENING_WORDS = 5
_CREDIT = re.compile(
    r"(?:\b(?:[Tt]hanks(?: to)?|[Bb]y)[ ,]+(?::user:`|\[?@)|\(\[?@)"
    r"(?P<name>\w[\w -]{0,38}?(?=`| <)|\w[\w-]{0,38})"
    r"(?P<for_report>[^.]{0,80}\b(?:report|suggest))?"
)


def fixed(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    """Also for "changed", and for whether a release is affected."""
    found = _fixes(finder, query, timeline)
    if not (fixes := _on_each_branch(found)):
        return quoting(finder.catalog, "In no known release", *found) if found else None
    verb = "fixed" if query.advisory or _is_fix(fixes[0]) else "changed"
    if query.kind is not Asked.CHANGED and verb != "fixed" and opening_deed(read_sentence(fixes[0].words)):
        return None
    verb = verb if query.kind is not Asked.CHANGED else "changed"
    releases = [each.release for each in fixes if each.release]
    opening = f"{verb} in {' and '.join(map(timeline.told, releases[:MOST_BRANCHES]))}"
    if query.is_polar and query.version:
        if not timeline.spans(query.version):
            return unrecorded(missing_note(timeline.project, [query.version]))
        has_it = any(timeline.holds(query.version, release) for release in releases)
        is_partial = not has_it and any(timeline.is_within(query.version, release) for release in releases)
        start = _culprit(finder, timeline, fixes[0])
        if query.kind is Asked.AFFECTED and start and not timeline.holds(query.version, start):
            opening = f"No, it began in {number_of(start)} and was {opening}"
        elif is_partial:
            opening = f"Only later releases of {query.version} have the fix: it was {opening}"
        else:
            agrees = has_it != (query.kind is Asked.AFFECTED)
            opening = f"{'Yes' if agrees else 'No'}, it was {'' if has_it else 'only '}{opening}"
    elif query.is_polar and query.kind is not Asked.AFFECTED:
        opening = f"Yes, it was {opening}"
    return quoting(finder.catalog, opening[0].upper() + opening[1:], *fixes)


def broke(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if not (fixes := _on_each_branch(_fixes(finder, query, timeline))):
        return None
    if not (culprit := _culprit(finder, timeline, fixes[0])):
        return Fact(None, notes=("No source says which release broke it.",))
    opening = f"Broken in {timeline.told(culprit)}, and fixed in {number_of(fixes[0].release or culprit)}"
    return quoting(finder.catalog, opening, *fixes)


def author(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    wanted = Deed.REMOVED if "remove" in query.classes else Deed.ADDED
    named = [] if "fix" in query.classes else life_of(finder, query, timeline.project).of(wanted)
    if not (change := next(iter(named), None) or best_described(finder, query, timeline.project)):
        return None
    credits = _CREDIT.finditer(change.excerpt.evidence.quote)
    if not (names := list(dict.fromkeys(match["name"] for match in credits if not match["for_report"]))):
        return Fact(None, notes=("The entry credits nobody, and the graph does not keep authors.",))
    return quoting(finder.catalog, f"The entry credits {', '.join(names[:MOST_BRANCHES])}", change)


def citing(finder: Finder, project: str, advisory: str) -> list[Statement]:
    """Sphinx's roles leave the prefix out of the text."""
    number = advisory.partition("-")[2].lower()
    held = holding(finder, project, [[phrase(number)]])
    held = held or shipped(finder, project, finder.catalog.excerpts_like(project, f"%{number}%"))
    spelt = re.compile(rf"{re.escape(number)}(?!\w)", re.IGNORECASE)
    return [each for each in held if spelt.search(each.excerpt.evidence.quote)]


def _fixes(finder: Finder, query: Query, timeline: Timeline) -> list[Statement]:
    """The change, and its copies on other branches."""
    catalog, project = finder.catalog, timeline.project
    if query.advisory:
        cited = [each for each in citing(finder, project, query.advisory) if each.release]
        cited = [each for each in cited if Kind.DEPRECATION not in each.excerpt.kinds]
        # A later entry may only refer to it.
        return [each for each in cited if each is cited[0] or _is_backport(each, cited[0])]

    def fits(change: Statement) -> object:
        if query.kind is Asked.BROKE:
            return _culprit(finder, timeline, change)
        return query.kind is Asked.CHANGED or not opening_deed(read_sentence(change.words)) or _is_fix(change)

    if not (best := best_described(finder, query, project, fits)):
        return []
    if query.kind is Asked.FIXED and not _is_fix(best):
        mending = best_described(finder, query, project, _is_fix)
        best = mending if mending and _is_fix(mending) else best
    backports = [
        e for e in catalog.edges_at(best.excerpt.keys, [Relation.BACKPORTS]) if e.basis is not Basis.INFERRED
    ]
    copies = shipped(
        finder,
        project,
        (x for e in backports for key in (e.subject, e.object) for x in catalog.describing(key)),
    )
    opening = phrase(" ".join(words(best.excerpt.text)[:_OPENING_WORDS]))
    alike = holding(finder, project, [[opening]]) if opening else []
    copies += (each for each in alike if is_copy(each.excerpt.text, best.excerpt.text))
    return [best, *(replace(each, words=best.words) for each in copies)]


def _is_backport(later: Statement, first: Statement) -> bool:
    return (
        is_copy(later.excerpt.text, first.excerpt.text)
        or Kind.SECURITY in later.excerpt.kinds
        or (
            versions.numbers(number_of(later.release or ""))[0]
            != versions.numbers(number_of(first.release or ""))[0]
        )
    )


def _on_each_branch(fixes: Sequence[Statement]) -> list[Statement]:
    """The first of each minor series."""
    released = sorted(
        ((each.release, each) for each in fixes if each.release), key=lambda p: release_order(p[0])
    )
    by_series: dict[tuple[int, int], Statement] = {}
    for release, fix in released:
        by_series.setdefault(versions.numbers(number_of(release))[:2], fix)
    return list(by_series.values())


def _is_fix(change: Statement) -> bool:
    is_marked = not {Kind.FIX, Kind.SECURITY}.isdisjoint(change.excerpt.kinds)
    return is_marked or bool(read_sentence(change.words).cues["fixing"])


def _culprit(finder: Finder, timeline: Timeline, fix: Statement) -> str | None:
    """The release that the fix blames, itself or through a change."""
    blamed = [key for key in _blamed(finder, timeline, fix) if fix.release and key != fix.release]
    return blamed[0] if len(set(blamed)) == 1 else None


def _blamed(finder: Finder, timeline: Timeline, fix: Statement) -> Iterator[str]:
    for edge in finder.catalog.edges_from(fix.excerpt.keys, [Relation.FIXES_REGRESSION_OF]):
        if edge.basis is not Basis.INFERRED:
            is_release = keys.parts_of(edge.object).type is NodeType.RELEASE
            yield from [edge.object] if is_release else finder.catalog.node(edge.object).releases[:1]
    for sentence in map(read_sentence, sentences_of(fix.excerpt)):
        for cue in sentence.cues["blame"]:
            after = [
                t for t in sentence.tokens[cue.span.stop :][:2] if t.word not in (timeline.project, "version")
            ]
            if after and is_version(after[0]) and (release := timeline.first(after[0].word.lstrip("v"))):
                yield release.key
