"""A thread as one HTML file that needs nothing else and runs no script."""

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.markup import escaped, linked, page, quoted
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import Basis
from changegraph.records import Result, Trace

_STYLE = """\
ol { list-style: none; padding: 0; }
li { display: grid; grid-template-columns: 6.5rem 1fr; }
li > div { border-left: 2px solid var(--accent); padding: 0 0 1.25rem 1rem; }
li.inferred > div { border-left-style: dashed; }
li:target > div { background: var(--rule); }
h2 { font-size: 1rem; margin: 0; }
"""


def thread_page(topic: str, thread: Trace) -> str:
    anchors = {key: f"step-{index}" for index, step in enumerate(thread.steps) for key in step.keys}
    steps = "".join(_step(step, thread, anchors) for step in thread.steps)
    notes = "".join(f'<p class="note">{escaped(note)}</p>\n' for note in thread.notes)
    body = f"<ol>\n{steps}</ol>" if steps else "<p>The sources hold no thread on this.</p>"
    return page(topic, _STYLE, f"{body}\n{notes}")


def _step(step: Result, thread: Trace, anchors: dict[str, str]) -> str:
    name = linked(", ".join(step.keys), step.url)
    remarks = lines.basis_text(step.basis, step.confidence, step.why).plain
    edges = "".join(_edge(edge, anchors) for edge in thread.edges if edge.subject in step.keys)
    return (
        f'<li id="{anchors[step.keys[0]]}" class="{step.basis or Basis.STATED}">'
        f"<time>{escaped(step.date or '')}</time>"
        f"<div><h2>{name}{escaped(lines.title_of(step))}</h2>"
        f"<small>{escaped(' '.join(step.releases))}</small> <em>{escaped(lines.fate(step) + remarks)}</em>"
        f"{''.join(map(quoted, step.evidence[:1]))}{edges}</div></li>\n"
    )


def _edge(edge: Edge, anchors: dict[str, str]) -> str:
    words = escaped(lines.edge_text(edge, seen_from=[edge.subject]).plain)
    link = f'<a href="#{anchors[edge.object]}">{words}</a>' if edge.object in anchors else words
    marked = f"<em>{link}</em>" if edge.basis is Basis.INFERRED else f"<strong>{link}</strong>"
    return f"<p>{marked}</p>{''.join(map(quoted, edge.evidence[:1]))}"
