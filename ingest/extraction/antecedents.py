"""The end of a relation that its cue leaves unsaid, found where the rule says to look."""

from collections import defaultdict
from dataclasses import dataclass, field

from changegraph.ingest.extraction.discourse import Discourse, Keys, Statement
from changegraph.ingest.extraction.rulebook import Implied
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.records import Sort

_ADVICE_REACH = 4  # sentences between a deprecation and what to use instead
_LIST_REACH = 100  # sentences


@dataclass(frozen=True, slots=True)
class Antecedents:
    """The linker fills in what earlier rules have established. Integer keys are the numbers of sentences."""

    discourse: Discourse
    fixes: set[str] = field(default_factory=set)
    retired: dict[int, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))  # APIs, in order

    def find(self, implied: Implied, number: int, cue: Cue, other: Keys) -> Keys:
        """`other` is the relation's other end."""
        match implied:
            case Implied.ACTOR:
                strictly = bool(cue.match.literals) and Sort.CHANGE in cue.rule.object
                return self.discourse.actor(number, cue.match, other, strictly=strictly)
            case Implied.REPAIRER:
                return self.discourse.repairer(number, cue.match, other, self.fixes)
            case Implied.EARLIER:
                return self.discourse.earlier(number, cue.match, other)
            case Implied.RETIRED:
                return self._retired(number, cue, other)
            case Implied.LISTED:
                return self._listed(number, cue.match.end)

    def _retired(self, number: int, cue: Cue, other: Keys) -> Keys:
        statement = self.discourse.statements[number]
        # An entry that opens with "Use `b` to sort" tells what the change does, and advises no one.
        if (
            self.discourse.entry
            and number == cue.match.start == 0
            and "instead" not in statement.sentence.words
        ):
            return ()
        for earlier in range(number, number - min(_ADVICE_REACH, statement.index + 1), -1):
            if keys := tuple(key for key in self.retired[earlier] if key not in other):
                return keys
        return ()

    def _listed(self, number: int, at: int) -> Keys:
        """The APIs after a colon: in its sentence, or else at the head of each line below."""
        statement = self.discourse.statements[number]
        if at < len(statement.sentence.tokens):
            return _apis(statement, at)
        found: list[str] = []
        for below in self.discourse.statements[number + 1 : number + _LIST_REACH]:
            opens_line = below.analysis.passage.text.endswith("\n", 0, below.sentence.start)
            item = _apis(below, 0) if opens_line else ()
            if below.paragraph != statement.paragraph or (opens_line and not item):
                break
            found += item
        return tuple(dict.fromkeys(found))


def _apis(statement: Statement, at: int) -> Keys:
    mentions = statement.sentence.tokens[at].mentions
    return tuple(mention.argument or mention.key for mention in mentions if mention.sort is Sort.API)
