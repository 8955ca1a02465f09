"""The version of a runtime or a dependency that a release needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from changegraph.answers.coverage import missing_note
from changegraph.answers.direct.deeds import Deed, deed_to
from changegraph.answers.direct.query import Fact, Query, is_version, unrecorded
from changegraph.answers.direct.statements import Statement, holding, quoting, sentences_with
from changegraph.answers.direct.timeline import Timeline, finals, number_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import RUNTIMES
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import Wording
from changegraph.embeddings.words import phrase, words
from changegraph.graph.catalog import release_order
from changegraph.language.cues import positions
from changegraph.ontology import versions

_NUMBER = (
    r"v?(?P<number>\d{1,4}(?:\.\d{1,4}){0,3}(?:-?(?:alpha|beta|rc)\.?\d{1,3})?)(?:\.[x*])?(?![\w-]|\.\d)"
)
# What may stand between a name and its version.
_BOUND = re.compile(
    r"(?: and [A-Za-z][\w-]{0,40}(?= minimum))?"
    r"(?:\s+(?:optional|minimum|dependency|requirement|support|versions?|is|now|to|of|at least))*"
    r"(?:\s+from\s+v?(?P<former>\S+)\s+to|:?\s+\S+\s+(?:→|->))?"
    r"\s*(?P<below>(?:before|below|(?:older|earlier|lower|less) than|prior to)\s)?"
    rf"[\s@:(]*(?P<sign>[<>=~^≥]{{0,2}})\s*{_NUMBER}(?P<plus>\+| (?:or|and) (?:newer|later|higher|above|up))?"
)
_MORE = re.compile(rf"(?:,? and |,? or |, | & |/)(?:Python )?{_NUMBER}")
_UPDATE = re.compile(r"deps: [\w./-]{1,80}@")
_NODE = r"node(?:\.?js)?"
_RUST = r"(?:rust|msrv)\)?"
_REVERT = re.compile(r"\brevert(?:s|ed)?\b", re.IGNORECASE)


class Floor(NamedTuple):
    statement: Statement
    number: str
    is_dropped: bool = False  # the number is the highest that no longer works
    is_pin: bool = False  # the entry only moves to it, and states no bound
    is_undone: bool = False  # the entry takes this number back, and names no other


def minimum(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    is_bound = len(query.subject) == 2 and is_version(query.subject[1])
    if is_bound and not query.version:
        return _first_needing(finder, query, timeline)
    name = (query.subject[0].text if is_bound else query.text) or (
        "Rust" if "msrv" in reading.question.lower() else ""
    )
    if not name or " " in name or not (released := finals(timeline.releases)):
        return None
    version = query.version or number_of(released[-1].key)
    if not timeline.spans(version):
        return unrecorded(missing_note(timeline.project, [version]))
    if not (floor := _floor_at(finder, timeline, name, version)):
        return None
    assert floor.statement.release
    opening = f"{timeline.project} {version} {_need(name, floor)}, since {number_of(floor.statement.release)}"
    return quoting(finder.catalog, opening, floor.statement)


def supports(finder: Finder, query: Query, timeline: Timeline, version: str, *, exactly: bool) -> Fact | None:
    """Whether a release runs on some version of a runtime. `exactly`: only where its minimum settles that."""
    if len(query.subject) != 2 or not is_version(query.subject[1]):
        return None
    name, asked = query.subject[0].text, versions.order(query.subject[1].word)
    floor = _floor_at(finder, timeline, name, version)
    if not floor or floor.is_pin or not floor.statement.release:
        return None
    need = f"{timeline.project} {version} {_need(name, floor)}, since {number_of(floor.statement.release)}"
    if _excludes(floor, query.subject[1].word):
        return quoting(finder.catalog, f"No, {need}", floor.statement)
    if asked < versions.order(floor.number):
        return None  # only later versions of that series will do
    # A newer runtime than the minimum may not have existed yet.
    if (lowest := _lowest(name, floor)) and asked == versions.order(lowest):
        return quoting(finder.catalog, f"Yes, {need}", floor.statement)
    return (
        None
        if exactly
        else quoting(finder.catalog, f"Yes, as far as its minimum goes: {need}", floor.statement)
    )


def outgrown(finder: Finder, query: Query, timeline: Timeline) -> Fact | None:
    """A version of a runtime goes when a minimum passes it, if an earlier one is known to have allowed it."""
    if len(query.subject) != 2 or not is_version(query.subject[1]) or query.is_polar:
        return None
    name, asked = query.subject[0].text, query.subject[1].word.lstrip("v")
    stated = _standing(_floors_of(finder, timeline, name))
    floors = [each for each in stated if each.statement.release and not each.is_pin]
    at = next((at for at, floor in enumerate(floors) if _excludes(floor, asked)), None)
    if at is None or not (release := floors[at].statement.release):
        return None
    opening = "Dropped in" if at else "Gone at the latest in"
    return quoting(
        finder.catalog,
        f"{opening} {timeline.told(release)}, which {_need(name, floors[at])}",
        floors[at].statement,
    )


def _excludes(floor: Floor, version: str) -> bool:
    if floor.is_dropped:
        return versions.order(version) <= versions.order(floor.number)
    return versions.order(version) < versions.order(floor.number) and not floor.number.startswith(
        f"{version}."
    )


def _first_needing(finder: Finder, query: Query, timeline: Timeline) -> Fact | None:
    name, asked = query.subject[0].text, query.subject[1].word.lstrip("v")
    for floor in _standing(_floors_of(finder, timeline, name)):
        if floor.statement.release and f"{_lowest(name, floor)}.".startswith(f"{asked}."):
            opening = f"{timeline.told(floor.statement.release)} is the first that {_need(name, floor)}"
            return quoting(finder.catalog, opening, floor.statement)
    return None


def _need(name: str, floor: Floor) -> str:
    if floor.is_pin:
        return f"uses {name} {floor.number}"
    lowest = _lowest(name, floor)
    return f"needs {name} {lowest} or newer" if lowest else f"needs a {name} newer than {floor.number}"


def _lowest(name: str, floor: Floor) -> str | None:
    """Python 3 has every minor version, so the one after a dropped one is known."""
    if not floor.is_dropped:
        return floor.number
    major, minor, _ = versions.numbers(floor.number)
    return f"3.{minor + 1}" if name.lower() == "python" and major == 3 else None


def _floors_of(finder: Finder, timeline: Timeline, name: str) -> list[Floor]:
    """Oldest first."""
    if re.fullmatch(_NODE, name, re.IGNORECASE):
        pattern, names, clues = _NODE, ["node", "nodejs"], ["node"]
    elif name.lower() == "rust":
        pattern, names, clues = _RUST, ["rust", "msrv"], ["rust", "msrv"]
    else:
        pattern, clues = re.escape(name), words(name)[:1]
        names = [name, f"{name}2", f"{name}3", f"c{name.lower()}"]
    spelt = re.compile(rf"(?<![\w.-])(?:c(?=python))?(?:{pattern})[\d_]?(?![\w-])", re.IGNORECASE)
    terms = [phrase(each) for each in names]
    if not clues or not all(terms):
        return []
    return [
        floor
        for entry in holding(finder, timeline.project, [terms])
        for sentence in sentences_with(entry.excerpt, *clues)
        for floor in _floors(entry, sentence, spelt, is_runtime=name.lower() in RUNTIMES)
    ]


def _standing(floors: Sequence[Floor]) -> list[Floor]:
    """Without those that a later one of them takes back."""
    kept: list[Floor] = []
    for floor in floors:
        kept = [each for each in kept if each.number != floor.number] if floor.is_undone else [*kept, floor]
    return kept


def _floor_at(finder: Finder, timeline: Timeline, name: str, version: str) -> Floor | None:
    stated = _floors_of(finder, timeline, name)
    floors = _standing(
        [
            each
            for each in stated
            if each.statement.release and timeline.holds(version, each.statement.release)
        ]
    )
    # Of one release's entries, a stated minimum says more than a dropped version.
    last = [floor for floor in floors if floor.statement.release == floors[-1].statement.release]
    return max(
        last, key=lambda f: (versions.order(_lowest(name, f) or f.number), not f.is_dropped), default=None
    )


def _floors(
    entry: Statement, sentence: Wording, name: re.Pattern[str], *, is_runtime: bool
) -> Iterator[Floor]:
    statement = Statement(entry.excerpt, sentence.text, entry.release)
    for named in name.finditer(sentence.text):
        if not (bound := _BOUND.match(sentence.text, named.end())):
            continue
        listed = [bound["number"], *_listed(sentence.text, bound.end())]
        places = [
            at for at, t in enumerate(sentence.tokens) if named.start() <= t.start < bound.end("number")
        ]
        if not places:
            continue
        is_below = bool(bound["below"]) or bound["sign"] == "<"
        is_open = bool(bound["plus"]) or bound["sign"] in (">=", "≥", ">")
        revert = _REVERT.search(sentence.text, 0, named.start())
        moves = (*sentence.cues["requirement"], *sentence.cues["active"])
        if revert and any(sentence.tokens[cue.span.start].start > revert.start() for cue in moves):
            yield Floor(statement, bound["number"], is_undone=True)
            if bound["former"] and bound["former"][0].isdigit():
                yield Floor(statement, bound["former"], is_pin=not is_runtime)
        elif deed_to(sentence, places, is_name=True) is Deed.REMOVED:
            # An odd Node.js is dropped while the even one below it stays.
            is_node = named[0].lower().startswith("node") and not is_below
            if lasting := [each for each in listed if not (is_node and versions.numbers(each)[0] % 2)]:
                yield Floor(statement, max(lasting, key=versions.order), is_dropped=not is_below)
        elif not is_below and _states_a_need(entry, sentence, places, is_runtime=is_runtime):
            said = {token.word for token in sentence.tokens}
            said.update(word.lower() for heading in entry.excerpt.headings[-1:] for word in words(heading))
            is_bound = is_open or bool(said & {"minimum", "least", "requires", "require", "required", "msrv"})
            if is_bound or not is_runtime:
                # As in "sieve and bolt to 1.4 and 2.0, respectively".
                yield Floor(statement, listed[-("respectively" in said)], is_pin=not is_bound)


def _listed(text: str, position: int) -> Iterator[str]:
    while more := _MORE.match(text, position):
        position = more.end()
        yield more["number"]


def _states_a_need(entry: Statement, sentence: Wording, places: Sequence[int], *, is_runtime: bool) -> bool:
    """Not "on Python 3.8+, the hopper is faster", nor "`soak` requires Python 3.8"."""
    before = sentence.tokens[: places[0]]
    if sentence.tokens[places[0]].word == "msrv":
        return True
    if before and before[-1].word in ("on", "in", "for", "with", "under", "using"):
        return False
    if not is_runtime:
        is_bare = not before and all(token.shape != "word" for token in sentence.tokens[len(places) :])
        opens_entry = entry.words.startswith(sentence.text[:20])
        if not opens_entry and _UPDATE.match(entry.words):
            return False  # it tells what changed inside another dependency
        return bool(sentence.cues["requirement"]) or is_bare or (not opens_entry and ">" in sentence.text)
    cued = positions(sentence.cues["requirement"])
    others = [t for at, t in enumerate(before[: min(cued, default=0)]) if at not in sentence.filler]
    if any(token.word in ("extra", "extras", "optional") for token in before):
        return False
    # "Mill 2.1 will need" holds from 2.1 on.
    is_due = any(
        is_version(t) and entry.release and versions.order(t.word) == release_order(entry.release)
        for t in others
    )
    own = (
        *["will"] * is_due,
        "release",
        entry.excerpt.project,
        entry.excerpt.project.partition(".")[0],
        "node.js",
    )
    return bool(cued) and all(token.word in own or is_version(token) for token in others)
