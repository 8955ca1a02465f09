"""The heading or the tag that gives a release its date, as evidence."""

import re

from changegraph.answers.direct.timeline import number_of
from changegraph.answers.finding.matches import Finder
from changegraph.ontology.records import HISTORY, Evidence, Node

_DATE_LINES = 4  # below a heading, where its date may stand
_LONGEST_QUOTE = 240
_MARKUP = re.compile(r"\(https?://[^()\s]*\)|<[^<>]{0,200}>|[=~^-]{3,}|[#*`\[\]]")


def heading_of(finder: Finder, release: Node) -> Evidence | None:
    from changegraph.graph.archive.headings import dating

    if not (facts := dating(finder.catalog, release)):
        return None
    is_history = any(
        (each.source, each.format) == (facts.source, HISTORY) for each in finder.catalog.coverage
    )
    tagged = Evidence(facts.source, 1, 1, facts.tag or number_of(facts.key), "tag")
    if facts.tag or is_history or not (source := finder.stored(facts.source)):
        return tagged
    lines = source.text.split("\n", facts.line + _DATE_LINES)[facts.line - 1 : facts.line + _DATE_LINES]
    year = (release.date or "")[:4]
    last = next((at for at, line in enumerate(lines) if year in line), 0)
    words = " ".join(" ".join(lines[: last + 1]).split())
    start = max(words.find(number_of(facts.key)) - _LONGEST_QUOTE // 4, 0)  # a page may be one long line
    return Evidence(facts.source, facts.line, facts.line + last, words[start:][:_LONGEST_QUOTE], "heading")


def plain(heading: Evidence) -> str:
    """As a line shows it."""
    words = " ".join(_MARKUP.sub("", heading.quote).split())
    return f"the tag “{words}”" if heading.rule == "tag" else f"“{words}”"
