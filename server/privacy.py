"""Keeps this machine's folders out of replies. Quoted source text is left as it is."""

import re
from pathlib import Path
from typing import Any

from changegraph.records import as_json

_ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"`(\[=])(?:[A-Za-z]:)?[/\\][^\s'"`()\]/\\]+[/\\][^\s'"`()\]]*""")
_OUR_OWN_WORDS = ("notes", "warnings", "workspace", "model")


class Privacy:
    def __init__(self, workspace: Path) -> None:
        # These are matched whole, since a space would end the pattern's match.
        folders = {str(folder) for folder in (*workspace.parents, Path.home()) if folder.name}
        longest_first = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
        self._folders = re.compile(rf"(?<![\w.])(?:{longest_first or '(?!)'})(?![\w-])")

    def text(self, message: str) -> str:
        message = self._folders.sub("…", message)
        return _ABSOLUTE_PATH.sub(lambda path: "…/" + re.split(r"[/\\]", path[0])[-1], message)

    def record(self, record: Any) -> Any:
        """A record as JSON values."""
        plain = as_json(record)
        for name in _OUR_OWN_WORDS:
            if words := plain.get(name):
                plain[name] = self.text(words) if isinstance(words, str) else list(map(self.text, words))
        return plain
