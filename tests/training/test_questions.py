"""The classifier of questions."""

from changegraph.answers.questions.kinds import features, kinds_of
from training.questions.examples import PROJECT, examples


def test_the_shipped_weights_belong_to_the_questions_and_the_frame():
    some = list(examples())[::10]
    assert sum(kinds_of(each.question, [PROJECT])[0] is each.kind for each in some) / len(some) > 0.9


def test_no_name_or_version_can_be_learnt():
    assert features("does mill 2.1 have mill.soak?", ["mill"]) == features(
        "does oven 9 have --bake?", ["oven"]
    )
