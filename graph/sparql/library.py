"""The named example queries. Each is a file whose first line is a comment with its title."""

from pathlib import Path

from changegraph.graph.records import Example

_FOLDER = Path(__file__).with_name("queries")


def examples() -> dict[str, Example]:
    found = {}
    for path in sorted(_FOLDER.glob("*.rq")):
        query = path.read_text(encoding="utf-8")
        found[path.stem] = Example(path.stem, query.partition("\n")[0].removeprefix("# "), query)
    return found
