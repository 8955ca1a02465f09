"""A passage taken apart: its sentences, mentions and cues, before anything is linked."""

from collections.abc import Iterator
from dataclasses import dataclass

from changegraph.ingest.extraction.readings import Read, Reading
from changegraph.ingest.extraction.rulebook import Implied, Rulebook
from changegraph.ingest.extraction.scope import Cue, find_cues
from changegraph.language import mentions, sentences
from changegraph.language.lexicon import phrases_of
from changegraph.language.records import Mention, Sentence, Sort
from changegraph.ontology.sources import Passage
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Relation, Role

Position = tuple[int, int]  # of a sentence, and of a token in it

# The scopes which say that a cue was misread, not that it is denied.
MISREADINGS = ("look-alike", "adjective", "passive")
_SUBJECT_REACH = 40  # tokens
_CONTEXT_REACH = 80  # tokens


@dataclass(frozen=True, slots=True)
class Analysis:
    passage: Passage
    sentences: tuple[Sentence, ...]
    cues: tuple[tuple[Cue, ...], ...]  # for each sentence
    mentions: tuple[Mention, ...]
    opaque: tuple[tuple[int, int], ...]  # URLs and code
    leads: frozenset[str]  # the words that lead to a number
    read: Read | None = None  # None where only the rules read

    def changes(self) -> Iterator[Position]:
        for index, sentence in enumerate(self.sentences):
            for at, token in enumerate(sentence.tokens):
                if Sort.CHANGE in token.sorts:
                    yield index, at

    def likely(self) -> Iterator[Reading]:
        return (reading for reading in (self.read or Read()).readings if reading.logit > 0)

    def pointed_at(self) -> set[Position]:
        """The tokens that a cue or a likely reading takes as its object: these do not act."""
        cued = {
            (index, cue.match.slots["object"])
            for index, cues in enumerate(self.cues)
            for cue in cues
            if self.points(index, cue)
        }
        ends = {
            each.object.mentions[0].start for each in self.likely() if each.object.passage is self.passage
        }
        if not ends:
            return cued
        tokens = ((index, at, self.sentences[index].tokens[at]) for index, at in self.changes())
        is_prose = self.passage.role is Role.PROSE
        return cued | {
            (index, at)
            for index, at, token in tokens
            if not (token.bracketed and not is_prose) and any(each.start in ends for each in token.mentions)
        }

    def points(self, index: int, cue: Cue) -> bool:
        """Whether a cue has words that point at an object, if only to deny the relation."""
        if "object" not in cue.match.slots or not cue.match.literals or cue.silenced_by in MISREADINGS:
            return False
        if self.passage.role is Role.PROSE and not self.has_context(index, cue):
            return False
        return cue.rule.role in (None, self.passage.role) and not self.is_signature(index, cue)

    def has_context(self, index: int, cue: Cue) -> bool:
        """Whether the sentence, or the one before, has a word of those that the cue's rule asks for."""
        if not cue.rule.context:
            return True
        anchor = cue.match.anchor
        before = self.sentences[index - 1].words[-_CONTEXT_REACH:] if index else ()
        around = self.sentences[index].words[max(0, anchor - _CONTEXT_REACH) : anchor + _CONTEXT_REACH]
        return any(not cue.rule.context.isdisjoint(phrases_of(words)) for words in (before, around))

    def is_signature(self, index: int, cue: Cue) -> bool:
        """In "Fix a crash (#12)" and "We extended the parser (#12)" the number is no object: it did that."""
        at, sentence = cue.match.slots.get("object"), self.sentences[index]
        if at is None or at < cue.match.anchor:
            return False
        if not sentence.tokens[at].bracketed:
            return self._trails_entry(index, cue, at)
        if cue.rule.relation is Relation.CLOSES:
            return True
        nearby = sentence.tokens[max(0, at - _SUBJECT_REACH) : at + _SUBJECT_REACH]
        alone = sum(Sort.CHANGE in token.sorts for token in nearby) == 1
        return alone and cue.rule.implied_subject is Implied.ACTOR and sentence.words[0] not in ("it", "this")

    def _trails_entry(self, index: int, cue: Cue, at: int) -> bool:
        """In "Fix a hang caused by nested locks #12" no word leads to the number."""
        sentence = self.sentences[index]
        is_last = at >= len(sentence.tokens) - 2 and Sort.CHANGE in sentence.tokens[at].sorts
        is_led_to = at - 1 in cue.match.literals or sentence.words[at - 1] in self.leads
        return self.passage.role is Role.ENTRY and not self.passage.key and is_last and not is_led_to


def analyse(passage: Passage, taxonomy: Taxonomy, rulebook: Rulebook) -> Analysis:
    found, opaque = mentions.find(passage, taxonomy, rulebook.lexicon)
    parts = sentences.split(passage.text, found, opaque, rulebook.lexicon)
    # In prose any sentence can speak of a change named elsewhere; in an entry, only one near a name does.
    named = [passage.role is Role.PROSE or any(token.mentions for token in part.tokens) for part in parts]
    cues = tuple(
        tuple(find_cues(part, rulebook))
        if named[index] or named[index - 1] or "breaking" in part.words
        else ()
        for index, part in enumerate(parts)
    )
    leads = rulebook.lexicon.words("before-number")
    return Analysis(passage, tuple(parts), cues, tuple(found), tuple(opaque), leads)
