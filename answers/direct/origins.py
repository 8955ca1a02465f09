"""The entry with which a feature came, where none says in so many words that it was added."""

import re

from changegraph.answers.direct import deeds
from changegraph.answers.direct.deeds import Deed
from changegraph.answers.direct.described import PLAUSIBLE, UNLIKELY, described
from changegraph.answers.direct.events import (
    RETIRING_SIGNS,
    Life,
    is_description,
    is_name,
    where,
)
from changegraph.answers.direct.query import Fact, Query
from changegraph.answers.direct.statements import Statement, follows, quoting, sentences_of
from changegraph.answers.direct.timeline import Timeline
from changegraph.answers.finding.matches import Finder
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology.vocabulary import Kind


def came(finder: Finder, query: Query, timeline: Timeline, life: Life) -> Fact | None:
    """Many a feature is told as plain behaviour: "the hopper takes wet grain"."""
    if first := first_named(query, life):
        return quoting(finder.catalog, f"First named {where(timeline, first)}", first)
    if life.events or not is_description(query):
        return None
    found = described(finder, query, timeline.project).known().best(fit_of_a_feature, earliest=True)
    if not found or (fit := fit_of_a_feature(found)) == UNLIKELY or was_mended_before(life, found):
        return None
    if fit == PLAUSIBLE and found.words != sentences_of(found.excerpt)[0]:
        return None  # a later sentence only explains
    return quoting(finder.catalog, f"It came {where(timeline, found)}", found)


def first_named(query: Query, life: Life) -> Statement | None:
    """The oldest entry that has it, if that announces a feature and it is not where the feature went."""
    first = next(iter(life.mentions), None)
    if not first or life.of(Deed.ADDED) or any(follows(first, event) for event in life.events):
        return None
    sentence = deeds.read_sentence(first.words)
    adds = any(cue.name == Deed.ADDED for cue in sentence.cues["active"])
    name = re.escape(api_path(query.text)[-1])
    is_older = re.search(
        rf"(?<!set )(?<!instance )\b(?:to|in|on|of|from) (?:the )?[\w.]{{0,80}}{name}|{name}(?:\(\))? now",
        first.words,
    )
    is_feature = Kind.FEATURE in first.excerpt.kinds and (len(query.subject) > 1 or is_name(query.subject[0]))
    # A name that no fix or removal speaks of first came with the entry that first has it.
    is_new = all(map(is_name, query.subject)) and len(life.mentions) == 1
    is_new = is_new and not any(sign in first.words.lower() for sign in RETIRING_SIGNS)
    is_feature = is_feature or (is_new and Kind.FIX not in first.excerpt.kinds and not life.events)
    return first if (adds or is_feature) and not is_older and not sentence.cues["fixing"] else None


def added_before(query: Query, life: Life) -> Statement | None:
    """An older addition that has all the words of a description, though in another order."""
    if not (event := life.first(Deed.ADDED)) or len(query.subject) < 2 or not is_description(query):
        return None
    older = (each for each in life.mentions if follows(event, each))
    return next((e for e in older if deeds.opening_deed(deeds.read_sentence(e.words)) is Deed.ADDED), None)


def was_mended_before(life: Life, addition: Statement) -> bool:
    """Then the feature is older, and this entry only extends it."""
    older = (each for each in life.mentions if follows(addition, each))
    return any(
        cue.span.start == 0 for each in older for cue in deeds.read_sentence(each.words).cues["fixing"]
    )


def fit_of_a_feature(each: Statement) -> float:
    sentence = deeds.read_sentence(each.words)
    if deed := deeds.opening_deed(sentence):
        return 1.0 if deed is Deed.ADDED else UNLIKELY
    hints = {cue.name for cue in sentence.cues["hinting"]}
    if Kind.FIX in each.excerpt.kinds or sentence.cues["fixing"] or hints - {Deed.ADDED}:
        return UNLIKELY
    return 1.0 if hints or Kind.FEATURE in each.excerpt.kinds else PLAUSIBLE
