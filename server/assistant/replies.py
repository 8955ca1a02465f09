"""Each tool's record as lines of text. Whatever is cut is counted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType, Relation
from changegraph.records import (
    Answer,
    Backport,
    Impact,
    Overview,
    Pick,
    QueryResult,
    Result,
    SourceSummary,
    Suspect,
    Suspects,
    Trace,
    Upgrade,
    UpgradeChange,
)
from changegraph.server.assistant.citations import (
    Citations,
    basis_mark,
    code_lines,
    headline,
    quoted,
    some,
)
from changegraph.wording import NO_ANSWER

T = TypeVar("T")

_WHOLE_PASSAGE = 2000
_MOST_SAMPLES = 4
_LONGEST_ROW = 2000


def _section(
    title: str, items: Sequence[T], lines: Callable[[T], Iterable[str]], limit: int | None = None
) -> Iterator[str]:
    shown = items[:limit]
    if items:
        cut = f"{len(shown)} of {len(items)}; raise `limit` for more" if len(shown) < len(items) else None
        yield f"{title} ({cut or len(items)}):"
    for item in shown:
        yield from lines(item)


def answer(found: Answer) -> Iterator[str]:
    citations = Citations()
    if found.answer:
        yield f"Answer: {found.answer}"
    if not found.results:
        yield NO_ANSWER
        yield from _section("Near misses, which do not answer it", found.near, citations.result, 3)
        return
    count = len(found.results)
    yield (
        f"Results ({count} of {found.total}; raise `limit` for more):" if found.total > count else "Results:"
    )
    for result in found.results:
        yield from citations.result(result)


def trace(thread: Trace, limit: int) -> Iterator[str]:
    citations = Citations()

    def step(result: Result) -> Iterator[str]:
        own = tuple(edge for edge in thread.edges if edge.subject in result.keys)
        return citations.result(replace(result, via=own, later=()))

    if not thread.steps:
        yield "The sources hold no thread on this."
    yield from _section("Steps, oldest first", thread.steps, step, limit)


def overview(found: Overview, limit: int) -> Iterator[str]:
    citations, node = Citations(), found.node
    yield from _node(node)
    yield from _section(
        "Passages", found.evidence, lambda e: [f"- {citations.cite(e, _WHOLE_PASSAGE)}"], limit
    )
    if node.type in (*CHANGE_TYPES, NodeType.ISSUE):  # the sections of any other hold its edges
        order = list(Relation)
        edges = sorted(found.edges, key=lambda edge: order.index(edge.relation))
        yield from _section("Edges", edges, lambda edge: [f"- {citations.edge(edge)}"], limit)
    for section in found.sections:
        yield from _section(section.title, section.results, citations.result, limit)
    yield from _section("Code", found.code, lambda sample: code_lines([sample]), limit)


def _node(node: Node) -> Iterator[str]:
    result = Result(
        (node.key,), node.title, status=node.status, date=node.date, releases=node.releases, type=node.type
    )
    yield f"{node.type}: {headline(result)}"
    fields = {"kinds": node.kinds, "also": node.aliases, "within": node.broader, "files": node.files}
    yield from (f"  {label}: {some(values)}" for label, values in fields.items() if values)
    if node.url:
        yield f"  page: {node.url}"
    for report in node.disagreements:
        yield f"  sources disagree: {report.field} {quoted(report.value)} [{report.source}:{report.line}]"


def upgrade(report: Upgrade, sections: Sequence[Impact], limit: int) -> Iterator[str]:
    citations = Citations()

    def change(item: UpgradeChange) -> Iterator[str]:
        yield from citations.result(item)
        for swap in item.replacements:
            late = " (stated only after the target release)" if swap.after_target else ""
            source = f" {citations.cite(swap.evidence[-1])}" if swap.evidence else ""
            basis = basis_mark(swap.basis, swap.confidence)
            yield f"  replace {swap.old} with {swap.new}{late}{basis}{source}"
        if item.deadline:
            yield f"  deadline: {quoted(item.deadline)}"
        yield from code_lines(item.code[:_MOST_SAMPLES])

    yield f"Upgrade of {report.project} from {report.from_version} to {report.to_version}"
    if not report.changes:
        yield "The sources record no breaking change, deprecation or regression in this range."
    for impact in Impact:
        changes = [item for item in report.changes if item.section is impact]
        if impact in sections or not sections:
            yield from _section(impact.capitalize(), changes, change, limit)
        elif changes:
            yield f"{impact.capitalize()} ({len(changes)}): not asked for."
    yield from _section("Reverted within the range", report.reverted, lambda r: [f"- {headline(r)}"], limit)


def backport(plan: Backport, limit: int) -> Iterator[str]:
    """What is required is never cut."""
    pick = _pick_lines(Citations())
    yield from _section("Asked for", plan.requested, pick)
    yield from _section("DO NOT TAKE ALONE, these must go with it", plan.required, pick)
    yield from _section("Optional", plan.optional, pick, limit)
    yield from _section("Probably needed first; inferred, not in the command", plan.prerequisites, pick)
    yield from _section(f"Already on {plan.onto}", plan.present, pick, limit)
    for conflict in plan.conflicts or ():
        aside = " (perhaps only through an earlier conflict)" if conflict.knock_on else ""
        yield f"CONFLICT: {conflict.commit[:12]} in {', '.join(map(quoted, conflict.files))}{aside}"
    if plan.unpicked:
        yield f"INCOMPLETE: the command lacks {', '.join(plan.unpicked)}"
    if plan.command:
        yield f"Command: {plan.command}"


def audit(findings: Backport, limit: int) -> Iterator[str]:
    pick = _pick_lines(Citations())
    if not findings.required:
        yield f"No fix that {findings.onto} lacks is recorded."
    yield from _section(f"Known fixes that {findings.onto} lacks", findings.required, pick, limit)
    yield from _section("Optional", findings.optional, pick, limit)


def _pick_lines(citations: Citations) -> Callable[[Pick], Iterator[str]]:
    def lines(pick: Pick) -> Iterator[str]:
        remarks = (
            [f"commit {some([digits[: keys.KEY_HASH] for digits in pick.commits])}"] if pick.commits else []
        )
        if held := pick.held:
            undone = f", reverted in {held.reverted_by[: keys.KEY_HASH]}" if held.reverted_by else ""
            remarks.append(f"on the branch by {held.sign}{undone}")
        return citations.result(pick, "".join(f"; {remark}" for remark in (*remarks, *pick.why)))

    return lines


def suspects(found: Suspects) -> Iterator[str]:
    citations = Citations()

    def suspect(item: Suspect) -> Iterator[str]:
        yield f"- {item.key} {quoted(item.title)} ({item.date}){basis_mark(item.basis, item.confidence)}"
        yield from (f"  wrote {citations.cite(evidence)}" for evidence in item.evidence[:2])

    yield f"Fix: {found.key} {quoted(found.title)}"
    if not found.suspects:
        yield "No likely cause was found."
    yield from _section("Suspects, likeliest first", found.suspects, suspect)
    yield from _section("Long shots", found.near, suspect)


def sources(found: Sequence[SourceSummary], limit: int) -> Iterator[str]:
    def source(item: SourceSummary) -> Iterator[str]:
        facts = {
            "about ": some(item.projects),
            "releases ": some(item.releases[::-1]),
            "known up to ": item.known_until,
            "": "CUT OFF" if item.cut_off else None,
        }
        yield f"- {item.name}: " + "; ".join(label + value for label, value in facts.items() if value)

    return _section("Sources", found, source, limit)


def rows(result: QueryResult, limit: int) -> Iterator[str]:
    """Of a result in TSV, where a line is a row."""
    if result.form == "ask":
        yield f"Result: {result.text.strip()}"
        return
    header, *lines = result.text.removesuffix("\n").split("\n")
    yield f"Columns: {header}"
    if not lines:
        yield "No rows."
    yield from _section(
        "Rows", lines, lambda row: [row[:_LONGEST_ROW] + " …" * (len(row) > _LONGEST_ROW)], limit
    )
