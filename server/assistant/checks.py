"""A check, for an assistant: each package's verdict, and the lines that need attention."""

from collections.abc import Iterator

from changegraph.records import Check, PackageCheck, Verdict
from changegraph.server.assistant.citations import Citations, basis_mark, headline, quoted
from changegraph.server.privacy import Privacy
from changegraph.wording import part_shown


def check(result: Check, limit: int, privacy: Privacy) -> Iterator[str]:
    """Every package has its line; `limit` bounds its changes, their uses and its regressions."""
    for package in result.packages:
        reasons = quoted(privacy.text("; ".join(package.reasons)))
        yield f"{package.verdict.upper()} {package.name} {package.from_} to {package.to}: {reasons}"
        if package.verdict is Verdict.BREAKS and package.highest_safe:
            yield f"  nothing fails up to {package.highest_safe}"
        if package.advisories:
            yield f"  closes {', '.join(package.advisories)}"
        yield from (f"  regression fixed later: {headline(fix)}" for fix in package.regressions[:limit])
        yield from (f"  {line}" for line in _changes(package, limit))


def _changes(package: PackageCheck, limit: int) -> Iterator[str]:
    citations, found = Citations(), package.report.changes if package.report else ()
    changes = sorted(found, key=lambda change: not any(use.fails for use in change.uses))
    for change in changes[:limit]:
        yield from citations.result(change)
        for swap in (swap for swap in change.replacements if not swap.after_target):
            yield f"  replace {swap.old} with {swap.new}{basis_mark(swap.basis, swap.confidence)}"
        for use in change.uses[:limit]:
            standing = "FAILS" if use.fails else "guarded" if use.guarded else use.certainty
            yield f"  {standing} {use.file}:{use.line} {quoted(use.code)}"
        if len(change.uses) > limit:
            yield f"  {part_shown(limit, len(change.uses))}"
    if len(changes) > limit:
        yield part_shown(limit, len(changes))
