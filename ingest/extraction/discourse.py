"""Which change a sentence speaks of when it does not say: "it", "this fix", "the earlier attempt"."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.lexicon import Lexicon
from changegraph.ingest.extraction.patterns import Match
from changegraph.ingest.extraction.records import Sentence, Sort
from changegraph.ingest.extraction.rulebook import BYSTANDER
from changegraph.ingest.extraction.scope import Cue

Keys = tuple[str, ...]

# Every search is bounded, so that a passage of any length takes linear time.
MEMORY = 12  # sentences
_SENTENCE_REACH = 80  # tokens
_MOST_NAMED = 60  # changes, or lists of them, in one sentence
_ADJACENT = 4  # tokens between a subject and its verb
_OPENING = 2  # sentences of a paragraph in which "it" can mean the last paragraph's change
_PAIR_REACH = 2  # sentences either side of a telling word
_REPAIR_REACH = 4  # sentences between a blame and its repair


@dataclass(frozen=True, slots=True)
class Named:
    """Changes named in a sentence, and the part that they play in it."""

    at: int
    keys: Keys
    acts: bool  # it is no cue's object
    oblique: bool  # "from #12", "unlike #12": named in passing
    contrasted: bool  # "unlike #12", "see #12": named to set it apart
    agentive: bool  # "in #12", "by #12", "(#12)": named after what it did


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence in its place."""

    analysis: Analysis
    paragraph: int
    index: int  # within its passage
    sentence: Sentence
    cues: tuple[Cue, ...]
    named: tuple[Named, ...]
    topic: Keys  # what its paragraph speaks of once it has been read


@dataclass(frozen=True, slots=True)
class Pair:
    newer: Keys
    older: Keys
    older_in: int  # the sentence that names the older


class Discourse:
    """One entry, or the paragraphs of one section. Sentences go by their number in `statements`."""

    def __init__(
        self, analyses: Sequence[Analysis], entry: Entry | None, issues: Set[str], lexicon: Lexicon
    ) -> None:
        self.entry = entry
        self.statements: list[Statement] = []
        self._issues = issues
        self._lexicon = lexicon
        for paragraph, analysis in enumerate(analyses):
            pointed_at = analysis.pointed_at()
            topic: Keys = (entry.key,) if entry else ()
            for index, (sentence, cues) in enumerate(zip(analysis.sentences, analysis.cues, strict=True)):
                named = tuple(islice(self._named(sentence, cues, index, pointed_at), _MOST_NAMED))
                topic = topic if entry else _next_topic(topic, named)
                self.statements.append(Statement(analysis, paragraph, index, sentence, cues, named, topic))

    def own(self, key: str) -> str:
        """Within an entry, its numbers are the entry."""
        return self.entry.key if self.entry and key in self.entry.credits else key

    def _named(
        self, sentence: Sentence, cues: Sequence[Cue], index: int, pointed_at: Set[tuple[int, int]]
    ) -> Iterator[Named]:
        bystanders = {cue.match.slots.get("subject") for cue in cues if cue.rule.trait == BYSTANDER}
        for at, token in enumerate(sentence.tokens):
            keys = tuple(
                dict.fromkeys(
                    self.own(mention.key)
                    for mention in token.mentions
                    if mention.sort is Sort.CHANGE and not mention.foreign and mention.key not in self._issues
                )
            )
            if keys and at not in bystanders:
                before = [word for word in sentence.words[max(0, at - 3) : at] if word != "("]
                leads = {*before[-1:], " ".join(before[-2:])}
                agentive = token.bracketed or not leads.isdisjoint(self._lexicon.words("agentive"))
                oblique = not agentive and not leads.isdisjoint(self._lexicon.words("oblique"))
                contrasted = not leads.isdisjoint(self._lexicon.words("contrast"))
                yield Named(at, keys, (index, at) not in pointed_at, oblique, contrasted, agentive)

    def actor(self, number: int, match: Match, other: Keys, *, strictly: bool) -> Keys:
        """The change that does what a cue says; `other` is what it does it to.

        What is done to another change must be tied `strictly`: "we reverted #1" credits no number nearby.
        """
        if self.entry:
            return (self.entry.key,)
        return _first_other(self._actors(number, match, strictly), other)

    def _actors(self, number: int, match: Match, strictly: bool) -> Iterator[Keys]:
        statement = self.statements[number]
        near = [n for n in statement.named if n.acts and abs(n.at - match.anchor) < _SENTENCE_REACH]
        before = [named for named in reversed(near) if named.at < match.anchor and not named.oblique]
        after = [named for named in near if named.at > match.anchor]
        agents = [named for named in after if named.agentive]
        words = statement.sentence.words

        def same_clause(start: int, end: int) -> bool:
            return self._lexicon.words("pause").isdisjoint(words[start:end])

        yield from (
            n.keys for n in before if match.start - n.at <= _ADJACENT and same_clause(n.at, match.start)
        )
        yield from (named.keys for named in agents if same_clause(match.end, named.at))
        yield from (named.keys for named in before)
        yield from (named.keys for named in agents)
        yield from (named.keys for named in after if words[match.end : named.at] == (",",))
        if strictly and "we" in words[max(0, match.anchor - _ADJACENT) : match.anchor]:
            return
        yield from (earlier.topic for earlier in self._back(number, 0)[:1])
        if strictly:
            if words[0] in ("it", "this"):
                yield from (
                    other.topic for other in (*self._back(number, 1)[:1], *self._ahead(number, 0)[:1])
                )
            return
        yield from (named.keys for named in near)
        yield from (later.topic for later in self._ahead(number, 0))
        if match.literals and not any(later.named for later in (statement, *self._ahead(number, 0))):
            yield from (earlier.topic for earlier in self._back(number, 1))

    def repairer(self, number: int, match: Match, blamed: Keys, fixes: Set[str]) -> Keys:
        """The change that mends what this sentence blames on another. Known fixes come first."""
        if self.entry:
            return (self.entry.key,)
        statement = self.statements[number]

        def acting(statements: Iterable[Statement]) -> list[Keys]:
            return [n.keys for each in statements for n in each.named if n.acts and not n.oblique]

        here = sorted((n for n in statement.named if n.acts), key=lambda n: abs(n.at - match.anchor))
        following = acting(self._ahead(number, 0)[:_REPAIR_REACH])[:1]
        previous = [earlier.topic for earlier in self._back(number, 0)[:1]]
        close = [named.keys for named in here if not named.oblique] or [*following, *previous]
        next_paragraph = acting(self._ahead(number, 1)[:_REPAIR_REACH])[:1]
        known = [keys for keys in close if not fixes.isdisjoint(keys)]
        return _first_other(
            [*known, *close, *(keys for keys in next_paragraph if not fixes.isdisjoint(keys))], blamed
        )

    def earlier(self, number: int, match: Match, other: Keys, paragraphs: int = 0) -> Keys:
        """The change spoken of before `other`, looking back over this many paragraph breaks."""
        statement, past = self.statements[number], self._back(number, paragraphs)
        if statement.index < _OPENING and not any(earlier.named for earlier in past):
            past = self._back(number, 1)
        candidates = [named.keys for named in reversed(statement.named) if named.at < match.anchor]
        if self.entry:
            candidates.append((self.entry.key,))
        for earlier in past:
            leading = (named.keys for named in earlier.named[:1] if named.at == 0)
            candidates += [*leading, earlier.topic, *(named.keys for named in reversed(earlier.named))]
        # A changelog can say what became of an entry; a commit message cannot know.
        unborn = (self.entry.key,) if self.entry and statement.analysis.passage.key else ()
        return _first_other(candidates, (*other, *unborn))

    def pair(self, number: int) -> Pair | None:
        """The two changes named around a sentence, where there are no more."""
        back, ahead = len(self._back(number, 0)[:_PAIR_REACH]), len(self._ahead(number, 0)[:_PAIR_REACH])
        for first, last in ((0, 0), (min(1, back), 0), (0, min(1, ahead)), (back, ahead)):
            found: dict[Keys, int] = {}
            for at in range(number - first, number + last + 1):
                for named in self.statements[at].named:
                    if not named.contrasted:
                        found.setdefault(named.keys, at)
            if len(found) == 2:
                older, newer = sorted(found, key=lambda keys: _age(keys[0]))
                return Pair(newer, older, found[older])
            if len(found) > 2:
                break
        return None

    def reported(self, number: int, match: Match) -> Keys:
        """The issue named last, unless a change has been named since."""
        for statement in (self.statements[number], *self._back(number, 0)[:2]):
            end = match.start if statement is self.statements[number] else len(statement.sentence.tokens)
            for token in reversed(statement.sentence.tokens[max(0, end - _SENTENCE_REACH) : end]):
                if issues := tuple(mention.key for mention in token.mentions if mention.key in self._issues):
                    return issues
        return ()

    def _back(self, number: int, paragraphs: int) -> list[Statement]:
        """The sentences before this one, the nearest first."""
        first = self.statements[number].paragraph - paragraphs
        return [
            each
            for each in reversed(self.statements[max(0, number - MEMORY) : number])
            if each.paragraph >= first
        ]

    def _ahead(self, number: int, paragraphs: int) -> list[Statement]:
        last = self.statements[number].paragraph + paragraphs
        return [each for each in self.statements[number + 1 : number + 1 + MEMORY] if each.paragraph <= last]


def _next_topic(topic: Keys, named: Sequence[Named]) -> Keys:
    acting = [each for each in named if each.acts and not (each.oblique and topic)]
    if not acting or any(each.keys == topic for each in acting[:1]):
        return topic
    return min(acting, key=lambda each: each.oblique).keys


def _age(key: str) -> int:
    """A hash has no number, and is mostly cited for a change long merged."""
    number = key.rpartition("#")[2]
    return int(number) if number.isdigit() else 0


def _first_other(candidates: Iterable[Keys], other: Keys) -> Keys:
    return next((keys for keys in candidates if keys and set(keys).isdisjoint(other)), ())
