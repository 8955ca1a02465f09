"""Whole paragraphs through every rule: the edges that they state, and no others."""

from pathlib import Path

import pytest

from changegraph.ontology.vocabulary import LINEAGE

TELLING = LINEAGE | {"closes", "requires-hardware", "measured-on", "deprecates", "removes"}


def stories():
    blocks = (Path(__file__).parent / "fixtures" / "stories.txt").read_text(encoding="utf-8").split("\n\n")
    for block in blocks[1:]:
        text, _, edges = block.partition("\n>")
        yield pytest.param(
            text.replace("¶", "\n\n"), set(filter(None, edges.strip().split("; "))), id=text[:60]
        )


@pytest.mark.parametrize(("text", "edges"), list(stories()))
def test_story(text, edges, extracted, spell):
    extraction = extracted(text)
    assert {spell(claim, extraction) for claim in extraction.claims if claim.relation in TELLING} == edges
