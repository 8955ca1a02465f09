"""Fit the classifier of questions, write its weights, and report on wordings that it was not fitted to."""

import json
from pathlib import Path

from changegraph.answers.questions.kinds import WEIGHTS_FILE, Asked, features, ranked
from training.questions.examples import PROJECT, examples
from training.questions.fitting import fit

FOLDS = 5


def main() -> None:
    written = list(examples())
    outcomes = []
    for fold in range(FOLDS):
        weights = fit([example for example in written if example.line % FOLDS != fold])
        held = (example for example in written if example.line % FOLDS == fold)
        outcomes += [(each.kind, ranked(weights, features(each.question, [PROJECT]))[0]) for each in held]
    facts = [(kind, guess) for kind, guess in outcomes if kind is not Asked.SEARCH]
    searches = [guess for kind, guess in outcomes if kind is Asked.SEARCH]
    right = sum(kind is guess for kind, guess in facts) / len(facts)
    wrong = sum(guess not in (kind, Asked.SEARCH) for kind, guess in facts) / len(facts)
    print(f"{len(written)} questions from {len({example.line for example in written})} lines")
    print(f"Questions for a fact: {right:.2f} recognised, {wrong:.2f} taken for another fact")
    print(f"Searches: {searches.count(Asked.SEARCH) / len(searches):.2f} left as searches")
    rows = (
        f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}" for name, row in fit(written).items()
    )
    target = Path(__file__).parents[2] / "data" / WEIGHTS_FILE
    target.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
