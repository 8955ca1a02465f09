"""The one entry that a question describes in its own words, if one stands out."""

from collections.abc import Callable
from dataclasses import replace

from changegraph.answers.direct.query import Query
from changegraph.answers.direct.statements import Statement, sentences_of, shipped
from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.matches import Finder, find_matches
from changegraph.answers.finding.scope import common, scope_of
from changegraph.answers.finding.silence import reason_for_silence
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import read_question
from changegraph.answers.questions.wording import read_wording
from changegraph.embeddings.words import terms
from changegraph.graph.records import Filters
from changegraph.language.phrases import squeezed
from changegraph.ontology.vocabulary import Basis, Relation

ENOUGH_WORDS = 0.6  # of the subject's, for an entry to be the one
ALIKE = 0.55  # the cosine from which half as many will do
CLOSE = 0.85  # of the best score
RIVAL = 0.94  # of the best score: another entry as good as this leaves a doubt
_SAME_WORDING = 60  # letters


def best_described(
    finder: Finder, query: Query, project: str, fits: Callable[[Statement], object] = bool
) -> Statement | None:
    """With the sentence that is most like the question. Of near equals, only those that `fits` accepts."""
    if not query.text:
        return None
    catalog = finder.catalog
    finder = replace(finder, scope=common([finder.scope, scope_of(catalog, Filters(projects=(project,)))]))
    reading = read_question(catalog, finder.index.keywords, glossary.load(), read_wording(query.text))
    matches = find_matches(finder, reading)
    if not matches or reason_for_silence(finder, reading, matches):
        return None
    if reading.references:
        closing = catalog.edges_to(matches[0].keys, [Relation.CLOSES])
        changes = [edge.subject for edge in closing if edge.basis is not Basis.INFERRED] or matches[0].keys[
            :1
        ]
        named = [excerpt for key in changes for excerpt in catalog.describing(key)]
        return next(iter(shipped(finder, project, named)), None) if reading.references[0].keys else None
    close = [match for match in matches if match.score >= CLOSE * matches[0].score and match.excerpt]
    fitting = {
        each.excerpt
        for each in shipped(finder, project, filter(None, (m.excerpt for m in close)))
        if fits(each)
    }
    matches = [match for match in close if match.excerpt in fitting] or matches
    best = matches[0]
    if not (best.hit and best.excerpt) or (reading.names and not best.is_exact):
        return None
    telling = {word.text for word in reading.keywords if word.weight == 1}
    share = len(telling & set(best.hit.matched)) / max(len(telling), 1)
    if share < (ENOUGH_WORDS / 2 if (best.hit.dense or 0) >= ALIKE else ENOUGH_WORDS):
        return None
    if any(other.score >= RIVAL * best.score and _is_rival(other, best) for other in matches[1:]):
        return None
    asked = set(terms(query.text))
    closest = max(sentences_of(best.excerpt), key=lambda text: len(asked & set(terms(text))), default="")
    return next((replace(found, words=closest) for found in shipped(finder, project, [best.excerpt])), None)


def is_copy(one: str, other: str) -> bool:
    """Whether two entries open in the same words, as a fix and its backport do."""
    return squeezed(one)[:_SAME_WORDING] == squeezed(other)[:_SAME_WORDING]


def _is_rival(other: Candidate, best: Candidate) -> bool:
    if not (other.excerpt and best.excerpt):
        return False
    is_same_release = best.excerpt.release is not None and other.excerpt.release == best.excerpt.release
    lacks_words = other.hit and best.hit and set(other.hit.matched) < set(best.hit.matched)
    return not (is_same_release or lacks_words or is_copy(other.excerpt.text, best.excerpt.text))
