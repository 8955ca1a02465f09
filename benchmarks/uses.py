"""What `upgrade --uses` costs against a bare `ast.parse` of the same files.

python benchmarks/uses.py CODE [PROJECT FROM TO]
"""

import ast
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

from changegraph import KnowledgeBase


@dataclass(frozen=True)
class Timing:
    files: int
    lines: int
    uses: int
    parse_seconds: float
    upgrade_seconds: float

    @property
    def ratio(self) -> float:
        return self.upgrade_seconds / self.parse_seconds


def measure_uses(
    knowledge: KnowledgeBase, code: Path, project: str = "pytorch", after: str = "2.9", up_to: str = "2.14"
) -> Timing:
    """Processor time, so that other work on the machine counts for neither. The upgrade is timed whole."""
    knowledge.stats()  # builds the sample on first use
    files = sorted(code.rglob("*.py"))
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        for file in files:
            try:
                ast.parse(file.read_bytes())
            except (SyntaxError, ValueError):
                continue
    parsed = time.process_time()
    report = knowledge.upgrade(project, after, up_to, uses=[code])
    uses = sum(len(change.uses) for change in report.changes)
    return Timing(len(files), lines, uses, parsed - start, time.process_time() - parsed)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 5):
        sys.exit(__doc__)
    timing = measure_uses(KnowledgeBase(), Path(sys.argv[1]), *sys.argv[2:])
    print(f"{timing.files:,} files, {timing.lines:,} lines, {timing.uses:,} uses")
    print(
        f"ast.parse {timing.parse_seconds:.1f} s, upgrade {timing.upgrade_seconds:.1f} s: {timing.ratio:.2f}x"
    )
