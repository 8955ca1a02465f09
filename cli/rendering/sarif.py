"""A check as SARIF 2.1.0, which code scanning shows on the lines of a pull request."""

import hashlib
import os
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from changegraph.cli.rendering import upgrade_parts as parts
from changegraph.cli.rendering.checks import move_of
from changegraph.cli.rendering.lines import basis_text
from changegraph.records import Certainty, Check, Impact, PackageCheck, Use, Verdict

_RULES = {
    "use-fails": "This line cannot work after the upgrade.",
    "use-affected": "A change of the upgrade may touch this line.",
    "package-unknown": "The upgrade could not be checked.",
    "package-review": "The upgrade needs a look.",
}
_LINK = re.compile(r"[\\\[\]]")  # a message may embed one


def as_sarif(result: Check) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": words}} for name, words in _RULES.items()]
    driver = {"name": "changegraph", "version": version("changegraph"), "rules": rules}
    results = [each for package in result.packages for each in _results(package)]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _results(package: PackageCheck) -> Iterator[dict[str, Any]]:
    move = move_of(package)
    for change in package.report.changes if package.report else ():
        basis = basis_text(change.basis, change.confidence).plain
        steps = (
            f" Use {step.new} for {step.old}{basis_text(step.basis, step.confidence).plain}."
            for step in change.replacements
            if not step.after_target
        )
        message = f"{move}: {change.title} ({parts.when(change)}){basis}.{''.join(steps)}"
        for use in (
            use for use in change.uses if not use.guarded and change.section is not Impact.FIXED_REGRESSION
        ):
            level = "error" if use.fails else "warning" if use.certainty is Certainty.CERTAIN else "note"
            yield _result(
                "use-fails" if use.fails else "use-affected", level, f"{use.name}: {message}", use.file, use
            )
    if package.verdict in (Verdict.UNKNOWN, Verdict.REVIEW):
        message = f"{move}: {'; '.join(package.reasons)}"
        yield _result(f"package-{package.verdict}", "warning", message, package.lock_file, None)


def _result(rule: str, level: str, message: str, file: str, use: Use | None) -> dict[str, Any]:
    """A notebook's cell has no line in its file."""
    uri = quote(Path(os.path.relpath(file)).as_posix(), errors="replace")
    place = {
        "artifactLocation": {"uri": uri},
        "region": {"startLine": use.line if use and not use.cell else 1},
    }
    identity = f"{uri} {message} {use.code if use else ''}".encode(errors="replace")
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": _LINK.sub(r"\\\g<0>", message)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"changegraph/v1": hashlib.sha256(identity).hexdigest()[:32]},
    }
