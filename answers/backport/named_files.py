"""Where no source lists a change's files, its passages may still name some."""

import re
from collections.abc import Iterator

from changegraph.graph.catalog import Catalog
from changegraph.ontology.records import Node

_MOST_PATHS = 5  # each takes a scan of the project's passages
_MOST_CHANGES = 20  # a file that more of them name ties nothing together
_FILE = re.compile(r"(?<![\w./:-])(?:[\w.-]++/)*+[\w-]++\.[a-z]{1,4}(?![\w/(]|\.\w)")


def named_with(catalog: Catalog, node: Node) -> Iterator[tuple[str, list[str]]]:
    """Each path that the change's passages name, with the changes whose passages name that file too."""
    own = (excerpt for excerpt in catalog.describing(node.key) if len(excerpt.keys) == 1)
    paths = dict.fromkeys(path for excerpt in own for path in _FILE.findall(excerpt.text) if "/" in path)
    for path in list(paths)[:_MOST_PATHS]:
        name = path.rpartition("/")[2]
        mentions = [
            (written, excerpt.keys)
            for excerpt in catalog.excerpts_like(node.project or "", f"%{name}%")
            for written in _FILE.findall(excerpt.text)
            if written.rpartition("/")[2] == name
        ]
        # A shorter spelling, such as `lib.rs`, stands for this file only if no other is known by that name.
        is_alone = all(f"/{path}".endswith(f"/{written}") for written, _ in mentions)
        naming = {keys[0] for written, keys in mentions if len(keys) == 1 and (is_alone or written == path)}
        if len(naming) <= _MOST_CHANGES:
            yield path, sorted(naming - {node.key})
