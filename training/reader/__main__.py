"""Fit the reader on the train split, write its weights, and report on dev and test."""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from changegraph.ingest.extraction import reader
from changegraph.ingest.extraction.reader.model import WEIGHTS, Model
from training.corpus import loading
from training.corpus.loading import Labelled
from training.corpus.projects import DEV, TEST, TRAIN
from training.reader import labelled_sets, reporting, truths
from training.reader.examples import Example

EPOCHS = 4
_TAUGHT_WEIGHT = 2
_SETS = ("reference", "changelogs", "prose")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.reader", description=__doc__)
    parser.add_argument(
        "--clones", type=Path, required=True, help="a folder for the clones; missing ones are fetched"
    )
    parser.add_argument("--sets", type=Path, help="the scorer's folder, whose document sets then join train")
    parser.add_argument(
        "--share", type=float, default=1.0, help="fit on this share of the labels, for the curve"
    )
    parser.add_argument("--weights", type=Path, default=Path(str(WEIGHTS)))
    parser.add_argument(
        "--teach",
        type=Path,
        nargs="+",
        help="go on from --weights, with these written files and --share of the other labels",
    )
    parser.add_argument("--no-fit", action="store_true", help="only report on the weights")
    options = parser.parse_args()
    if options.share < 1 and not (options.no_fit or options.teach) and options.weights == Path(str(WEIGHTS)):
        parser.error("--share would overwrite the shipped weights; name another file with --weights")

    labelled = list(loading.labelled(options.clones))
    splits = {
        name: [each for each in labelled if each[0].project.split == name] for name in (TRAIN, DEV, TEST)
    }
    if not options.no_fit:
        from training.adapter import exported
        from training.reader.fitting import fit

        examples = _examples(splits[TRAIN], options.sets)
        share = random.Random(0).sample(examples, round(len(examples) * options.share))
        if options.teach:
            taught = (each for sample in loading.written(options.teach) for each in truths.of_written(sample))
            share += (example.weighted(_TAUGHT_WEIGHT) for example in taught)
            network = fit(share, 1, dict(np.load(options.weights)))
        else:
            network = fit(share, EPOCHS)
        np.savez_compressed(options.weights, allow_pickle=False, **exported(network.trained()))
    with np.load(options.weights) as weights:
        model = Model(dict(weights))
    fitted = partial(reader.read, lambda: model)
    reporting.print_corpus(splits)
    reporting.print_thresholds(splits[DEV], fitted)
    reporting.print_test(splits[TEST], fitted)


def _examples(train: Sequence[Labelled], sets: Path | None) -> list[Example]:
    examples = [example for text, labels in train for example in truths.of_text(text, labels)]
    examples += (example for sample in loading.written() for example in truths.of_written(sample))
    if sets:
        examples += (example for name in _SETS for example in labelled_sets.examples_in(sets / name))
    return examples


if __name__ == "__main__":
    main()
