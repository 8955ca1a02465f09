"""What a passage dates to another release is no deed of its own: "`mill.soak` is removed in 2.0"."""

from dataclasses import replace

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.scope import Cue
from changegraph.language.lexicon import Lexicon
from changegraph.language.records import Sentence, Sort
from changegraph.ontology import keys, versions
from changegraph.ontology.vocabulary import Relation

_DATABLE = (Relation.INTRODUCES, Relation.DEPRECATES, Relation.REMOVES)
_REACH = 6  # tokens between a cue and its release


def dated(analysis: Analysis, lexicon: Lexicon) -> Analysis:
    """Silence the cues that speak of a later or an earlier release than the passage's own."""
    if not any(mention.sort is Sort.RELEASE for mention in analysis.mentions):
        return analysis
    live = [cue for cues in analysis.cues for cue in cues if not cue.silenced_by]
    is_notice = any(cue.rule.relation is Relation.DEPRECATES for cue in live)
    own = _numbers(analysis.passage.release or "")

    def judged(cue: Cue, sentence: Sentence) -> Cue:
        if cue.silenced_by or cue.rule.relation not in _DATABLE:
            return cue
        if not (named := _numbers(_release_of(cue, sentence, lexicon))):
            return cue
        # Without a release of its own, only a deprecation shows the removal to be still to come.
        if cue.rule.relation is Relation.REMOVES and (
            named > own if own else is_notice and _is_present(cue, sentence)
        ):
            return replace(cue, silenced_by="future")
        # The notes of 2.9.1 may call it "2.9", but not of what "was" done there.
        is_earlier = named < own and (named != own[: len(named)] or not _is_present(cue, sentence))
        return replace(cue, silenced_by="history") if is_earlier else cue

    pairs = zip(analysis.sentences, analysis.cues, strict=True)
    return replace(analysis, cues=tuple(tuple(judged(cue, each) for cue in cues) for each, cues in pairs))


def _release_of(cue: Cue, sentence: Sentence, lexicon: Lexicon) -> str:
    """The release that follows the cue in its phrase, after a word such as "in"."""
    start = max(cue.match.anchor, *cue.match.slots.values(), 0) + 1
    for at in range(start, min(len(sentence.words), start + _REACH)):
        word = sentence.words[at]
        if Sort.RELEASE in sentence.tokens[at].sorts:
            is_dating = not lexicon.words("dating").isdisjoint(sentence.words[max(start, at - 3) : at])
            return sentence.tokens[at].mentions[0].key if is_dating else ""
        if word not in lexicon.words("before-date"):
            break
    return ""


def _is_present(cue: Cue, sentence: Sentence) -> bool:
    return {"was", "were", "been"}.isdisjoint(sentence.words[cue.match.start : cue.match.end])


def _numbers(release: str) -> tuple[int, ...]:
    """Without the stage, so that a release candidate counts as its release."""
    return versions.order(keys.parts_of(release).name)[0] if release else ()
