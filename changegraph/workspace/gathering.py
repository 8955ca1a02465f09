"""From what the user names to the sources that it holds now."""

import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from changegraph.decoding import printable_name
from changegraph.errors import InputError, SourceError
from changegraph.ingest.gathered import Gathered, Options, Progress
from changegraph.ingest.packages import ARCHIVE_SUFFIXES
from changegraph.ontology.sources import Source
from changegraph.repository.git import is_repository
from changegraph.workspace.location import Layout

STANDARD_INPUT = "-"
GITHUB = "github:"
SAMPLE_FOLDER = "sample"

_INDEXES = ("pypi:", "npm:")


def gather(
    named: str, layout: Layout, stored: Mapping[str, Source], options: Options, progress: Progress
) -> Gathered:
    if named.startswith(GITHUB):
        from changegraph.ingest.github import gather_github

        return gather_github(named.removeprefix(GITHUB), stored, options, layout.downloads, progress)
    path = Path(named).expanduser()
    if named.startswith(_INDEXES) or (named.endswith(ARCHIVE_SUFFIXES) and path.is_file()):
        return _gather_package(named, stored, options, progress)
    if named != STANDARD_INPUT and is_repository(path):
        from changegraph.answers.suspects.culprits import confident_culprit
        from changegraph.ingest.git import gather_repository

        return gather_repository(path, layout.base, stored, options, progress, confident_culprit)
    if options.revs or options.blame:
        raise InputError(
            f"{named} is not the top of a git repository. Name that, or leave out --rev and --blame."
        )
    return _gather_files(named, layout.base, stored, options.project)


def _gather_package(
    named: str, stored: Mapping[str, Source], options: Options, progress: Progress
) -> Gathered:
    from changegraph.ingest.packages.gathering import gather_archive, gather_published

    if named.startswith(_INDEXES):
        return gather_published(named, stored, options.project, progress)
    return gather_archive(Path(named).expanduser(), stored, options.project)


def _gather_files(named: str, base: Path, stored: Mapping[str, Source], project: str | None) -> Gathered:
    from changegraph.ingest.files import collect, from_bytes
    from changegraph.ingest.readers.limits import read_bounded

    if named == STANDARD_INPUT:
        piped = read_bounded("Standard input", sys.stdin.buffer)
        return Gathered((from_bytes(f"stdin-{hashlib.sha256(piped).hexdigest()[:8]}", piped, project),))
    path = Path(named).expanduser()
    collected = collect(path, base, project)
    sources = tuple(_with_earlier_project(source, stored) for source in collected.sources)
    return Gathered(sources, _deleted_from(path, base, stored), tuple(collected.warnings))


def gather_sample(stored: Mapping[str, Source]) -> Gathered:
    from changegraph.ingest.files import from_bytes

    files = sample_files().items()
    sources = tuple(replace(from_bytes(name, file.read_bytes(), None), kind="sample") for name, file in files)
    current = {source.name for source in sources}
    return Gathered(sources, tuple(n for n, s in stored.items() if s.kind == "sample" and n not in current))


def sample_files() -> dict[str, Traversable]:
    files = sorted(resources.files("changegraph.data").iterdir(), key=lambda file: file.name)
    return {f"{SAMPLE_FOLDER}/{f.name}": f for f in files if f.name.endswith(".md") and f.name != "README.md"}


def matching_names(typed: str, base: Path, names: list[str]) -> list[str]:
    """The stored sources that a path, a folder or the end of a name stands for."""
    relative, typed = _relative(Path(typed).expanduser(), base), printable_name(typed)
    for spelling in (relative, typed.rstrip("/")):
        if spelling in names:
            return [spelling]
        if found := [name for name in names if _is_inside(name, spelling)]:
            return found
    found = [name for name in names if name.endswith(f"/{typed}")]
    if len(found) > 1:
        raise SourceError(f"'{typed}' fits several sources; give one of: {', '.join(found[:10])}")
    if not found:
        raise SourceError(f"The workspace has no source '{typed}'. `changegraph sources` lists them.")
    return found


def _with_earlier_project(source: Source, stored: Mapping[str, Source]) -> Source:
    earlier = stored.get(source.name)
    return replace(source, project=earlier.project) if earlier and not source.project else source


def _deleted_from(folder: Path, base: Path, stored: Mapping[str, Source]) -> tuple[str, ...]:
    if not folder.is_dir():
        return ()
    prefix = _relative(folder, base)
    return tuple(
        name
        for name, source in stored.items()
        if _is_file(source) and _is_inside(name, prefix) and not (base / name).exists()
    )


def _is_file(source: Source) -> bool:
    return not source.origin and source.kind != "sample" and not source.name.startswith("stdin-")


def _relative(path: Path, base: Path) -> str:
    return printable_name(Path(os.path.relpath(path.resolve(), base)).as_posix())


def _is_inside(name: str, folder: str) -> bool:
    return not name.startswith("../") if folder == "." else name.startswith(f"{folder}/")
