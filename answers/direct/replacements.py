"""What to use in place of something that was deprecated, removed or renamed."""

from collections.abc import Sequence
from dataclasses import replace

from changegraph.answers.direct.deeds import ARROWS, Deed, opening_deed, read_sentence, tells_of
from changegraph.answers.direct.described import UNLIKELY, described
from changegraph.answers.direct.events import is_name, life_of, where
from changegraph.answers.direct.lives import never
from changegraph.answers.direct.query import Fact, Query
from changegraph.answers.direct.statements import Statement, follows, quoting, sentences_of
from changegraph.answers.direct.timeline import Timeline
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.wording import Wording
from changegraph.graph.catalog.rows import api_path
from changegraph.graph.lookup import find_apis
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Basis, Relation

MOST_SUCCESSORS = 3
_RETIRING = (Deed.REMOVED, Deed.RENAMED, Deed.DEPRECATED)
_REACH = 2  # tokens between a cue and the name


def replacement(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    life = life_of(finder, query, timeline.project)
    events = life.of(*_RETIRING)
    advising = [advised for each in events if (advised := _with_advice(each))]
    successors = _successors(finder, events, query) if events else []
    # A sentence that renames several things may have given the graph the successor of another.
    quoted = [each for each in successors if advising and each.strip("`") in advising[-1].words]
    successors = quoted or successors
    if not (advising or successors):
        # What later entries still speak of was given up in one place only.
        last = [each for each in life.mentions if not follows(life.mentions[-1], each)]
        told = [each for each in (life.mentions if events else last) if _names_a_successor(each, query)]
        told = told or [each for each in events if _names_other_code(each)]
        if advice := (told[-1] if told else None if events else _described(finder, query, timeline)):
            return quoting(finder.catalog, f"The notes say, {where(timeline, advice)}", advice, *events)
        if not events:
            return None if query.is_pasted else never(finder, query, life, None)
        if not (query.is_pasted or "happen" in query.classes):
            return Fact(None, notes=("No replacement is recorded.",))
    told = [event for deed in reversed(_RETIRING) if (event := life.first(deed))]
    told = [each for each in told if each.deed is not Deed.RENAMED or len(told) == 1]
    steps = ", and ".join(
        f"{'replaced' if e.deed is Deed.RENAMED else e.deed} {where(timeline, e)}" for e in told
    )
    name = next((token.text for token in query.subject if is_name(token)), query.text)
    use = f"; use {' or '.join(successors[:MOST_SUCCESSORS])}" if successors else ""
    fact = quoting(finder.catalog, f"`{name}` was {steps}{use}", (advising or events)[-1], *events)
    return replace(fact, notes=() if advising or successors else ("No replacement is recorded.",))


def _successors(finder: Finder, events: Sequence[Statement], query: Query) -> list[str]:
    own = [
        key
        for key in find_apis(finder.catalog, query.text)
        if keys.parts_of(key).project == events[0].excerpt.project
    ]
    edges = finder.catalog.edges_to(own, [Relation.SUPERSEDES]) if len(own) == 1 else []
    return [f"`{keys.parts_of(edge.subject).name}`" for edge in edges if edge.basis is not Basis.INFERRED]


def _with_advice(event: Statement) -> Statement | None:
    """With the first later sentence of its entry that tells the way out, unless another deed comes first."""
    sentences = sentences_of(event.excerpt)
    if len(sentences) > 1 and event.words.startswith(sentences[1]) and _brings_another(sentences[0]):
        return replace(event, words=f"{sentences[0]} {event.words}")
    if event.deed is Deed.RENAMED or _advises(read_sentence(event.words)):
        return event
    start = next((at for at, text in enumerate(sentences) if event.words.endswith(text)), len(sentences))
    for text in sentences[start + 1 :]:
        sentence = read_sentence(text)
        if any(tells_of(sentence, deed) for deed in (Deed.ADDED, Deed.REMOVED)):
            break
        if _advises(sentence):
            return replace(event, words=f"{event.words} … {text}")
    return None


def _brings_another(opening: str) -> bool:
    """As in "Add `rinse`. `soak` is deprecated.", where the way out comes first."""
    return not opening.endswith(":") and opening_deed(read_sentence(opening)) in (Deed.ADDED, Deed.RENAMED)


def _advises(sentence: Wording) -> bool:
    """ "Do not use it" names no way out."""
    before = (sentence.tokens[cue.span.start - 1].word for cue in sentence.cues["advice"])
    return any(word not in ("not", "don't") for word in before) or bool(sentence.cues["passive.renamed"])


def _described(finder: Finder, query: Query, timeline: Timeline) -> Statement | None:
    """A way of doing something has no name to look up."""

    def fit(each: Statement) -> float:
        sentence = read_sentence(each.words)
        return 1.0 if any(tells_of(sentence, deed) for deed in _RETIRING) else UNLIKELY

    if all(map(is_name, query.subject)):
        return None
    best = described(finder, query, timeline.project).best(fit)
    return _with_advice(replace(best, deed=Deed.DEPRECATED)) if best and fit(best) == 1 else None


def _names_a_successor(mention: Statement, query: Query) -> bool:
    """As in "instead of `soak`, use `rinse`" and "changed `soak` to `rinse`", where no verb retires it."""
    sentence = read_sentence(mention.words)
    tokens = sentence.tokens
    leaves = {
        api_path(token.text)[-1].lower() for token in list(filter(is_name, query.subject)) or query.subject
    }
    written = [api_path(token.word)[-1] for token in tokens]
    own = next((at for at, leaf in enumerate(written) if leaf in leaves), None)
    if own is None or any(cue.span.start < own for cue in sentence.cues["fixing"]):
        return False
    if any(0 <= own - cue.span.stop <= _REACH for cue in sentence.cues["succeeding"]):
        return written.count(written[own]) == 1  # or else it is part of the way out
    if any(0 <= own - cue.span.stop <= _REACH for cue in sentence.cues["advice"]):
        return False
    if sentence.text[tokens[own].end :].lstrip("() ").startswith(ARROWS):
        return True
    targets = (own + 2, *(cue.span.stop + 1 for cue in sentence.cues["changing"] if cue.span.start > own))
    is_changed = sentence.cues["changing"] and any(
        at < len(tokens)
        and tokens[at - 1].word == "to"
        and f"`{tokens[at].text}" in mention.excerpt.evidence.quote
        for at in targets
    )
    return bool(is_changed) or any(cue.span.start > own for cue in sentence.cues["passive.renamed"])


def _names_other_code(event: Statement) -> bool:
    """A sentence after the one that retires it, with code in it, tells the way out in words of its own."""
    own, *later = map(read_sentence, sentences_of(replace(event.excerpt, text=event.words)))
    tokens = [token for sentence in later for token in sentence.tokens]
    # As in "remove `soak`, add `rinse`".
    tokens += (
        token
        for cue in own.cues["active.added"]
        if own.tokens[cue.span.start].word.startswith("add")
        for token in own.tokens[cue.span.stop :][:_REACH]
    )
    return any(
        f"`{token.text}" in event.excerpt.evidence.quote and token.text[0].isalpha() for token in tokens
    )
