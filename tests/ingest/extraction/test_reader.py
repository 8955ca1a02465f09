"""The fitted reader, with the shipped weights."""

import pytest

from changegraph.ingest.extraction import explain, reader, rulebook
from changegraph.ingest.extraction.analysis import analyse
from changegraph.ingest.extraction.deciding import DOUBTFUL, STATED
from changegraph.ingest.extraction.reader.candidates import propose
from changegraph.ingest.pipeline import fitted_reader

LOOSE = {"mentions", "references", "modifies", "introduces", "affects-hardware", "targets-backend"}


@pytest.fixture
def stated(extracted, spell):
    def edges(text):
        extraction = extracted(text)
        return {
            spell(c, extraction) for c in extraction.claims if c.basis == "stated" and c.relation not in LOOSE
        }

    return edges


@pytest.fixture
def analysed(read, taxonomy):
    return lambda text: [analyse(passage, taxonomy, rulebook.bundled()) for passage in read(text).passages]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (
            "### Removed\n- `Bin::FULL` and `Bin::EMPTY` constants",
            "entry removes Bin::FULL; entry removes Bin::EMPTY",
        ),
        (
            "### Removed\n- The struct `mesh_t`: use `sieve_mesh_t`",
            "entry removes mesh_t; sieve_mesh_t supersedes mesh_t",
        ),
        (
            "- The `depth` property on `Bin`, and the `Depth` class, are deprecated.",
            "entry deprecates depth; entry deprecates Depth",
        ),
        ("- As a workaround for now, use `try_sift` instead of `sift`.", ""),
        (
            "- Fixed a regression in Mill 2.4 where sacks weren't always tied (#61)",
            "#61 fixes-regression-of @v2.4",
        ),
        (
            "- weigh no longer rounds down. [bug introduced in mill-4.1.0]",
            "entry fixes-regression-of @v4.1.0",
        ),
        ("- Add AVX2 kernels for the scale", "entry requires-hardware avx2"),
        ("- Rebuild the hopper (#9)", ""),
        ("#5 added tiles, and #7 added masks.", ""),
        ("At first we blamed #41, wrongly. A draft (#58) might one day replace #23.", ""),
        ("- The minimum supported Python version is now 3.10", "entry requires-platform python >=3.10"),
    ],
)
def test_ordinary_wordings(text, edges, stated):
    assert stated(text) == set(filter(None, edges.split("; ")))


def test_two_lists_pair_off_in_order(stated):
    found = stated("- Rename `soak` and `soak_all` to `rinse` and `rinse_all` respectively")
    assert {edge for edge in found if "supersedes" in edge} == {
        "rinse supersedes soak",
        "rinse_all supersedes soak_all",
    }


def test_a_reading_has_its_confidence_and_fixed_syntax_needs_none(extracted):
    claims = extracted("- Deprecate `mill.soak` (#7). Closes #5.").claims
    (read,) = (claim for claim in claims if claim.relation == "deprecates")
    (fixed,) = (claim for claim in claims if claim.relation == "closes")
    assert (read.basis, read.evidence.rule, fixed.confidence) == ("stated", "reader", None)
    assert STATED <= read.confidence < 1


def test_the_evidence_shows_the_sentences_of_both_ends(extracted):
    text = "#310 added a cache. It went well for a week.\n\nThen reads went stale, so #314 reverted it.\n"
    quotes = [claim.evidence.quote for claim in extracted(text).claims if claim.relation == "reverts"]
    assert quotes == ["Then reads went stale, so #314 reverted it.", "#310 added a cache."]


def test_a_reading_does_not_depend_on_its_neighbours(analysed):
    entry = "- Remove `mill.soak`, broken since 1.2 (#7)\n"
    others = "".join(f"- Add `sift{n}` to `Sieve`{', and more' * n} (#{n + 10})\n" for n in range(30))
    alone, among = fitted_reader(analysed(entry))[0], fitted_reader(analysed(entry + others))[0]
    assert [each.logit for each in alone.readings] == [each.logit for each in among.readings] != []


def test_no_model_is_loaded_where_there_is_no_candidate(analysed):
    (found,) = reader.read(lambda: pytest.fail("loaded"), analysed("The office moves in June."))
    assert not found.readings


def test_a_word_that_may_be_a_name_is_proposed(analysed):
    (analysis,) = analysed("- Drop the tare option, -q, 'slow-start' and `Sack::{fill, tie}`, as in zlib 1.3")
    names = [each.mentions[0].key.removeprefix("api:mill:") for each in propose(analysis).candidates]
    assert names == ["tare", "-q", "slow-start", "Sack::fill", "Sack::tie", "mill@v1.3"]


def test_explain_gives_each_candidate_its_score_and_fate(read, taxonomy):
    (found,) = explain(
        read("## 1.0\n- Remove `mill.soak`; use `mill.rinse` (#7)\n"), taxonomy, fitted_reader, 2
    )
    fates = {each.text: each.meaning.split() for each in found.candidates if each.kind == "candidate"}
    assert (
        fates["this change removes mill.soak"][1] == fates["mill.rinse supersedes mill.soak"][1] == "stated"
    )
    for score, fate in fates.values():
        assert fate == (
            "stated" if float(score) >= STATED else "inferred" if float(score) >= DOUBTFUL else "dropped"
        )


def test_a_vulnerability_gives_the_kind(extracted):
    facts = extracted("## 1.1\n- Reject paths that let an attacker read any file (CVE-2026-1234)\n").facts
    assert any("security" in each.kinds for each in facts)


@pytest.mark.parametrize("piece", ["#1 reverts #2, ", "`a` [SEP] ", "(#1) on H100 "])
def test_a_very_long_sentence_is_read_in_bounded_windows(piece, extracted):
    assert all(len(claim.evidence.quote) < 2500 for claim in extracted("- Start " + piece * 250).claims)


def test_what_a_sentence_gives_to_one_change_is_not_given_to_the_next(stated):
    text = "#37 also supersedes #52, which was closed unmerged.\n\n#28 makes `load` report bad values.\n"
    assert stated(text) == {"#37 supersedes #52"}
