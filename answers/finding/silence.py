"""When the sources hold no answer, and why."""

import re
from collections.abc import Sequence
from math import log
from statistics import fmean

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.gaps import unknown_release
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.overlap import Overlap
from changegraph.answers.finding.ranking import ROOT, has_vectors
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.keywords import PART_FIT
from changegraph.answers.questions.names import INNER_CAPITAL
from changegraph.answers.questions.reading import Reading
from changegraph.answers.weights import SILENCE, Features, fitted
from changegraph.embeddings.scoring import Keyword
from changegraph.embeddings.words import phrase
from changegraph.language.phrases import NO_ANSWER
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt

JUDGED, FIELD = 5, 10  # matches
MOST_CHECKED = 2_000  # passages that are read for a name's own spelling

# Among more words than these, a name that no source has is one clue of many. An entry may leave out the
# name of the code that it changes, but hardly that of a product which it adds.
WORDS_WITH_CODE, WORDS_WITH_A_BRAND = 2, 3
RICH_VOCABULARY = 1_000  # excerpts; with fewer, an unknown word says less
# If its size counted in full, a large workspace would decline up to a fifth of what it can answer.
LARGEST = 5_000  # passages
_OF_THE_BEST = (
    "keywords",
    "meaning",
    "share of the words",
    "words in the title",
    "words side by side",
    "names",
    "share of the title",
    "synonyms only",
    "words in file names",
    "telling words",
    "length",
)


def reason_for_silence(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> str | None:
    """None if the matches are good enough to be shown as answers."""
    unknown = unknown_names(finder, reading)
    if matches and matches[0].is_looked_up and (reading.references or not unknown):
        return None
    if reading.is_question and (release := unknown_release(finder.catalog, reading)):
        return f"The sources hold no change of release {release}."
    missing = f"No source mentions {' or '.join(unknown)}." if unknown else NO_ANSWER
    telling = {word.text for word in reading.keywords if word.weight == 1}
    if not matches or any(_is_the_subject(name, len(telling)) for name in unknown):
        return missing
    if not unknown and _grep_finds(finder, reading, matches[0]):
        return None
    if not (
        has_vectors(matches) or any(m.is_exact or (m.hit and telling & {*m.hit.matched}) for m in matches)
    ):
        return missing
    model = fitted(SILENCE, has_vectors=has_vectors(matches))
    features = dict(support(finder, reading, matches, unknown))
    features["passages"] = min(features["passages"], log(LARGEST))
    return None if model.score(features) >= model.threshold else missing


def support(
    finder: Finder, reading: Reading, matches: Sequence[Candidate], unknown: Sequence[str]
) -> Features:
    """What speaks for and against there being an answer among the matches, which stand best first."""
    index, judged = finder.index.keywords, matches[:JUDGED]
    words = max(sum(word.weight == 1 for word in reading.keywords), 1)
    overlap = Overlap(index, reading.keywords, "")
    projects = [keys.parts_of(key).project for match in matches[:FIELD] for key in match.keys[:1]]
    best = {name: matches[0].features.get(name, 0.0) for name in _OF_THE_BEST}
    return best | {
        "any": 1.0,
        "score of the best": matches[0].log_odds / ROOT,
        "mean meaning": fmean(match.features.get("meaning", 0.0) for match in matches[:FIELD]),
        "from one project": fmean(project == projects[0] for project in projects) if projects else 1.0,
        "closest meaning": max(match.features.get("meaning", 0.0) for match in judged),
        "most words shared": max(match.features.get("words shared", 0.0) for match in judged),
        "lead over the next": 1 - judged[-1].score,
        "unknown words": overlap.unknown * min(index.size / RICH_VOCABULARY, 1),
        "unknown words that an answer would have": overlap.missed,
        "unknown name": bool(unknown),
        "unknown names among the words": min(sum(map(_is_spelt_as_a_name, unknown)) / words, 1),
        "unknown brand": any(map(INNER_CAPITAL.fullmatch, unknown)),
        "words": log(words),
        "passages": log(_searched(finder, reading) + 1),
    }


def _searched(finder: Finder, reading: Reading) -> int:
    """The more passages, the closer the closest comes by chance. A named project's alone count."""
    scopes = [finder.scope, *(scope_of(finder.catalog, c) for c in reading.of(Field.PROJECT) if c.is_firm)]
    return min([finder.index.keywords.size, *(len(scope.excerpts) for scope in scopes if scope is not None)])


def unknown_names(finder: Finder, reading: Reading) -> list[str]:
    """What the question is plainly about, and no passage names."""
    unknown = [reference.typed for reference in reading.references if not reference.keys]
    return unknown + [
        keyword.text
        for keyword in reading.keywords
        if keyword.text in reading.proper_names and not _is_known(finder, keyword)
    ]


def missing_brands(finder: Finder, reading: Reading) -> list[str]:
    """Of the unknown names, those that can be no ordinary word."""
    return [name for name in unknown_names(finder, reading) if INNER_CAPITAL.fullmatch(name)]


def _grep_finds(finder: Finder, reading: Reading, best: Candidate) -> bool:
    """A word or a phrase that stands in the sources is found, however large they are."""
    if len(reading.parse.wording.tokens) == 1:
        return bool(best.hit and best.hit.matched)
    said = phrase(reading.question)
    return bool(reading.keywords and said and finder.index.keywords.holding_any([said], 1, finder.allowed))


def _is_known(finder: Finder, keyword: Keyword) -> bool:
    index = finder.index.keywords
    held = [form for form, fit in keyword.forms.items() if fit > PART_FIT and index.frequency(form)]
    if not (held and INNER_CAPITAL.fullmatch(keyword.text)) or any(keyword.forms[form] < 1 for form in held):
        return bool(held)
    excerpts = finder.catalog.excerpts(index.holding_any(held, MOST_CHECKED)).values()
    return len(excerpts) == MOST_CHECKED or not all(has_only_its_stem(each, keyword) for each in excerpts)


def has_only_its_stem(excerpt: Excerpt, keyword: Keyword) -> bool:
    """A stem is not the name: "iOS" and "io" have the same."""
    if not INNER_CAPITAL.fullmatch(keyword.text):
        return False
    text = " ".join((excerpt.text, *excerpt.headings, *(code.text for code in excerpt.code)))
    if re.search(rf"(?<![a-z]){re.escape(keyword.text.removesuffix('s'))}", text, re.IGNORECASE):
        return False
    terms = f" {phrase(text)} "
    return {fit for form, fit in keyword.forms.items() if fit > PART_FIT and f" {form} " in terms} == {1}


def _is_the_subject(name: str, words: int) -> bool:
    most = WORDS_WITH_A_BRAND if INNER_CAPITAL.fullmatch(name) else WORDS_WITH_CODE
    return _is_spelt_as_a_name(name) and words <= most


def _is_spelt_as_a_name(word: str) -> bool:
    return bool(INNER_CAPITAL.fullmatch(word)) or not word.isalnum()
