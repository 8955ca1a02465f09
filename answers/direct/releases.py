"""Facts about releases themselves: their dates, the latest, how many, and the step between two."""

from collections import Counter
from dataclasses import replace

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct.headings import heading_of, plain
from changegraph.answers.direct.query import Fact, Query, unrecorded
from changegraph.answers.direct.statements import LONGEST_LINE
from changegraph.answers.direct.timeline import Timeline, finals, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.presentation import result_for
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.answers.records.results import Result
from changegraph.answers.records.upgrades import Impact
from changegraph.answers.undated import left_out_notes
from changegraph.graph.catalog import release_order
from changegraph.language.phrases import counted
from changegraph.ontology import versions
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import Basis

_SECTIONS = {
    Impact.BREAKING: "breaking change",
    Impact.BEHAVIOUR: "behaviour change",
    Impact.DEPRECATED: "deprecation",
    Impact.REQUIREMENT: "new requirement",
    Impact.OPEN_REGRESSION: "open regression",
}


def date_of(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if not query.version or query.subject:
        return None
    if not (release := timeline.first(query.version)):
        return unrecorded(f"The sources hold no release {query.version} of {timeline.project}.")
    name = f"{timeline.project} {number_of(release.key)}"
    if not release.date:
        return unrecorded(f"No source gives a date for {name}.", _shown(finder, [release]))
    is_other = release_order(release.key)[0] != versions.order(query.version.removesuffix(".x"))[0]
    aside = f", the first of {query.version} in the sources," if is_other else ""
    line = f"{'Yes, ' * query.is_polar}{name}{aside} was released on {release.date}"
    return _headed(finder, line, release)


def latest(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if _has_topic(reading, query):
        return None
    compares = query.is_polar and query.version
    releases, among = _selected(reading, query, timeline, by_version=not compares)
    if not releases:
        return _none(reading, timeline, among)
    # Among dated releases, one without a date is still being prepared.
    dated = [node for node in releases if node.date] or releases
    last = (finals(dated) or dated)[-1]
    if not query.version and "when" in query.classes:
        last = max(reversed(finals(dated) or dated), key=lambda node: node.date or "")
    day = f", released on {last.date}" if last.date else ""
    line = f"latest release of {timeline.project}{among} in the sources is {number_of(last.key)}{day}"
    if compares and query.version:
        if not timeline.spans(query.version):
            return unrecorded(missing_note(timeline.project, [query.version]))
        asks_for_newer = any(token.word in ("newer", "later") for token in reading.parse.wording.tokens)
        is_last = timeline.is_within(query.version, last.key)
        line = f"{'Yes' if is_last != asks_for_newer else 'No'}, the {line}"
    else:
        line = f"The {line}"
    later = [number_of(node.key) for node in releases if release_order(node.key) > release_order(last.key)]
    notes = (f"Higher numbers are listed too: {', '.join(later[-3:])}.",) if later else ()
    return replace(_headed(finder, line, last), notes=(*notes, *_undated(reading, timeline)))


def how_many(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if _has_topic(reading, query):
        return None
    releases, among = _selected(reading, query, timeline, by_version=True)
    if any(token.word in ("patch", "bugfix", "point") for token in reading.parse.wording.tokens):
        releases = [node for node in releases if versions.numbers(number_of(node.key))[2]]
        among = f" with a patch number{among}"
    if not (counting := finals(releases)):
        return _none(reading, timeline, among)
    ends = " to ".join(dict.fromkeys(number_of(counting[end].key) for end in (0, -1)))
    early = len(releases) - len(counting)
    more = f", and {counted(early, 'pre-release')}" if early else ""
    line = (
        f"The sources hold {counted(len(counting), 'release')} of {timeline.project}{among} ({ends}){more}."
    )
    return Fact(line, _shown(finder, counting), _undated(reading, timeline), is_whole=True)


def step(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    """The upgrade report in one line. It never says "safe"."""
    from changegraph.answers.upgrade import survey

    ends = sorted((version.removesuffix(".x") for version in query.versions), key=versions.order)
    if len({versions.order(end) for end in ends}) != 2 or len(ends) != 2 or finder.scope is not None:
        return None
    if not any(
        timeline.holds(ends[1], n.key) and not timeline.holds(ends[0], n.key) for n in timeline.releases
    ):
        return unrecorded(missing_note(timeline.project, ends[1:]))
    report = survey(finder.catalog, finder.stored, timeline.project, ends[0], ends[1])
    counts = Counter(change.section for change in report.changes if change.basis is not Basis.INFERRED)
    found = [counted(counts[section], noun) for section, noun in _SECTIONS.items() if counts[section]]
    if guesses := sum(change.basis is Basis.INFERRED for change in report.changes):
        found.append(f"{counted(guesses)} that may matter")
    summary = ", ".join(found) or "no breaking change, deprecation or new requirement"
    asks_if_safe = query.is_polar and "safe" in query.classes
    opening = "No, not without a check: from" if asks_if_safe and counts[Impact.BREAKING] else "From"
    lacking = ", though they are incomplete" if report.missing else ""
    line = f"{opening} {timeline.project} {ends[0]} to {ends[1]} the sources record {summary}{lacking}."
    advice = f"`changegraph upgrade {timeline.project} {' '.join(ends)} --uses PATH` checks your code."
    last = timeline.first(ends[1])
    results = tuple(Result(**{name: getattr(c, name) for name in Result.__slots__}) for c in report.changes)
    return Fact(
        line, results or _shown(finder, [last] if last else []), (*report.missing, advice), is_whole=True
    )


def _has_topic(reading: Reading, query: Query) -> bool:
    tokens = reading.parse.wording.tokens
    dates = {tokens[at] for condition in reading.of(Field.DATE) for at in condition.span}
    harmless = ("stable", "bugfix", "point", "far", "than", "anything", "later", "times", "total", "updated")
    return any(token not in dates and token.word not in harmless for token in query.subject)


def _selected(
    reading: Reading, query: Query, timeline: Timeline, *, by_version: bool
) -> tuple[list[Node], str]:
    """The releases that the question's versions and dates leave, and those limits in words."""
    releases, among = timeline.releases, ""
    orders = [versions.order(version.removesuffix(".x")) for version in query.versions]
    if by_version and len(orders) > 1:
        releases = [node for node in releases if min(orders) < release_order(node.key) <= max(orders)]
        among = f" after {query.versions[0]} up to {query.versions[-1]}"
    elif by_version and query.version:
        if "until" in query.classes:
            releases = [node for node in releases if release_order(node.key)[0] < orders[0][0]]
            among = f" before {query.version}"
        elif "since" in query.classes:
            releases = [node for node in releases if release_order(node.key) > orders[0]]
            among = f" after {query.version}"
        else:
            releases, among = timeline.series(query.version), f" {query.version}"
    for condition in reading.of(Field.DATE):
        first, last = condition.values[0], condition.values[-1]
        releases = [node for node in releases if node.date and first <= node.date <= (last or node.date)]
        among += f" from {first}" * bool(first) + f" until {last}" * bool(last)
    return releases, among


def _none(reading: Reading, timeline: Timeline, among: str) -> Fact:
    lacking = f"The sources hold no release of {timeline.project}{among}."
    return Fact(None, notes=(lacking, *_undated(reading, timeline)), is_whole=True)


def _undated(reading: Reading, timeline: Timeline) -> tuple[str, ...]:
    undated = [node.key for node in timeline.releases if not node.date]
    return tuple(left_out_notes(undated)) if reading.of(Field.DATE) else ()


def _headed(finder: Finder, claim: str, release: Node) -> Fact:
    """The claim, with the heading or tag that it rests on."""
    (result,) = _shown(finder, [release])
    if not (heading := heading_of(finder, release)):
        return Fact(f"{claim}.", (result,), is_whole=True)
    line = f"{claim}: {plain(heading)}"
    shown = replace(result, evidence=(heading,))
    return Fact(line if len(line) <= LONGEST_LINE else f"{claim}.", (shown,), is_whole=True)


def _shown(finder: Finder, releases: list[Node]) -> tuple[Result, ...]:
    return tuple(result_for(finder.catalog, node.key) for node in releases)
