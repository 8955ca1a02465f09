"""When the sources hold no answer, and why."""

from collections.abc import Sequence

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.gaps import unknown_release
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.scoring import Keyword

CONVINCING = 0.62  # a match so good that an unknown name beside it is only the asker's own
WEAKEST = 0.27
NOTHING = "Nothing in the sources answers this."


def reason_for_silence(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> str | None:
    if matches and matches[0].is_exact:
        return None
    best = max((match.hit.score for match in matches if match.hit), default=0.0)
    if (unknown := _unknown_names(finder, reading)) and best < CONVINCING:
        return f"No source mentions {' or '.join(unknown)}."
    if reading.is_question and (release := unknown_release(finder.catalog, reading)):
        return f"The sources hold no change of release {release}."
    return NOTHING if best < WEAKEST else None


def _unknown_names(finder: Finder, reading: Reading) -> list[str]:
    """What the question is plainly about, and no passage names."""
    names = {name.text for name in reading.names}
    unknown = [reference.typed for reference in reading.references if not reference.keys]
    return unknown + [
        keyword.text
        for keyword in reading.keywords
        if (keyword.text in names or _is_proper(reading, keyword.text)) and not _is_known(finder, keyword)
    ]


def _is_proper(reading: Reading, word: str) -> bool:
    return any(map(str.isupper, word[1:] if reading.question.startswith(word) else word))


def _is_known(finder: Finder, keyword: Keyword) -> bool:
    return any(fit > 0.5 and finder.index.keywords.frequency(form) for form, fit in keyword.forms.items())
