"""Where a clone came from."""

import re

from changegraph.repository.git import Repository

_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:[^/@\s]+@)?(?P<host>[\w.-]{2,})(?::\d+/|[:/])"
    r"(?:\S+/)?(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
_LONGEST_URL = 500


def read_remote(repository: Repository) -> str | None:
    """`host/owner/repo`, never a user or a password. A fork's `upstream` is where its numbers belong."""
    entries = repository.text("config", "--list", "-z", "--no-includes").split("\0")
    settings = {name: value for name, _, value in (entry.partition("\n") for entry in entries)}
    for name in ("upstream", "origin"):
        url = settings.get(f"remote.{name}.url", "")
        is_remote = ":" in url and len(url) < _LONGEST_URL and not url.startswith("file:")
        if is_remote and (match := _REMOTE.fullmatch(url)):
            return f"{match['host']}/{match['repository']}".lower()
    return None
