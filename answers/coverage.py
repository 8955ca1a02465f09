"""What the sources lack, in the words that answers carry as notes."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import PurePosixPath

from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.records import Coverage

_LONGEST_GAP = 30  # minor versions; a wider jump is a change of numbering


def coverage_notes(
    catalog: Catalog, projects: Iterable[str], releases: Iterable[str] | None = None
) -> list[str]:
    """Gaps between releases, cut-off documents and the last date known.

    With `releases` (keys), only what bears on those: no gaps, and only their own documents.
    """
    wanted = None if releases is None else set(releases)
    notes = []
    for project in sorted(set(projects)):
        if wanted is None and (missing := missing_releases(catalog, project)):
            notes.append(missing_note(project, missing))
        notes += [
            _cut_off_note(coverage)
            for coverage in _of_project(catalog, project)
            if (coverage.cut_off or coverage.missing_sections)
            and (wanted is None or wanted & {*coverage.releases})
        ]
        if horizon := known_until(catalog, project):
            notes.append(f"{project} is known up to {horizon}.")
    return notes


def missing_note(project: str, missing: list[str]) -> str:
    shown = missing if len(missing) <= 8 else [*missing[:4], "…", *missing[-2:]]
    return f"No notes for {project} {', '.join(shown)}."


def covered_releases(catalog: Catalog, project: str) -> list[str]:
    """The releases whose notes or commits some source holds, oldest first."""
    held = {release for coverage in _of_project(catalog, project) for release in coverage.releases}
    return sorted((key for key in held if key.startswith(f"{project}@")), key=release_order)


def missing_releases(
    catalog: Catalog, project: str, after: str | None = None, up_to: str | None = None
) -> list[str]:
    """The minor versions that the numbering implies after `after` and up to `up_to`, and no source holds."""
    held = {_series(keys.parts_of(key).name) for key in covered_releases(catalog, project)}
    ends = [_series(version) for version in (after, up_to) if version and versions.order(version)[0]]
    known = sorted({*held, *ends})
    implied = set(ends)
    step = (
        2 if len(held) > 2 and all(minor % 2 == 0 for _, minor in held) else 1
    )  # some ship even numbers only
    for (major, minor), (next_major, next_minor) in pairwise(known):
        if major == next_major and next_minor - minor <= _LONGEST_GAP:
            implied.update((major, between) for between in range(minor + step, next_minor, step))
    return [
        f"{major}.{minor}"
        for major, minor in sorted(implied - held)
        if (not after or (major, minor) > _series(after))
        and (not up_to or not versions.order(up_to)[0] or (major, minor) <= _series(up_to))
    ]


def known_until(catalog: Catalog, project: str) -> str | None:
    """The last date that the sources know of, or else their last release if that is undated."""
    dates = [coverage.known_until for coverage in _of_project(catalog, project) if coverage.known_until]
    releases = covered_releases(catalog, project)
    if releases and not catalog.node(releases[-1]).date:
        return f"release {keys.parts_of(releases[-1]).name}"
    return max(dates, default=None)


def _of_project(catalog: Catalog, project: str) -> list[Coverage]:
    return [coverage for coverage in catalog.coverage if project in coverage.projects]


def _series(version: str) -> tuple[int, int]:
    major, minor, *_ = (*versions.order(version)[0], 0, 0)
    return major, minor


def _cut_off_note(coverage: Coverage) -> str:
    if coverage.source.startswith("github:"):
        lacking = ", ".join(coverage.missing_sections)
        return f"The fetch of {coverage.source} is partial ({lacking}). Ingest it again to resume."
    name = PurePosixPath(coverage.source).name
    subject = (
        f"The notes for {coverage.releases[0]} ({name})"
        if len(coverage.releases) == 1
        else f"The contents of {name}"
    )
    fault = "are cut off" if coverage.cut_off else "are incomplete"
    lacking = (
        f"; announced but missing: {', '.join(coverage.missing_sections)}"
        if coverage.missing_sections
        else ""
    )
    return f"{subject} {fault}{lacking}."
