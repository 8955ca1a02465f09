"""A project's recent commit messages and changelog entries, each as the first stretch that is embedded."""

import re
from collections.abc import Iterator
from pathlib import Path

from changegraph.embeddings.windows import WINDOW_WORDS, without_noise
from changegraph.ontology.vocabulary import Role
from changegraph.repository.git import Repository
from changegraph.repository.log import read_entries
from training.corpus.projects import Project
from training.corpus.texts import CHANGELOGS, document_paths, in_document

COMMITS = 900
MOST_DOCUMENTS = 12
ENTRIES = 700

_TRAILER = re.compile(r"^[A-Z]\w*(?:-\w+)+: .*|^Fixes: .*", re.MULTILINE)


def passages(project: Project, clones: Path) -> dict[str, str]:
    """By their place: the start of a commit's hash, or `PATH:LINE`."""
    found = dict(_commits(project, clones))
    entries = dict(_entries(project, clones))
    found |= list(entries.items())[:ENTRIES]
    return {place: " ".join(without_noise(text).split()[:WINDOW_WORDS]) for place, text in found.items()}


def _commits(project: Project, clones: Path) -> Iterator[tuple[str, str]]:
    repository = Repository(project.clone(clones))
    for commit in read_entries(repository, [project.commit], "%B", "--no-merges", f"-n{COMMITS}"):
        yield commit.hash[:10], f"{commit.subject} {_TRAILER.sub('', commit.body)}"


def _entries(project: Project, clones: Path) -> Iterator[tuple[str, str]]:
    count = 0
    for path in document_paths(project, clones)[:MOST_DOCUMENTS]:
        for text in in_document(project, clones, path) if count < ENTRIES else ():
            if text.genre == CHANGELOGS and text.passage.role is Role.ENTRY:
                count += 1
                yield f"{path}:{text.passage.line}", text.passage.text
