"""Lists and tables: nodes, edges, sources, counts and SPARQL bindings."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from rich.cells import cell_len
from rich.text import Text

from changegraph.cli.rendering import lines
from changegraph.cli.rendering.lines import FAINT, say, text
from changegraph.ontology import keys, versions
from changegraph.ontology.records import HISTORY, Node
from changegraph.ontology.terms import PREFIXES
from changegraph.records import EdgeList, NodeList, SourceSummary, Stats, Update
from changegraph.wording import counted, some

_NODE_IRI = "urn:changegraph:node:"
_WIDEST_COLUMN = 72
_MOST_NAMED = 8


def print_table(headers: Sequence[str], rows: Sequence[Sequence[Text]]) -> None:
    """Aligned columns without borders; the last takes the rest of the line."""
    table = [[text(header, "bold") for header in headers], *rows]
    widths = [
        min(max(cell_len(row[at].plain) for row in table), _WIDEST_COLUMN) for at in range(len(headers) - 1)
    ]
    for row in table:
        padded = [
            cell + " " * max(width - cell_len(cell.plain) + 2, 2)
            for cell, width in zip(row, widths, strict=False)
        ]
        say(*padded, *row[-1:], hanging="    ")


def print_nodes(found: NodeList) -> None:
    if found.nodes:
        print_table(("key", "type", "when", "title"), [_node_row(node) for node in found.nodes])
    _print_total(len(found.nodes), found.total, "node")
    lines.say_notes(found.notes)


def print_edges(found: EdgeList) -> None:
    for edge in found.edges:
        say(lines.edge_text(edge))
        for evidence in edge.evidence[:1]:
            lines.say_quote(evidence, "    ")
    _print_total(len(found.edges), found.total, "edge")
    lines.say_notes(found.notes)


def print_sources(sources: Sequence[SourceSummary]) -> None:
    rows = [
        [text(source.name), text(source.format), text(", ".join(source.projects)), text(_extent(source))]
        for source in sources
    ]
    print_table(("source", "format", "projects", "covers"), rows)


def print_stats(stats: Stats) -> None:
    pending = f", {stats.pending:,} texts still to embed (`changegraph rebuild`)" if stats.pending else ""
    say(f"workspace  {stats.workspace} (format {stats.format}, generation {stats.generation})")
    say(f"model      {stats.model}: {stats.vectors:,} vectors{pending}")
    sources = counted(stats.sources, "source")
    say(f"holds      {sources}, {stats.passages:,} passages, {stats.triples:,} triples")
    for title, counts in (("nodes", stats.nodes), ("edges", stats.edges)):
        say()
        print_table(
            (title, f"{sum(counts.values()):>9,}"), [[text(n), text(f"{c:>9,}")] for n, c in counts.items()]
        )


def print_update(update: Update) -> None:
    changes = {
        "added": update.added,
        "updated": update.updated,
        "removed": update.removed,
        "unchanged": update.unchanged,
    }
    read = {source.name: source for source in update.read}
    for verb, names in changes.items():
        _print_read(verb, names, read)
    _print_read("read", sorted(read.keys() - {*update.added, *update.updated}), read)  # a clone's changelogs
    stats = update.stats
    nodes, edges = counted(sum(stats.nodes.values()), "node"), counted(sum(stats.edges.values()), "edge")
    say(f"The graph has {nodes} and {edges}, from {counted(stats.sources, 'source')}.")


def _print_read(verb: str, names: Sequence[str], read: Mapping[str, SourceSummary]) -> None:
    """Of many sources, those with the most entries are named and the rest summed up."""
    shown = list(names)
    if len(names) > _MOST_NAMED:
        largest = sorted(
            (name for name in names if name in read), key=lambda name: -(read[name].entries or 0)
        )
        shown = sorted(largest[:_MOST_NAMED])
    for name in shown:
        say(text(f"{verb:<10}", FAINT), name, text(_understood([read[name]] if name in read else []), FAINT))
    if rest := sorted(set(names) - set(shown)):
        summed = _understood([read[name] for name in rest if name in read])
        label = counted(len(rest), "more source" if shown else "source")
        say(text(f"{verb:<10}", FAINT), label, text(summed, FAINT))


def _understood(sources: Sequence[SourceSummary]) -> str:
    if not sources:
        return ""
    held = {key for source in sources for key in source.releases}
    names = sorted((keys.parts_of(key).name for key in held), key=versions.order)
    span = " to ".join(dict.fromkeys((*names[:1], *names[-1:])))
    releases = f"{counted(len(held), 'release')} ({span})" if held else "no release"
    entries = sum(source.entries or 0 for source in sources)
    nouns = ("commit", "commits") if sources[0].format == HISTORY else ("entry", "entries")
    projects = some(sorted({project for source in sources for project in source.projects}), 3)
    cut = ", cut off" if any(source.cut_off for source in sources) else ""
    return f"  {projects}: {releases}, {entries:,} {nouns[entries != 1]}{cut}"


def print_bindings(results: dict[str, Any]) -> None:
    if "boolean" in results:
        say("yes" if results["boolean"] else "no")
        return
    names, bindings = results["head"]["vars"], results["results"]["bindings"]
    print_table(names, [[_term(binding.get(name)) for name in names] for binding in bindings])
    _print_total(len(bindings), len(bindings), "row")


def _term(term: dict[str, Any] | None) -> Text:
    value = " ".join(str(term["value"]).split()) if term else ""
    if term and term["type"] == "uri":
        if value.startswith(_NODE_IRI):
            return lines.key_text(unquote(value.removeprefix(_NODE_IRI)))
        for prefix, namespace in PREFIXES.items():
            if value.startswith(namespace):
                return text(f"{prefix}:{value.removeprefix(namespace)}", lines.RELATION)
    return text(value)


def _node_row(node: Node) -> list[Text]:
    unshipped = node.status if node.status != "merged" else None
    when = unshipped or node.date or (keys.parts_of(node.releases[0]).name if node.releases else "")
    return [
        lines.key_text(node.key, node.url),
        text(node.type, FAINT),
        text(when, lines.WARNING if unshipped else FAINT),
        text(lines.title_beside(node.key, node.title).lstrip()),
    ]


def _extent(source: SourceSummary) -> str:
    names = [keys.parts_of(key).name for key in source.releases]
    releases = f"{names[0]} to {names[-1]}" if len(names) > 1 else "".join(names)
    until = f"up to {source.known_until}" if source.known_until else ""
    return ", ".join(filter(None, (releases, until, "cut off" if source.cut_off else "")))


def _print_total(shown: int, total: int, noun: str) -> None:
    cut = f"{shown:,} of {counted(total, noun)}; --limit 0 shows all."
    say(text(cut if shown < total else f"{counted(total, noun)}.", FAINT))
