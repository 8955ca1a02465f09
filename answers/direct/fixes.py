"""Which releases fixed, broke or changed something."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct.deeds import Deed, opening_deed, read_sentence, versions_after
from changegraph.answers.direct.described import PLAUSIBLE, UNLIKELY, described, is_copy
from changegraph.answers.direct.query import Fact, Query, unrecorded
from changegraph.answers.direct.statements import Statement, holding, quoting, sentences_of, shipped
from changegraph.answers.direct.timeline import Timeline, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import Asked
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.words import phrase, words
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.excerpts import around
from changegraph.graph.lookup import find
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Edge, Excerpt, starts_within
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation

MOST_BRANCHES = 3
_OPENING_WORDS = 5


def fixed(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    """Also for "changed", and for whether a release is affected."""
    found = _fixes(finder, query, timeline)
    if not (fixes := _on_each_branch(found)):
        return quoting(finder.catalog, "In no known release", *found) if found else None
    verb = "fixed" if query.advisory or _is_fix(fixes[0]) else "changed"
    deed = opening_deed(read_sentence(fixes[0].words))
    if query.kind is not Asked.CHANGED and verb != "fixed" and deed:
        return None
    if query.kind in query.other_kinds and deed is Deed.DEPRECATED:
        return None  # a warning stops nothing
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


def citing(finder: Finder, project: str, advisory: str) -> list[Statement]:
    """The entries and paragraphs that close an advisory, under any of its ids."""
    catalog = finder.catalog
    closing = catalog.edges_to(find(catalog, advisory), [Relation.CLOSES])
    places = [evidence for edge in closing for evidence in edge.evidence]
    excerpts = [each for edge in closing for each in _stating(catalog, edge)]
    found = []
    for each in shipped(finder, project, dict.fromkeys(excerpts)):
        quotes = [place.quote for place in places if starts_within(place, each.excerpt.evidence)]
        asked = set(words(" ".join(quotes)))
        found.append(
            replace(each, words=max(sentences_of(each.excerpt), key=lambda s: len(asked & set(words(s)))))
        )
    return found


def fit_of_a_fix(change: Statement) -> float:
    """Many a fix is told as plain behaviour, and hardly any as an addition or a removal."""
    if Kind.DOCS in change.excerpt.kinds:
        return PLAUSIBLE
    return 1.0 if _is_fix(change) else UNLIKELY if opening_deed(read_sentence(change.words)) else PLAUSIBLE


def _stating(catalog: Catalog, edge: Edge) -> list[Excerpt]:
    if keys.parts_of(edge.subject).type is NodeType.RELEASE:
        return [each for place in edge.evidence for each in around(catalog, place)]
    told = catalog.describing(edge.subject)
    return [
        each for each in told if any(starts_within(place, each.evidence) for place in edge.evidence)
    ] or told


def _fixes(finder: Finder, query: Query, timeline: Timeline) -> list[Statement]:
    """The change, and its copies on other branches."""
    catalog, project = finder.catalog, timeline.project
    if query.advisory:
        return citing(finder, project, query.advisory)

    def fit(change: Statement) -> float:
        if query.kind is Asked.BROKE:
            return 1.0 if _culprit(finder, timeline, change) else PLAUSIBLE * fit_of_a_fix(change)
        # A second guess favours no kind of code.
        if query.kind is Asked.CHANGED or query.kind in query.other_kinds:
            return UNLIKELY if Kind.DOCS in change.excerpt.kinds else 1.0
        # In "it hangs on 2.1, which release fixes that?", the fix comes later.
        seen_in = query.version if not query.is_polar and change.release else None
        is_early = (
            seen_in and release_order(change.release)[0] < versions.order(seen_in.removesuffix(".x"))[0]
        )
        return UNLIKELY if is_early else fit_of_a_fix(change)

    if not (best := described(finder, query, project).known().best(fit)):
        return []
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
        blamed = map(timeline.first, versions_after(sentence, "blame", timeline.project))
        yield from (release.key for release in blamed if release)
