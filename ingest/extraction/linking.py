"""Cues become proposed edges: each rule fills its two ends, from its slots or from the discourse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import product

from changegraph.ingest.extraction.antecedents import Antecedents
from changegraph.ingest.extraction.discourse import Discourse, Keys, Statement, age
from changegraph.ingest.extraction.rulebook import Rule
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.records import Sort
from changegraph.ontology.claims import Claim
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import LINEAGE, Kind, NodeType, Relation, Role

RETIRING = (Relation.DEPRECATES, Relation.REMOVES, Relation.SUPERSEDES)
LONGEST_QUOTE = 600  # characters either side of a cue or a name

_WORD = re.compile(r"\w+")
_MOST_PAIRS = 400  # of one cue; two lists longer than that do not state every pair
_MOST_IMPLIED = 50  # the members of a list that "it" or "they" can stand for
_OUTRANKED = "left to another rule"


@dataclass(frozen=True, slots=True)
class Link:
    """What became of one cue."""

    number: int  # of its sentence
    cue: Cue
    outcome: str
    claims: tuple[Claim, ...] = ()
    subjects: Keys = ()  # those that get the rule's trait


@dataclass(frozen=True, slots=True)
class Known:
    """The numbers and hashes whose type the document shows."""

    changes: Set[str]
    issues: Set[str]

    def allows(self, subject: str, relation: Relation, target: str, release: str | None) -> bool:
        if target in (subject, release):
            return False
        if relation is Relation.CLOSES:
            return target not in self.changes
        return relation is Relation.REFERENCES or self.issues.isdisjoint((subject, target))


class Linker:
    def __init__(self, discourse: Discourse, known: Known) -> None:
        self._discourse = discourse
        self._known = known
        self._antecedents = Antecedents(discourse)
        self._joined: dict[tuple[str, str], dict[Relation, int]] = defaultdict(dict)  # with the last sentence

    def links(self) -> list[Link]:
        cues = [(number, cue) for number, each in enumerate(self._discourse.statements) for cue in each.cues]
        cues.sort(key=lambda pair: pair[1].rule.rank)
        return [self._link(number, cue) for number, cue in cues if self._applies(number, cue)]

    def _applies(self, number: int, cue: Cue) -> bool:
        rule, entry, statement = cue.rule, self._discourse.entry, self._discourse.statements[number]
        if rule.role and rule.role is not (Role.ENTRY if entry else Role.PROSE):
            return False
        if rule.lead and entry and statement.index > 0:
            return False
        if rule.kinds and not (entry and rule.kinds & entry.manner):
            return False
        if rule.heading:
            headings = " ".join(statement.analysis.passage.headings[-2:]).lower()
            if rule.heading.isdisjoint(_WORD.findall(headings)):
                return False
        return statement.analysis.has_context(statement.index, cue)

    def _link(self, number: int, cue: Cue) -> Link:
        rule, slots, statement = cue.rule, cue.match.slots, self._discourse.statements[number]
        subjects, objects = self._slot(statement, cue, "subject"), self._slot(statement, cue, "object")
        if cue.silenced_by:
            # What is only going to be removed can already have a successor.
            if cue.silenced_by == "future" and rule.relation in RETIRING and Sort.API in rule.object:
                self._antecedents.retired[number].update(dict.fromkeys(objects))
            return Link(number, cue, f"silenced by {cue.silenced_by}")
        if cue.match.literals and statement.analysis.is_signature(statement.index, cue):
            objects = tuple(key for key in objects if key in self._known.issues)
        is_signed = "subject" in slots and statement.sentence.tokens[slots["subject"]].bracketed
        if is_signed and self._discourse.entry and rule.relation is Relation.SUPERSEDES:
            return Link(number, cue, "no subject")
        if "subject" not in slots:
            subjects = self._antecedents.find(rule.implied_subject, number, cue, objects)[:_MOST_IMPLIED]
        if not subjects:
            return Link(number, cue, "no subject")
        if rule.relation is None:
            self._antecedents.fixes.update(subjects if rule.trait is Kind.FIX else ())
            return Link(number, cue, str(rule.trait), subjects=subjects)
        if rule.implied_object and "object" not in slots:
            objects = self._antecedents.find(rule.implied_object, number, cue, subjects)[:_MOST_IMPLIED]
        if not objects:
            return Link(number, cue, "no object")
        # A rival can be opened later and still lose; nothing else is done to a change yet to come.
        is_guess = "subject" not in slots and rule.relation in LINEAGE - {Relation.SUPERSEDES}
        if is_guess and 0 < age(subjects) < age(objects):
            return Link(number, cue, "older than its object")
        claims = tuple(self._claims(number, cue, rule.relation, _pairs(subjects, objects, rule)))
        return Link(number, cue, str(rule.relation) if claims else _OUTRANKED, claims)

    def _slot(self, statement: Statement, cue: Cue, name: str) -> Keys:
        rule, at = cue.rule, cue.match.slots.get(name)
        if at is None:
            return ()
        sorts = rule.subject if name == "subject" else rule.object
        keys = (
            # To deprecate `grind(depth=2)` is to deprecate the argument, not the function.
            (rule.relation in RETIRING and mention.argument) or mention.key
            for mention in statement.sentence.tokens[at].mentions
            if mention.sort in sorts
            and (
                not rule.known or (mention.key in self._known.changes and mention.type is not NodeType.ISSUE)
            )
            and (not rule.bounded or (mention.bound or "").startswith(">"))
        )
        return tuple(dict.fromkeys(map(self._discourse.own, keys)))

    def _claims(
        self, number: int, cue: Cue, relation: Relation, pairs: Iterable[tuple[str, str]]
    ) -> Iterator[Claim]:
        statement, rule = self._discourse.statements[number], cue.rule
        token = statement.sentence.tokens[cue.match.slots.get("object", cue.match.anchor)]
        bounds = {mention.key: mention.bound for mention in reversed(token.mentions) if mention.bound}
        evidence = None
        for subject, target in pairs:
            joined = self._joined[subject, target]
            if joined.get(relation) == number or not rule.yields_to.isdisjoint(joined):
                continue
            if not self._known.allows(subject, relation, target, statement.analysis.passage.release):
                continue
            joined[relation] = number
            if relation in RETIRING and Sort.API in rule.object:
                self._antecedents.retired[number][target] = None
            evidence = evidence or _evidence(statement, cue)
            bound = bound_of(relation, bounds.get(target) or rule.bound)
            for credited in self._discourse.credited(subject, statement, token.start):
                yield Claim(credited, relation, target, evidence, bound=bound)


def bound_of(relation: Relation, written: str | None) -> str | None:
    """ "Needs CUDA 12" names the least that will do."""
    return written and written.replace("==", ">=") if relation is Relation.REQUIRES_PLATFORM else written


def _pairs(subjects: Keys, objects: Keys, rule: Rule) -> Iterable[tuple[str, str]]:
    """Two lists of APIs pair off in order, or not at all: nothing else tells which replaces which."""
    if Sort.API in rule.subject and len(subjects) > 1 and len(objects) > 1:
        return zip(subjects, objects, strict=True) if len(subjects) == len(objects) else ()
    return product(subjects if len(subjects) * len(objects) <= _MOST_PAIRS else subjects[:1], objects)


def _evidence(statement: Statement, cue: Cue) -> Evidence:
    sentence = statement.sentence
    first, last = sentence.tokens[cue.match.start], sentence.tokens[cue.match.end - 1]
    start, end = max(sentence.start, first.start - LONGEST_QUOTE), min(sentence.end, last.end + LONGEST_QUOTE)
    return statement.analysis.passage.evidence(start, end, cue.rule.name)
