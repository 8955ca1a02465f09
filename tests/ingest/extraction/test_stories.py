"""The shipped weights on paragraphs of our own, which they were never fitted on."""

from pathlib import Path

import pytest

from changegraph.ontology.vocabulary import LINEAGE

TELLING = LINEAGE | {"closes", "requires-hardware", "measured-on", "deprecates", "removes"}


def stories():
    blocks = (Path(__file__).parent / "fixtures" / "stories.txt").read_text(encoding="utf-8").split("\n\n")
    for block in blocks[1:]:
        text, _, edges = block.partition("\n>")
        yield text.replace("¶", "\n\n"), set(filter(None, edges.strip().split("; ")))


def measured(extract, spell):
    right = stated = true = 0
    for text, edges in stories():
        extraction = extract(text)
        found = {
            spell(c, extraction) for c in extraction.claims if c.relation in TELLING and c.basis == "stated"
        }
        right, stated, true = right + len(found & edges), stated + len(found), true + len(edges)
    return right / stated, right / true


@pytest.mark.slow
def test_the_reader_finds_most_edges_and_few_wrong_ones(extracted, spell):
    precision, recall = measured(extracted, spell)
    assert precision >= 0.9
    assert recall >= 0.75


def test_the_rules_alone_find_fewer_but_stay_precise(by_rules, spell):
    precision, recall = measured(by_rules, spell)
    assert precision >= 0.8
    assert 0.15 <= recall < 0.7
