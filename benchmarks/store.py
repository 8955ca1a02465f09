"""What the size of a workspace costs, in processor time: python -m benchmarks.store [PART...]

Every ingest is `--no-embed --rules-only`, so that the figures are the store's, and not a model's. Each figure
is of a whole process, and stands beside another of the same run.
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.processes import CHANGEGRAPH, Cost, in_turns, timed
from benchmarks.harness.tables import Row, table

ENTRIES_A_RELEASE = 50
REFERENCES = 3_000
MOST_MEGABYTES = 15

_PARTS = ("hopper", "sieve", "wheel", "ledger", "sluice", "granary", "scales", "chute", "buffer", "queue")
_ENTRIES = (
    "Fix the {0} when the {1} is full",
    "Speed up the {0} of a large {1}",
    "Add `{project}.{0}_{number}` for the {1}",
    "Deprecate `{project}.{0}_{earlier}`; use `{project}.{1}` instead",
    "Fix the {0}, broken since #{earlier}",
    "The {0} no longer waits for the {1}",
)


def changelog(project: str, entries: int, a_release: int = ENTRIES_A_RELEASE) -> str:
    """Newest first. With more entries, the older ones stay as they are."""
    dice, releases = random.Random(project), []
    for release, start in enumerate(range(0, entries, a_release)):
        lines = [f"## 1.{release}.0 ({2000 + release // 24}-{release // 2 % 12 + 1:02}-{release % 2 + 1}0)\n"]
        for number in range(start + 1, min(start + a_release, entries) + 1):
            named = {
                "project": project,
                "number": number,
                "earlier": dice.randint(max(1, number - 200), number),
            }
            lines.append(f"- {dice.choice(_ENTRIES).format(*dice.sample(_PARTS, 2), **named)} (#{number})")
        releases.append("\n".join(lines))
    return "\n\n".join(
        [f"# {project} changelog\n\nSee https://github.com/acme/{project}.", *reversed(releases)]
    )


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n", encoding="utf-8")
    return path


def ingest(source: Path, workspace: Path, start: Path | None = None) -> Cost:
    """Into a copy of the workspace `start`, or into a new one."""
    shutil.rmtree(workspace, ignore_errors=True)
    if start:
        shutil.copytree(start, workspace)
    return timed([*CHANGEGRAPH, "-w", workspace, "ingest", "--no-embed", "--rules-only", source])


def updates(scratch: Path, given: argparse.Namespace) -> Iterator[Row]:
    large, space, size = scratch / "large", scratch / "space", f"{given.entries:,} entries"
    notes = written(scratch / "mill/CHANGELOG.md", changelog("mill", given.entries))
    first = ingest(notes, large).processor_seconds
    small = written(scratch / "oven/CHANGELOG.md", changelog("oven", 1))
    written(notes, changelog("mill", given.entries + ENTRIES_A_RELEASE))
    contenders = {
        "alone": partial(ingest, small, space),
        "beside": partial(ingest, small, space, large),
        "release": partial(ingest, notes, space, large),
    }
    alone, beside, release = (cost.processor_seconds for cost in in_turns(contenders, given.rounds).values())
    yield Row(f"A one-entry project beside {size}", beside, "alone", alone, at_most=1.5)
    yield Row(f"A new release above {size}", release, "the first ingest", first, at_most=0.25)


def references(scratch: Path, given: argparse.Namespace) -> Iterator[Row]:
    def measured(count: int) -> tuple[float, float]:
        cited = ", ".join(f"#{number}" for number in range(1, count + 1))
        notes = written(scratch / "notes.md", f"# mill 1.0.0\n\n- Tidy the mill, see {cited} (#99999)")
        cost = ingest(notes, space := scratch / "space")
        return sum(path.stat().st_size for path in space.rglob("*") if path.is_file()) / 1e6, cost.megabytes

    (disk, memory), (more_disk, more_memory) = measured(REFERENCES), measured(3 * REFERENCES)
    yield Row(
        f"A sentence of {REFERENCES:,} references, on disk", disk, "the limit", MOST_MEGABYTES, 1, unit="MB"
    )
    yield Row("Three times as many", more_disk, f"{REFERENCES:,}", disk, at_most=3.5, unit="MB")
    yield Row("Their memory", more_memory, f"{REFERENCES:,}", memory, at_most=3.5, unit="MB")


def projects(scratch: Path, given: argparse.Namespace) -> Iterator[Row]:
    for name in ("mill", *(f"plant{number}" for number in range(1, given.projects))):
        written(scratch / "projects" / name / "CHANGELOG.md", changelog(name, given.each, a_release=5))
    ingest(scratch / "projects/mill", scratch / "one")
    ingest(scratch / "projects", scratch / "all")
    for command in (
        ("ask", "does the hopper still wait for the sieve?"),
        ("ask", "what was deprecated in mill?"),
        ("trace", f"mill#{given.each // 2}"),
        ("upgrade", "mill", "1.0.0", "unreleased"),
    ):
        codes = (0, 1) if command[0] == "ask" else (0,)  # it searches as much before it declines
        contenders = {
            name: partial(timed, [*CHANGEGRAPH, "-w", scratch / name, *command], codes=codes)
            for name in ("all", "one")
        }
        among, alone = (cost.processor_seconds for cost in in_turns(contenders, given.rounds).values())
        work = f"`{' '.join(command)}` among {given.projects} projects of {given.each} entries"
        yield Row(work, among, "in one", alone, at_most=2)


PARTS = {part.__name__: part for part in (updates, references, projects)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--entries", type=int, default=20_000, help="of the large changelog")
    parser.add_argument("--projects", type=int, default=500)
    parser.add_argument("--each", type=int, default=100, help="entries of each of those projects")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder to work in, which is not removed")
    given = parser.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = given.keep or Path(temporary)
        ingest(written(scratch / "warm.md", changelog("warm", 9)), scratch / "space")  # fills the caches
        print(table([row for name in given.parts or PARTS for row in PARTS[name](scratch, given)]))


if __name__ == "__main__":
    main()
