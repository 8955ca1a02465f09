"""Precision and recall of what the product states, on whole labelled passages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from changegraph.ingest.extraction import extract
from changegraph.ingest.extraction.reader.candidates import Candidate
from changegraph.ingest.extraction.readings import READ_RELATIONS, Reader
from changegraph.ingest.pipeline import extract_source
from changegraph.ontology.claims import Extraction
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Document
from changegraph.ontology.vocabulary import Basis, Relation, Role
from training.corpus.labels import Label
from training.corpus.texts import Text
from training.reader.truths import Edge, edges_of, taxonomy

# Nearly every entry adds, changes or touches something, and where that ends is a matter of taste.
LOOSE = frozenset({Relation.INTRODUCES, Relation.MODIFIES, Relation.AFFECTS_HARDWARE})
TELLING = READ_RELATIONS - LOOSE
# The guide has no label for an advisory, nor for the commits that went with a reverted merge.
_UNLABELLED = ("advisory", "undone-with")
_MOST_OF_A_PASSAGE = 4  # an entry that lists thirty names weighs as much as four edges


class Outcome(NamedTuple):
    """A labelled edge, a claimed one, or one that is both."""

    text: Text
    relation: Relation
    is_true: bool
    confidence: float  # 0 if it is not claimed; 1 for a rule's claim
    is_stated: bool
    weight: float
    names: str


class Figures(NamedTuple):
    precision: float
    recall: float
    true: int

    def __str__(self) -> str:
        return f"{self.precision:.2f} / {self.recall:.2f} ({self.true})"


def extracted(text: Text, reader: Reader | None) -> Extraction:
    if text.source:
        return extract_source(text.source, taxonomy(), reader)
    return extract(
        Document((text.passage,), Coverage(text.path, "")), taxonomy(), reader, with_excerpts=False
    )


def outcomes(text: Text, labels: Sequence[Label], found: Extraction) -> Iterator[Outcome]:
    own = {key for facts in found.facts if facts.credits for key in facts.credits} | set(text.passage.credits)
    # A commit that "closes" its own pull request states no edge.
    edges = [edge for edge in edges_of(text.passage, labels) if own.isdisjoint(_keys(edge.object))]
    best: dict[int, tuple[bool, float]] = {}
    wrong: dict[tuple[Relation, str, str], tuple[bool, float]] = {}
    for claim in (claim for claim in found.claims if claim.relation in READ_RELATIONS):
        firmness = (claim.basis is Basis.STATED, claim.confidence or 1.0)
        met = [
            number
            for number, edge in enumerate(edges)
            if (edge.relation, True) == (claim.relation, claim.object in _keys(edge.object))
            and _is_subject(claim.subject, edge, own, text)
        ]
        best |= {number: max(firmness, best.get(number, firmness)) for number in met}
        if not met and claim.evidence.rule not in _UNLABELLED:
            wrong[claim.relation, claim.subject, claim.object] = firmness
    sure = [(number, edge) for number, edge in enumerate(edges) if not edge.is_debatable]
    counts = Counter(edge.relation for _, edge in sure)
    for number, edge in sure:
        is_stated, confidence = best.get(number, (False, 0.0))
        weight = min(1.0, _MOST_OF_A_PASSAGE / counts[edge.relation])
        names = f"{min(_keys(edge.subject), default='')} {min(_keys(edge.object), default='(not proposed)')}"
        yield Outcome(text, edge.relation, True, confidence, is_stated, weight, names)
    for (relation, subject, target), (is_stated, confidence) in wrong.items():
        yield Outcome(text, relation, False, confidence, is_stated, 1.0, f"{subject} {target}")


def figures(scored: Iterable[Outcome], relations: Set[Relation], threshold: float | None = None) -> Figures:
    """Of the stated edges, or of those that another threshold would state."""
    own = [each for each in scored if each.relation in relations]
    claimed = [
        each for each in own if (each.is_stated if threshold is None else each.confidence >= threshold)
    ]
    right = sum(each.weight for each in claimed if each.is_true)
    true = [each.weight for each in own if each.is_true]
    return Figures(right / (sum(each.weight for each in claimed) or 1), right / (sum(true) or 1), len(true))


def _keys(candidate: Candidate | None) -> set[str]:
    return {
        key for each in (candidate.mentions if candidate else ()) for key in (each.key, each.argument) if key
    }


def _is_subject(key: str, edge: Edge, own: Set[str], text: Text) -> bool:
    is_entry = key.startswith("entry:") or key in own
    if edge.is_own:  # in a paragraph, a number that signs it is its own change too
        return is_entry or (text.passage.role is Role.PROSE and not key.startswith("api:"))
    return key in _keys(edge.subject) or (is_entry and not own.isdisjoint(_keys(edge.subject)))
