from training.encoder.echoes import count_echoes
from training.encoder.questions import Written

PAIRS = [("mill is sluggish", "Faster mill")] * 3 + [(f"sack {n}", f"Mend sack {n}") for n in range(40)]


def written(projects):
    return [Written(project, "", passage, question) for project in projects for question, passage in PAIRS]


def test_a_word_is_repeated_or_has_a_stand_in():
    echoes = count_echoes([*written("abc"), Written("d", "", "Oil the cog", "cog")])
    assert echoes.chance("mill") > 0.7 > 0.2 > echoes.chance("sluggish")
    assert list(echoes.stand_ins["sluggish"]) == ["faster"]
    assert "mill" not in echoes.stand_ins


def test_the_words_of_two_projects_are_not_kept():
    echoes = count_echoes(written("ab"))
    assert not (echoes.repeated or echoes.stand_ins)
