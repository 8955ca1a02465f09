"""Ten times the documents, and one document ten times as long: time and peak memory of `ingest --no-embed`.

    python -m benchmarks.growth [--documents FOLDER]

The copies have their own change numbers, so the graph grows with them. Embedding is left out: the copies'
words are the same, and no text is embedded twice. Start-up, which does not grow, is shown apart.
"""

import re
from functools import partial
from pathlib import Path

from benchmarks.harness.corpus import catalog_of, ingest, opened, parser_for
from benchmarks.harness.processes import in_turns
from benchmarks.harness.tables import Row, table

TIMES = 10
AT_MOST = 12
_NUMBER = re.compile(r"(?P<sign>#|/pull/|/issues/)(?P<number>\d{1,6})\b")


def renumbered(text: str, copy: int) -> str:
    """The text with change numbers that no other copy has."""
    return _NUMBER.sub(lambda found: f"{found['sign']}{int(found['number']) + copy * 1_000_000}", text)


def written(folder: Path, texts: dict[str, str]) -> Path:
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def inputs(documents: Path, scratch: Path) -> dict[str, Path]:
    files = sorted(file for file in documents.rglob("*") if file.is_file())
    texts = {file.name: file.read_text(encoding="utf-8", errors="replace") for file in files}
    longest = max(texts, key=lambda name: len(texts[name]))
    copies = {f"{copy}-{name}": renumbered(texts[name], copy) for name in texts for copy in range(TIMES)}
    lengthened = "\n\n".join(renumbered(texts[longest], copy) for copy in range(TIMES))
    chosen = {
        "start-up": {"one.md": "# mill changelog\n\n## 1.0.0\n\n- Oil the gears (#1)\n"},
        "documents": texts,
        "more documents": copies,
        "document": {longest: texts[longest]},
        "longer document": {longest: lengthened},
    }
    return {name: written(scratch / f"input {name}", files) for name, files in chosen.items()}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with opened(given) as corpus:
        folders = inputs(corpus.documents, corpus.scratch)
        workspaces = {name: corpus.scratch / f"workspace {name}" for name in folders}
        contenders = {
            name: partial(ingest, folders[name], workspaces[name], "--no-embed") for name in folders
        }
        contenders["start-up"]()  # fills the caches
        costs = in_turns(contenders, given.rounds)
        sizes = {name: len(catalog_of(workspace).excerpts()) for name, workspace in workspaces.items()}
    rows = []
    for usual, large in (("documents", "more documents"), ("document", "longer document")):
        work, beside = f"Ten times the {usual}: {sizes[large]:,} passages", f"{sizes[usual]:,} passages"
        rows += [
            Row(work, costs[large].seconds, beside, costs[usual].seconds, at_most=AT_MOST),
            Row("Its memory", costs[large].megabytes, beside, costs[usual].megabytes, AT_MOST, unit="MB"),
        ]
    start = costs["start-up"]
    print(f"{table(rows)}\n\nOf each, {start.seconds:.2f} s and {start.megabytes:.0f} MB are start-up.")


if __name__ == "__main__":
    main()
