"""Cues become claims: each rule in its turn fills its two ends, from its slots or from the discourse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import product

from changegraph.ingest.extraction.discourse import MEMORY, Discourse, Keys, Statement
from changegraph.ingest.extraction.lexicon import Lexicon
from changegraph.ingest.extraction.records import Sort
from changegraph.ingest.extraction.rulebook import BYSTANDER, SUSPECT, UNDONE, Implied, Rule, Trait
from changegraph.ingest.extraction.scope import Cue
from changegraph.ontology.claims import Claim
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import Kind, Relation, Role

_WORD = re.compile(r"\w+")
_RETIRING = (Relation.DEPRECATES, Relation.REMOVES, Relation.SUPERSEDES)
_MOST_PAIRS = 400  # of one cue; two lists longer than that do not state every pair
_LONGEST_QUOTE = 600  # characters either side of a cue
_RETURN_REACH = 7  # sentences between a revert and its reland
_API_REACH = 80  # tokens


@dataclass(frozen=True, slots=True)
class Link:
    """What became of one cue."""

    number: int  # of its sentence
    cue: Cue
    outcome: str
    claims: tuple[Claim, ...] = ()
    subjects: Keys = ()  # those that get the rule's trait


class Linker:
    def __init__(
        self, discourse: Discourse, pull_requests: Set[str], issues: Set[str], lexicon: Lexicon
    ) -> None:
        self._discourse = discourse
        self._pull_requests = pull_requests
        self._issues = issues
        self._lexicon = lexicon
        self._traits: dict[Trait, set[str]] = defaultdict(set)
        self._joined: dict[tuple[str, str], set[Relation]] = defaultdict(set)
        self._objects: dict[tuple[Relation, int], list[str]] = defaultdict(list)  # by sentence
        self._subjects: dict[tuple[Relation | None, int], set[str]] = defaultdict(set)
        self._undone: dict[int, list[str]] = defaultdict(list)
        self._reverters: set[str] = set()
        self._retired: dict[int, list[str]] = defaultdict(list)

    def links(self) -> list[Link]:
        cues = [(number, cue) for number, each in enumerate(self._discourse.statements) for cue in each.cues]
        cues.sort(key=lambda pair: pair[1].rule.rank)
        return [self._link(number, cue) for number, cue in cues if self._applies(number, cue.rule)]

    def _applies(self, number: int, rule: Rule) -> bool:
        entry, statements = self._discourse.entry, self._discourse.statements
        statement = statements[number]
        if rule.role and rule.role is not (Role.ENTRY if entry else Role.PROSE):
            return False
        if (rule.lead and entry and statement.index > 0) or (
            rule.kinds and not (entry and rule.kinds & entry.manner)
        ):
            return False
        headings = " ".join(statement.analysis.passage.headings[-2:]).lower()
        if rule.heading and rule.heading.isdisjoint(_WORD.findall(headings)):
            return False
        nearby = statements[number - (statement.index > 0) : number + 1]
        return not rule.context or any(not rule.context.isdisjoint(each.sentence.words) for each in nearby)

    def _link(self, number: int, cue: Cue) -> Link:
        rule = cue.rule
        subjects, objects = self._slot(number, cue, "subject"), self._slot(number, cue, "object")
        if cue.silenced_by:
            # What is only going to be removed can already have a successor.
            if cue.silenced_by == "future" and rule.relation in _RETIRING:
                self._retired[number] += objects
            return Link(number, cue, f"silenced by {cue.silenced_by}")
        statement = self._discourse.statements[number]
        if cue.match.literals and statement.analysis.is_signature(statement.index, cue):
            objects = tuple(key for key in objects if key in self._issues)
        if "subject" not in cue.match.slots:
            subjects = self._implied(rule.implied_subject, number, cue, objects)
        if rule.trait:
            self._traits[rule.trait].update(subjects)
            if rule.trait == UNDONE:
                self._undone[number] += subjects
            return Link(number, cue, str(rule.trait) if subjects else "no subject", subjects=subjects)
        if rule.implied_object and "object" not in cue.match.slots:
            if "subject" in cue.match.slots and self._subjects[rule.relation, number].intersection(subjects):
                return Link(number, cue, "left to another rule")
            objects = self._implied(rule.implied_object, number, cue, subjects)
        if not (subjects and objects):
            return Link(number, cue, "no object" if subjects else "no subject")
        claims = tuple(self._claims(number, cue, subjects, objects))
        return Link(number, cue, str(rule.relation) if claims else "left to another rule", claims)

    def _slot(self, number: int, cue: Cue, name: str) -> Keys:
        if name not in cue.match.slots:
            return ()
        token = self._discourse.statements[number].sentence.tokens[cue.match.slots[name]]
        sorts = cue.rule.subject if name == "subject" else cue.rule.object
        wanted = (mention for mention in token.mentions if mention.sort in sorts)
        keys = (m.key for m in wanted if not cue.rule.bounded or (m.bound or "").startswith(">"))
        return tuple(dict.fromkeys(map(self._discourse.own, keys)))

    def _claims(self, number: int, cue: Cue, subjects: Keys, objects: Keys) -> Iterator[Claim]:
        rule, statement = cue.rule, self._discourse.statements[number]
        assert rule.relation is not None  # a rule without one has a trait
        token = statement.sentence.tokens[cue.match.slots.get("object", cue.match.anchor)]
        bounds = {mention.key: mention.bound for mention in token.mentions}
        evidence = _evidence(statement, cue)
        for subject, target in _pairs(subjects, objects, rule):
            joined = self._joined[subject, target]
            if joined & rule.yields_to or not self._may_join(subject, rule.relation, target, statement):
                continue
            repeated = rule.relation in joined and target in self._objects[rule.relation, number]
            joined.add(rule.relation)
            if "object" in cue.match.slots:
                self._subjects[rule.relation, number].add(subject)
            self._objects[rule.relation, number].append(target)
            if rule.relation is Relation.REVERTS:
                self._undone[number].append(target)
                self._reverters.add(subject)
            if rule.relation in _RETIRING and Sort.API in rule.object:
                self._retired[number].append(target)
            if not repeated:
                claim = Claim(
                    subject, rule.relation, target, evidence, bound=_bound(rule, bounds.get(target))
                )
                yield from self._for_its_credit(claim, statement, cue)

    def _may_join(self, subject: str, relation: Relation, target: str, statement: Statement) -> bool:
        if subject == target or target == statement.analysis.passage.release:
            return False
        if relation is Relation.REFERENCES:
            return not self._joined.get((target, subject))
        if relation is Relation.CLOSES:
            return target not in self._pull_requests
        if relation is Relation.FIXES_REGRESSION_OF and not self._traits[BYSTANDER].isdisjoint(
            (subject, target)
        ):
            return False
        return self._issues.isdisjoint((subject, target)) and relation not in self._joined.get(
            (target, subject), ()
        )

    def _for_its_credit(self, claim: Claim, statement: Statement, cue: Cue) -> Iterator[Claim]:
        """In "Add A (#1), and B on H100 (#2)" each part of the sentence has its own number."""
        entry, tokens = self._discourse.entry, statement.sentence.tokens
        places = [at for index, at in entry.credited_at if index == statement.index] if entry else []
        here = cue.match.slots.get("object", cue.match.anchor)
        parted = len(places) > 1 and any(
            not token.bracketed and token.word.isalpha() for token in tokens[places[0] : places[-1]]
        )
        following = next((at for at in places if at > here), None)
        if entry and parted and following is not None and claim.subject == entry.key:
            yield from (replace(claim, subject=mention.key) for mention in tokens[following].mentions)
        else:
            yield claim

    def _implied(self, implied: Implied, number: int, cue: Cue, other: Keys) -> Keys:
        discourse, match = self._discourse, cue.match
        match implied:
            case Implied.ACTOR:
                return discourse.actor(
                    number, match, other, strictly=bool(cue.match.literals) and Sort.CHANGE in cue.rule.object
                )
            case Implied.REPAIRER:
                return discourse.repairer(number, match, other, self._traits[Kind.FIX])
            case Implied.EARLIER:
                return discourse.earlier(number, match, other)
            case Implied.SUSPECT:
                earlier = () if discourse.reported(number, match) else discourse.earlier(number, match, other)
                suspects, fixes = self._traits[SUSPECT], self._traits[Kind.FIX]
                return tuple(key for key in earlier if key in suspects and key not in fixes)
            case Implied.PRECEDING:
                return discourse.earlier(number, match, other, paragraphs=MEMORY)
            case Implied.REPORTED:
                return discourse.reported(number, match)
            case Implied.REVERTED:
                return self._reverted(number, other)
            case Implied.RETIRED:
                return self._picked(self._retired_near(number, other), number, cue)
            case _:
                return self._picked(self._recent_apis(number, cue, other), number, cue)

    def _sentences_back(self, number: int) -> range:
        return range(number, number - 1 - min(MEMORY, self._discourse.statements[number].index), -1)

    def _reverted(self, number: int, other: Keys) -> Keys:
        """The change undone last, unless `other` undid it or it is back already."""
        for earlier in range(number, max(-1, number - _RETURN_REACH), -1):
            if keys := tuple(
                key for key in dict.fromkeys(self._undone[earlier]) if key not in self._reverters
            ):
                is_back = any(self._objects[Relation.RELANDS, since] for since in range(earlier, number))
                return () if is_back or self._reverters.intersection(other) else keys
        return ()

    def _retired_near(self, number: int, other: Keys) -> Keys:
        for earlier in self._sentences_back(number):
            if keys := tuple(key for key in dict.fromkeys(self._retired[earlier]) if key not in other):
                return keys
        return ()

    def _recent_apis(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The last API before the cue in its sentence, or else the first of the sentence before."""
        statements, start = self._discourse.statements, cue.match.start
        tokens = list(reversed(statements[number].sentence.tokens[max(0, start - _API_REACH) : start]))
        for earlier in self._sentences_back(number)[1:2]:
            tokens += statements[earlier].sentence.tokens[:_API_REACH]
        found = (tuple(m.key for m in token.mentions if m.sort is Sort.API) for token in tokens)
        lists = [keys for keys in found if keys and set(keys).isdisjoint(other)]
        # Of two names that stand apart, "the former" is the farther.
        if (
            len(lists) > 1
            and len(lists[0]) == 1
            and "former" in statements[number].sentence.words[start : cue.match.end]
        ):
            return lists[1]
        return lists[0] if lists else ()

    def _picked(self, keys: Keys, number: int, cue: Cue) -> Keys:
        """Heed "the former" and "the latter"."""
        words = self._discourse.statements[number].sentence.words[
            max(0, cue.match.start - _API_REACH) : cue.match.end
        ]
        pairs = {f"{first} {second}" for first, second in zip(words, words[1:], strict=False)}
        if pairs & self._lexicon.words("the-last"):
            return keys[-1:]
        return keys[:1] if pairs & self._lexicon.words("the-first") else keys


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
