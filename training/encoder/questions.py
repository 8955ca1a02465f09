"""The model-written questions, each with the passage that it was written for."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from training.corpus.projects import Project, listed

FOLDER = Path(__file__).with_name("written")


class Written(NamedTuple):
    repository: str
    place: str
    passage: str
    question: str


def projects() -> list[Project]:
    return [project for project in listed() if _file(project).exists()]


def written_for(project: Project, passages: Mapping[str, str]) -> Iterator[Written]:
    for line in _file(project).read_text(encoding="utf-8").splitlines():
        place, *questions = line.split("\t")
        yield from (Written(project.repository, place, passages[place], each) for each in questions)


def _file(project: Project) -> Path:
    return FOLDER / f"{project.repository.replace('/', '+')}.tsv"
