"""The workspaces that questions are put to: each project's recent history, and the head of its changelog."""

from dataclasses import dataclass, field
from pathlib import Path

from changegraph import KnowledgeBase
from changegraph.repository.git import Repository
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from training.corpus.projects import Project, listed

LIST = Path(__file__).with_name("projects.tsv")
HISTORY, NOTES = "history", "notes"
HEAD = 45_000  # bytes of a changelog


@dataclass(frozen=True)
class Window:
    project: Project
    changelog: str  # its path
    since: str


def windows() -> list[Window]:
    projects = {project.repository: project for project in listed()}
    rows = (line.split("\t") for line in LIST.read_text(encoding="utf-8").splitlines())
    return [Window(projects[repository], changelog, since) for repository, changelog, since in rows]


@dataclass(frozen=True)
class Workspaces:
    """Each is built on first use, and kept in `folder`."""

    folder: Path
    clones: Path
    model: str | None = None
    rules_only: bool = True
    _opened: dict[str, Generation] = field(default_factory=dict)

    def of(self, window: Window, genre: str) -> Generation:
        return self.holding(f"{window.project.name}-{genre}", [(window, genre)])

    def holding(self, name: str, sources: list[tuple[Window, str]]) -> Generation:
        if name not in self._opened:
            self._opened[name] = self._built(name, sources)
        return self._opened[name]

    def root(self, name: str) -> Path:
        return self.folder / (self.model or "default").replace("/", "+") / name

    def _built(self, name: str, sources: list[tuple[Window, str]]) -> Generation:
        root = self.root(name)
        knowledge = KnowledgeBase(root)
        if not (root / "built").exists():
            root.mkdir(parents=True, exist_ok=True)
            # With one cache for all, the large workspace embeds nothing anew.
            Layout(root).vector_cache.unlink(missing_ok=True)
            Layout(root).vector_cache.symlink_to(root.parent.resolve() / "vectors.sqlite")
            for source in sources:
                self._ingest(knowledge, *source, embed=source == sources[-1])
            (root / "built").touch()
        return knowledge._generation()

    def _ingest(self, knowledge: KnowledgeBase, window: Window, genre: str, *, embed: bool) -> None:
        project, is_history = window.project, genre == HISTORY
        knowledge.ingest(
            project.clone(self.clones) if is_history else self._head(window),
            project=project.name,
            since=window.since if is_history else None,
            revs=[project.commit] if is_history else [],
            docs=not is_history,
            rules_only=self.rules_only,
            embed=embed,
            model=self.model,
        )

    def _head(self, window: Window) -> Path:
        project = window.project
        path = self.folder / "changelogs" / project.name / Path(window.changelog).name
        path.parent.mkdir(parents=True, exist_ok=True)
        repository = Repository(project.clone(self.clones))
        content = repository.run("cat-file", "blob", f"{project.commit}:{window.changelog}")
        path.write_bytes(content[: content.rfind(b"\n", 0, HEAD)])
        return path
