"""An upgrade report as Markdown for a ticket. No source text can become markup, a link or a mention."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from changegraph.cli.rendering import upgrade_parts as parts
from changegraph.cli.rendering.lines import basis_text, edge_text, place
from changegraph.cli.terminal import harmless
from changegraph.records import Impact, Result, Upgrade, UpgradeChange
from changegraph.wording import without_links

_SPECIAL = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,2})([^`]{1,200})\1(?!`)")
# A tracker links these even when they are escaped: a user, a number of its own, an address.
_LINKED = re.compile(r"((?<!\w)@\w[\w/-]*+|#\d++|\b(?:https?://|www\.)[^\s<>()`]++)")
_STANDINGS = {"": "Used", "possible": "Possibly used", "guarded": "Used under a guard", "fails": "**Fails**"}
_BACKTICKS = re.compile(r"`+")


def as_markdown(report: Upgrade, *, whole: bool) -> str:
    return harmless("\n".join((f"# {escaped(parts.title(report))}", "", *body(report, whole=whole)))) + "\n"


def escaped(words: str) -> str:
    """One line of text. What the source wrote as code stays code."""
    pieces = _CODE_SPAN.split(" ".join(without_links(words).split()))
    prose, spans = pieces[::3], [*pieces[2::3], None]
    chunks: list[tuple[str, bool]] = []
    for plain, span in zip(prose, spans, strict=True):
        chunks += [(piece, bool(index % 2)) for index, piece in enumerate(_LINKED.split(plain)) if piece]
        chunks += [(span, True)] if span else []
    written, was_code = [], False
    for piece, is_code in chunks:
        # Two spans that touch would join their backticks.
        written.append(
            " " * (was_code and is_code) + (_code(piece) if is_code else _SPECIAL.sub(r"\\\g<0>", piece))
        )
        was_code = is_code
    return "".join(written)


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _code(code: str) -> str:
    line = " ".join(code.split())
    padding = " " if "`" in line or not line else ""
    return f"{_fence(line, 1)}{padding}{line}{padding}{_fence(line, 1)}"


def body(report: Upgrade, *, whole: bool, level: str = "##") -> Iterator[str]:
    for gap in report.missing:
        yield from (f"> **Incomplete:** {escaped(gap)}", "")
    yield escaped(parts.summary(report))
    for heading, changes in parts.sections(report, whole=whole):
        yield from ("", f"{level} {escaped(heading)}")
        for change in changes:
            yield from _change(
                report, change, whole=whole, is_brief=parts.is_brief(change, changes, whole=whole)
            )
    for heading, changes in parts.unchecked(report, whole=whole):
        yield from ("", f"{level} {escaped(heading)}", "")
        yield from (f"- [ ] {_title(change)} · {change.section}{_source(change)}" for change in changes)
    if report.reverted:
        yield from ("", f"{level} Reverted within the range, so not in effect ({len(report.reverted)})", "")
    for result in report.reverted:
        fates = "; ".join(edge_text(edge, seen_from=result.keys).plain for edge in result.later)
        yield f"- {_title(result)} · {escaped(fates)}"
    if notes := report.notes[len(report.missing) :]:
        yield from ("", f"{level} Notes", "", *(f"- {escaped(note)}" for note in notes))


def _title(result: Result) -> str:
    names = [_code(key) for key in parts.numbered(result)]
    if names and result.url and result.url.startswith(("https://", "http://")):
        names[0] = f"[{names[0]}]({quote(result.url, safe=':/#?=%')})"
    details = ", ".join([*names, escaped(parts.when(result))])
    basis = basis_text(result.basis, result.confidence).plain
    return f"**{escaped(result.title) or 'Untitled'}** ({details}){basis}"


def _source(result: Result) -> str:
    return "".join(f" · {_code(where)}" for where in parts.source(result))


def _change(report: Upgrade, change: UpgradeChange, *, whole: bool, is_brief: bool) -> Iterator[str]:
    is_fixed = change.section is Impact.FIXED_REGRESSION
    yield from ("", f"- {'' if is_fixed else '[ ] '}{_title(change)}{_source(change) if is_brief else ''}")
    for step in change.replacements:
        yield f"  - {_code(step.old)} → {_code(step.new)} {escaped(parts.aside(step, report))}".rstrip()
    yield from (f"  - {escaped(remark)}" for remark in parts.remarks(change))
    shown = change.uses if whole else change.uses[: parts.MOST_USES]
    for use in shown:
        doubt = _STANDINGS[parts.standing(use)]
        yield f"  - {doubt} at {_code(parts.place_of(use))}: {_code(use.code)}"
    if len(shown) < len(change.uses):
        yield f"  - Showing {len(shown)} of {len(change.uses)} places (`--all`)"
    if report.files_read is not None and not change.uses:
        yield "  - Not named in your code" if change.checkable else "  - Unchecked: look by hand"
    if is_brief:
        return
    for evidence in parts.quotes(change, whole=whole):
        yield from ("", f"  > “{escaped(evidence.quote)}” — {_code(place(evidence))}")
    for sample in change.code:
        fence = _fence(sample.text, 3)
        yield from ("", f"  *{escaped(sample.label) or 'Example'}:*", "", f"  {fence}")
        yield from (f"  {line}".rstrip() for line in sample.text.rstrip().splitlines())
        yield f"  {fence}"
