"""A passage taken apart: its sentences, mentions and cues, before anything is linked."""

from collections.abc import Iterator
from dataclasses import dataclass

from changegraph.ingest.extraction import mentions, sentences
from changegraph.ingest.extraction.records import Mention, Sentence, Sort
from changegraph.ingest.extraction.rulebook import Rulebook
from changegraph.ingest.extraction.scope import Cue, find_cues
from changegraph.ontology.sources import Passage
from changegraph.ontology.taxonomy import Taxonomy

Position = tuple[int, int]  # of a sentence, and of a token in it


@dataclass(frozen=True, slots=True)
class Analysis:
    passage: Passage
    sentences: tuple[Sentence, ...]
    cues: tuple[tuple[Cue, ...], ...]  # for each sentence
    mentions: tuple[Mention, ...]

    def changes(self) -> Iterator[Position]:
        for index, sentence in enumerate(self.sentences):
            for at, token in enumerate(sentence.tokens):
                if Sort.CHANGE in token.sorts:
                    yield index, at

    def pointed_at(self) -> set[Position]:
        """The tokens that a cue takes as its object, even a silenced one: these do not act."""
        return {
            (index, cue.match.slots["object"])
            for index, cues in enumerate(self.cues)
            for cue in cues
            if "object" in cue.match.slots and cue.match.literals
        }


def analyse(passage: Passage, taxonomy: Taxonomy, rulebook: Rulebook) -> Analysis:
    found, opaque = mentions.find(passage, taxonomy, rulebook.lexicon)
    parts = sentences.split(passage.text, found, opaque, rulebook.lexicon)
    # No cue can be linked in a passage that names nothing.
    cues = tuple(tuple(find_cues(sentence, rulebook)) if found else () for sentence in parts)
    return Analysis(passage, tuple(parts), cues, tuple(found))
