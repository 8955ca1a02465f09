"""Passages become facts, claims and excerpts. docs/extraction.md describes the stages and the rules."""

from changegraph.ingest.extraction import excerpts, explanation, facts, rulebook, sections
from changegraph.ingest.extraction.readings import Reader
from changegraph.ontology.claims import Explanation, Extraction
from changegraph.ontology.sources import Document
from changegraph.ontology.taxonomy import Taxonomy

__all__ = ["explain", "extract"]


def extract(
    document: Document,
    taxonomy: Taxonomy,
    reader: Reader | None,
    *,
    with_excerpts: bool = True,
    track: sections.Track | None = None,
) -> Extraction:
    """Everything that a document states, each claim with the sentence that states it.

    Without a `reader`, the rules read alone.
    """
    rules = rulebook.bundled()
    read, issues = sections.read(document, taxonomy, rules, reader, track)
    stated = (fact for section in read for fact in facts.of_section(section, issues))
    dated = (fact for section in read for fact in facts.of_releases(section, document.coverage.known_until))
    searched = read if with_excerpts else ()
    return Extraction(
        document.coverage,
        tuple(dict.fromkeys((*facts.of_document(document), *stated, *dated))),
        tuple(dict.fromkeys(claim for section in read for claim in section.claims)),
        tuple(excerpt for section in searched for excerpt in excerpts.of_section(section, rules.lexicon)),
        document.warnings,
    )


def explain(
    document: Document, taxonomy: Taxonomy, reader: Reader | None, line: int
) -> tuple[Explanation, ...]:
    """How each passage that covers this line was read; empty where none does."""
    read, _ = sections.read(document, taxonomy, rulebook.bundled(), reader)
    return tuple(found for section in read for found in explanation.of_line(section, line))
