"""When something came or went, and whether a release has it."""

from collections.abc import Sequence
from dataclasses import replace

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct import deeds
from changegraph.answers.direct.deeds import Deed
from changegraph.answers.direct.described import UNLIKELY, described
from changegraph.answers.direct.events import (
    RETIRING_SIGNS,
    Life,
    is_description,
    is_name,
    life_of,
    subject_of,
    where,
)
from changegraph.answers.direct.origins import (
    added_before,
    came,
    first_named,
    fit_of_a_feature,
    was_mended_before,
)
from changegraph.answers.direct.query import Fact, Query, is_version, unrecorded
from changegraph.answers.direct.requirements import outgrown, supports
from changegraph.answers.direct.statements import Statement, follows, holding, quoting, results_of
from changegraph.answers.direct.timeline import Timeline, finals, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import RUNTIMES, Asked
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import tokens_of
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import release_order
from changegraph.graph.lookup import find_apis
from changegraph.ontology import versions
from changegraph.ontology.vocabulary import Basis, Relation

_ASKED = {Asked.ADDED: Deed.ADDED, Asked.DEPRECATED: Deed.DEPRECATED, Asked.REMOVED: Deed.REMOVED}


def when(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    deed = _ASKED[query.kind]
    life = _life(finder, query, timeline, deed)
    if not (event := life.first(deed)):
        if deed is Deed.ADDED:
            return None if query.is_polar else came(finder, query, timeline, life)
        if deed is Deed.DEPRECATED:
            told = _dated_deprecation(finder, timeline, life)
        else:
            told = outgrown(finder, query, timeline) or _renamed(finder, query, timeline, life)
        return told or never(finder, query, life, deed)
    later = [each for each in life.of(Deed.REMOVED) if deed is not Deed.REMOVED and follows(each, event)]
    opening = f"{deed} {where(timeline, event)}"
    if query.is_polar and query.version and event.release:
        if not timeline.spans(query.version):
            return unrecorded(missing_note(timeline.project, [query.version]))
        is_then = timeline.is_within(query.version, event.release)
        asks_for_state = reading.parse.wording.tokens[0].word in ("is", "are") and deed is not Deed.ADDED
        agrees = is_then or (asks_for_state and timeline.holds(query.version, event.release))
        opening = f"{'Yes' if agrees else 'No'}, it was {opening}"
    elif query.is_polar and event.release:
        opening = f"Yes, it was {opening}"
    opening += "".join(f", and removed {where(timeline, each)}" for each in later[:1])
    return quoting(finder.catalog, opening[0].upper() + opening[1:], event, *life.events)


def has(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if not (released := finals(timeline.releases)):
        return None
    version = query.version or number_of(released[-1].key)
    if not timeline.spans(version):
        return unrecorded(missing_note(timeline.project, [version]))
    if by_floor := supports(finder, query, timeline, version, exactly=True):
        return by_floor
    life = _life(finder, query, timeline, Deed.ADDED, Deed.REMOVED)
    if first := first_named(query, life):
        life = Life([replace(first, deed=Deed.ADDED), *life.events], life.mentions[1:])
    fact = _at(finder, timeline, life, version)
    if fact or any(map(_hints_at_retiring, life.mentions)):
        return fact
    return supports(finder, query, timeline, version, exactly=False)


def _at(finder: Finder, timeline: Timeline, life: Life, version: str) -> Fact | None:
    events = _released(life.events)
    past = [each for each in events if each.release and timeline.holds(version, each.release)]
    coming = [each for each in events if each not in past]
    name = f"{timeline.project} {version}"
    turns = [each for each in past if each.deed in (Deed.ADDED, Deed.REMOVED)]
    if turns and turns[-1].deed is Deed.REMOVED:
        return quoting(finder.catalog, f"No, it was removed {where(timeline, turns[-1])}", turns[-1], *events)
    if not past and coming and (first := coming[0]).deed is Deed.ADDED and first.release:
        if any(each.release and timeline.holds(version, each.release) for each in life.mentions):
            return None
        opening = (
            "Yes, from a later release of it on: added"
            if timeline.is_within(version, first.release)
            else "No, it was only added"
        )
        return quoting(finder.catalog, f"{opening} {where(timeline, first)}", *events)
    if gone := [each for each in coming if each.deed is Deed.REMOVED]:
        return quoting(
            finder.catalog, f"Yes, {name} has it; it was removed {where(timeline, gone[0])}", *gone, *events
        )
    if not past and coming and coming[0].deed in (Deed.DEPRECATED, Deed.RENAMED):
        opening = f"Yes, it was only {coming[0].deed} {where(timeline, coming[0])}"
        return quoting(finder.catalog, opening, *coming)
    if not past or _may_be_gone(finder, timeline, life, past[-1], version):
        return None
    opening = f"Yes, it was {past[-1].deed} {where(timeline, past[-1])}, and no removal is recorded"
    return quoting(finder.catalog, opening, past[-1], *events)


def last_with(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    life = life_of(finder, query, timeline.project)
    gone = next(iter(_released(life.of(Deed.REMOVED))), None)
    if not gone or not gone.release:
        return None
    before = [
        node for node in finals(timeline.releases) if release_order(node.key) < release_order(gone.release)
    ]
    last = f"The last release with it in the sources is {number_of(before[-1].key)}; it" if before else "It"
    return quoting(finder.catalog, f"{last} was removed {where(timeline, gone)}", gone)


def _life(finder: Finder, query: Query, timeline: Timeline, *wanted: Deed) -> Life:
    """By the subject's own words; failing that, by the one entry that it describes."""
    life = life_of(finder, query, timeline.project)
    if Deed.ADDED in wanted and (older := added_before(query, life)):
        return Life([replace(older, deed=Deed.ADDED), *life.events], life.mentions)
    if Deed.REMOVED in wanted and not life.of(*wanted) and (unused := _no_longer_used(query, life)):
        return Life([*life.events, replace(unused, deed=Deed.REMOVED)], life.mentions)
    if life.of(*wanted) or not is_description(query):
        return life

    def deed_of(each: Statement) -> Deed | None:
        sentence = deeds.read_sentence(each.words)
        told = (deed for deed in wanted if deeds.tells_of(sentence, deed))
        return next((deed for deed in told if deed is not Deed.ADDED or fit_of_a_feature(each) == 1), None)

    def fit(each: Statement) -> float:
        return 1.0 if deed_of(each) else fit_of_a_feature(each) if Deed.ADDED in wanted else UNLIKELY

    found = described(finder, query, timeline.project).known().best(fit, earliest=wanted[0] is Deed.ADDED)
    if not (found and (deed := deed_of(found))) or any(e.excerpt == found.excerpt for e in life.events):
        return life
    if deed is Deed.ADDED and was_mended_before(life, found):
        return life
    return Life([replace(found, deed=deed)], life.mentions)


def _no_longer_used(query: Query, life: Life) -> Statement | None:
    """What "is no longer used" may still be there, so it answers only "when did mill stop using it?"."""
    if not life.mentions or "stop" not in query.classes:
        return None
    sentence = deeds.read_sentence(life.mentions[-1].words)
    places = (at for at, token in enumerate(sentence.tokens) if token.word == query.subject[-1].word)
    return life.mentions[-1] if any(deeds.is_disused(sentence, at) for at in places) else None


def _renamed(finder: Finder, query: Query, timeline: Timeline, life: Life) -> Fact | None:
    """A name goes with its renaming, unless the notes speak of it later or keep it as deprecated."""
    event = life.first(Deed.RENAMED)
    if not event or query.is_polar or life.of(Deed.DEPRECATED) or is_description(query):
        return None
    if any(follows(each, event) for each in (*life.events, *life.mentions)):
        return None
    return quoting(finder.catalog, f"Replaced {where(timeline, event)}", event)


def _dated_deprecation(finder: Finder, timeline: Timeline, life: Life) -> Fact | None:
    """As in "`soak`, deprecated since 2.1, is removed"."""
    for each in (*life.of(Deed.REMOVED), *life.mentions):
        sentence = deeds.read_sentence(each.words)
        dated = list(deeds.versions_after(sentence, "dating", timeline.project))
        if len(dated) == 1 and (each.deed or sum(map(is_name, sentence.tokens)) == 1):
            gone = "".join(f", and removed {where(timeline, e)}" for e in life.of(Deed.REMOVED)[:1])
            return quoting(finder.catalog, f"Deprecated in {timeline.project} {dated[0]}{gone}", each)
    return None


def never(finder: Finder, query: Query, life: Life, deed: Deed | None) -> Fact | None:
    """That no source says so, if they know the name and nothing beside it hints otherwise."""
    known = [*life.events, *life.mentions]
    is_runtime = (
        len(query.subject) == 2 and query.subject[0].word in RUNTIMES and is_version(query.subject[1])
    )
    if not is_runtime and not (known and all(map(is_name, subject_of(query)))):
        return None
    added = {each.excerpt for each in life.of(Deed.ADDED)}
    doubts = (each for each in life.mentions if each.excerpt not in added and _hints_at_retiring(each))
    if is_runtime:  # which many an entry names in passing
        doubts = (
            each for each in life.mentions if deeds.tells_of(deeds.read_sentence(each.words), Deed.REMOVED)
        )
    is_doubtful = any(doubts) and not _is_a_successor(finder, query)
    if is_doubtful or life.of(Deed.REMOVED, Deed.RENAMED):
        return None
    note = f"No source says that {query.text} was {deed or 'replaced, deprecated or removed'}."
    return unrecorded(note, results_of(finder.catalog, known))


def _is_a_successor(finder: Finder, query: Query) -> bool:
    """Then the removals beside its name are those of what it replaced."""
    own = find_apis(finder.catalog, query.text)
    retiring = finder.catalog.edges_to(own, [Relation.SUPERSEDES, Relation.REMOVES, Relation.DEPRECATES])
    succeeding = finder.catalog.edges_from(own, [Relation.SUPERSEDES])
    return bool(succeeding) and all(edge.basis is Basis.INFERRED for edge in retiring)


def _hints_at_retiring(mention: Statement) -> bool:
    said = " ".join([*mention.excerpt.headings[-1:], mention.excerpt.text]).lower()
    return any(sign in said for sign in RETIRING_SIGNS)


def _may_be_gone(finder: Finder, timeline: Timeline, life: Life, last: Statement, version: str) -> bool:
    """Deprecated code often goes without being named again."""

    def is_between(other: Statement) -> bool:
        return bool(other.release and follows(other, last) and timeline.holds(version, other.release))

    if last.deed is Deed.RENAMED or any(
        is_between(each) and _hints_at_retiring(each) for each in life.mentions
    ):
        return True
    if last.deed is not Deed.DEPRECATED or not last.release:
        return False
    own, asked = versions.numbers(number_of(last.release)), versions.numbers(version)
    named = (versions.numbers(t.word) for t in tokens_of(last.excerpt.text) if t.shape == "version")
    sweeps = holding(finder, timeline.project, [[phrase("remove"), phrase("drop")], [phrase("deprecated")]])
    is_due = own[0] != asked[0] or any(own < deadline <= asked for deadline in named)
    return is_due or any(is_between(each) and "`" not in each.excerpt.evidence.quote for each in sweeps)


def _released(events: Sequence[Statement]) -> list[Statement]:
    return [event for event in events if event.release]
