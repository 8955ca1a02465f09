"""R's `NEWS.Rd`, rewritten line for line as the HTML that it means."""

import re
from html import escape

from changegraph.ingest.readers import html
from changegraph.ingest.readers.blocks import Page
from changegraph.ontology.sources import Source

_TOKEN = re.compile(r"\\(?P<macro>[A-Za-z]+)(?P<opens>\{?)|\\(?P<escaped>.)|%.*|(?P<brace>[{}])|[<>&]")
_ELEMENTS = {"title": "h1", "section": "h2", "subsection": "h3", "itemize": "ul", "enumerate": "ol"}
_ELEMENTS |= {"code": "code", "preformatted": "pre", "name": "template", "encoding": "template"}


def parse(source: Source) -> Page:
    ends: list[str] = []  # what each open brace closes with

    def as_html(token: re.Match[str]) -> str:
        if token["brace"] == "}":
            return ends.pop() if ends else ""
        if token["opens"] or token["brace"]:
            element = _ELEMENTS.get(token["macro"])
            ends.append(f"</{element}>" if element else "")
            return f"<{element}>" if element else "<li>" * (token["macro"] == "item")
        if token["macro"]:
            return "<li>" if token["macro"] == "item" else token["macro"]
        return "" if token[0].startswith("%") else escape(token["escaped"] or token[0])

    return html.parse_stretch(source.name, _TOKEN.sub(as_html, source.text), 0)
