"""When the sources hold no answer, and why."""

import re
from collections.abc import Sequence

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.gaps import unknown_release
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.keywords import PART_FIT
from changegraph.answers.questions.names import INNER_CAPITAL
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.scoring import Keyword
from changegraph.language.phrases import NO_ANSWER

JUDGED = 5  # matches
MOST_CHECKED = 2_000  # passages that are read for a name's own spelling

# A passage's support is its cosine, raised by the words that it shares with the question.
PER_WORD = 0.08
MOST_WORDS = 5
KEYWORD_WEIGHT = 0.3
ASSUMED_COSINE = 0.3  # without vectors
ENOUGH = 0.48
UNKNOWN_WORDS = 0.35  # more is needed by this much if no source knows any of the question's words
RICH_VOCABULARY = 1_000  # excerpts; with fewer, an unknown word says less
UNKNOWN_NAME = 0.2  # more is needed by this much beside a name that no source has
WORDS_OF_A_SUBJECT = 4  # among more words than these, that name is one clue of many


def reason_for_silence(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> str | None:
    """None if the matches are good enough to be shown as answers."""
    unknown = unknown_names(finder, reading)
    if any(match.is_exact for match in matches[:JUDGED]) and (reading.references or not unknown):
        return None
    if reading.is_question and (release := unknown_release(finder.catalog, reading)):
        return f"The sources hold no change of release {release}."
    support = max(map(_support, matches[:JUDGED]), default=0.0)
    telling = [word for word in reading.keywords if word.weight == 1]
    count = max(len(telling), 1)
    is_one_word = len(reading.parse.wording.tokens) == 1 and not unknown
    if is_one_word and any(match.hit and match.hit.matched for match in matches[:1]):
        return None  # grep would find it
    strange = sum(not _is_known(finder, word) for word in telling) / count
    needed = ENOUGH + UNKNOWN_WORDS * strange * min(finder.index.keywords.size / RICH_VOCABULARY, 1)
    is_the_subject = count <= WORDS_OF_A_SUBJECT // 2 and any(map(_is_spelt_as_a_name, unknown))
    if is_the_subject or (unknown and support < needed + UNKNOWN_NAME * min(WORDS_OF_A_SUBJECT / count, 1)):
        return f"No source mentions {' or '.join(unknown)}."
    return None if support >= needed else NO_ANSWER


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


def _support(match: Candidate) -> float:
    if not (hit := match.hit):
        return 0.0
    cosine = ASSUMED_COSINE if hit.dense is None else hit.dense
    # One name that it holds does not make up for another that it lacks.
    bonuses = 0.0 if match.is_exact else match.score - hit.score
    return cosine + PER_WORD * min(hit.shared, MOST_WORDS) + KEYWORD_WEIGHT * hit.keyword + bonuses


def _is_known(finder: Finder, keyword: Keyword) -> bool:
    index = finder.index.keywords
    held = [form for form, fit in keyword.forms.items() if fit > PART_FIT and index.frequency(form)]
    if not (held and INNER_CAPITAL.fullmatch(keyword.text)) or any(keyword.forms[form] < 1 for form in held):
        return bool(held)
    # A stem is not the name: "iOS" and "io" have the same.
    excerpts = finder.catalog.excerpts(index.holding_any(held, MOST_CHECKED)).values()
    texts = (" ".join((each.text, *each.headings, *(code.text for code in each.code))) for each in excerpts)
    spelt = re.compile(rf"(?<![a-z]){re.escape(keyword.text.removesuffix('s'))}", re.IGNORECASE)
    return len(excerpts) == MOST_CHECKED or any(map(spelt.search, texts))


def _is_spelt_as_a_name(word: str) -> bool:
    return bool(INNER_CAPITAL.fullmatch(word)) or not word.isalnum()
