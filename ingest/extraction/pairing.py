"""Which two changes a telling word joins, where no cue names them. Their numbers give the direction."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from changegraph.ingest.extraction.discourse import MEMORY, Discourse, Keys, Named, age
from changegraph.ingest.extraction.ledger import Ledger
from changegraph.ingest.extraction.lexicon import Lexicon
from changegraph.ingest.extraction.records import Sort
from changegraph.ingest.extraction.rulebook import BYSTANDER, FRESH, REPORT, Implied
from changegraph.ingest.extraction.scope import Cue
from changegraph.ontology.vocabulary import Kind, Relation

_WINDOWS = ((0, 0), (1, 0), (0, 1), (2, 2), (4, 3))  # sentences before and after a word, the narrowest first
_MOST_IN_STORY = 4  # changes; more than that are a list
_STORY_REACH = 5  # sentences
_ISSUE_REACH = 14  # tokens between an issue and the word that settles it
_API_REACH = 7  # tokens within which "retired" or "successor" speaks of an API
_SENTENCE_REACH = 80  # tokens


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
class Pairing:
    """Each finder takes a sentence's number, a cue in it, and the relation's other end."""

    discourse: Discourse
    ledger: Ledger
    lexicon: Lexicon
    issues: Set[str]

    def newer(self, number: int, cue: Cue, other: Keys) -> Keys:
        pair = self._pair(number, cue)
        return pair[1].keys if pair else ()

    def older(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The word must be said of the newer: "we reverted #1, and #2 adds a test" says nothing of #2."""
        if not (pair := self._pair(number, cue)):
            return ()
        older, newer = pair
        relation, follows_newer = cue.rule.relation, newer.place < (number, cue.match.anchor)
        if relation is Relation.FIXES_REGRESSION_OF and (self._is(Kind.FIX, older) or newer.number != number):
            return ()
        if relation in (Relation.REVERTS, Relation.BACKPORTS):
            return older.keys if follows_newer or not newer.named.does else ()
        # Two sentences that each tell what a change does need a word that ties them.
        stand_apart = older.named.does and older.number != newer.number == number
        is_tied = not newer.named.does or (follows_newer and not stand_apart) or self._points_back(newer)
        return older.keys if is_tied else ()

    def forerunner(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, if the word is said of it."""
        if not (pair := self._pair(number, cue)):
            return ()
        older, newer = pair
        here = (number, cue.match.anchor)
        is_said_of = older.number <= number and (here < newer.place or newer.place < older.place)
        return self.older(number, cue, other) if is_said_of else ()

    def culprit(self, number: int, cue: Cue, other: Keys) -> Keys:
        """Harm counts between the older's name and the newer's; a fix does harm only after a "but"."""
        if not (pair := self._pair(number, cue)):
            return ()
        older, newer = pair
        words = self.discourse.statements[number].sentence.words[:_SENTENCE_REACH]
        turns = not self.lexicon.words("but").isdisjoint(words) and not (
            number == older.number and "not" in words
        )
        # Harm told first is the older's only if that is then named as its setting: "a lock from #5".
        is_early = number < older.number and (older.named.does or older.place > newer.place)
        if is_early or (self.ledger.is_sound_fix(older.keys[0]) and not turns):
            return ()
        if newer.place > (number, cue.match.anchor):
            return older.keys
        # After the repair has been named, only the culprit's own sentence can still blame it.
        is_blamed_here = older.number == number and older.place > newer.place
        return older.keys if is_blamed_here and (newer.number < number or self._is(Kind.FIX, newer)) else ()

    def withdrawn(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, if the newer is named here and one newer still follows: in, out and in again."""
        pair = self._pair(number, cue)
        if (
            not pair
            or pair[1].number != number
            or pair[1].place < pair[0].place
            or self._is(Kind.FIX, pair[1])
        ):
            return ()
        later = self._members(number, number + len(self.discourse.ahead(number, 0)[:_STORY_REACH]))
        is_back = any(self._is_free(member) and age(member.keys) > age(pair[1].keys) for member in later)
        return pair[0].keys if is_back else ()

    def revisited(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, if the section has told of it and now names it again, in passing, beside the newer."""
        pair = self._pair(number, cue)
        if not pair or pair[0].number != number or pair[1].number - number not in (0, 1):
            return ()
        older, newer = pair
        told = (member for member in self._members(max(0, number - MEMORY), number - 1) if member.named.acts)
        is_tied = newer.number == number or self._points_back(newer)
        return older.keys if is_tied and any(member.keys == older.keys for member in told) else ()

    def lone(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The sentence's only change, if it has no part yet."""
        members = self._members(number, number)
        is_lone = len(members) == 1 and self._is_free(members[0]) and not self._is(FRESH, members[0])
        return members[0].keys if is_lone else ()

    def last_fix(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The change named last, if it repairs something and is older than `other`."""
        members = self._members(number - len(self.discourse.back(number, 1)[:_STORY_REACH]), number - 1)
        acting = [member for member in members if member.named.acts and age(member.keys)]
        is_fix = acting and not self.ledger.repairs.isdisjoint(acting[-1].keys)
        return acting[-1].keys if is_fix and age(acting[-1].keys) < age(other) else ()

    def returner(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The first change with no part yet that is newer than the last revert, named from here on."""
        statements = self.discourse.statements
        members = self._members(max(0, number - _STORY_REACH), number)
        reverts = [member for member in members if not self.ledger.reverters.isdisjoint(member.keys)]
        if not reverts:
            return ()
        last = min(len(statements) - 1, number + 1)
        for member in self._members(max(number - 1, reverts[-1].number), last):
            is_near = statements[member.number].paragraph == statements[number].paragraph
            is_newer = age(member.keys) > age(reverts[-1].keys)
            is_near = is_near and (
                cue.rule.across or statements[reverts[-1].number].paragraph == statements[number].paragraph
            )
            if is_near and is_newer and self._is_free(member) and not self._is(FRESH, member):
                return member.keys
        return ()

    def settled(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The issue, or the number that reads like one, nearest to the cue in its clause."""
        sentence, anchor = self.discourse.statements[number].sentence, cue.match.anchor
        found = []
        for step in (-1, 1):
            for at in range(anchor, anchor + step * _ISSUE_REACH, step):
                if not 0 <= at < len(sentence.words) or sentence.words[at] in self.lexicon.words(
                    "clause-end"
                ):
                    break
                named = (
                    mention.key for mention in sentence.tokens[at].mentions if mention.sort is Sort.CHANGE
                )
                if keys := tuple(key for key in named if self._may_be_issue(key)):
                    found.append((abs(at - anchor), keys))
        return tuple(key for key in min(found)[1] if key not in self.ledger.closed) if found else ()

    def reported(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The issue named last, in this sentence or the few before."""
        for statement in (self.discourse.statements[number], *self.discourse.back(number, 0)[:_STORY_REACH]):
            tokens = statement.sentence.tokens
            end = cue.match.start if statement is self.discourse.statements[number] else len(tokens)
            for token in reversed(tokens[max(0, end - _SENTENCE_REACH) : end]):
                if keys := tuple(
                    mention.key for mention in token.mentions if self._may_be_issue(mention.key)
                ):
                    return keys
        return ()

    def closer(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The change nearest to the cue that is newer than the issue, the earlier named first."""
        issue = other or self.settled(number, cue, other) or self.reported(number, cue, other)
        if not issue or not self.ledger.closed.isdisjoint(issue):
            return ()
        behind, ahead = self.discourse.back(number, 0), self.discourse.ahead(number, 0)[:1]
        here = sorted(
            self._members(number, number), key=lambda member: abs(member.named.at - cue.match.anchor)
        )
        before = reversed(self._members(number - len(behind[:_STORY_REACH]), number - 1))
        for member in (*here, *before, *self._members(number + 1, number + len(ahead))):
            is_newer = not 0 < age(member.keys) <= age(issue)
            if is_newer and member.named.acts and not member.named.oblique:
                return member.keys
        return ()

    def _may_be_issue(self, key: str) -> bool:
        return key in self.issues or key in self.ledger.traits[REPORT]

    def _pair(self, number: int, cue: Cue) -> tuple[Member, Member] | None:
        """The older and the newer, if nothing joins them yet and the newer is free to be joined."""
        anchor, tokens = cue.match.anchor, self.discourse.statements[number].sentence.tokens
        if cue.rule.relation in (Relation.SUPERSEDES, Relation.REVERTS) and any(
            Sort.API in token.sorts for token in tokens[max(0, anchor - _API_REACH) : anchor + _API_REACH]
        ):
            return None
        for first, last in self._windows(number, cue):
            # Each change where it is named nearest to the word.
            members = sorted(self._members(first, last), key=lambda member: _distance(member, number, cue))
            cast = list({member.keys: member for member in reversed(members)}.values())[::-1]
            if len(cast) > 2:
                cast = self._newcomer_and_partner(cast)
                return self._joinable(cast, cue) if cast else None
            if len(cast) == 2:
                return self._joinable(cast, cue)
        return None

    def _windows(self, number: int, cue: Cue) -> Iterator[tuple[int, int]]:
        behind, ahead = len(self.discourse.back(number, 0)), len(self.discourse.ahead(number, 0))
        # A repair is mostly told after its harm.
        here = [age(member.keys) for member in self._members(number, number)]
        following = [age(member.keys) for member in self._members(number + 1, number + min(1, ahead))]
        is_blame = cue.rule.implied_object is Implied.CULPRIT and len(here) == 1
        if is_blame and len(following) == 1 and following > here:
            yield number, number + 1
        for before, after in _WINDOWS:
            yield number - min(before, behind), number + min(after, ahead)
        if cue.rule.across and behind < 2:
            for before in range(behind + 1, len(self.discourse.back(number, 1)[:_STORY_REACH]) + 1):
                yield number - before, number + min(1, ahead)

    def _newcomer_and_partner(self, cast: list[Member]) -> list[Member]:
        """Where all but one already have their parts in a story, that one and the nearest that acted."""
        free = [member for member in cast if self._is_free(member)]
        partners = [
            member for member in cast if member not in free and self.ledger.errands.isdisjoint(member.keys)
        ]
        partners.sort(key=lambda member: self.ledger.placed.isdisjoint(member.keys))
        is_story = len(cast) <= _MOST_IN_STORY and len(free) == 1 and age(free[0].keys) and partners
        return [free[0], partners[0]] if is_story else []

    def _joinable(self, cast: list[Member], cue: Cue) -> tuple[Member, Member] | None:
        older, newer = sorted(cast, key=lambda member: (age(member.keys), member.place))
        if self.ledger.joined.get((newer.keys[0], older.keys[0])) or self.ledger.joined.get(
            (older.keys[0], newer.keys[0])
        ):
            return None
        if older.number != newer.number and self._is(FRESH, max(cast, key=lambda member: member.number)):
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
        ousts = cue.rule.relation is Relation.SUPERSEDES and self._is_free(older)
        return (older, newer) if ousts or self.ledger.placed.isdisjoint(newer.keys) else None

    def _are_peers(self, one: Member, another: Member) -> bool:
        """ "Tiles in #1 and masks in #2" only lists them."""
        first, last = sorted((one, another), key=lambda member: member.place)
        words = self.discourse.statements[first.number].sentence.words
        start, end = first.named.at + 1, last.named.at
        if first.number != last.number or last.named.does or end - start > _SENTENCE_REACH:
            return False
        between = words[start:end]
        is_parallel = first.named.agentive and last.named.agentive and "and" in between[:2]
        has_verb = not self.lexicon.words("be").isdisjoint(between)
        return (between[-1:] == ("and",) and "is" not in words[end + 1 : end + 2]) or (
            is_parallel and not has_verb
        )

    def _members(self, first: int, last: int) -> list[Member]:
        members = (
            Member(number, named)
            for number in range(first, last + 1)
            for named in self.discourse.statements[number].named
            if not named.contrasted
        )
        return [
            member
            for member in members
            if not (self._is(BYSTANDER, member) or any(map(self._may_be_issue, member.keys)))
        ]

    def _points_back(self, member: Member) -> bool:
        at = member.named.at
        words = self.discourse.statements[member.number].sentence.words
        return not self.lexicon.words("anaphor").isdisjoint(words[at : at + _ISSUE_REACH])

    def _is(self, trait: str, member: Member) -> bool:
        return not self.ledger.traits[trait].isdisjoint(member.keys)

    def _is_free(self, member: Member) -> bool:
        return self.ledger.attached.isdisjoint(member.keys)


def _distance(member: Member, number: int, cue: Cue) -> tuple[int, int]:
    at = member.named.at
    within = abs(at - cue.match.anchor) if member.number == number else at if member.number > number else -at
    return abs(member.number - number), within
