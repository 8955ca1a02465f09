"""The end of a relation that its cue leaves unsaid, found where the rule says to look."""

from collections.abc import Set
from dataclasses import dataclass
from itertools import pairwise, product

from changegraph.ingest.extraction.discourse import MEMORY, Discourse, Keys, Statement
from changegraph.ingest.extraction.ledger import Ledger
from changegraph.ingest.extraction.pairing import Pairing
from changegraph.ingest.extraction.rulebook import BYSTANDER, RELAPSE, REPORT, SUSPECT, UNDONE, Implied
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.language.records import Sort
from changegraph.ontology.vocabulary import Kind, Relation

_RETURN_REACH = 7  # sentences between a revert and its reland
_ADVICE_REACH = 4  # sentences between a deprecation and what to use instead
_CLAUSE_REACH = 12  # tokens
_API_REACH = 80  # tokens
_OWNER_REACH = 4  # tokens between an argument and its function
_LIST_REACH = 100  # sentences


@dataclass(frozen=True, slots=True)
class Antecedents:
    """Each finder takes a sentence's number, a cue in it, and the relation's other end."""

    discourse: Discourse
    ledger: Ledger
    lexicon: Lexicon
    pairing: Pairing

    def find(self, implied: Implied, number: int, cue: Cue, other: Keys) -> Keys:
        finders = {
            Implied.ACTOR: self.actor,
            Implied.REPAIRER: self.repairer,
            Implied.EARLIER: self.earlier,
            Implied.PRECEDING: self.preceding,
            Implied.SUSPECT: self.suspect,
            Implied.REVERTED: self.reverted,
            Implied.RETIRED: self.retired,
            Implied.RECENT: self.recent,
            Implied.NEWER: self.pairing.newer,
            Implied.OLDER: self.pairing.older,
            Implied.FORERUNNER: self.pairing.forerunner,
            Implied.CULPRIT: self.pairing.culprit,
            Implied.IMPLICATED: self.pairing.implicated,
            Implied.WITHDRAWER: self.pairing.withdrawer,
            Implied.WITHDRAWN: self.pairing.withdrawn,
            Implied.REVISITED: self.pairing.revisited,
            Implied.LONE: self.pairing.lone,
            Implied.LAST_FIX: self.pairing.last_fix,
            Implied.NEAREST: self.nearest,
            Implied.JUST_RETIRED: self.just_retired,
            Implied.RETURNER: self.pairing.returner,
            Implied.CLOSER: self.pairing.closer,
            Implied.SETTLED: self.pairing.settled,
            Implied.REPORTED: self.pairing.reported,
        }
        return finders[implied](number, cue, other)

    def actor(self, number: int, cue: Cue, other: Keys) -> Keys:
        strictly = bool(cue.match.literals) and Sort.CHANGE in cue.rule.object
        return self.discourse.actor(number, cue.match, other, strictly=strictly)

    def repairer(self, number: int, cue: Cue, other: Keys) -> Keys:
        traits = self.ledger.traits
        return self.discourse.repairer(number, cue.match, other, traits[Kind.FIX], traits[REPORT])

    def earlier(self, number: int, cue: Cue, other: Keys) -> Keys:
        return self.discourse.earlier(number, cue.match, other, self._apart(cue))

    def _apart(self, cue: Cue) -> tuple[Set[str], ...]:
        """What "it" cannot mean. A change that was cleared can still be reverted, or cleared again."""
        traits = self.ledger.traits
        if cue.rule.relation is Relation.REVERTS or cue.rule.trait in (BYSTANDER, UNDONE):
            return (traits[REPORT],)
        return traits[REPORT], traits[BYSTANDER], self.ledger.errands

    def preceding(self, number: int, cue: Cue, other: Keys) -> Keys:
        """Where a follow-up came before, "another" or "too" makes this one its sibling, not its sequel."""
        keys = self.discourse.earlier(number, cue.match, other, self._apart(cue), MEMORY)
        words = self.discourse.statements[number].sentence.words[:_API_REACH]
        if keys and not self.lexicon.words("sibling").isdisjoint(words):
            return self.ledger.origins.get(keys[0], keys)
        return keys

    def suspect(self, number: int, cue: Cue, other: Keys) -> Keys:
        """After an issue has been named, "fixes it" speaks of the issue."""
        if self.pairing.reported(number, cue, other) or not self.ledger.placed.isdisjoint(other):
            return ()
        traits = self.ledger.traits
        earlier = self.earlier(number, cue, other)
        return tuple(
            key
            for key in earlier
            if key in traits[RELAPSE] or (key in traits[SUSPECT] and key not in traits[Kind.FIX])
        )

    def reverted(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The change undone last, unless `other` undid it or it is back already."""
        ledger = self.ledger
        for earlier in range(number, max(-1, number - _RETURN_REACH), -1):
            if keys := tuple(key for key in ledger.undone[earlier] if key not in ledger.reverters):
                is_back = any(ledger.stated[Relation.RELANDS, since] for since in range(earlier, number))
                return () if is_back or ledger.reverters.intersection(other) else keys
        return ()

    def retired(self, number: int, cue: Cue, other: Keys) -> Keys:
        if not self.ledger.outgoing.isdisjoint(other):
            return ()
        statements = self.discourse.statements
        words = statements[number].sentence.words[:_API_REACH]
        # An entry that opens with "Use `b` to sort" tells what the change does, and advises no one.
        if self.discourse.entry and number == cue.match.start == 0 and "instead" not in words:
            return ()
        for earlier in range(number, number - min(_ADVICE_REACH, statements[number].index + 1), -1):
            # Advice in a list of retired APIs is for its own item.
            listed = (key for key in self._item(statements[earlier]) if key in self.ledger.outgoing)
            if keys := tuple(key for key in self.ledger.retired[earlier] or listed if key not in other):
                return self._of_named_owner(self._picked(keys, number, cue), number, cue)
        return ()

    def _of_named_owner(self, keys: Keys, number: int, cue: Cue) -> Keys:
        """Of one argument of several functions, "use `pace` with `mill.sift`" replaces only that one's."""
        tokens = self.discourse.statements[number].sentence.tokens[
            cue.match.end : cue.match.end + _OWNER_REACH
        ]
        owners = {mention.key for token in tokens for mention in token.mentions}
        return tuple(key for key in keys if key.rpartition(".")[0] in owners) or keys

    def recent(self, number: int, cue: Cue, other: Keys) -> Keys:
        """The last API before the cue in its sentence, or else the first of the sentence before.

        One that has just taken another's place is passed over, and so is one that only says where.
        """
        statement, start = self.discourse.statements[number], cue.match.start
        start += Sort.API in statement.sentence.tokens[start].sorts
        lists = self._apis(statement, max(0, start - _API_REACH), start, other)[::-1]
        # Of two names that stand apart, "the former" is the farther.
        former = "former" in statement.sentence.words[max(0, start - 4) : cue.match.end]
        if former and len(lists) > 1 and len(lists[0]) == 1:
            return lists[1]
        for earlier in self.discourse.back(number, 0)[:2]:
            lists = lists or self._apis(earlier, 0, _API_REACH, other)
        return self._picked(lists[0], number, cue) if lists else ()

    def nearest(self, number: int, cue: Cue, other: Keys) -> Keys:
        """A clause that has already retired an API has had its say. A cue that ends in a colon points on."""
        statement, anchor = self.discourse.statements[number], cue.match.anchor
        words, ends = statement.sentence.words, self.lexicon.words("clause-end")
        if words[cue.match.end - 1] == ":":
            return self._announced(number, cue.match.end)
        open_steps = {-1, 1}
        for distance, step in product(range(_CLAUSE_REACH), (-1, 1)):
            at = anchor + step * distance
            if not 0 <= at < len(words) or words[at] in ends:
                open_steps.discard(step)
            if step in open_steps and (found := self._apis(statement, at, at + 1, other)):
                return found[0] if self.ledger.outgoing.isdisjoint(found[0]) else ()
        return ()

    def _announced(self, number: int, at: int) -> Keys:
        """The APIs after a colon: in its sentence, or else at the head of each line below."""
        statement = self.discourse.statements[number]
        if at < len(statement.sentence.tokens):
            return next(iter(self._apis(statement, at, at + 1, ())), ())
        found: list[str] = []
        for below in self.discourse.statements[number + 1 : number + _LIST_REACH]:
            if below.paragraph != statement.paragraph or (_opens_line(below) and not self._item(below)):
                break
            found += self._item(below)
            if below.sentence.words[-1] == ":":
                break
        return tuple(dict.fromkeys(found))

    def _item(self, statement: Statement) -> Keys:
        """The APIs that head a line of a list."""
        tokens = statement.sentence.tokens
        head, *rest = tokens[1:3] if tokens[0].word == "the" and len(tokens) > 1 else tokens[:2]
        if not _opens_line(statement) or (rest and rest[0].word in self.lexicon.words("staying")):
            return ()
        return tuple(mention.argument or mention.key for mention in head.mentions if mention.sort is Sort.API)

    def just_retired(self, number: int, cue: Cue, other: Keys) -> Keys:
        statement, retired = self.discourse.statements[number], self.retired(number, cue, other)
        if not retired or not self.ledger.attached.isdisjoint(retired):
            return ()
        if self.ledger.retired[number]:
            before = self._apis(statement, max(0, cue.match.start - _API_REACH), cue.match.start, other)
            return retired if before and set(retired) <= set(before[-1]) else ()
        is_next = statement.index > 0 and self.ledger.retired[number - 1] and not statement.named
        return retired if is_next else ()

    def _apis(self, statement: Statement, start: int, end: int, other: Keys) -> list[Keys]:
        sentence, found = statement.sentence, []
        for at, token in enumerate(sentence.tokens[start:end], start):
            keys = tuple(mention.key for mention in token.mentions if mention.sort is Sort.API)
            is_place = at > 0 and sentence.words[at - 1] in self.lexicon.words("locative")
            if keys and not is_place and set(keys).isdisjoint(other) and self.ledger.placed.isdisjoint(keys):
                found.append(keys)
        return found

    def _picked(self, keys: Keys, number: int, cue: Cue) -> Keys:
        """Heed "the first of these" and "the latter"."""
        words = self.discourse.statements[number].sentence.words
        before = words[max(0, cue.match.start - _API_REACH) : cue.match.end]
        phrases = {" ".join(pair) for pair in pairwise(before)}
        if phrases & self.lexicon.words("the-last"):
            return keys[-1:]
        return keys[:1] if phrases & self.lexicon.words("the-first") else keys


def _opens_line(statement: Statement) -> bool:
    return statement.analysis.passage.text.endswith("\n", 0, statement.sentence.start)
