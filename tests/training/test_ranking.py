"""The fitting of the ranker, and the mining of its questions from a small real history."""

import random

from changegraph.answers.weights import Linear
from training.corpus.projects import Project
from training.ranking.fitting import Choice, fit, yes_or_no
from training.ranking.mining import as_question, pairs
from training.ranking.workspaces import Window, Workspaces


def test_the_telling_feature_gets_the_weight():
    chance = random.Random(1)
    choices = []
    for _ in range(200):
        candidates = [{"telling": chance.random(), "idle": chance.random()} for _ in range(5)]
        best = max(each["telling"] for each in candidates)
        choices.append(Choice(candidates, [each["telling"] == best for each in candidates]))
    weights = fit(choices, penalty=1.0)
    assert weights["telling"] > 5 > 1 > abs(weights["idle"])


def test_a_yes_or_no_is_scored_in_log_odds():
    choices = [yes_or_no({"any": 1.0}, is_yes) for is_yes in [True] * 73 + [False] * 27]
    assert round(Linear(fit(choices, penalty=0.001), 0.0).score({"any": 1.0}), 1) == 1.0


def test_an_entry_is_tied_to_its_commit_by_number_or_by_blame(new_clone, tmp_path):
    clone, head = new_clone("acme+mill/repo"), "# Changelog\n\n## 1.0.0\n\n"
    clone.commit("Start", {"CHANGES.md": head})
    clone.commit("Seal the roof", {"roof.py": "1", "CHANGES.md": f"{head}- Flour stays dry\n"})
    clone.commit("Grease the axle (#7)", {"axle.py": "1"})
    entries = "- Flour stays dry\n- The wheel is quiet (#7) by @ann\n- Paint the barn\n"
    tip = clone.commit("Write the notes", {"CHANGES.md": head + entries})
    window = Window(Project("acme/mill", tip), "CHANGES.md", "2020-01-01")
    tied = pairs(Workspaces(tmp_path / "kept", tmp_path), window)
    assert [(as_question(pair.entry.text), pair.change.title) for pair in tied] == [
        ("Flour stays dry", "Seal the roof"),
        ("The wheel is quiet", "Grease the axle"),
    ]
