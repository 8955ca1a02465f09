"""What an excerpt's sentences mean for someone who upgrades. `upgrade` reads these remarks, not English."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from changegraph.ingest.extraction.readings import DEMANDED, probability
from changegraph.language import quotes
from changegraph.language.cues import CueTable
from changegraph.language.lexicon import english, read_table
from changegraph.language.records import Token
from changegraph.language.sentences import split, split_plain
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt
from changegraph.ontology.remarks import Behaviour, Remark, Sign
from changegraph.ontology.vocabulary import Demand

_VERSION = re.compile(r"[a-z]{0,12}\d+\.\d\S{0,20}|v?\d{1,2}|(?:sm|gfx)_?\d\S{0,8}", re.IGNORECASE)
_WHEN = re.compile(r"(?:[^.,;:()]|\.(?=\w)){1,60}")
_TELLS_TIME = re.compile(r"\d|\b(?:future|next|later|upcoming)\b")
_AFTERTHOUGHT = re.compile(r" (?:and|but|so|in favou?r|as|because|unless) ")
_BEHAVIOUR_HEADING = re.compile(
    r"\W*(?:\w+ )?(?:change[ds]? (?:in |of |to )?(?:\w+ )?behaviou?rs?|behaviou?r(?:al)? changes?)\W*",
    re.IGNORECASE,
)
# The row of impacts.toml that takes back what another row says in the same sentence.
_UNLESS = {
    Sign.REQUIREMENT: "promise",
    Sign.RAISED: "promise",
    Sign.DEPRECATION: "silencing",
    Sign.REGRESSION: "regression-test",
}
_SIGNS = {Demand.BREAKING: Sign.BREAKS, Demand.REQUIREMENT: Sign.REQUIREMENT, Demand.BEHAVIOUR: None}
_SURELY_NOT = 0.02
_VAGUEST = (Behaviour.OTHER,)


def annotated(excerpt: Excerpt, demands: Mapping[Demand, tuple[str, float]] | None = None) -> Excerpt:
    """With a remark for each sentence of its quote, if it describes a change.

    `demands` has the fitted reader's logit for each, with the sentence that it rests on.
    """
    if not excerpt.keys:
        return excerpt
    remarks = list(_remarks(excerpt))
    for demand, (sentence, logit) in (demands or {}).items():
        is_headed = demand is Demand.BEHAVIOUR and any(map(_BEHAVIOUR_HEADING.fullmatch, excerpt.headings))
        is_excused = logit > 0 and demand is Demand.BEHAVIOUR and _is_harmless(sentence)
        if remarks and demand in _SIGNS and not (is_headed or is_excused):
            remarks = _weighed(remarks, demand, max(0, excerpt.evidence.quote.find(sentence)), logit)
    return replace(excerpt, remarks=tuple(remarks))


def _is_harmless(sentence: str) -> bool:
    return any("harmless" in _cues_in(sentence, 0, each.end, each.tokens) for each in split_plain(sentence))


def _weighed(remarks: list[Remark], demand: Demand, offset: int, logit: float) -> list[Remark]:
    """To miss a change is worse than to list a needless one, so a cue is seldom overruled."""
    sign = _SIGNS[demand]
    if any(sign in remark.signs if sign else remark.behaviours for remark in remarks):
        if probability(logit) > _SURELY_NOT:
            return remarks
        if sign:
            return [each._replace(signs=tuple(s for s in each.signs if s is not sign)) for each in remarks]
        return [each._replace(behaviours=()) if each.behaviours == _VAGUEST else each for each in remarks]
    if probability(logit) < DEMANDED:
        return remarks
    own = next((each for each in remarks if each.end > offset), remarks[-1])
    marked = own._replace(signs=(*own.signs, sign)) if sign else own._replace(behaviours=(Behaviour.OTHER,))
    return [marked if each is own else each for each in remarks]


def _remarks(excerpt: Excerpt) -> Iterator[Remark]:
    quote = quotes.quote_of(excerpt).quote
    links = [link.span() for link in quotes.LINK_TARGET.finditer(quote)]
    sentences = split(quotes.with_breaks(quote), (), links, english())
    inherited = {Sign.BREAKING} if any(map(_calls_breaking, excerpt.headings)) else set()
    behaves_anew = any(map(_BEHAVIOUR_HEADING.fullmatch, excerpt.headings))
    for sentence in sentences:
        remark = _remark(quote, sentence.start, sentence.end, sentence.tokens, inherited)
        is_told = behaves_anew and sentence is sentences[0] and not remark.behaviours
        yield remark._replace(behaviours=(Behaviour.OTHER,)) if is_told else remark
    if keys.parse(excerpt.evidence.source):
        start, end = quotes.subject_of(excerpt)
        tokens = [token for sentence in sentences for token in sentence.tokens if token.end <= end]
        yield _remark(quote, start, end, tokens, {Sign.SUBJECT})


def _remark(quote: str, start: int, end: int, tokens: Sequence[Token], given: Set[Sign]) -> Remark:
    last = min(end, start + quotes.LONGEST_SENTENCE)
    label = quotes.LABEL.match(quote, start, last)
    said = _cues_in(quote, label.end() if label else start, last, tokens)
    if not (said or given):
        return Remark(start, end)
    signs = (sign for sign in Sign if sign in given or (sign in said and _UNLESS.get(sign) not in said))
    behaviours = (behaviour for behaviour in Behaviour if behaviour in said and "harmless" not in said)
    deadline = _deadline(quote[said["deadline"] : last]) if "deadline" in said else None
    return Remark(start, end, tuple(signs), tuple(behaviours), deadline, said.get("advice"))


def _cues_in(text: str, start: int, end: int, tokens: Sequence[Token]) -> dict[str, int]:
    """The rows that the words between these offsets match, each with where its first match ends."""
    words = [
        token._replace(word="#") if _VERSION.fullmatch(text, token.start, token.end) else token
        for token in tokens
        if start <= token.start < end and (token.word[0].isalnum() or token.word[0] == "_")
        if not text.startswith("'s", token.end)  # "the output's layout" is no output
    ]
    return {cue.name: words[cue.span[-1]].end for cue in reversed(_table().find(words))}


def _deadline(rest: str) -> str | None:
    when = _WHEN.match(quotes.without_markup(rest))
    words = _AFTERTHOUGHT.split(when[0])[0].strip() if when else ""
    return words if _TELLS_TIME.search(words) else None


@lru_cache(maxsize=1024)
def _calls_breaking(heading: str) -> bool:
    return any(Sign.BREAKING in _cues_in(heading, 0, each.end, each.tokens) for each in split_plain(heading))


@cache
def _table() -> CueTable:
    return CueTable(read_table(Path(__file__).with_suffix(".toml")))
