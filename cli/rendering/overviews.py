"""One node in full, and one passage as it was read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, RELATION, say, short, text
from changegraph.ontology.claims import Explanation
from changegraph.ontology.records import CodeSample, Edge, Evidence, Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation
from changegraph.records import Overview, Section
from changegraph.wording import some

_MOST_VALUES = 8
_LONGEST_PASSAGE = 1_000


def print_overview(overview: Overview, limit: int) -> None:
    node = overview.node
    say(lines.key_text(node.key, node.url), text(lines.title_beside(node.key, node.title), "bold"))
    for label, value in _fields(node):
        say(value, indent=f"  {label:<11}")
    _print_passages(overview.evidence, limit)
    if overview.edges and node.type in (*CHANGE_TYPES, NodeType.ISSUE):
        _print_own_edges(overview)
    for section in overview.sections:
        _print_section(section, limit)
    _print_code(overview.code)
    lines.say_notes(overview.notes)


def print_explanations(explanations: Iterable[Explanation]) -> None:
    for explanation in explanations:
        if explanation.headings:
            say(text(" › ".join(explanation.headings), "bold"))
        lines.say_quote(explanation.passage, "", whole=True)
        seen = {
            "Mentions": explanation.mentions,
            "Cues": explanation.cues,
            "Candidates": explanation.candidates,
        }
        for title, sightings in seen.items():
            _heading(title, len(sightings))
            for sighting in sightings:
                say(f"{sighting.text}  ", text(sighting.meaning, FAINT), indent="  ")
        _heading("Edges", len(explanation.claims))
        for claim in explanation.claims:
            edge = Edge(
                claim.subject, claim.relation, claim.object, claim.basis, claim.confidence, claim.bound
            )
            say(lines.edge_text(edge), text(f"  rule {claim.evidence.rule}", FAINT), indent="  ")
        say()


def _fields(node: Node) -> Iterator[tuple[str, str]]:
    listed: dict[str, Sequence[str]] = {
        "type": [node.type],
        "status": [node.status] if node.status else [],
        "date": [node.date] if node.date else [],
        "kinds": node.kinds,
        "releases": node.releases,
        "components": [short(key) for key in node.components],
        "also": node.aliases,
        "within": node.broader,
        "files": node.files,
        "page": [node.url] if node.url else [],
    }
    for label, values in listed.items():
        if values:
            yield label, some(values, _MOST_VALUES)
    for report in node.disagreements:
        as_of = f", as of {report.as_of}" if report.as_of else ""
        yield "reported", f"{report.value} by {report.source}:{report.line}{as_of}"


def _print_passages(passages: Sequence[Evidence], limit: int) -> None:
    """A squashed pull request's message can fill the screen, and push its edges off it."""
    shown = [
        replace(passage, quote=lines.shortened(passage.quote, _LONGEST_PASSAGE)) if limit else passage
        for passage in passages[: limit or None]
    ]
    for passage in shown:
        say()
        lines.say_quote(passage, "  ", whole=True)
    if shown != list(passages):
        say(text("There is more; --limit 0 shows all.", FAINT), indent="  ")


def _print_own_edges(overview: Overview) -> None:
    say()
    order = list(Relation)
    edges = sorted(overview.edges, key=lambda edge: order.index(edge.relation))
    mentioned = [edge for edge in edges if edge.relation is Relation.MENTIONS]
    quoted = {evidence.quote for evidence in overview.evidence if evidence.line == evidence.end_line}
    others = (edge for edge in edges if edge.relation is not Relation.MENTIONS)
    lines.say_edges(others, [overview.node.key], "  ", quoted, overview.fates)
    if mentioned:
        say(text("mentions ", RELATION), ", ".join(short(edge.object) for edge in mentioned), indent="  ")


def _print_section(section: Section, limit: int) -> None:
    _heading(section.title, len(section.results))
    for result in section.results[: limit or None]:
        where = text(
            f"  {lines.place(result.evidence[0])}" if result.evidence and not result.via else "", FAINT
        )
        inferred = lines.basis_text(result.basis, result.confidence)
        say(
            lines.keys_text(result),
            lines.title_of(result, next((quote for edge in result.via[:1] for quote in edge.evidence), None)),
            lines.standing(result),
            inferred,
            where,
            indent="  ",
            hanging="    ",
        )
        lines.say_edges((*result.via, *result.later), result.keys, "    ", set(), result.fates)
    if limit and len(section.results) > limit:
        say(text(f"{limit} of {len(section.results)}; --limit 0 shows all.", FAINT), indent="  ")


def _print_code(samples: Iterable[CodeSample]) -> None:
    for sample in samples:
        say()
        say(text(sample.label or "Code", "bold"))
        for line in sample.text.split("\n"):
            say(text(line, "green"), indent="    ")


def _heading(title: str, count: int) -> None:
    say()
    say(text(title, "bold"), text(f" ({count})", FAINT))
