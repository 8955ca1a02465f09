"""The ends of a relation that only the shape of a story gives: who is blamed, who repairs, who returns."""

from dataclasses import dataclass

from changegraph.ingest.extraction.cast import SENTENCE_REACH, STORY_REACH, Cast
from changegraph.ingest.extraction.discourse import MEMORY, Discourse, Keys, age
from changegraph.ingest.extraction.ledger import Ledger
from changegraph.ingest.extraction.rulebook import FRESH
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.ontology.vocabulary import Kind, Relation

_ISSUE_REACH = 14  # tokens between an issue and the word that settles it


@dataclass(frozen=True, slots=True)
class Pairing:
    """Each finder takes a sentence's number, a cue in it, and the relation's other end."""

    discourse: Discourse
    ledger: Ledger
    lexicon: Lexicon
    cast: Cast

    def newer(self, number: int, cue: Cue, other: Keys) -> Keys:
        pair = self.cast.pair(number, cue)
        return pair[1].keys if pair else ()

    def older(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The word must be said of the newer: "we reverted #1, and #2 adds a test" says nothing of #2."""
        if not (pair := self.cast.pair(number, cue)):
            return ()
        older, newer = pair
        relation, follows_newer = cue.rule.relation, newer.place < (number, cue.match.anchor)
        if relation is Relation.FIXES_REGRESSION_OF and (
            self.cast.has(Kind.FIX, older) or newer.number != number
        ):
            return ()
        if relation in (Relation.REVERTS, Relation.BACKPORTS):
            return older.keys if follows_newer or not newer.named.does else ()
        # Two sentences that each tell what a change does need a word that ties them.
        stand_apart = older.named.does and older.number != newer.number == number
        is_tied = not newer.named.does or (follows_newer and not stand_apart) or self.cast.points_back(newer)
        return older.keys if is_tied else ()

    def forerunner(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, if the word is said of it."""
        if not (pair := self.cast.pair(number, cue)):
            return ()
        older, newer = pair
        here = (number, cue.match.anchor)
        is_said_of = older.number <= number and (here < newer.place or newer.place < older.place)
        return self.older(number, cue, other) if is_said_of else ()

    def culprit(self, number: int, cue: Cue, other: Keys) -> Keys:
        """Harm counts between the older's name and the newer's; a fix does harm only after a "but"."""
        if not (pair := self.cast.pair(number, cue)):
            return ()
        older, newer = pair
        words = self.discourse.statements[number].sentence.words[:SENTENCE_REACH]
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
        return (
            older.keys if is_blamed_here and (newer.number < number or self.cast.has(Kind.FIX, newer)) else ()
        )

    def withdrawer(self, number: int, cue: Cue, other: Keys) -> Keys:
        trio = self.cast.trio(number, cue)
        return trio[1].keys if trio else ()

    def withdrawn(self, number: int, cue: Cue, other: Keys) -> Keys:
        trio = self.cast.trio(number, cue)
        return trio[0].keys if trio else ()

    def implicated(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, where the setting makes it a culprit: after an issue, or in a section of repairs."""
        if not (pair := self.cast.pair(number, cue)):
            return ()
        older, newer = pair
        is_list_of_repairs = self.ledger.lineage == {Relation.FIXES_REGRESSION_OF}
        if (
            is_list_of_repairs
            and self._follows_a_repair(number)
            and not (older.named.does and newer.named.does)
        ):
            return older.keys
        is_inquiry = (
            older.number == number and older.place < newer.place and self.reported(number, cue, other)
        )
        return older.keys if is_inquiry and not self.cast.has(Kind.FIX, older) else ()

    def revisited(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The older, if the section has told of it and now names it again, in passing, beside the newer."""
        pair = self.cast.pair(number, cue)
        if not pair or pair[0].number != number or pair[1].number - number not in (0, 1):
            return ()
        older, newer = pair
        told = (
            member for member in self.cast.members(max(0, number - MEMORY), number - 1) if member.named.acts
        )
        is_tied = newer.number == number or self.cast.points_back(newer)
        return older.keys if is_tied and any(member.keys == older.keys for member in told) else ()

    def lone(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The sentence's only change, if it has no part yet."""
        members = self.cast.members(number, number)
        is_lone = len(members) == 1 and self.cast.is_free(members[0]) and not self.cast.has(FRESH, members[0])
        return members[0].keys if is_lone else ()

    def last_fix(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The change named last, if it repairs something and is older than `other`."""
        members = self.cast.members(number - len(self.discourse.back(number, 1)[:STORY_REACH]), number - 1)
        acting = [member for member in members if member.named.acts and age(member.keys)]
        is_fix = acting and not self.ledger.repairs.isdisjoint(acting[-1].keys)
        return acting[-1].keys if is_fix and age(acting[-1].keys) < age(other) else ()

    def returner(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The first change with no part yet that is newer than the last revert, named from here on."""
        statements = self.discourse.statements
        members = self.cast.members(max(0, number - STORY_REACH), number)
        reverts = [member for member in members if not self.ledger.reverters.isdisjoint(member.keys)]
        if not reverts:
            return ()
        last = min(len(statements) - 1, number + 1)
        for member in self.cast.members(max(number - 1, reverts[-1].number), last):
            is_near = statements[member.number].paragraph == statements[number].paragraph
            is_newer = age(member.keys) > age(reverts[-1].keys)
            is_near = is_near and (
                cue.rule.across or statements[reverts[-1].number].paragraph == statements[number].paragraph
            )
            if is_near and is_newer and self.cast.is_free(member) and not self.cast.has(FRESH, member):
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
                named = (mention.key for mention in sentence.tokens[at].mentions if not mention.foreign)
                if keys := tuple(key for key in named if self.cast.may_be_issue(key)):
                    found.append((abs(at - anchor), keys))
        return tuple(key for key in min(found)[1] if key not in self.ledger.closed) if found else ()

    def reported(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The issue named last, in this sentence or the few before."""
        for statement in (self.discourse.statements[number], *self.discourse.back(number, 0)[:STORY_REACH]):
            tokens = statement.sentence.tokens
            end = cue.match.start if statement is self.discourse.statements[number] else len(tokens)
            for token in reversed(tokens[max(0, end - SENTENCE_REACH) : end]):
                if keys := tuple(
                    mention.key for mention in token.mentions if self.cast.may_be_issue(mention.key)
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
            self.cast.members(number, number), key=lambda member: abs(member.named.at - cue.match.anchor)
        )
        before = reversed(self.cast.members(number - len(behind[:STORY_REACH]), number - 1))
        for member in (*here, *before, *self.cast.members(number + 1, number + len(ahead))):
            is_newer = not 0 < age(member.keys) <= age(issue)
            if is_newer and member.named.acts and not member.named.oblique:
                return member.keys
        return ()

    def _follows_a_repair(self, number: int) -> bool:
        """In an earlier paragraph, so that the section and not one story gives the setting."""
        start = number - len(self.discourse.back(number, 0))
        earlier = range(max(0, start - MEMORY), start)
        return any(self.ledger.stated.get((Relation.FIXES_REGRESSION_OF, each)) for each in earlier)
