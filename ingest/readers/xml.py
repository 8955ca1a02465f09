"""Maven's `changes.xml` and AppStream's release lists, rewritten line for line as the HTML that they mean."""

import re
from html import escape

from changegraph.ingest.readers import html
from changegraph.ingest.readers.blocks import Page
from changegraph.ontology.sources import Source

_ELEMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<verbatim>.*?)(?:\]\]>|\Z)"
    r"""|<(?P<closes>/?)(?P<name>release|action)\b(?P<attributes>(?:"[^"]{0,9000}"|'[^']{0,9000}'|[^<>"'])*+)>"""
    r"|<(?P<aside>author|url|id)\b[^<>]*>[^<>]*</(?P=aside)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])(?P<name>[\w-]+)\s*=\s*(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)')""")
_SECTIONS = {"add": "Added", "fix": "Fixed", "remove": "Removed", "update": "Changed"}


def parse(source: Source) -> Page:
    markup = _ELEMENT.sub(_as_html, source.text)
    return html.parse_stretch(source.name, markup, 0)


def _as_html(element: re.Match[str]) -> str:
    if element["verbatim"] is not None:
        return escape(element["verbatim"])
    line_ends = "\n" * element[0].count("\n")
    if not element["name"] or element["closes"]:
        return "</li>" * (element["name"] == "action") + line_ends
    told = {
        found["name"]: " ".join((found["double"] or found["single"] or "").replace("<", "&lt;").split())
        for found in _ATTRIBUTE.finditer(element["attributes"])
    }
    if element["name"] == "release":
        return f"</li><h2>{_title(told)}</h2><p>{told.get('description', '')}</p>{line_ends}"
    section, issue = _SECTIONS.get(told.get("type", ""), "Changes"), told.get("issue", "").lstrip("#")
    if issue.isdigit():
        return f'</li><h3>{section}</h3>{line_ends}<li><a href="issue:{issue}">#{issue}</a>: '
    return f"</li><h3>{section}{f' ({issue})' if issue else ''}</h3>{line_ends}<li>"


def _title(told: dict[str, str]) -> str:
    version, date = told.get("version", ""), told.get("date", "")
    # What is still to come has a snapshot's version, or words such as "in Git" for its date.
    if not version or "snapshot" in version.lower() or (date and not re.search(r"\d{4}", date)):
        return "Unreleased"
    return f"Version {version} ({date})" if date else f"Version {version}"
