"""The limits that a question sets: project, release, date, kind, status, backend, hardware and component."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from changegraph.answers.questions.dates import find_period
from changegraph.answers.questions.wording import Token, Wording
from changegraph.graph.catalog import Catalog
from changegraph.language.cues import Cue, positions
from changegraph.language.phrases import squeezed
from changegraph.ontology import keys
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType, Relation, Status

LONGEST_PROJECT_NAME = 3  # words
_HYPHENATED = re.compile(r"-(?!only|specific|related|side)[A-Za-z]")
SHORTEST_STEM = 4
NEGATION_REACH = 3  # idle words between "not" and what it denies


class Field(StrEnum):
    PROJECT = "project"
    RELEASE = "release"
    DATE = "date"
    KIND = "kind"
    STATUS = "status"
    TARGET = "target"  # a backend or hardware
    COMPONENT = "component"


@dataclass(frozen=True, slots=True)
class Condition:
    field: Field
    values: tuple[str, ...]  # alternatives; for a date, the first day and the last, either of which may be ""
    span: range  # of tokens
    negated: bool = False
    relation: Relation | None = None  # how a change must stand to the hardware
    is_firm: bool = False  # "in 2.12": no other release will do; likewise for a project

    def __str__(self) -> str:
        values = ("..".join if self.field is Field.DATE else " or ".join)(self.values)
        return f"{self.relation or self.field}: {'not ' if self.negated else ''}{values}"


def find_projects(catalog: Catalog, wording: Wording) -> list[Condition]:
    question, tokens = wording.text, wording.tokens
    spellings = {squeezed(name): name for name in catalog.projects}
    spellings |= {squeezed(name.rpartition("/")[2]): name for name in catalog.projects}
    spellings = {imported_name(name): project for name, project in spellings.items()} | spellings
    found: list[Condition] = []
    for start in range(len(tokens)):
        for stop in range(min(start + LONGEST_PROJECT_NAME, len(tokens)), start, -1):
            project = spellings.get(squeezed("".join(t.word.removesuffix("'s") for t in tokens[start:stop])))
            # "mill-core" is a package of its own, and may belong to any project.
            is_prefix = bool(_HYPHENATED.match(question, tokens[stop - 1].end))
            if project and not is_prefix and (not found or start >= found[-1].span.stop):
                found.append(Condition(Field.PROJECT, (project,), range(start, stop)))
    return found


def imported_name(project: str) -> str:
    """Python's projects often go by their name without "py", unless little would be left of it."""
    return project.removeprefix("py") if len(project) > SHORTEST_STEM + len("py") else project


def find_dates(catalog: Catalog, wording: Wording) -> list[Condition]:
    newest = max((coverage.known_until or "" for coverage in catalog.coverage), default="")
    period = find_period(
        wording, date.fromisoformat(newest) if len(newest) == len("YYYY-MM-DD") else date.today()
    )
    if not period:
        return []
    return [Condition(Field.DATE, tuple(day.isoformat() if day else "" for day in period[:2]), period.span)]


def find_kinds(wording: Wording) -> list[Condition]:
    """A value is a kind of change, or the relation of an edge that leaves it."""
    deeds = [cue for cue in wording.cues["deed"] if not _has_an_object(wording, cue)]
    kinds = [cue for cue in wording.cues["kind"] if not positions(deeds) & set(cue.span)]
    # In "bugs introduced" and "features added", the verb only repeats the noun.
    cues = [*deeds, *kinds] or wording.cues["addition"]
    return [Condition(Field.KIND, tuple(cue.name.split()), cue.span) for cue in cues]


def _has_an_object(wording: Wording, deed: Cue) -> bool:
    """In "which fixes removed false alarms?", the verb tells what was fixed."""
    follows_a_kind = deed.span.start - 1 in positions(wording.cues["kind.fix"])
    return follows_a_kind and deed.span.stop < len(wording.tokens) and deed.span.stop not in wording.filler


def find_statuses(wording: Wording) -> list[Condition]:
    """Not in "which changes let me open a file?"."""
    verbs = {cue.span.stop for cue in wording.cues["noun.doer"]}
    cues = (cue for cue in wording.cues["status"] if cue.span.start not in verbs)
    return [Condition(Field.STATUS, (Status(cue.name),), cue.span) for cue in cues]


def find_targets(catalog: Catalog, wording: Wording) -> list[Condition]:
    """Backends and hardware. A name that is also a plain word counts only if some source means it so."""
    question, tokens = wording.text, wording.tokens
    by_span: dict[range, list[str]] = {}
    for start, end, concept in catalog.taxonomy.scan(question):
        inside = [
            position for position, token in enumerate(tokens) if start <= token.start and token.end <= end
        ]
        is_meant = not concept.ambiguous or (catalog.get(concept.key) and not _is_plain(question[start:end]))
        if inside and is_meant and concept.type is not NodeType.PLATFORM:
            by_span.setdefault(range(inside[0], inside[-1] + 1), []).append(concept.key)
    relation = next((Relation(cue.name) for cue in wording.cues["hardware"]), None)
    return [
        Condition(
            Field.TARGET, tuple(values), span, relation=relation if values[0].startswith("hw:") else None
        )
        for span, values in by_span.items()
    ]


def _is_plain(spelling: str) -> bool:
    return spelling.isalpha() and spelling.islower()


def vendor_backends(taxonomy: Taxonomy, hardware: str) -> tuple[str, ...]:
    """The backends that stand for all of a vendor's GPUs. One card or family has none of its own."""
    concept = taxonomy.concept(hardware)
    if concept is None or concept.type is not NodeType.HARDWARE:
        return ()
    if not concept.backends and not concept.broader:
        children = filter(None, map(taxonomy.concept, sorted(taxonomy.descendants(hardware))))
        return tuple({backend: None for child in children for backend in child.backends})
    parents = filter(None, map(taxonomy.concept, concept.broader))
    return () if any(parent.backends == concept.backends for parent in parents) else concept.backends


def find_components(catalog: Catalog, wording: Wording) -> list[Condition]:
    """As in "the parser section". Other mentions of a component are searched as words, in headings too."""
    found = []
    for cue in wording.cues["component"]:
        span = range(max(cue.span.start - 1, 0), cue.span.stop)
        named = catalog.nodes(
            keys.component(name, wording.tokens[span.start].word) for name in catalog.projects
        )
        if named:
            found.append(Condition(Field.COMPONENT, tuple(named), span))
    return found


def negated_positions(wording: Wording) -> set[int]:
    """The first telling word after each negation."""
    idle = wording.filler | positions(wording.cues["set.idle"])
    settled = positions([*wording.cues["hardware.unsupported-on"], *wording.cues["deed"]])
    denied = set()
    for cue in wording.cues["negation"]:
        reach = range(cue.span.stop, min(cue.span.stop + NEGATION_REACH + 1, len(wording.tokens)))
        if cue.span.start not in settled:
            denied |= set([position for position in reach if position not in idle][:1])
    return denied


def combined(
    conditions: Sequence[Condition], tokens: Sequence[Token], denied: set[int]
) -> tuple[Condition, ...]:
    """Apply negation, and join the conditions on one field that are alternatives."""
    joined: list[Condition] = []
    for condition in sorted(conditions, key=lambda condition: condition.span.start):
        condition = replace(condition, negated=bool(denied & set(condition.span)))
        last = joined[-1] if joined else None
        if last and last.field is condition.field and _are_alternatives(tokens, last.span, condition.span):
            span = range(last.span.start, condition.span.stop)
            joined[-1] = replace(last, values=tuple(dict.fromkeys(last.values + condition.values)), span=span)
        else:
            joined.append(condition)
    return tuple({str(condition): condition for condition in joined}.values())


def _are_alternatives(tokens: Sequence[Token], first: range, second: range) -> bool:
    """Parted by "or", "and" or a comma. Side by side, as in "security fixes", they narrow each other."""
    if not first or not second:
        return False
    if between := {token.word for token in tokens[first.stop : second.start]}:
        return between <= {"or", "and", "nor"}
    return tokens[second.start].start - tokens[first[-1]].end > len(" ")
