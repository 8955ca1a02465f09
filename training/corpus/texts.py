"""A project's passages, as the product's readers make them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes
from changegraph.ingest.gathered import Options
from changegraph.ingest.git.gathering import gather_repository
from changegraph.ingest.git.records import COMMIT
from changegraph.ingest.pipeline import read_source
from changegraph.ontology.sources import Passage, Source
from changegraph.ontology.vocabulary import Role
from changegraph.repository.git import Repository
from training.corpus.projects import Project

CHANGELOGS, COMMITS, PROSE = "changelogs and guides", "commit messages", "prose"
GENRES = (CHANGELOGS, COMMITS, PROSE)

_GUIDE = re.compile(r"migrat|upgrad|porting|breaking|deprecat")
_NOTES = re.compile(r"change[-_]?log|changes|news|history|rel(?:ease)?[-_ ]?notes|releases?[/.]|what.?s.?new")
_POST = re.compile(r"(?:^|/)(?:_?posts|blog|announce\w*|triage|content)/")
_TEXT = re.compile(r"\.(?:md|markdown|mdx|rst|txt|adoc|rdoc)$|(?:^|/)[^./]+$")
_NOT_OURS = re.compile(
    r"(?:^|/)(?:_?vendor\w*|third[-_]?party|3rdparty|deps|node_modules|tests?|fixtures|\.\w+)/"
)
_TRANSLATED = re.compile(r"(?:^|/)(?:bg|cs|de|es|fr|hi|id|it|ja|ko|pl|pt|ru|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?/")
_MOST_FILES = 60
_LONGEST_FILE = 300_000  # bytes; the head of a longer one is read


@dataclass(frozen=True)
class Text:
    project: Project
    genre: str
    path: str  # of a file at the pinned commit, or a commit's hash
    passage: Passage
    source: Source | None = None  # of a commit, which the product reads whole

    @property
    def place(self) -> tuple[str, str, int]:
        return self.project.repository, self.path, self.passage.line


def document_paths(project: Project, clones: Path) -> list[str]:
    """Its changelogs, guides and posts; of many, the shallowest and an even choice of the rest."""
    listing = Repository(project.clone(clones)).text("ls-tree", "-r", "--name-only", project.commit)
    paths = [
        path
        for path in listing.splitlines()
        if any(pattern.search(path.lower()) for pattern in (_GUIDE, _NOTES, _POST))
        and _TEXT.search(path.lower())
        and not (_NOT_OURS.search(path.lower()) or _TRANSLATED.search(path.lower()))
    ]
    top = [path for path in paths if path.count("/") <= 1][: _MOST_FILES // 3]
    rest = [path for path in paths if path not in top]
    most = _MOST_FILES * (3 if any(map(_POST.search, rest)) else 1)
    return top + rest[:: len(rest) // most + 1]


def in_document(project: Project, clones: Path, path: str) -> Iterator[Text]:
    content = Repository(project.clone(clones)).run("cat-file", "blob", f"{project.commit}:{path}")
    if len(content) > _LONGEST_FILE:
        content = content[: content.rfind(b"\n", 0, _LONGEST_FILE)]
    try:
        passages = read_source(from_bytes(path, content, project.name, project.repository)).passages
    except SourceError:
        return
    is_guide = _GUIDE.search(path.lower())
    for passage in passages:
        is_prose = _POST.search(path) or (passage.role is Role.PROSE and not is_guide)
        yield Text(project, PROSE if is_prose else CHANGELOGS, path, passage)


def in_history(project: Project, clones: Path) -> Iterator[Text]:
    if not project.since:
        return
    options = Options(project.name, project.since, (project.commit,), docs=False)
    gathered = gather_repository(project.clone(clones), clones, {}, options, lambda *_: None, lambda *_: {})
    for source in gathered.sources:
        if source.kind == COMMIT:
            (passage,) = read_source(source).passages
            yield Text(
                project, COMMITS, source.name.rpartition("@")[2], passage, replace(source, origin=None)
            )
