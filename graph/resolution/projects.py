"""Projects go by their repository's name, unless two owners share it."""

from collections import defaultdict
from collections.abc import Iterable


class ProjectNames:
    """Maps `owner/repo` to `repo` wherever that names one project only.

    `described` are the projects that the sources are about, and `cited` those that they only point at.
    Citing a fork never renames the project that cites it.
    """

    def __init__(self, described: Iterable[str], cited: Iterable[str]) -> None:
        self._described = set(described)
        self._short: dict[str, str] = {}
        described_owners = _by_repository_name(self._described)
        for name, spellings in (_by_repository_name(cited) | described_owners).items():
            if len(spellings) == 1:
                self._short[spellings.pop()] = name

    def name(self, project: str) -> str:
        return self._short.get(project, project)

    def release_owner(self, owner: str) -> tuple[str, str]:
        """Split what stands before the `@` of a release into its project and its `/package`, if any."""
        project = owner
        while project not in self._described and "/" in project:
            project = project.rpartition("/")[0]
        if project not in self._described:
            project = owner
        return self.name(project), owner[len(project) :]


def _by_repository_name(projects: Iterable[str]) -> dict[str, set[str]]:
    spellings = defaultdict(set)
    for project in projects:
        if "/" in project:
            spellings[project.rpartition("/")[2]].add(project)
    return dict(spellings)
