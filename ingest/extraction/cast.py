"""The changes that take part in a story, and which two of them a telling word can join."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from changegraph.ingest.extraction.discourse import Discourse, Keys, Named, age
from changegraph.ingest.extraction.ledger import Ledger
from changegraph.ingest.extraction.rulebook import BYSTANDER, FRESH, REPORT, Implied
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.language.records import Sort
from changegraph.ontology.vocabulary import Kind, Relation

STORY_REACH = 5  # sentences
SENTENCE_REACH = 80  # tokens
_WINDOWS = ((0, 0), (1, 0), (0, 1), (2, 2), (4, 3))  # sentences before and after a word, the narrowest first
_TRIO = 3
_MOST_IN_STORY = 4  # changes; more than that are a list
_ANAPHOR_REACH = 14  # tokens between a change and the "it" that ties it to the sentence before
_API_REACH = 7  # tokens within which "retired" or "successor" speaks of an API


@dataclass(frozen=True, slots=True)
class Member:
    """A change where it is named."""

    number: int  # of its sentence
    named: Named

    @property
    def keys(self) -> Keys:
        return self.named.keys

    @property
    def place(self) -> tuple[int, int]:
        return self.number, self.named.at


@dataclass(frozen=True, slots=True)
class Cast:
    """Issues, and the changes that the text clears or sets apart, take no part."""

    discourse: Discourse
    ledger: Ledger
    lexicon: Lexicon
    issues: Set[str]

    def may_be_issue(self, key: str) -> bool:
        return key in self.issues or key in self.ledger.traits[REPORT]

    def pair(self, number: int, cue: Cue) -> tuple[Member, Member] | None:
        """The older and the newer, if nothing joins them yet and the newer is free to be joined."""
        anchor, tokens = cue.match.anchor, self.discourse.statements[number].sentence.tokens
        if cue.rule.relation in (Relation.SUPERSEDES, Relation.REVERTS) and any(
            Sort.API in token.sorts for token in tokens[max(0, anchor - _API_REACH) : anchor + _API_REACH]
        ):
            return None
        for first, last in self._windows(number, cue):
            # Each change where it is named nearest to the word.
            members = sorted(self.members(first, last), key=lambda member: _distance(member, number, cue))
            found = list({member.keys: member for member in reversed(members)}.values())[::-1]
            if len(found) > 2:
                found = self._newcomer_and_partner(found)
                return self._joinable(found, cue) if found else None
            if len(found) == 2:
                return self._joinable(found, cue)
        return None

    def trio(self, number: int, cue: Cue) -> tuple[Member, Member] | None:
        """In, out, in: the first two of just three changes in rising order, if the cue is the second's."""
        behind, ahead = self.discourse.back(number, 0), self.discourse.ahead(number, 0)
        members = self.members(number - len(behind[:STORY_REACH]), number + len(ahead[:STORY_REACH]))
        firsts = list({member.keys: member for member in reversed(members)}.values())
        firsts.sort(key=lambda member: member.place)
        if len(firsts) != _TRIO or any(len(member.keys) > 1 for member in firsts):
            return None
        first, second, third = firsts
        if self._are_credits(first, second, cue):
            return None
        is_rising = 0 < age(first.keys) < age(second.keys) < age(third.keys)
        is_said_of = second.number == number and first.place < (number, cue.match.anchor) < third.place
        is_open = self.is_free(second) and self.is_free(third) and not self.has(Kind.FIX, second)
        return (first, second) if is_rising and is_said_of and is_open else None

    def _windows(self, number: int, cue: Cue) -> Iterator[tuple[int, int]]:
        behind, ahead = len(self.discourse.back(number, 0)), len(self.discourse.ahead(number, 0))
        # A repair is mostly told after its harm.
        here = [age(member.keys) for member in self.members(number, number)]
        following = [age(member.keys) for member in self.members(number + 1, number + min(1, ahead))]
        is_blame = cue.rule.implied_object is Implied.CULPRIT and len(here) == 1
        if is_blame and len(following) == 1 and following > here:
            yield number, number + 1
        for before, after in _WINDOWS:
            yield number - min(before, behind), number + min(after, ahead)
        if cue.rule.across and behind < 2:
            for before in range(behind + 1, len(self.discourse.back(number, 1)[:STORY_REACH]) + 1):
                yield number - before, number + min(1, ahead)

    def _newcomer_and_partner(self, found: list[Member]) -> list[Member]:
        """Where all but one already have their parts in a story, that one and the nearest that acted."""
        free = [member for member in found if self.is_free(member)]
        partners = [
            member for member in found if member not in free and self.ledger.errands.isdisjoint(member.keys)
        ]
        partners.sort(key=lambda member: self.ledger.placed.isdisjoint(member.keys))
        is_story = len(found) <= _MOST_IN_STORY and len(free) == 1 and age(free[0].keys) and partners
        return [free[0], partners[0]] if is_story else []

    def _joinable(self, found: list[Member], cue: Cue) -> tuple[Member, Member] | None:
        older, newer = sorted(found, key=lambda member: (age(member.keys), member.place))
        if self.ledger.joined.get((newer.keys[0], older.keys[0])) or self.ledger.joined.get(
            (older.keys[0], newer.keys[0])
        ):
            return None
        listed = sum(len(named.keys) for named in self.discourse.statements[older.number].named)
        if older.number == newer.number and listed > _TRIO:
            return None
        if older.number != newer.number and self.has(FRESH, max(found, key=lambda member: member.number)):
            return None
        if self._are_credits(older, newer, cue):
            return None
        if cue.rule.relation is not Relation.REVERTS and self._are_peers(older, newer):
            return None
        statements = self.discourse.statements
        if (
            cue.rule.relation is Relation.SUPERSEDES
            and statements[older.number].paragraph < statements[newer.number].paragraph
        ):
            return None
        # One that has its place in a story is not given a second on a single word, but it may oust a rival.
        ousts = cue.rule.relation is Relation.SUPERSEDES and self.is_free(older)
        return (older, newer) if ousts or self.ledger.placed.isdisjoint(newer.keys) else None

    def _are_credits(self, older: Member, newer: Member, cue: Cue) -> bool:
        """ "Tiles (#1) and masks (#2)" credits each, though "merged (#1) and pulled (#2)" tells a story."""
        tokens = self.discourse.statements[older.number].sentence.tokens
        is_undoing = cue.rule.relation is Relation.REVERTS and tokens[older.named.at].bracketed
        at = older.named.at
        is_subject = any(token.word in self.lexicon.words("be") for token in tokens[at + 1 : at + 2])
        return older.named.signs and newer.named.signs and not (is_undoing or is_subject)

    def _are_peers(self, one: Member, another: Member) -> bool:
        """ "Tiles in #1 and masks in #2" only lists them."""
        first, last = sorted((one, another), key=lambda member: member.place)
        words = self.discourse.statements[first.number].sentence.words
        start, end = first.named.at + 1, last.named.at
        if first.number != last.number or last.named.does or end - start > SENTENCE_REACH:
            return False
        between = words[start:end]
        is_parallel = first.named.agentive and last.named.agentive and "and" in between[:2]
        has_verb = not self.lexicon.words("be").isdisjoint(between)
        return (between[-1:] == ("and",) and "is" not in words[end + 1 : end + 2]) or (
            is_parallel and not has_verb
        )

    def members(self, first: int, last: int) -> list[Member]:
        members = (
            Member(number, named)
            for number in range(first, last + 1)
            for named in self.discourse.statements[number].named
            if not named.contrasted
        )
        return [
            member
            for member in members
            if not (self.has(BYSTANDER, member) or any(map(self.may_be_issue, member.keys)))
        ]

    def points_back(self, member: Member) -> bool:
        at = member.named.at
        words = self.discourse.statements[member.number].sentence.words
        return not self.lexicon.words("anaphor").isdisjoint(words[at : at + _ANAPHOR_REACH])

    def has(self, trait: str, member: Member) -> bool:
        return not self.ledger.traits[trait].isdisjoint(member.keys)

    def is_free(self, member: Member) -> bool:
        return self.ledger.attached.isdisjoint(member.keys)


def _distance(member: Member, number: int, cue: Cue) -> tuple[int, int]:
    at = member.named.at
    within = abs(at - cue.match.anchor) if member.number == number else at if member.number > number else -at
    return abs(member.number - number), within
