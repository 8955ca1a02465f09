"""Why a question for a fact has no answer, where the sources plainly lack what it names."""

from collections.abc import Iterator, Sequence

from changegraph.answers.direct.described import described
from changegraph.answers.direct.events import is_name
from changegraph.answers.direct.narrowing import OF_A_LIFE, leaf_term
from changegraph.answers.direct.query import TERSE, Fact, Query, is_version, unrecorded
from changegraph.answers.direct.statements import results_of
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.kinds import RUNTIMES, Asked
from changegraph.answers.questions.names import EXCEPTION_ENDINGS
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.words import phrase
from changegraph.graph.records import Filters

_OF_A_PROJECT = (Asked.DATE, Asked.LATEST, Asked.RELEASES)
MOST_SEARCHED = 6  # projects
_TOLD = (Asked.ADDED, Asked.DEPRECATED, Asked.REMOVED)
_OF_A_TIME = frozenset({"when", "release", "first", "which"})
_RELEASE_WORDS = frozenset({"release", "releases", "released"})


def absence(finder: Finder, reading: Reading, query: Query) -> Fact | None:
    words = [token for token in query.subject if not is_version(token)]
    # "The last page was lost" has the frame of "the last Mill release".
    is_of_releases = query.kind in _OF_A_PROJECT and (query.versions or query.classes & _RELEASE_WORDS)
    if is_of_releases and not query.projects and len(words) == 1 and words[0].word.isalpha():
        return unrecorded(f"The sources hold no releases of {words[0].text}.")
    if query.doer and not finder.index.keywords.frequency(phrase(query.doer)):
        return unrecorded(f"No source mentions {query.doer}.")
    if query.doer and len(words) == 2 and words[1].word in RUNTIMES:
        return unrecorded(f"The sources hold no releases of {query.doer}.")
    # Notes have other names for a card or a backend, which only the search knows.
    is_of_a_name = not {query.kind, *query.other_kinds}.isdisjoint((*OF_A_LIFE, Asked.MINIMUM))
    # In a long description, a name is one clue of many, and the search weighs it.
    if not is_of_a_name or query.is_pasted or reading.of(Field.TARGET) or len(words) > TERSE:
        return None
    project = query.projects[:1]
    among = scope_of(finder.catalog, Filters(projects=project)).excerpts if project else None
    for text, term in _names(query):
        if term and not finder.index.keywords.holding_any([term], 1, among):
            return unrecorded(f"No source {''.join(f'on {name} ' for name in project)}mentions {text}.")
    return None


def nothing_like(finder: Finder, reading: Reading, query: Query, projects: Sequence[str]) -> Fact | None:
    """Entries that share some words with a feature do not tell when it came or went."""
    # "The lid is dropped when it rains" is a symptom.
    is_plain = (reading.is_question or "?" in reading.question) and not _OF_A_TIME.isdisjoint(query.classes)
    is_plain = is_plain and not query.is_polar and "how" not in query.classes
    is_searchable = query.text and not reading.of(Field.TARGET) and 0 < len(projects) <= MOST_SEARCHED
    if not (query.kind in _TOLD and is_plain and is_searchable):
        return None
    searches = [described(finder, query, project) for project in projects]
    if any(each.known().matches for each in searches):
        return None
    near = sorted((match for each in searches for match in each.matches), key=lambda match: -match.likeness)
    note = f"No source says that {query.text} was {query.kind}."
    return unrecorded(note, results_of(finder.catalog, (match.statement for match in near)))


def _names(query: Query) -> Iterator[tuple[str, str]]:
    """The words of the subject that no other word could stand for, each with its term in the index."""
    for token in query.subject:
        if len(query.subject) > 1 and token.text.endswith(EXCEPTION_ENDINGS):
            continue  # it only tells what was raised
        is_proper = token.start > 0 and token.shape == "word" and not token.text.islower()
        if is_name(token) and " " not in token.text:
            yield token.text, leaf_term(token)
        elif token.text.isalpha() and (is_proper or token.word in RUNTIMES):
            yield token.text, phrase(token.word)
    for word in query.text.split():
        if "/" in word and word[-1].isdigit():  # as in "HTTP/3"
            yield word, phrase(word)
