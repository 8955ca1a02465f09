"""What each stage of `ask` adds, on labelled questions.

    python benchmarks/stages.py EVAL_FOLDER [--sets NAME...] [--keep FOLDER] [--rerank]

EVAL_FOLDER holds the labelled sets and their scorer's modules. Each row adds one stage to the row above it,
except that the first two stand alone. Prints a Markdown table.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from changegraph import KnowledgeBase, as_json
from changegraph.answers.ask import ask
from changegraph.answers.finding.candidates import best_first
from changegraph.answers.finding.matches import DEPTH, Finder, as_candidates
from changegraph.answers.presentation import result_for, result_for_prose
from changegraph.answers.records.results import Result

SHOWN = 10
KINDS = ("hop", "list", "lookup", "symptom", "none")  # shown for the first set

Stage = Callable[[Finder, str], Sequence[Result]]


def searching(*, words: bool, dense: bool) -> Stage:
    """The question's plain text against the indexes, with nothing read from it."""

    def stage(finder: Finder, question: str) -> list[Result]:
        hits = finder.index.search(question, DEPTH, keywords=None if words else (), dense=dense)
        return [
            result_for(finder.catalog, found.keys[0], excerpt=found.excerpt)
            if found.keys or not found.excerpt
            else result_for_prose(found.excerpt)
            for found in best_first(as_candidates(finder, hits))[:SHOWN]
        ]

    return stage


def answering(*, without: Sequence[str] = (), rerank: bool = False) -> Stage:
    """`ask` itself, with some of its stages switched off."""
    return lambda finder, question: (
        ask(finder.catalog, finder.index, question, rerank=rerank, without=without).results
    )


def stages(*, rerank: bool) -> Iterator[tuple[str, Stage]]:
    yield "keywords alone", searching(words=True, dense=False)
    yield "vectors alone", searching(words=False, dense=True)
    yield "fusion", searching(words=True, dense=True)
    yield "+ exact names, typos", answering(without=("glossary", "conditions", "hops", "silence"))
    yield "+ glossary", answering(without=("conditions", "hops", "silence"))
    yield "+ filters and sets", answering(without=("hops", "silence"))
    yield "+ graph", answering(without=("silence",))
    yield "+ silence: `ask`", answering()
    if rerank:
        yield "+ `--rerank`", answering(rerank=True)


def prepare(labelled: Any, folder: Path) -> Callable[[Stage], dict[str, float]]:
    """Ingest a set, and return what scores a stage on it."""
    knowledge = KnowledgeBase(folder / "workspace")
    folder.mkdir(parents=True, exist_ok=True)
    for row in labelled.rows("manifest"):
        knowledge.ingest(labelled.document(row, folder), project=row.get("project"))
    catalogue = import_module("names").Catalogue(as_json(knowledge.list().nodes))
    questions = labelled.questions()

    def score(stage: Stage) -> dict[str, float]:
        generation = knowledge._generation(vectors=True)
        finder = Finder(generation.catalog, generation.index)
        replies = [stage(finder, question["question"]) for question in questions]
        results = [[catalogue.result(as_json(result)) for result in reply] for reply in replies]
        return dict(import_module("metrics").score_questions(questions, results, lambda note: None))

    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="EVAL_FOLDER")
    parser.add_argument("--sets", nargs="+", default=["reference", "changelogs", "prose"])
    parser.add_argument("--keep", type=Path, help="build the workspaces here, and reuse their vectors")
    parser.add_argument("--rerank", action="store_true", help="needs the extra sentence-transformers")
    options = parser.parse_args()
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(options.folder))
    labelled_set = import_module("labelled").LabelledSet

    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep or Path(temporary)
        first, *others = (
            prepare(labelled_set(options.folder / name), scratch / name) for name in options.sets
        )
        columns = ["", f"{options.sets[0]}: all", *KINDS, *options.sets[1:]]
        print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for name, stage in stages(rerank=options.rerank):
            figures = first(stage)
            cells = [figures.get(f"ask.{kind}") for kind in ("all", *KINDS)]
            cells += [score(stage)["ask.all"] for score in others]
            shown = ("" if cell is None else f"{cell:.2f}" for cell in cells)
            print(f"| {name} | {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    main()
