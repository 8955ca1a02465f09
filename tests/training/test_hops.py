"""The classifier of the asked edge, and the file of hop questions."""

from changegraph.answers.questions.relations import Hop, features, relating
from changegraph.answers.questions.wording import tokens_of
from training.corpus.projects import DEV, TEST, TRAIN
from training.ranking.hops.cases import written
from training.ranking.hops.classifying import wordings


def read(question):
    return relating(question, tokens_of(question))


def test_the_shipped_weights_belong_to_the_wordings_and_the_classes():
    some = list(wordings())[::10]
    assert sum(read(question).hop is hop for question, hop in some) / len(some) > 0.85


def test_no_subject_can_be_learnt():
    one, other = "who reverted the oak paddles?", "who reverted the zstd encoder?"
    assert list(features(one, tokens_of(one))) == list(features(other, tokens_of(other)))


def test_the_words_that_ask_are_told_from_those_that_describe():
    question = "which PR undid parallel grinding?"
    found = read(question)
    asking = {tokens_of(question)[at].word for at in found.asking}
    assert found.hop is Hop.REVERT
    assert "undid" in asking
    assert asking.isdisjoint({"parallel", "grinding"})


def test_a_question_about_a_number_itself_is_no_hop():
    assert {read(text).hop for text in ("what was #9 for?", "who wrote PR 120?")} == {Hop.NONE}


def test_no_project_has_questions_in_two_splits():
    projects = [{each.window.project.name for each in written(split)} for split in (TRAIN, DEV, TEST)]
    assert all(projects)
    assert sum(map(len, projects)) == len(set().union(*projects))
