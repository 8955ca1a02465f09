"""Cues become claims: each rule in its turn fills its two ends, from its slots or from the discourse."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import product

from changegraph.ingest.extraction.antecedents import Antecedents
from changegraph.ingest.extraction.cast import Cast
from changegraph.ingest.extraction.discourse import Discourse, Keys, Statement, age
from changegraph.ingest.extraction.ledger import RETIRING, Ledger
from changegraph.ingest.extraction.pairing import Pairing
from changegraph.ingest.extraction.rulebook import BYSTANDER, OWN_NAME, REPORT, UNDONE, Rule
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.language.records import Sort
from changegraph.ontology.claims import Claim
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation, Role

_WORD = re.compile(r"\w+")
_MOST_PAIRS = 400  # of one cue; two lists longer than that do not state every pair
_MOST_IMPLIED = 50  # the members of a list that "it" or "they" can stand for
_LONGEST_QUOTE = 600  # characters either side of a cue
_OUTRANKED = "left to another rule"


@dataclass(frozen=True, slots=True)
class Link:
    """What became of one cue."""

    number: int  # of its sentence
    cue: Cue
    outcome: str
    claims: tuple[Claim, ...] = ()
    subjects: Keys = ()  # those that get the rule's trait


class Linker:
    def __init__(self, discourse: Discourse, changes: Set[str], issues: Set[str], lexicon: Lexicon) -> None:
        """`changes` and `issues` are the numbers and hashes whose type the document shows."""
        self._discourse = discourse
        self._changes = changes
        self._issues = issues
        self._ledger = Ledger()
        self._ledger.traits[REPORT].update(key for key in discourse.spelt_as_tickets() if key not in changes)
        pairing = Pairing(discourse, self._ledger, lexicon, Cast(discourse, self._ledger, lexicon, issues))
        self._antecedents = Antecedents(discourse, self._ledger, lexicon, pairing)
        self._explicit: set[tuple[Relation, int, str]] = set()  # subjects whose object a cue has named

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
        if rule.nearby and not self._discourse.is_nearby(rule.nearby, number):
            return False
        return statement.analysis.has_context(statement.index, cue)

    def _link(self, number: int, cue: Cue) -> Link:
        rule, slots, statement = cue.rule, cue.match.slots, self._discourse.statements[number]
        subjects, objects = self._slot(statement, cue, "subject"), self._slot(statement, cue, "object")
        if cue.silenced_by:
            # What is only going to be removed can already have a successor.
            if cue.silenced_by == "future" and rule.relation in RETIRING and Sort.API in rule.object:
                self._ledger.retired[number].update(dict.fromkeys(objects))
            return Link(number, cue, f"silenced by {cue.silenced_by}")
        if cue.match.literals and statement.analysis.is_signature(statement.index, cue):
            objects = tuple(key for key in objects if key in self._issues)
        is_signed = "subject" in slots and statement.sentence.tokens[slots["subject"]].bracketed
        if is_signed and self._discourse.entry and rule.relation is Relation.SUPERSEDES:
            return Link(number, cue, "no subject")
        if "subject" not in slots:
            subjects = self._antecedents.find(rule.implied_subject, number, cue, objects)[:_MOST_IMPLIED]
        if not subjects:
            return Link(number, cue, "no subject")
        if rule.relation is None:
            return self._give_trait(number, cue, subjects)
        if rule.implied_object and "object" not in slots:
            if "subject" in slots and (rule.relation, number, subjects[0]) in self._explicit:
                return Link(number, cue, _OUTRANKED)
            objects = self._antecedents.find(rule.implied_object, number, cue, subjects)[:_MOST_IMPLIED]
            objects = tuple(key for key in objects if not rule.known or key in self._changes)
        if not objects:
            return Link(number, cue, "no object")
        # A rival can be opened later and still lose; nothing else is done to a change yet to come.
        is_guess = "subject" not in slots and rule.relation in LINEAGE - {Relation.SUPERSEDES}
        if is_guess and 0 < age(subjects) < age(objects):
            return Link(number, cue, "older than its object")
        claims = tuple(self._claims(number, cue, rule.relation, _pairs(subjects, objects, rule)))
        return Link(number, cue, str(rule.relation) if claims else _OUTRANKED, claims)

    def _give_trait(self, number: int, cue: Cue, subjects: Keys) -> Link:
        trait = str(cue.rule.trait)
        if trait == REPORT:
            subjects = tuple(key for key in subjects if key not in self._changes)
        self._ledger.traits[trait].update(subjects)
        if trait == UNDONE:
            self._ledger.undone[number].update(dict.fromkeys(subjects))
        return Link(number, cue, trait, subjects=subjects)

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
            and (not rule.known or (mention.key in self._changes and mention.type is not NodeType.ISSUE))
            and (not rule.bounded or (mention.bound or "").startswith(">"))
        )
        return tuple(dict.fromkeys(map(self._discourse.own, keys)))

    def _claims(
        self, number: int, cue: Cue, relation: Relation, pairs: Iterable[tuple[str, str]]
    ) -> Iterator[Claim]:
        statement, ledger = self._discourse.statements[number], self._ledger
        token = statement.sentence.tokens[cue.match.slots.get("object", cue.match.anchor)]
        bounds = {mention.key: mention.bound for mention in reversed(token.mentions) if mention.bound}
        evidence = None
        for subject, target in pairs:
            if (subject, target) in ledger.stated[relation, number] or ledger.joined[
                subject, target
            ] & cue.rule.yields_to:
                continue
            if self._may_join(subject, relation, target, statement):
                ledger.record(subject, relation, target, number)
                if "object" in cue.match.slots:
                    self._explicit.add((relation, number, subject))
                evidence = evidence or _evidence(statement, cue)
                claim = Claim(subject, relation, target, evidence, bound=_bound(cue.rule, bounds.get(target)))
                yield from self._for_its_credit(claim, statement, cue)

    def _may_join(self, subject: str, relation: Relation, target: str, statement: Statement) -> bool:
        traits, reverse = self._ledger.traits, self._ledger.joined.get((target, subject), ())
        if subject == target or target == statement.analysis.passage.release:
            return False
        if relation is Relation.REFERENCES:
            return not reverse and target not in traits[OWN_NAME]
        if relation is Relation.CLOSES:
            return target not in self._changes
        if relation is Relation.FIXES_REGRESSION_OF and not traits[BYSTANDER].isdisjoint((subject, target)):
            return False
        return self._issues.isdisjoint((subject, target)) and relation not in reverse

    def _for_its_credit(self, claim: Claim, statement: Statement, cue: Cue) -> Iterator[Claim]:
        """In "Add A (#1), and B on H100 (#2)" each part of the sentence has its own number."""
        entry, here = self._discourse.entry, cue.match.slots.get("object", cue.match.anchor)
        places = entry.parts.get(statement.index, ()) if entry and claim.subject == entry.key else ()
        following = next((at for at in places if at > here), None)
        if following is None:
            yield claim
        else:
            for mention in statement.sentence.tokens[following].mentions[:_MOST_IMPLIED]:
                yield replace(claim, subject=mention.key)


def _pairs(subjects: Keys, objects: Keys, rule: Rule) -> Iterable[tuple[str, str]]:
    """Two lists of APIs pair off in order, or not at all: nothing else tells which replaces which."""
    if Sort.API in rule.subject and len(subjects) > 1 and len(objects) > 1:
        return zip(subjects, objects, strict=True) if len(subjects) == len(objects) else ()
    return product(subjects if len(subjects) * len(objects) <= _MOST_PAIRS else subjects[:1], objects)


def _bound(rule: Rule, bound: str | None) -> str | None:
    if rule.relation is Relation.REQUIRES_PLATFORM and bound:
        return bound.replace("==", ">=")  # "needs CUDA 12" names the least that will do
    return (bound or rule.bound) if Sort.HARDWARE in rule.object else None


def _evidence(statement: Statement, cue: Cue) -> Evidence:
    sentence = statement.sentence
    first, last = sentence.tokens[cue.match.start], sentence.tokens[cue.match.end - 1]
    start, end = (
        max(sentence.start, first.start - _LONGEST_QUOTE),
        min(sentence.end, last.end + _LONGEST_QUOTE),
    )
    return statement.analysis.passage.evidence(start, end, cue.rule.name)
