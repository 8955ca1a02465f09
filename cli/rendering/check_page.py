"""A check as one HTML file that needs nothing else and runs no script."""

from collections.abc import Iterable, Iterator

from changegraph.cli.rendering import checks, lines
from changegraph.cli.rendering import upgrade_parts as parts
from changegraph.cli.rendering.markup import escaped, linked, page, prose, quoted
from changegraph.records import Check, PackageCheck, Result, Upgrade, UpgradeChange, Use

_STYLE = """\
table { width: 100%; border-collapse: collapse; margin-top: 1rem; }
th, td { padding: .4rem .6rem .4rem 0; border-bottom: 1px solid var(--rule); text-align: left; }
td { vertical-align: baseline; }
td:first-child, th { white-space: nowrap; }
td:nth-child(2) { min-width: 7rem; }
h2 { margin: 2.5rem 0 0; }
h3 { margin: 1.5rem 0 0; font-size: 1rem; }
h4 { margin: 0; }
article { margin-top: .75rem; padding: .75rem 1rem; border: 1px solid var(--rule); border-radius: 8px; }
article.inferred { border-style: dashed; }
ul { margin: .4rem 0; padding-left: 1.2rem; }
pre { margin: .2rem 0; padding: .4rem .6rem; overflow-x: auto; background: #8881; }
.breaks, .fails { color: light-dark(#b91c1c, #fca5a5); }
.review, .unknown, .possible, .guarded { color: var(--warning); }
.clear { color: light-dark(#15803d, #86efac); }
"""
_STANDINGS = {"": "Used", "possible": "Possibly used", "guarded": "Used under a guard", "fails": "Fails"}


def check_page(result: Check, *, whole: bool) -> str:
    rows, sections = [], []
    for index, package in enumerate(result.packages):
        name = escaped(checks.move_of(package))
        if details := "".join(_package(package, whole=whole)):
            sections.append(f'<h2 id="package-{index}">{name}: {_verdict(package)}</h2>\n{details}')
            name = f'<a href="#package-{index}">{name}</a>'
        rows.append(f"<tr><td>{_verdict(package)}<td>{name}<td>{prose(checks.outcome(package))}\n")
    table = f"<table>\n<tr><th>Verdict<th>Package<th>Why\n{''.join(rows)}</table>\n" if rows else ""
    body = f"<p>{checks.totals(result)}</p>\n{table}{_notes(result.notes)}{''.join(sections)}"
    return page("Dependency check", _STYLE, body)


def _verdict(package: PackageCheck) -> str:
    return f'<strong class="{package.verdict}">{package.verdict}</strong>'


def _package(package: PackageCheck, *, whole: bool) -> Iterator[str]:
    yield _list(map(prose, checks.facts_of(package, whole=whole)))
    if not (report := checks.details_of(package, whole=whole)):
        return
    yield _notes(f"Incomplete: {gap}" for gap in report.missing)
    yield f"<p>{escaped(parts.summary(report))}</p>\n"
    for heading, changes in parts.sections(report, whole=whole):
        yield f"<h3>{escaped(heading)}</h3>\n"
        for change in changes:
            yield _change(report, change, whole=whole, is_brief=parts.is_brief(change, changes, whole=whole))
    for heading, changes in parts.unchecked(report, whole=whole):
        yield f"<h3>{escaped(heading)}</h3>\n"
        yield _list(_in_brief(change, [change.section, *parts.source(change)]) for change in changes)
    if report.reverted:
        yield f"<h3>Reverted within the range, so not in effect ({len(report.reverted)})</h3>\n"
        yield _list(_in_brief(result, parts.source(result)) for result in report.reverted)
    yield _notes(report.notes[len(report.missing) :])


def _change(report: Upgrade, change: UpgradeChange, *, whole: bool, is_brief: bool) -> str:
    items = [
        f"<code>{escaped(step.old)}</code> &rarr; <code>{escaped(step.new)}</code>"
        + escaped(parts.aside(step, report))
        for step in change.replacements
    ]
    items += map(prose, parts.remarks(change))
    unused = "Not named in your code" if change.checkable else "Unchecked: look by hand"
    items[:0] = list(map(_use, change.uses)) or [unused]
    quotes = "" if is_brief else "".join(map(quoted, parts.quotes(change, whole=whole)))
    samples = "".join(
        f"<p><small>{escaped(sample.label)}</small></p><pre>{escaped(sample.text)}</pre>"
        for sample in (() if is_brief else change.code)
    )
    standing = _standing(change, parts.source(change) if is_brief else [])
    return (
        f'<article class="{change.basis or ""}"><h4>{prose(change.title) or "Untitled"}</h4>'
        f"{standing}{_list(items)}{quotes}{samples}</article>\n"
    )


def _use(use: Use) -> str:
    standing = parts.standing(use)
    return (
        f'<strong class="{standing}">{_STANDINGS[standing]}</strong> at '
        f"<code>{escaped(parts.place_of(use))}</code><pre>{escaped(use.code)}</pre>"
    )


def _in_brief(result: Result, more: Iterable[str]) -> str:
    return f"{prose(result.title)} {_standing(result, more)}"


def _standing(result: Result, more: Iterable[str]) -> str:
    numbers = ", ".join(parts.numbered(result))
    facts = [*([linked(numbers, result.url)] if numbers else []), *map(escaped, (parts.when(result), *more))]
    basis = lines.basis_text(result.basis, result.confidence).plain
    return f"<small>{' &middot; '.join(facts)}</small><em>{basis}</em>"


def _list(items: Iterable[str]) -> str:
    joined = "".join(f"<li>{item}</li>\n" for item in items)
    return f"<ul>\n{joined}</ul>\n" if joined else ""


def _notes(notes: Iterable[str]) -> str:
    return "".join(f'<p class="note">{prose(note)}</p>\n' for note in notes)
