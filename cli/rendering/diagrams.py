"""A thread as Mermaid or Graphviz source. Inferred edges and steps are dashed."""

import re
import textwrap
from collections.abc import Iterator

from changegraph.cli.terminal import harmless
from changegraph.ontology.records import Edge
from changegraph.ontology.vocabulary import Basis, Status
from changegraph.records import Trace

_SPECIAL_IN_MERMAID = re.compile(r"[^\w .,/-]")


def mermaid(thread: Trace) -> str:
    boxes, arrows = _layout(thread)
    out = ["flowchart BT"]
    for name, (label, inferred) in boxes.items():
        escaped = (_SPECIAL_IN_MERMAID.sub(lambda mark: f"#{ord(mark[0])};", line) for line in label)
        out.append(f'    {name}["{"<br>".join(escaped)}"]')
        if inferred:
            out.append(f"    style {name} stroke-dasharray: 4")
    for start, end, edge in arrows:
        out.append(f"    {start} {'-.->' if edge.basis is Basis.INFERRED else '-->'}|{_caption(edge)}| {end}")
    return "\n".join(out)


def dot(thread: Trace) -> str:
    boxes, arrows = _layout(thread)
    out = ["digraph thread {", "    rankdir=BT; node [shape=box];"]
    for name, (label, inferred) in boxes.items():
        escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in label)
        joined = "\\n".join(escaped)
        out.append(f'    {name} [label="{joined}"{", style=dashed" if inferred else ""}];')
    for start, end, edge in arrows:
        style = ", style=dashed" if edge.basis is Basis.INFERRED else ""
        out.append(f'    {start} -> {end} [label="{_caption(edge)}"{style}];')
    return "\n".join([*out, "}"])


def _layout(thread: Trace) -> tuple[dict[str, tuple[list[str], bool]], list[tuple[str, str, Edge]]]:
    names = {key: f"n{index}" for index, step in enumerate(thread.steps) for key in step.keys}
    boxes = {}
    for step in thread.steps:
        inferred = step.basis is Basis.INFERRED
        unshipped = step.status in (Status.OPEN, Status.CLOSED)
        head = (step.keys[0], step.date, step.status if unshipped else None, "inferred" if inferred else None)
        boxes[names[step.keys[0]]] = (
            [*_wrapped(" ".join(filter(None, head))), *_wrapped(step.title)],
            inferred,
        )
    for key in (end for edge in thread.edges for end in (edge.subject, edge.object)):
        if key not in names:  # a release
            names[key] = f"n{len(boxes)}"
            boxes[names[key]] = (list(_wrapped(key)), False)
    arrows = {(names[edge.subject], names[edge.object], edge.relation): edge for edge in thread.edges}
    return boxes, [(start, end, edge) for (start, end, _), edge in arrows.items()]


def _wrapped(words: str) -> Iterator[str]:
    yield from textwrap.wrap(harmless(words), 44, max_lines=3, placeholder=" …")


def _caption(edge: Edge) -> str:
    return edge.relation if edge.basis is Basis.STATED else f"{edge.relation}, {edge.basis}"
