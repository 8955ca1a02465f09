import random
import re

import pytest

from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes
from changegraph.ingest.readers import limits, read_document

CLEAN = """# Mill changelog

## [1.2.0] - 2026-03-14

### Fixed

- Don't "soak" the café's `grain`
  twice (#412)
- Keep the last page (#415)
"""
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.replace("'", "’").encode("cp1252"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "curly quotes": CLEAN.replace('"soak"', "“soak”").encode(),
    "bullets": CLEAN.replace("\n- ", "\n• ").encode(),
    "letter case": CLEAN.replace("Fixed", "FIXED").encode(),
    "date": CLEAN.replace("2026-03-14", "14 March 2026").encode(),
    "title": ("Exported from the wiki\n\n" + CLEAN).encode(),
    "front matter": ("---\nlayout: page\n---\n" + CLEAN).encode(),
    "indented list": re.sub(r"\n(- |  )", r"\n    \1", CLEAN).encode(),
}
PIECES = [
    *(
        "## 1.0.0",
        "### Fixed",
        "1.1.0\n=====",
        "Bug fixes:",
        "- ",
        "  - ",
        "• ",
        "> ",
        "```",
        "Before:",
        "x = 1",
    ),
    *(
        "| PR | Title |\n|---|---|",
        "| #1 | a |",
        "|",
        "\t",
        "oil the axle",
        "It turns.",
        "(#12)",
        "`a`s",
        "``b``",
    ),
    *(
        "[a](https://example.org/a)",
        ":pr:`1`",
        "{func}`a.b`",
        ".. note::",
        "::",
        "**a**",
        "’",
        "\u00a0",
        "&amp;",
    ),
    *(
        "March 2026 monthly summary.",
        "#",
        ":a: b",
        "+--+\n|a |\n+--+",
        "\u2028",
        *["\n"] * 8,
        *["\n\n"] * 6,
        *" " * 6,
    ),
]


def summary(data):
    document = read_document(from_bytes("CHANGELOG.md", data))
    entries = [(p.text, p.release, p.kinds, p.marks) for p in document.passages if p.role == "entry"]
    return entries, [(release.key, release.date) for release in document.releases]


@pytest.mark.parametrize("variant", SAVED)
def test_files_as_people_save_them(variant):
    expected = summary(CLEAN.encode())
    assert len(expected[0]) == 2
    assert summary(SAVED[variant]) == expected


@pytest.mark.parametrize("opening", ["", "# Mill\n", ".. _a:\n\n.. _b:\n\n.. _c:\n\nMill\n====\n"])
def test_every_quote_stands_on_its_lines(opening):
    generator = random.Random(7)
    quotes = 0
    for _ in range(150):
        text = opening + "a\n" + "".join(generator.choices(PIECES, k=40))
        lines = text.split("\n")
        for passage in read_document(from_bytes("notes", text.encode())).passages:
            for start, end in [
                (0, len(passage.text)),
                *(word.span() for word in re.finditer(r"\S+", passage.text)),
            ]:
                evidence = passage.evidence(start, end, "rule")
                assert evidence.quote in " ".join(
                    " ".join(lines[evidence.line - 1 : evidence.end_line]).split()
                ), text
                assert (
                    passage.line <= evidence.line <= evidence.end_line <= passage.end_line
                    or not evidence.quote
                ), text
                quotes += bool(evidence.quote)
    assert quotes > 1000


@pytest.mark.parametrize(
    "text",
    [
        "# Mill\n" + "> " * 200 + "a",
        "".join(" " * depth + "• a\n" for depth in range(60)),
        ".. _a:\n\n" + "- " * 300 + "a",
        "<html>" + "<ul><li>" * 200,
    ],
    ids=["markdown", "plain", "rst", "html"],
)
def test_deep_nesting_is_refused(read, text):
    with pytest.raises(SourceError, match="Flatten"):
        read(text)


def test_a_huge_line_is_refused(read):
    with pytest.raises(SourceError, match="notes:2 is longer"):
        read("a\n" + "b" * (limits.MAX_LINE + 1))
