"""The end of a relation that its cue leaves unsaid, found where the rule says to look."""

from dataclasses import dataclass
from itertools import pairwise

from changegraph.ingest.extraction.discourse import MEMORY, Discourse, Keys
from changegraph.ingest.extraction.ledger import Ledger
from changegraph.ingest.extraction.lexicon import Lexicon
from changegraph.ingest.extraction.records import Sort
from changegraph.ingest.extraction.rulebook import BYSTANDER, SUSPECT, Implied
from changegraph.ingest.extraction.scope import Cue
from changegraph.ontology.vocabulary import Kind, Relation

_RETURN_REACH = 7  # sentences between a revert and its reland
_ADVICE_REACH = 4  # sentences between a deprecation and what to use instead
_API_REACH = 80  # tokens


@dataclass(frozen=True, slots=True)
class Antecedents:
    """Each finder takes a sentence's number, a cue in it, and the relation's other end."""

    discourse: Discourse
    ledger: Ledger
    lexicon: Lexicon

    def find(self, implied: Implied, number: int, cue: Cue, other: Keys) -> Keys:
        return _FINDERS[implied](self, number, cue, other)

    def actor(self, number: int, cue: Cue, other: Keys) -> Keys:
        strictly = bool(cue.match.literals) and Sort.CHANGE in cue.rule.object
        return self.discourse.actor(number, cue.match, other, strictly=strictly)

    def repairer(self, number: int, cue: Cue, other: Keys) -> Keys:
        return self.discourse.repairer(number, cue.match, other, self.ledger.traits[Kind.FIX])

    def earlier(self, number: int, cue: Cue, other: Keys) -> Keys:
        return self.discourse.earlier(number, cue.match, other)

    def preceding(self, number: int, cue: Cue, other: Keys) -> Keys:
        return self.discourse.earlier(number, cue.match, other, paragraphs=MEMORY)

    def suspect(self, number: int, cue: Cue, other: Keys) -> Keys:
        if self.reported(number, cue, other):
            return ()
        suspects, fixes = self.ledger.traits[SUSPECT], self.ledger.traits[Kind.FIX]
        return tuple(key for key in self.earlier(number, cue, other) if key in suspects and key not in fixes)

    def reported(self, number: int, cue: Cue, other: Keys) -> Keys:
        return self.discourse.reported(number, cue.match)

    def reverted(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The change undone last, unless `other` undid it or it is back already."""
        ledger = self.ledger
        for earlier in range(number, max(-1, number - _RETURN_REACH), -1):
            if keys := tuple(key for key in ledger.undone[earlier] if key not in ledger.reverters):
                is_back = any(ledger.stated[Relation.RELANDS, since] for since in range(earlier, number))
                return () if is_back or ledger.reverters.intersection(other) else keys
        return ()

    def newer(self, number: int, cue: Cue, other: Keys) -> Keys:
        """One that already has its place in a story is not given a second on a single word."""
        pair = self.discourse.pair(number)
        return pair.newer if pair and self.ledger.placed.isdisjoint(pair.newer) else ()

    def older(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The word must be said of the newer: "we reverted #1, and #2 adds a test" says nothing of #2."""
        named = self.discourse.statements[number].named
        is_said_of = any(n.keys == other and (n.agentive or n.at < cue.match.anchor) for n in named)
        older = self._unjoined_older(number) if is_said_of else ()
        blames = cue.rule.relation is Relation.FIXES_REGRESSION_OF
        return () if blames and self.ledger.traits[Kind.FIX].intersection(older) else older

    def culprit(self, number: int, cue: Cue, other: Keys) -> Keys:
        """Harm counts between the older's name and the newer's; a fix does harm only after a "but"."""
        pair, statement = self.discourse.pair(number), self.discourse.statements[number]
        if not pair or number < pair.older_in or (number > pair.older_in and statement.topic == other):
            return ()
        if any(named.keys == other and named.at < cue.match.anchor for named in statement.named):
            return ()
        is_fix = (
            self.ledger.traits[Kind.FIX].intersection(pair.older) and "but" not in statement.sentence.words
        )
        return () if is_fix else self._unjoined_older(number)

    def _unjoined_older(self, number: int) -> Keys:
        pair = self.discourse.pair(number)
        if not pair or self.ledger.traits[BYSTANDER].intersection((*pair.newer, *pair.older)):
            return ()
        return () if self.ledger.joined.get((pair.older[0], pair.newer[0])) else pair.older

    def retired(self, number: int, cue: Cue, other: Keys) -> Keys:
        reach = min(_ADVICE_REACH, self.discourse.statements[number].index + 1)
        for earlier in range(number, number - reach, -1):
            if keys := tuple(key for key in self.ledger.retired[earlier] if key not in other):
                return self._picked(keys, number, cue)
        return ()

    def recent(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The last API before the cue in its sentence, or else the first of the sentence before."""
        statement, start = self.discourse.statements[number], cue.match.start
        tokens = list(reversed(statement.sentence.tokens[max(0, start - _API_REACH) : start]))
        if statement.index > 0:
            tokens += self.discourse.statements[number - 1].sentence.tokens[:_API_REACH]
        found = (tuple(m.key for m in token.mentions if m.sort is Sort.API) for token in tokens)
        lists = [keys for keys in found if keys and set(keys).isdisjoint(other)]
        # Of two names that stand apart, "the former" is the farther.
        if (
            len(lists) > 1
            and len(lists[0]) == 1
            and "former" in statement.sentence.words[start : cue.match.end]
        ):
            return lists[1]
        return self._picked(lists[0], number, cue) if lists else ()

    def _picked(self, keys: Keys, number: int, cue: Cue) -> Keys:
        """Heed "the first of these" and "the latter"."""
        words = self.discourse.statements[number].sentence.words
        before = words[max(0, cue.match.start - _API_REACH) : cue.match.end]
        phrases = {" ".join(pair) for pair in pairwise(before)}
        if phrases & self.lexicon.words("the-last"):
            return keys[-1:]
        return keys[:1] if phrases & self.lexicon.words("the-first") else keys


_FINDERS = {
    Implied.ACTOR: Antecedents.actor,
    Implied.REPAIRER: Antecedents.repairer,
    Implied.EARLIER: Antecedents.earlier,
    Implied.PRECEDING: Antecedents.preceding,
    Implied.SUSPECT: Antecedents.suspect,
    Implied.REPORTED: Antecedents.reported,
    Implied.REVERTED: Antecedents.reverted,
    Implied.NEWER: Antecedents.newer,
    Implied.OLDER: Antecedents.older,
    Implied.CULPRIT: Antecedents.culprit,
    Implied.RETIRED: Antecedents.retired,
    Implied.RECENT: Antecedents.recent,
}
