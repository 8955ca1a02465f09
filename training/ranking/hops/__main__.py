"""Fit the classifier of the asked edge, write its weights, and report on dev and test."""

import json
from pathlib import Path
from statistics import fmean

from changegraph.answers.questions.relations import (
    WEIGHTS_FILE,
    Hop,
    relating,
)
from changegraph.answers.questions.wording import tokens_of
from training.corpus.projects import DEV, TEST, TRAIN
from training.ranking.hops.cases import written
from training.ranking.hops.classifying import fit_classifier, ordinary


def main() -> None:
    weights = fit_classifier(written(TRAIN))
    rows = (f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}" for name, row in weights.items())
    target = Path(__file__).parents[3] / "data" / WEIGHTS_FILE
    target.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
    for split in (DEV, TEST):
        labelled = [*((each.question, each.hop) for each in written(split)), *ordinary(split)]
        pairs = [(hop, relating(text, tokens_of(text), weights).hop) for text, hop in labelled]
        hops = [guess is hop for hop, guess in pairs if hop is not Hop.NONE]
        others = [guess is hop for hop, guess in pairs if hop is Hop.NONE]
        print(f"{split}: {fmean(hops):.2f} of {len(hops)} hops are named rightly")
        print(f"{split}: {fmean(others):.2f} of {len(others)} other questions are left as searches")


if __name__ == "__main__":
    main()
