"""A thread as one HTML file that needs nothing else and runs no script."""

from html import escape

from changegraph.cli.rendering import lines
from changegraph.cli.terminal import harmless
from changegraph.ontology.records import Edge, Evidence
from changegraph.ontology.vocabulary import Basis
from changegraph.records import Result, Trace

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --faint: #6b7280; --accent: #2563eb; --warning: #b45309; --rule: #8884; }
@media (prefers-color-scheme: dark) { :root { --faint: #9ca3af; --accent: #7ab0ff; --warning: #fbbf24; } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
ol { list-style: none; padding: 0; }
li { display: grid; grid-template-columns: 6.5rem 1fr; overflow-wrap: anywhere; }
li > div { border-left: 2px solid var(--accent); padding: 0 0 1.25rem 1rem; }
li.inferred > div { border-left-style: dashed; }
li:target > div { background: var(--rule); }
h2 { font-size: 1rem; margin: 0; }
p { margin: .4rem 0 0; }
a { color: var(--accent); }
time, cite, small { color: var(--faint); font-size: .85rem; font-style: normal; }
blockquote { margin: .2rem 0 0; padding-left: .75rem; border-left: 3px solid var(--rule); }
em, .note { color: var(--warning); }
</style>
"""


def thread_page(topic: str, thread: Trace) -> str:
    anchors = {key: f"step-{index}" for index, step in enumerate(thread.steps) for key in step.keys}
    steps = "".join(_step(step, thread, anchors) for step in thread.steps)
    notes = "".join(f'<p class="note">{_text(note)}</p>\n' for note in thread.notes)
    body = f"<ol>\n{steps}</ol>" if steps else "<p>The sources hold no thread on this.</p>"
    return f"{_HEAD}<title>{_text(topic)}</title>\n<h1>{_text(topic)}</h1>\n{body}\n{notes}</html>\n"


def _step(step: Result, thread: Trace, anchors: dict[str, str]) -> str:
    name = _text(", ".join(step.keys))
    if step.url and lines.is_web_address(step.url):
        name = f'<a href="{_text(step.url)}">{name}</a>'
    remarks = lines.basis_text(step.basis, step.confidence, step.why).plain
    edges = "".join(_edge(edge, anchors) for edge in thread.edges if edge.subject in step.keys)
    return (
        f'<li id="{anchors[step.keys[0]]}" class="{step.basis or Basis.STATED}">'
        f"<time>{_text(step.date or '')}</time>"
        f"<div><h2>{name}{_text(lines.title_of(step))}</h2>"
        f"<small>{_text(' '.join(step.releases))}</small> <em>{_text(lines.fate(step) + remarks)}</em>"
        f"{''.join(map(_quote, step.evidence[:1]))}{edges}</div></li>\n"
    )


def _edge(edge: Edge, anchors: dict[str, str]) -> str:
    words = _text(lines.edge_text(edge, seen_from=[edge.subject]).plain)
    linked = f'<a href="#{anchors[edge.object]}">{words}</a>' if edge.object in anchors else words
    marked = f"<em>{linked}</em>" if edge.basis is Basis.INFERRED else f"<strong>{linked}</strong>"
    return f"<p>{marked}</p>{''.join(map(_quote, edge.evidence[:1]))}"


def _quote(evidence: Evidence) -> str:
    return f"<blockquote>{_text(evidence.quote)} <cite>{_text(lines.place(evidence))}</cite></blockquote>"


def _text(words: str) -> str:
    return escape(harmless(words)).encode("ascii", "xmlcharrefreplace").decode()
