"""When the sources hold no answer, and why."""

from collections.abc import Sequence

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.gaps import unknown_release
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.keywords import PART_FIT
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.scoring import Hit, Keyword

NOTHING = "Nothing in the sources answers this."
JUDGED = 5  # matches

# A passage's support is its cosine, raised by the words that it shares with the question.
PER_WORD = 0.06
MOST_WORDS = 5
KEYWORD_WEIGHT = 0.15
ASSUMED_COSINE = 0.3  # without vectors
ENOUGH = 0.41
UNKNOWN_WORDS = 0.35  # more is needed by this much if no source knows any of the question's words
RICH_VOCABULARY = 1_000  # excerpts; with fewer, an unknown word says less

# What a passage needs to be an answer though it lacks a name that the question holds.
WORDS_BESIDE_UNKNOWN_NAME = 3
COSINE_BESIDE_UNKNOWN_NAME = 0.7


def reason_for_silence(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> str | None:
    if any(match.is_exact for match in matches[:JUDGED]):
        return None
    if reading.is_question and (release := unknown_release(finder.catalog, reading)):
        return f"The sources hold no change of release {release}."
    hits = [match.hit for match in matches[:JUDGED] if match.hit]
    if (unknown := unknown_names(finder, reading)) and not any(map(_outweighs_a_name, hits)):
        return f"No source mentions {' or '.join(unknown)}."
    return None if is_supported(finder, reading.keywords, hits) else NOTHING


def is_supported(finder: Finder, keywords: Sequence[Keyword], hits: Sequence[Hit]) -> bool:
    telling = [keyword for keyword in keywords if keyword.weight == 1]
    unknown = sum(not _is_known(finder, keyword) for keyword in telling) / max(len(telling), 1)
    needed = ENOUGH + UNKNOWN_WORDS * unknown * min(finder.index.keywords.size / RICH_VOCABULARY, 1)
    return any(_support(hit) >= needed for hit in hits)


def unknown_names(finder: Finder, reading: Reading) -> list[str]:
    """What the question is plainly about, and no passage names."""
    unknown = [reference.typed for reference in reading.references if not reference.keys]
    return unknown + [
        keyword.text
        for keyword in reading.keywords
        if keyword.text in reading.proper_names and not _is_known(finder, keyword)
    ]


def _support(hit: Hit) -> float:
    cosine = ASSUMED_COSINE if hit.dense is None else hit.dense
    return cosine + PER_WORD * min(len(hit.matched), MOST_WORDS) + KEYWORD_WEIGHT * hit.keyword


def _outweighs_a_name(hit: Hit) -> bool:
    return len(hit.matched) >= WORDS_BESIDE_UNKNOWN_NAME or (hit.dense or 0) >= COSINE_BESIDE_UNKNOWN_NAME


def _is_known(finder: Finder, keyword: Keyword) -> bool:
    return any(
        fit > PART_FIT and finder.index.keywords.frequency(form) for form, fit in keyword.forms.items()
    )
