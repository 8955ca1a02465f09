"""Labels: from a sheet's answer to the figures."""

import pytest

from changegraph.ingest.files import from_bytes
from changegraph.ingest.readers import read_document
from training.corpus import labels, loading, projects, sheets
from training.corpus.texts import CHANGELOGS, Text
from training.reader import scoring, truths


@pytest.fixture
def text():
    notes = b"## 1.4\n- Remove **`grind`** and the old sifter; use `crush` (#44)\n"
    (passage,) = read_document(from_bytes("CHANGELOG.md", notes, "mill")).passages
    return Text(projects.Project("example/mill", "0" * 40), CHANGELOGS, "CHANGELOG.md", passage)


def answered(text, answer):
    return list(sheets.read_answer(answer, text.passage, sheets.lay_out(text.passage, truths.taxonomy())[1]))


def test_an_answer_is_kept_as_offsets_in_the_saved_text(text, tmp_path):
    assert (
        "Remove «1 grind» and the old sifter; use «2 crush»"
        in sheets.lay_out(text.passage, truths.taxonomy())[0]
    )
    found = answered(text, 'rem 1 "sifter"; 2 sup? 1; B')
    assert [text.passage.saved[slice(*label.object)] for label in found[:3]] == ["grind", "sifter", "grind"]
    labels.write(tmp_path / "labels.jsonl", [(text.place, found)])
    assert labels.read(tmp_path / "labels.jsonl") == {text.place: found}


@pytest.mark.parametrize("answer", ["rem 9", "gone 1", "rem"])
def test_a_malformed_answer_is_refused(text, answer):
    with pytest.raises(ValueError, match="no "):
        answered(text, answer)


def test_a_name_that_is_never_proposed_is_a_miss_and_a_debatable_label_counts_neither_way(text):
    own = answered(text, 'rem 1 "sifter"; 2 sup? 1')
    scored = list(scoring.outcomes(text, own, scoring.extracted(text, None)))
    assert scoring.figures(scored, scoring.TELLING) == (1.0, 0.5, 2)


def test_every_label_belongs_to_a_listed_project_and_the_splits_are_by_project():
    listed = {project.repository: project.split for project in projects.listed()}
    assert {repository for repository, _, _ in labels.read(labels.FIRST)} == listed.keys()
    assert list(listed.values()).count(projects.TEST) >= 20


def test_a_written_sample_becomes_an_example():
    sample = next(each for each in loading.written() if each.labels)
    assert sum((example.edges == 1).sum() for example in truths.of_written(sample)) > 0
