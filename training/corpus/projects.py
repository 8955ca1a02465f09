"""The corpus's projects: their pinned commits, their split, and their clones."""

import hashlib
import subprocess
from dataclasses import dataclass
from pathlib import Path

LIST = Path(__file__).with_name("projects.tsv")
TRAIN, DEV, TEST = "train", "dev", "test"

_FORGE = "https://github.com"
# The rules were written against these, so they say nothing of new text.
_IN_VIEW = frozenset({"curl/curl", "openvswitch/ovs", "pytorch/FBGEMM", "pytest-dev/pytest"})


@dataclass(frozen=True)
class Project:
    repository: str  # owner/name
    commit: str
    since: str = ""  # the first day of its history that is read; empty if none is

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2].lower()

    @property
    def split(self) -> str:
        share = int(hashlib.sha256(self.name.encode()).hexdigest(), 16) % 100
        return TRAIN if share < 66 or self.repository in _IN_VIEW else DEV if share < 78 else TEST

    def clone(self, clones: Path) -> Path:
        """Its git directory under `clones`, fetched if it is not there."""
        folder = clones / self.repository.replace("/", "+") / "repo"
        if not folder.exists():
            subprocess.run(["git", "clone", "--bare", f"{_FORGE}/{self.repository}", folder], check=True)
        return folder


def listed() -> list[Project]:
    return [Project(*line.split("\t")) for line in LIST.read_text(encoding="utf-8").splitlines()]
