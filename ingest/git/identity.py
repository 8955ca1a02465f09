"""Which project a clone is of, and where it lives."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from changegraph.ingest.git.records import Request, State
from changegraph.ontology import keys
from changegraph.repository.git import decode

_LINK = re.compile(r"https://github\.com/(?P<repository>[\w.-]+/[\w.-]+)/(?:pull|issues|commit)/")
_X_LINK = re.compile(r"\nX-link: \S+")  # the same change in a twin repository


def identify(request: Request, path: Path, links: Mapping[str, int]) -> State:
    """The user's name for it, or else the remote's, or else the folder's."""
    host, _, home = (request.remote or "").partition("/")
    folder = path.parent if path.name in (".git", ".bare") else path
    project = keys.project_name(request.project or home or decode(os.fsencode(folder.name)) or "project")
    namesakes = {name: links[name] for name in sorted(links) if project in (name, name.rpartition("/")[2])}
    if not home:  # then the repository of that name to which the messages link most
        host, home = "github.com", max(namesakes, key=namesakes.__getitem__, default="")
    url = f"https://{host}/{home}" if home and "github" in host else None
    return State(request, project, home or None, url, links=namesakes)


def linked_repositories(messages: Iterable[str]) -> Counter[str]:
    return Counter(
        repository.lower()
        for message in messages
        if "//github.com/" in message
        for repository in _LINK.findall(_X_LINK.sub("", message))
    )
