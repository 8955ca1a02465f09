"""Workspaces that are rich in edges: windows of real projects, and the model-written stories."""

import re
from pathlib import Path

from changegraph import KnowledgeBase
from training.corpus.loading import WRITTEN
from training.corpus.projects import Project, listed
from training.ranking.workspaces import Window, Workspaces

LIST = Path(__file__).with_name("projects.tsv")
STORY, STORY_BY_RULES = "story", "story by rules"  # the rules alone miss many edges, as real prose does

_HEADING = re.compile(r"^@ \w+ \| ?", re.M)
_LABELS = re.compile(r"^= .*\n", re.M)


def window_of(name: str) -> Window:
    """By a repository, or by a file of stories, which stands for an invented project."""
    if "/" not in name:
        return Window(Project(f"written/{name}", ""), f"{name}.txt", "")
    rows = (line.split("\t") for line in LIST.read_text(encoding="utf-8").splitlines())
    project = next(project for project in listed() if project.repository == name)
    return next(Window(project, *row[1:]) for row in rows if row[0] == name)


class LinkedWorkspaces(Workspaces):
    """The fitted reader reads them, since it finds most of the edges."""

    @classmethod
    def beside(cls, others: Workspaces) -> "LinkedWorkspaces":
        return cls(others.folder / "hops", others.clones, others.model, rules_only=False)

    def _ingest(self, knowledge: KnowledgeBase, window: Window, genre: str, *, embed: bool) -> None:
        if genre not in (STORY, STORY_BY_RULES):
            return super()._ingest(knowledge, window, genre, embed=embed)
        samples = _LABELS.sub("", (WRITTEN / window.changelog).read_text(encoding="utf-8"))
        path = self.folder / "stories" / f"{window.project.name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_HEADING.sub("## ", samples).replace("\n", "\n\n"), encoding="utf-8")
        knowledge.ingest(path, project="story", rules_only=genre == STORY_BY_RULES, model=self.model)
        return None
