"""What is stored of each sentence for `upgrade`."""

import pytest

from changegraph.ingest.extraction.impacts import annotated
from changegraph.ontology.records import Evidence, Excerpt
from changegraph.ontology.remarks import Sign
from changegraph.ontology.vocabulary import Role


def remarks(quote, source="notes.md", text=None):
    evidence = Evidence(source, 1, 1, quote, "entry")
    return annotated(Excerpt(evidence, text or quote, Role.ENTRY, "mill", ("mill#7",))).remarks


@pytest.mark.parametrize(
    ("quote", "said"),
    [
        ("Drop support for Python 3.8.", ["requirement", "raised"]),
        ("Support for Python 3.8 will be dropped.", []),
        ("ledger: `weigh` now raises on an empty sack.", ["is stricter"]),
        ("`weigh` no longer crashes.", []),
        ("It alters the output's name.", []),
        ("Fix a regression in `sift`.", ["regression"]),
        ("Fix the regression tests.", []),
        ("`soak` will be removed in **4.0**, so use `rinse`.", ["4.0"]),
    ],
)
def test_what_a_sentence_says(quote, said):
    (remark,) = remarks(quote)
    assert [*remark.signs, *remark.behaviours, *filter(None, [remark.deadline])] == said


def test_a_commits_subject_is_read_apart_from_its_body():
    quote = "core: deprecate `soak` (#7) Summary: see https://example.org/7"
    subject = remarks(quote, "mill@1a2b3c4d5e6f", "core: deprecate soak")[-1]
    assert quote[subject.start : subject.end] == "deprecate `soak`"
    assert subject.signs == (Sign.DEPRECATION, Sign.SUBJECT)
