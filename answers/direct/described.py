"""The entries that a question describes in its own words, and the one that stands out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from changegraph.answers.direct.query import Query
from changegraph.answers.direct.statements import Statement, follows, sentences_of, shipped
from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.matches import Finder, find_matches
from changegraph.answers.finding.ranking import ROOT
from changegraph.answers.finding.scope import common, scope_of
from changegraph.answers.questions import glossary
from changegraph.answers.questions.reading import Reading, read_question
from changegraph.answers.questions.wording import read_wording
from changegraph.embeddings.scoring import rarity
from changegraph.embeddings.words import phrase, terms
from changegraph.graph.records import Filters
from changegraph.language.phrases import squeezed
from changegraph.ontology.vocabulary import Basis, Relation

WEIGHED = 10  # matches
SURE = 0.7  # the share of the odds that the answer must have
ALIKE = 0.35  # the mean of an entry's cosine and its share of the words, for it to be about the subject
PLAUSIBLE, UNLIKELY = 0.3, 0.05  # fits of a sentence that is of no plain kind, and of another kind
_NEAR = 0.25  # of the best odds
_LESS_ALIKE = 0.15  # an older entry that is less alike by more lacks a word of the subject
_EXTENDING = 0.5  # the chance that a later, less likely entry only extends a feature, and is no rival
_STRANGE = 0.15  # more, for a subject with a word that the project never uses
_WITHOUT_VECTORS = 0.2  # less, since no cosine bears the words out
_SHORT = 3  # words of a subject
_COSINE_FOR_ALL, _COSINE_FOR_SOME = 0.35, 0.56  # that an entry needs, if it has all or only some of them
_SAME_WORDING = 60  # letters

Fit = Callable[[Statement], float]  # what a sentence's odds are multiplied by, for the kind of fact asked


class Match(NamedTuple):
    statement: Statement  # one sentence of the entry
    odds: float  # against the best match, and less for a sentence with fewer of the question's words
    likeness: float
    is_loose: bool = False  # it may be about a neighbour of the subject, and so gives no line


@dataclass(frozen=True, slots=True)
class Described:
    matches: Sequence[Match] = ()
    has_strange_word: bool = False  # that no passage of the project has

    def known(self) -> "Described":
        """Itself, if some entry is about the subject. A strange word may be the very feature asked for."""
        least = ALIKE + _STRANGE * self.has_strange_word
        return self if any(match.likeness >= least for match in self.matches) else Described()

    def best(self, fit: Fit = lambda _: 1.0, *, earliest: bool = False) -> Statement | None:
        """Entries of one release, and copies of one entry, give the same answer and so pool their odds.

        With `earliest`, an older entry that is nearly as good is taken, since the later may only extend it.
        """
        every = sorted(
            ((match.odds * fit(match.statement), match) for match in self.matches), key=lambda pair: pair[0]
        )
        weighed = list({match.statement.excerpt: (odds, match) for odds, match in every}.values())
        odds, best = max(weighed, key=lambda pair: pair[0], default=(0, None))
        if not (odds and best) or best.likeness < ALIKE:
            return None
        agreeing = sum(odds for odds, other in weighed if _agrees(other.statement, best.statement))
        older = [
            (own, each) for own, each in weighed if earliest and _precedes(each, best) and own >= _NEAR * odds
        ]
        if older:
            own, best = max(older, key=lambda pair: pair[0])
            agreeing += own
        rivals = [(own, each) for own, each in weighed if not _agrees(each.statement, best.statement)]
        extending = sum(own for own, each in rivals if earliest and own < odds and _precedes(best, each))
        total = sum(odds for odds, _ in weighed) - _EXTENDING * extending
        return best.statement if agreeing >= SURE * total and not best.is_loose else None


def described(finder: Finder, query: Query, project: str) -> Described:
    """The search runs once for a subject, however many readings ask for it."""
    if (query.text, project) not in query.searched:
        query.searched[query.text, project] = (
            _search(finder, query.text, project) if query.text else Described()
        )
    return query.searched[query.text, project]


def is_copy(one: str, other: str) -> bool:
    """Whether two entries open in the same words, as a fix and its backport do."""
    return squeezed(one)[:_SAME_WORDING] == squeezed(other)[:_SAME_WORDING]


def _search(finder: Finder, text: str, project: str) -> Described:
    catalog = finder.catalog
    finder = replace(finder, scope=common([finder.scope, scope_of(catalog, Filters(projects=(project,)))]))
    reading = read_question(catalog, finder.index.keywords, glossary.load(), read_wording(text))
    if reading.references:
        return _named(finder, reading.references[0].keys, project)
    found = {each.excerpt: each for each in find_matches(finder, reading)[:WEIGHED] if each.excerpt}
    matches: list[Match] = []
    for entry in shipped(finder, project, found):
        odds, likeness = found[entry.excerpt].score ** ROOT, _likeness(finder, reading, found[entry.excerpt])
        is_loose = _is_loose(reading, found[entry.excerpt])
        matches += (Match(each, odds * share, likeness, is_loose) for each, share in _closest(entry, text))
    telling = (word for word in reading.keywords if word.weight == 1)
    index = finder.index.keywords
    return Described(matches, not all(index.holding_any(word.forms, 1, finder.allowed) for word in telling))


def _named(finder: Finder, named: Sequence[str], project: str) -> Described:
    """An issue stands for the change that closed it."""
    closing = finder.catalog.edges_to(named, [Relation.CLOSES])
    changes = [edge.subject for edge in closing if edge.basis is not Basis.INFERRED] or named
    excerpts = [excerpt for key in changes for excerpt in finder.catalog.describing(key)]
    return Described([Match(each, 1.0, 1.0) for each in shipped(finder, project, excerpts)[:1]])


def _closest(entry: Statement, text: str) -> Iterator[tuple[Statement, float]]:
    """The sentences with over half as many of its words as the closest, and that share. Last first."""
    asked = set(terms(text))
    counts = {words: len(asked & set(terms(words))) + 1 for words in reversed(sentences_of(entry.excerpt))}
    most = max(counts.values(), default=1)
    return (
        (replace(entry, words=words), count / most) for words, count in counts.items() if 2 * count > most
    )


def _likeness(finder: Finder, reading: Reading, match: Candidate) -> float:
    """A rare word counts for more, and one that no source has for most."""
    if not match.hit:
        return 0.0
    index = finder.index.keywords
    worths = {
        word.text: rarity(index.frequency(phrase(word.text).partition(" ")[0]), index.size)
        for word in reading.keywords
        if word.weight == 1
    }
    share = sum(worths.get(word, 0) for word in match.hit.matched) / (sum(worths.values()) or 1)
    if match.hit.dense is None:
        return share if match.is_exact else share - _WITHOUT_VECTORS
    return (share + match.hit.dense) / 2


def _is_loose(reading: Reading, match: Candidate) -> bool:
    """In a short subject each word counts: "wet grain" is not "dry grain", unless the meaning agrees."""
    telling = [word.text for word in reading.keywords if word.weight == 1]
    if not match.hit or match.hit.dense is None or len(telling) > _SHORT:
        return False
    missing = [word for word in telling if word not in match.hit.matched]
    if any(character.isdigit() for word in missing for character in word):  # no other word means "utf8"
        return True
    return match.hit.dense < (_COSINE_FOR_SOME if missing else _COSINE_FOR_ALL)


def _precedes(one: Match, other: Match) -> bool:
    is_alike = one.likeness >= max(ALIKE, other.likeness - _LESS_ALIKE)
    return is_alike and follows(other.statement, one.statement)


def _agrees(one: Statement, other: Statement) -> bool:
    is_same_release = one.release is not None and one.release == other.release
    return is_same_release or is_copy(one.excerpt.text, other.excerpt.text)
