"""Which change a sentence speaks of when it does not say: "it", "this fix", "the earlier attempt"."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.credits import credit_start
from changegraph.ingest.extraction.entries import Entry
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.language.patterns import Match
from changegraph.language.records import Sentence, Sort
from changegraph.ontology.sources import Passage

Keys = tuple[str, ...]

# Every search is bounded, so that a passage of any length takes linear time.
MEMORY = 12  # sentences
_SENTENCE_REACH = 80  # tokens
_MOST_NAMED = 60  # changes, or lists of them, in one sentence
_ADJACENT = 4  # tokens between a subject and its verb
_OPENING = 2  # sentences of a paragraph in which "it" can mean the last paragraph's change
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
    does: bool  # "#12 adds": a verb of its own follows
    signs: bool = False  # "(#12)", "(@name, #12)": it signs the words before it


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


class Discourse:
    """One entry, or the paragraphs of one section. Sentences go by their number in `statements`."""

    def __init__(
        self, analyses: Sequence[Analysis], entry: Entry | None, issues: Set[str], lexicon: Lexicon
    ) -> None:
        self.analyses = analyses
        self.entry = entry
        self.statements: list[Statement] = []
        self._firsts: dict[int, int] = {}  # the number of each passage's first sentence
        self._issues = issues
        self._lexicon = lexicon
        for paragraph, analysis in enumerate(analyses):
            self._firsts[id(analysis.passage)] = len(self.statements)
            pointed_at = analysis.pointed_at()
            topic: Keys = (entry.key,) if entry else ()
            for index, (sentence, cues) in enumerate(zip(analysis.sentences, analysis.cues, strict=True)):
                named = tuple(islice(self._named(sentence, index, pointed_at), _MOST_NAMED))
                topic = topic if entry else _next_topic(topic, named)
                self.statements.append(Statement(analysis, paragraph, index, sentence, cues, named, topic))

    def own(self, key: str) -> str:
        """Within an entry, its numbers are the entry."""
        return self.entry.key if self.entry and key in self.entry.credits else key

    def statement_of(self, passage: Passage, index: int) -> Statement | None:
        """None for a sentence outside this entry or section."""
        first = self._firsts.get(id(passage))
        return None if first is None else self.statements[first + index]

    def topic_at(self, statement: Statement) -> Keys:
        """The change that a sentence speaks of; at the start of a paragraph, the first that comes."""
        number = self._firsts[id(statement.analysis.passage)] + statement.index
        return next((each.topic for each in (statement, *self.ahead(number, 0)) if each.topic), ())

    def credited(self, subject: str, statement: Statement, offset: int) -> Keys:
        """In "Add A (#1), and B on H100 (#2)" each part of the sentence has its own number."""
        tokens = statement.sentence.tokens
        is_shared = self.entry and subject == self.entry.key
        places = self.entry.parts.get(statement.index, ()) if self.entry and is_shared else ()
        following = (tokens[at] for at in places if tokens[at].start > offset)
        token = next(following, None)
        return tuple(mention.key for mention in token.mentions[:_MOST_NAMED]) if token else (subject,)

    def _named(self, sentence: Sentence, index: int, pointed_at: Set[tuple[int, int]]) -> Iterator[Named]:
        for at, token in enumerate(sentence.tokens):
            keys = tuple(
                dict.fromkeys(
                    self.own(mention.key)
                    for mention in token.mentions
                    if mention.sort is Sort.CHANGE and not mention.foreign and mention.key not in self._issues
                )
            )
            if keys:
                before = [word for word in sentence.words[max(0, at - 3) : at] if word != "("]
                leads = {*before[-1:], " ".join(before[-2:])}
                signs = token.bracketed or credit_start(sentence.words, at) < at
                is_talk = not leads.isdisjoint(self._lexicon.words("talk"))
                agentive = signs or not (is_talk or leads.isdisjoint(self._lexicon.words("agentive")))
                oblique = not agentive and (is_talk or not leads.isdisjoint(self._lexicon.words("oblique")))
                contrasted = not leads.isdisjoint(self._lexicon.words("contrast"))
                after = next((word for word in sentence.words[at + 1 : at + 3] if word != ","), "")
                does = after.isalpha() and after not in self._lexicon.words("no-verb")
                does = does and not (agentive or oblique)
                acts = (index, at) not in pointed_at
                yield Named(at, keys, acts, oblique, contrasted, agentive, does, signs)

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
        yield from (named.keys for named in agents if same_clause(match.end, credit_start(words, named.at)))
        yield from (named.keys for named in before)
        yield from (named.keys for named in agents)
        yield from (named.keys for named in after if words[match.end : named.at] == (",",))
        if strictly and "we" in words[max(0, match.anchor - _ADJACENT) : match.anchor]:
            return
        yield from (earlier.topic for earlier in self.back(number, 0)[:1])
        if strictly:
            if words[0] in ("it", "this"):
                yield from (other.topic for other in (*self.back(number, 1)[:1], *self.ahead(number, 0)[:1]))
            return
        yield from (named.keys for named in near)
        yield from (later.topic for later in self.ahead(number, 0))
        if match.literals and not any(later.named for later in (statement, *self.ahead(number, 0))):
            yield from (earlier.topic for earlier in self.back(number, 1))

    def repairer(self, number: int, match: Match, blamed: Keys, fixes: Set[str]) -> Keys:
        """The change that mends what this sentence blames on another: a newer one, known fixes first."""
        if self.entry:
            return (self.entry.key,)
        statement = self.statements[number]

        def possible(candidates: Iterable[Keys]) -> list[Keys]:
            return [keys for keys in candidates if keys and not (blamed and 0 < age(keys) <= age(blamed))]

        def acting(statements: Iterable[Statement]) -> list[Keys]:
            return possible(n.keys for each in statements for n in each.named if n.acts and not n.oblique)

        near = sorted(statement.named, key=lambda named: abs(named.at - match.anchor))
        here = possible(named.keys for named in near if named.acts and not named.oblique)
        following = acting(self.ahead(number, 0)[:_REPAIR_REACH])[:1]
        previous = possible(earlier.topic for earlier in self.back(number, 0)[:1])
        close = here or [*following, *previous]
        next_paragraph = acting(self.ahead(number, 1)[:_REPAIR_REACH])[:1]
        known = [keys for keys in close if not fixes.isdisjoint(keys)]
        return _first_other(
            [*known, *close, *(keys for keys in next_paragraph if not fixes.isdisjoint(keys))], blamed
        )

    def earlier(self, number: int, match: Match, other: Keys) -> Keys:
        """The change spoken of before `other`, in this paragraph or at the end of the last."""
        statement, past = self.statements[number], self.back(number, 0)
        if statement.index < _OPENING and not any(earlier.named for earlier in past):
            past = self.back(number, 1)
        candidates = [named.keys for named in reversed(statement.named) if named.at < match.anchor]
        if self.entry:
            candidates.append((self.entry.key,))
        for earlier in past:
            leading = (named.keys for named in earlier.named[:1] if named.at == 0)
            candidates += [*leading, earlier.topic, *(named.keys for named in reversed(earlier.named))]
        # A changelog can say what became of an entry; a commit message cannot know.
        unborn = (self.entry.key,) if self.entry and statement.analysis.passage.key else ()
        return _first_other(candidates, (*other, *unborn))

    def back(self, number: int, paragraphs: int) -> list[Statement]:
        """The sentences before this one, the nearest first."""
        first = self.statements[number].paragraph - paragraphs
        return [
            each
            for each in reversed(self.statements[max(0, number - MEMORY) : number])
            if each.paragraph >= first
        ]

    def ahead(self, number: int, paragraphs: int) -> list[Statement]:
        last = self.statements[number].paragraph + paragraphs
        return [each for each in self.statements[number + 1 : number + 1 + MEMORY] if each.paragraph <= last]


def _next_topic(topic: Keys, named: Sequence[Named]) -> Keys:
    def is_aside(each: Named) -> bool:
        is_told_of = each.does or each.agentive or each.at == 0
        return each.oblique or (not is_told_of and age(each.keys) < age(topic))

    acting = [each for each in named if each.acts and not (topic and is_aside(each))]
    if not acting or any(each.keys == topic for each in acting[:1]):
        return topic
    return min(acting, key=lambda each: each.oblique).keys


def age(keys: Keys) -> int:
    """Higher for a newer change. A hash has no number, and is mostly cited for a change long merged."""
    number = keys[0].rpartition("#")[2]
    return int(number) if number.isdigit() else 0


def _first_other(candidates: Iterable[Keys], other: Keys) -> Keys:
    return next((keys for keys in candidates if keys and set(keys).isdisjoint(other)), ())
