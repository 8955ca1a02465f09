"""Evidence, excerpts, headings, explanations, and text of any shape."""

import random
import textwrap
from pathlib import Path

import pytest

from changegraph.ingest.extraction import explain, extract
from changegraph.ontology import keys

BLOCKS = (Path(__file__).parent / "fixtures" / "stories.txt").read_text(encoding="utf-8").split("\n\n")[1:]
STORIES = [block.partition("\n>")[0] for block in BLOCKS if "¶" not in block and block[0] != "-"]


def test_a_claim_quotes_its_sentence_on_its_lines(extracted):
    extraction = extracted("# Notes\n\n#7 adds a lock.\nIt **reverts**\n#5. That is all.\n")
    (claim,) = extraction.claims
    evidence = claim.evidence
    assert (evidence.line, evidence.end_line) == (3, 5)
    assert evidence.quote == "#7 adds a lock. It **reverts** #5."


def test_an_entry_of_several_paragraphs(extracted, spell):
    extraction = extracted(
        "- Drop `mill.soak` (#412).\n\n  Callers should move to `mill.rinse`.\n\n  - It is faster.\n"
    )
    assert {spell(claim, extraction) for claim in extraction.claims} == {
        "#412 removes mill.soak",
        "mill.rinse supersedes mill.soak",
        "#412 mentions mill.rinse",
    }
    (excerpt,) = extraction.excerpts
    assert (excerpt.evidence.line, excerpt.evidence.end_line) == (1, 5)


def test_an_entry_inherits_its_headings(extracted, spell):
    extraction = extracted(
        "## 1.0\n### ROCm\n- Fix sifting (#1)\n### Sieve\n- fix(metal): shake (#2)\n- Fix it (#3)\n"
    )
    assert {spell(claim, extraction) for claim in extraction.claims if claim.evidence.rule == "heading"} == {
        "#1 targets-backend backend:rocm",
        "#2 targets-backend backend:metal",
    }


def test_each_part_of_an_entry_has_its_own_number(extracted, spell):
    extraction = extracted("- Fix sifting on gfx942 (#1), and grinding on gfx1100 (#2)")
    assert {
        spell(claim, extraction) for claim in extraction.claims if claim.relation == "affects-hardware"
    } == {
        "#1 affects-hardware gfx942",
        "#2 affects-hardware gfx1100",
    }


def test_prose_is_cut_where_it_turns_to_another_change(extracted):
    extraction = extracted(
        "Reads were slow. #5 adds a cache, unlike #2. It is small. #7 adds a lock.\n\n"
        "The same patch logs waits.\n\nNothing retries a lost connection yet.\n"
    )
    assert [(excerpt.text, excerpt.keys) for excerpt in extraction.excerpts] == [
        ("Reads were slow. #5 adds a cache, unlike #2. It is small.", ("mill#5",)),
        ("#7 adds a lock.", ("mill#7",)),
        ("The same patch logs waits.", ("mill#7",)),
        ("Nothing retries a lost connection yet.", ()),
    ]


def test_explain_shows_what_became_of_each_cue(read, taxonomy):
    document = read("## 1.0\n- Deprecate `mill.soak`, which will be removed (#7)\n- Sift (#8)\n")
    (found,) = explain(document, taxonomy, None, 2)
    assert [mention.meaning for mention in found.mentions] == ["api:mill:mill.soak", "mill#7 (credited)"]
    assert "deprecates: deprecates" in [cue.meaning for cue in found.cues]
    assert [claim.relation for claim in found.claims] == ["deprecates"]
    assert explain(document, taxonomy, None, 40) == ()


@pytest.mark.slow
def test_wrapping_changes_no_edge_and_every_quote_is_in_its_source(extracted, spell):
    widths = random.Random(7)
    for story in STORIES:
        wrapped = textwrap.fill(story, widths.randint(40, 80), break_on_hyphens=False, break_long_words=False)
        whole, cut = extracted(f"# Notes\n\n{story}"), extracted(f"# Notes\n\n{wrapped}")
        assert {spell(claim, cut) for claim in cut.claims} == {
            spell(claim, whole) for claim in whole.claims
        }, wrapped
        assert all(claim.evidence.quote in story for claim in cut.claims)


@pytest.mark.slow
def test_shuffled_words_give_only_sound_claims(extracted):
    shuffler = random.Random(11)
    words = [*" ".join(STORIES).split(), "(", ")", "[", "]", '"', ":", "@", "→", "\n- ", "\n\n", "\n## 1.0\n"]
    for _ in range(150):
        text = "Notes " + " ".join(shuffler.choices(words + words[-11:] * 20, k=40))
        for claim in extracted(text).claims:
            assert keys.parse(claim.subject) and keys.parse(claim.object) and claim.subject != claim.object
            assert claim.evidence.quote in " ".join(text.split())


@pytest.mark.parametrize(
    "piece", ["#1 reverts #2, ", "a.b_c(", "(#1) on H100 ", "not remove `a` ", "#1, ", "(", "a-"]
)
def test_a_very_long_line_gives_bounded_quotes(piece, read, taxonomy):
    extraction = extract(read("- Start " + piece * 1500), taxonomy, None)
    assert extraction.excerpts
    assert sum(len(claim.evidence.quote) for claim in extraction.claims) < 8000 * len(piece) * 4


def test_a_component_named_like_a_chip_is_no_hardware(extracted, spell):
    def said(text):
        extraction = extracted(text)
        return [spell(claim, extraction) for claim in extraction.claims if claim.object.startswith("hw:")]

    assert said("- m4: fix the check for threads") == []
    assert said("- M4: fix the check for threads") == ["entry affects-hardware m4"]
