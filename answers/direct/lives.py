"""When something came or went, what to use instead, and whether a release has it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct import deeds
from changegraph.answers.direct.deeds import Deed
from changegraph.answers.direct.described import best_described
from changegraph.answers.direct.events import Life, is_name, life_of, subject_of
from changegraph.answers.direct.query import Fact, Query, is_version, unrecorded
from changegraph.answers.direct.requirements import supports
from changegraph.answers.direct.statements import Statement, holding, quoting, results_of
from changegraph.answers.direct.timeline import Timeline, finals, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import RUNTIMES, Asked
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import tokens_of
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import release_order
from changegraph.graph.catalog.rows import api_path
from changegraph.graph.lookup import find_apis
from changegraph.ontology import keys, versions
from changegraph.ontology.vocabulary import Basis, Kind, Relation

MOST_SUCCESSORS = 3
_ASKED = {Asked.ADDED: Deed.ADDED, Asked.DEPRECATED: Deed.DEPRECATED, Asked.REMOVED: Deed.REMOVED}
_RETIRING = (Deed.REMOVED, Deed.RENAMED, Deed.DEPRECATED)
_SIGNS = ("remov", "deprecat", "drop", "renam", "replac", "instead", "no longer", "delet", "moved")


def when(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    deed = _ASKED[query.kind]
    life = _life(finder, query, timeline, deed)
    if not (events := life.of(deed)):
        if deed is not Deed.ADDED:
            return _never(finder, query, life, deed)
        first = None if query.is_polar else _first_named(query, life)
        if (
            not (first or query.is_polar or life.events or any(map(is_name, query.subject)))
            and len(query.subject) > 1
        ):
            described = best_described(finder, query, timeline.project)
            if described and not (
                deeds.opening_deed(deeds.read_sentence(described.words))
                or Kind.FIX in described.excerpt.kinds
            ):
                return quoting(finder.catalog, f"It came {_where(timeline, described)}", described)
        return quoting(finder.catalog, f"First named {_where(timeline, first)}", first) if first else None
    # What is removed twice came back in between.
    event = _released(events)[-1] if deed is Deed.REMOVED and _came_back(life) else events[0]
    later = [each for each in life.of(Deed.REMOVED) if deed is not Deed.REMOVED and _follows(each, event)]
    opening = f"{deed} {_where(timeline, event)}"
    if query.is_polar and query.version and event.release:
        if not timeline.spans(query.version):
            return unrecorded(missing_note(timeline.project, [query.version]))
        is_then = timeline.is_within(query.version, event.release)
        asks_for_state = reading.parse.wording.tokens[0].word in ("is", "are") and deed is not Deed.ADDED
        agrees = is_then or (asks_for_state and timeline.holds(query.version, event.release))
        opening = f"{'Yes' if agrees else 'No'}, it was {opening}"
    elif query.is_polar and event.release:
        opening = f"Yes, it was {opening}"
    opening += "".join(f", and removed {_where(timeline, each)}" for each in later[:1])
    return quoting(finder.catalog, opening[0].upper() + opening[1:], event, *life.events)


def replacement(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    life = life_of(finder, query, timeline.project)
    if not (events := life.of(*_RETIRING)):
        if advice := next(
            (each for each in reversed(life.mentions) if _names_a_successor(each, query)), None
        ):
            return quoting(finder.catalog, f"The notes say, {_where(timeline, advice)}", advice)
        return None if query.is_pasted else _never(finder, query, life, None)
    advising = [each for each in events if each.deed is Deed.RENAMED or _has_advice(each)]
    successors = _successors(finder, events, query)
    if not (advising or successors or query.is_pasted or "happen" in query.classes):
        return Fact(None, notes=("No replacement is recorded.",))
    notes = () if advising or successors else ("No replacement is recorded.",)
    first = {each.deed: each for each in reversed(events)}
    told = [first[deed] for deed in reversed(_RETIRING) if deed in first]
    told = [each for each in told if each.deed is not Deed.RENAMED or len(told) == 1]
    steps = ", and ".join(
        f"{'replaced' if e.deed is Deed.RENAMED else e.deed} {_where(timeline, e)}" for e in told
    )
    name = next((token.text for token in query.subject if is_name(token)), query.text)
    use = f"; use {' or '.join(successors[:MOST_SUCCESSORS])}" if successors else ""
    fact = quoting(finder.catalog, f"`{name}` was {steps}{use}", (advising or events)[-1], *events)
    return replace(fact, notes=notes)


def has(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if not (released := finals(timeline.releases)):
        return None
    version = query.version or number_of(released[-1].key)
    if not timeline.spans(version):
        return unrecorded(missing_note(timeline.project, [version]))
    if by_floor := supports(finder, query, timeline, version, exactly=True):
        return by_floor
    life = _life(finder, query, timeline, Deed.ADDED, Deed.REMOVED)
    if first := _first_named(query, life):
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
        return quoting(
            finder.catalog, f"No, it was removed {_where(timeline, turns[-1])}", turns[-1], *events
        )
    if not past and coming and (first := coming[0]).deed is Deed.ADDED and first.release:
        if any(each.release and timeline.holds(version, each.release) for each in life.mentions):
            return None
        opening = (
            "Yes, from a later release of it on: added"
            if timeline.is_within(version, first.release)
            else "No, it was only added"
        )
        return quoting(finder.catalog, f"{opening} {_where(timeline, first)}", *events)
    if gone := [each for each in coming if each.deed is Deed.REMOVED]:
        return quoting(
            finder.catalog, f"Yes, {name} has it; it was removed {_where(timeline, gone[0])}", *gone, *events
        )
    if not past and coming and coming[0].deed is Deed.DEPRECATED:
        return quoting(finder.catalog, f"Yes, it was only deprecated {_where(timeline, coming[0])}", *coming)
    if not past or _may_be_gone(finder, timeline, life, past[-1], version):
        return None
    opening = f"Yes, it was {past[-1].deed} {_where(timeline, past[-1])}, and no removal is recorded"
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
    return quoting(finder.catalog, f"{last} was removed {_where(timeline, gone)}", gone)


def _life(finder: Finder, query: Query, timeline: Timeline, *wanted: Deed) -> Life:
    """By the subject's own words; failing that, by the one entry that it describes."""
    life, subject = life_of(finder, query, timeline.project), subject_of(query)
    if life.events or len(subject) < 2 or any(token.text[0].isdigit() for token in subject):
        return life
    if found := best_described(finder, query, timeline.project):
        deed = deeds.opening_deed(deeds.read_sentence(found.words))
        if deed in wanted:
            return Life([Statement(found.excerpt, found.words, found.release, deed)], life.mentions)
    return life


def _first_named(query: Query, life: Life) -> Statement | None:
    """The oldest entry that has it, if that announces a feature and it is not where the feature went."""
    first = next(iter(life.mentions), None)
    if not first or life.of(Deed.ADDED) or any(_follows(first, event) for event in life.events):
        return None
    sentence = deeds.read_sentence(first.words)
    adds = any(cue.name == Deed.ADDED for cue in sentence.cues["active"])
    name = re.escape(api_path(query.text)[-1])
    is_older = re.search(
        rf"\b(?:to|in|on|of|from) (?:the )?[\w.]{{0,80}}{name}|{name}(?:\(\))? now", first.words
    )
    is_feature = Kind.FEATURE in first.excerpt.kinds and (len(query.subject) > 1 or is_name(query.subject[0]))
    # A name that no fix or removal speaks of first came with the entry that first has it.
    is_new = all(map(is_name, query.subject)) and len(life.mentions) == 1 and not _hints_at_retiring(first)
    is_feature = is_feature or (is_new and Kind.FIX not in first.excerpt.kinds and not life.events)
    return first if (adds or is_feature) and not is_older and not sentence.cues["fixing"] else None


def _never(finder: Finder, query: Query, life: Life, deed: Deed | None) -> Fact | None:
    """That no source says so, if they know the name and nothing beside it hints otherwise."""
    known = [*life.events, *life.mentions]
    is_runtime = (
        len(query.subject) == 2 and query.subject[0].word in RUNTIMES and is_version(query.subject[1])
    )
    if not is_runtime and not (known and all(map(is_name, subject_of(query)))):
        return None
    is_doubtful = any(map(_hints_at_retiring, life.mentions)) and not _is_a_successor(finder, query)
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
    return any(sign in said for sign in _SIGNS)


def _may_be_gone(finder: Finder, timeline: Timeline, life: Life, last: Statement, version: str) -> bool:
    """Deprecated code often goes without being named again."""

    def is_between(other: Statement) -> bool:
        return bool(other.release and _follows(other, last) and timeline.holds(version, other.release))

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


def _successors(finder: Finder, events: Sequence[Statement], query: Query) -> list[str]:
    own = [
        key
        for key in find_apis(finder.catalog, query.text)
        if keys.parts_of(key).project == events[0].excerpt.project
    ]
    edges = finder.catalog.edges_to(own, [Relation.SUPERSEDES]) if len(own) == 1 else []
    return [f"`{keys.parts_of(edge.subject).name}`" for edge in edges if edge.basis is not Basis.INFERRED]


def _has_advice(event: Statement) -> bool:
    cues = deeds.read_sentence(event.words).cues
    return bool(cues["advice"] or cues["passive.renamed"])


def _names_a_successor(mention: Statement, query: Query) -> bool:
    """As in "instead of `soak`, use `rinse`", where no verb retires the name."""
    sentence = deeds.read_sentence(mention.words)
    name = api_path(query.subject[-1].text)[-1].lower()
    own = [at for at, token in enumerate(sentence.tokens) if name in token.word]
    if not own or sentence.cues["fixing"]:
        return False
    before = [token.word for token in sentence.tokens[max(0, own[0] - 2) : own[0]]]
    if before in (["instead", "of"], ["rather", "than"]):
        return True
    return not deeds.is_advice(sentence, own[0]) and any(
        cue.span.start > own[0] for cue in sentence.cues["passive.renamed"]
    )


def _came_back(life: Life) -> bool:
    removals = _released(life.of(Deed.REMOVED))
    return bool(removals) and any(
        _follows(each, removals[0]) for each in life.of(Deed.ADDED, Deed.DEPRECATED)
    )


def _released(events: Sequence[Statement]) -> list[Statement]:
    return [event for event in events if event.release]


def _follows(one: Statement, other: Statement) -> bool:
    return bool(one.release and other.release and release_order(one.release) > release_order(other.release))


def _where(timeline: Timeline, event: Statement) -> str:
    return (
        f"in {timeline.told(event.release)}"
        if event.release
        else f"in {timeline.project}, in no known release"
    )
