"""What `check` costs on thirty packages that moved, against griffe alone loading both versions of each.

The archives are downloaded first, from the index that pip is set to use. The project uses up to twenty
classes and functions of each package, all of which both versions have.
"""

import os
import shutil
import sys
import tempfile
import zipfile
from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks.harness.processes import CACHE, CHANGEGRAPH, Cost, in_turns, timed
from benchmarks.harness.tables import Row, table
from changegraph.ingest.packages.shelf import Shelf
from changegraph.ontology.differences import public_names
from changegraph.ontology.packages import Ecosystem, Package

MOVES = """
alembic 1.13.1 1.14.0; anyio 4.3.0 4.6.2; arrow 1.2.3 1.3.0; babel 2.14.0 2.16.0; celery 5.3.6 5.4.0
click 8.1.3 8.1.7; coverage 7.4.4 7.6.4; fastapi 0.110.0 0.115.5; filelock 3.13.1 3.16.1; flask 3.0.2 3.1.0
gunicorn 21.2.0 23.0.0; httpx 0.26.0 0.27.2; idna 3.6 3.10; jinja2 3.1.2 3.1.4; jsonschema 4.21.1 4.23.0
markdown 3.5.2 3.7; marshmallow 3.21.1 3.23.1; networkx 3.2.1 3.4.2; packaging 23.2 24.2
pydantic 2.6.4 2.9.2; pyjwt 2.8.0 2.10.0; pytest 8.1.1 8.3.3; redis 5.0.3 5.2.0; requests 2.31.0 2.32.3
rich 13.7.1 13.9.4; starlette 0.36.3 0.41.3; tqdm 4.66.2 4.67.0; urllib3 2.1.0 2.2.3; uvicorn 0.28.0 0.32.0
werkzeug 3.0.1 3.1.3
"""
_GRIFFE = """
import sys, griffe
for folder, name in zip(sys.argv[1::2], sys.argv[2::2]):
    griffe.load(name, search_paths=[folder], allow_inspection=False)
"""
_NAMES = 20
_ROUNDS = 3


def prepare(folder: Path) -> tuple[list[str], list[str]]:
    """Write the project and unpack the wheels. Returns the arguments of `check`, and those for griffe."""
    moves = [move.split() for move in MOVES.replace("\n", ";").split(";") if move.strip()]
    (folder / "project").mkdir()
    (folder / "project/requirements.txt").write_text("".join(f"{name}=={old}\n" for name, old, _ in moves))
    loads = []
    with closing(Shelf(folder)) as shelf:
        for name, *ends in moves:
            package = Package(Ecosystem.PYPI, name)
            old, new = (shelf.code(package, version).interface for version in ends)
            kept = (
                path for path, found in public_names(old) if len(found.home) == 2 and new.find(path).member
            )
            lines = (f"import {'.'.join(path[:-1])}\n{'.'.join(path)}\n" for path in islice(kept, _NAMES))
            (folder / f"project/with_{name}.py").write_text("".join(lines))
            for version in ends:
                with zipfile.ZipFile(shelf.archive(package, version)) as wheel:
                    wheel.extractall(unpacked := folder / f"{name}-{version}")
                loads += [word for root in sorted(old.roots & new.roots) for word in (str(unpacked), root)]
    return [f"--to={name}=={new}" for name, _, new in moves], loads


def main() -> None:
    os.environ["XDG_CACHE_HOME"] = str(cache := CACHE / "packages")
    with tempfile.TemporaryDirectory() as scratch:
        moves, loads = prepare(Path(scratch))

        def again() -> Cost:
            return timed([*CHANGEGRAPH, "check", *moves], Path(scratch, "project"))

        def first() -> Cost:
            shutil.rmtree(cache / "changegraph/checks")
            for pattern in ("code-*.json", "notes-*.json", "listing.json"):
                for read in cache.rglob(pattern):
                    read.unlink()
            return again()

        again()
        contenders = {"griffe": lambda: timed([sys.executable, "-c", _GRIFFE, *loads]), "first": first}
        costs = in_turns(contenders | {"second": again}, _ROUNDS)
    griffe, cold, warm = (cost.processor_seconds for cost in costs.values())
    rows = [
        Row("`check` on 30 downloaded packages", cold, "griffe alone", griffe, at_most=2),
        Row("The same again", warm, "the first run", cold, at_most=0.1),
    ]
    print(f"In processor time.\n\n{table(rows)}")


if __name__ == "__main__":
    main()
