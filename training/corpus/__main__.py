"""Grow the corpus: `sheets` lays out unlabelled passages, and `collect` adds the answers to the labels."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from changegraph.ontology.taxonomy import Taxonomy
from training.corpus import labels, projects, sampling, sheets, texts
from training.corpus.projects import Project
from training.corpus.texts import Text


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.corpus", description=__doc__)
    parser.add_argument("step", choices=("sheets", "collect"))
    parser.add_argument(
        "folder", type=Path, help="holds NAME.txt for each project, and its answers in NAME.ans"
    )
    parser.add_argument("--clones", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0, help="give `collect` the seed and scale of `sheets`")
    parser.add_argument("--scale", type=float, default=1.0)
    options = parser.parse_args()

    taxonomy, known = Taxonomy.load(), labels.read(labels.FIRST)
    for project in projects.listed():
        sheet = options.folder / f"{project.split}-{project.name}.txt"
        answers = sheet.with_suffix(".ans")
        if options.step == "collect" and not answers.exists():
            continue
        fresh = [text for text in _texts(project, options.clones) if text.place not in known]
        chosen = [
            t for g in texts.GENRES for t in sampling.choose(fresh, g, taxonomy, options.scale, options.seed)
        ]
        laid_out = [sheets.lay_out(text.passage, taxonomy) for text in chosen]
        if options.step == "sheets":
            numbered = (f"[{number}] {shown}\n" for number, (shown, _) in enumerate(laid_out, 1))
            sheet.write_text("\n".join(numbered), encoding="utf-8")
            continue
        for line in answers.read_text(encoding="utf-8").splitlines():
            number, _, answer = line.partition(" ")
            text, (_, spans) = chosen[int(number) - 1], laid_out[int(number) - 1]
            known[text.place] = list(sheets.read_answer(answer, text.passage, spans))
    labels.write(labels.FIRST, known.items())


def _texts(project: Project, clones: Path) -> Iterator[Text]:
    for path in texts.document_paths(project, clones):
        yield from texts.in_document(project, clones, path)
    yield from texts.in_history(project, clones)


if __name__ == "__main__":
    main()
