"""The backends and hardware that an entry takes from its headings, its component and its cards."""

from collections.abc import Sequence

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.entries import Entry
from changegraph.language.mentions import concepts
from changegraph.language.records import Sort
from changegraph.ontology.claims import Claim
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Relation

_INHERITED = {Sort.BACKEND: Relation.TARGETS_BACKEND, Sort.HARDWARE: Relation.AFFECTS_HARDWARE}
_RUNS_ON = (Relation.REQUIRES_HARDWARE, Relation.AFFECTS_HARDWARE)
_LONGEST_QUOTE = 600  # characters


def claims(analysis: Analysis, entry: Entry, stated: Sequence[Claim], taxonomy: Taxonomy) -> list[Claim]:
    passage, first = analysis.passage, analysis.sentences[0]
    known = {claim.object for claim in stated if claim.subject == entry.key}
    found: list[Claim] = []

    def add(relation: Relation, target: str, rule: str) -> None:
        if target not in known:
            known.add(target)
            evidence = passage.evidence(first.start, min(first.end, first.start + _LONGEST_QUOTE), rule)
            found.append(Claim(entry.key, relation, target, evidence))

    # A component may be spelt as its package is: "mill-metal".
    prefix = passage.project.rpartition("/")[2] + "-"
    for heading in (*passage.headings, *(name.removeprefix(prefix) for name in entry.components)):
        for mention in concepts.in_heading(heading, taxonomy):
            if mention.sort in _INHERITED:
                add(_INHERITED[mention.sort], mention.key, "heading")
    if not any(claim.relation is Relation.TARGETS_BACKEND for claim in (*stated, *found)):
        for claim in (*stated, *found):
            concept = taxonomy.concept(claim.object) if claim.relation in _RUNS_ON else None
            if concept and len(concept.backends) == 1 and claim.subject == entry.key:
                add(Relation.TARGETS_BACKEND, concept.backends[0], "backend-of-hardware")
    return found
