"""What the HTML reports share: the frame of a page, and source text that stays text."""

import re
from html import escape

from changegraph.cli.rendering import lines
from changegraph.cli.terminal import harmless
from changegraph.ontology.records import Evidence
from changegraph.wording import without_links

_CODE_SPAN = re.compile(r"`{1,2}([^`]{1,200})`{1,2}")
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --faint: #6b7280; --accent: #2563eb; --warning: #b45309; --rule: #8884; }
@media (prefers-color-scheme: dark) { :root { --faint: #9ca3af; --accent: #7ab0ff; --warning: #fbbf24; } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
body { overflow-wrap: anywhere; }
p { margin: .4rem 0 0; }
a { color: var(--accent); }
time, cite, small { color: var(--faint); font-size: .85rem; font-style: normal; }
blockquote { margin: .2rem 0 0; padding-left: .75rem; border-left: 3px solid var(--rule); }
em, .note { color: var(--warning); }
"""


def page(title: str, style: str, body: str) -> str:
    name = escaped(title)
    return f"{_HEAD}{style}</style>\n<title>{name}</title>\n<h1>{name}</h1>\n{body}</html>\n"


def escaped(words: str) -> str:
    return escape(harmless(words)).encode("ascii", "xmlcharrefreplace").decode()


def prose(words: str) -> str:
    """Backticks mark code. No other markup is read."""
    return _CODE_SPAN.sub(r"<code>\1</code>", escaped(without_links(words)))


def linked(words: str, url: str | None) -> str:
    is_link = url and lines.is_web_address(url)
    return f'<a href="{escaped(url or "")}">{escaped(words)}</a>' if is_link else escaped(words)


def quoted(evidence: Evidence) -> str:
    return f"<blockquote>{prose(evidence.quote)} <cite>{escaped(lines.place(evidence))}</cite></blockquote>"
