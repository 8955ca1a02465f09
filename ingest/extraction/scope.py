"""One pass over a sentence that finds its cues, and which of them negation and the like silence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from changegraph.ingest.extraction.rulebook import Reach, Rule, Rulebook, Scope
from changegraph.language.patterns import Match
from changegraph.language.records import Sentence

_LONGEST_SCOPE = 30  # tokens


@dataclass(frozen=True, slots=True)
class Cue:
    rule: Rule
    match: Match
    silenced_by: str | None  # a scope's name


def find_cues(sentence: Sentence, rulebook: Rulebook) -> list[Cue]:
    matches = list(rulebook.rule_index.find(sentence))
    if not matches:
        return []
    covering: dict[int, list[tuple[Scope, Match]]] = defaultdict(list)
    for scope, match in rulebook.scope_index.find(sentence):
        for position in _covered(scope, match, sentence):
            covering[position].append((scope, match))
    return [Cue(rule, match, _silencer(rule, match, covering)) for rule, match in matches]


def _covered(scope: Scope, match: Match, sentence: Sentence) -> Iterator[int]:
    if scope.reach is Reach.SELF:
        yield from match.literals
        return
    if scope.reach is Reach.LAST:
        yield match.end - 1
        return
    if scope.reach is Reach.MENTION:
        yield from (position for position in match.literals if sentence.tokens[position].mentions)
        return
    yield from range(match.start, match.end)
    forward = range(match.end, min(len(sentence.words), match.end + _LONGEST_SCOPE))
    backward = range(match.start - 1, max(-1, match.start - 1 - _LONGEST_SCOPE), -1)
    for run in {Reach.FORWARD: [forward], Reach.BACKWARD: [backward]}.get(scope.reach, [forward, backward]):
        for position in run:
            if sentence.words[position] in scope.until:
                break
            yield position


def _silencer(rule: Rule, match: Match, covering: dict[int, list[tuple[Scope, Match]]]) -> str | None:
    for position in (match.anchor, *match.slots.values()):
        for scope, found in covering.get(position, ()):
            if scope.name in rule.despite or (scope.only and (rule.relation or rule.trait) not in scope.only):
                continue
            if scope.reach in (Reach.SELF, Reach.LAST, Reach.MENTION):
                return scope.name
            # A cue that spells out the scope's own word ("no longer exists") has taken it into account.
            if position >= match.anchor and not found.literals <= match.literals:
                return scope.name
    return None
