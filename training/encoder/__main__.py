"""Count the echoes of questions in their answers, and fit the encoder of questions."""

import argparse
import json
from pathlib import Path

import numpy as np

from changegraph.answers.questions.echoes import ECHOES_FILE
from changegraph.embeddings.encoders import load_encoder
from changegraph.embeddings.encoders.tuned import WEIGHTS_FILE
from training.encoder.echoes import count_echoes
from training.encoder.passages import passages
from training.encoder.questions import projects, written_for

DATA = Path(__file__).resolve().parents[2] / "data"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.encoder", description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds OWNER+NAME/repo")
    parser.add_argument("--echoes-only", action="store_true", help="leave the encoder; needs no torch")
    options = parser.parse_args()
    texts = {project: passages(project, options.clones) for project in projects()}
    written = {project: list(written_for(project, own)) for project, own in texts.items()}
    echoes = count_echoes([each for own in written.values() for each in own])
    (DATA / ECHOES_FILE).write_text(json.dumps(echoes._asdict()) + "\n", encoding="utf-8")
    if options.echoes_only:
        return
    from training.encoder.fitting import Question, fit

    encoder, questions = load_encoder(indexing=True), []
    for project, own in texts.items():
        vectors, places = encoder.encode_passages(list(own.values())), list(own)
        questions += (Question(each.question, vectors, places.index(each.place)) for each in written[project])
    np.savez_compressed(DATA / WEIGHTS_FILE, allow_pickle=False, **fit(questions))


if __name__ == "__main__":
    main()
