"""What the sources lack, in the words that answers carry as notes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.records import HISTORY, Coverage

_LONGEST_GAP = 30  # minor versions; a wider jump is a change of numbering


def coverage_notes(
    catalog: Catalog, projects: Iterable[str], releases: Iterable[str] | None = None
) -> list[str]:
    """Gaps between releases, cut-off documents, and the first and last dates known.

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
            if coverage.is_partial and (wanted is None or wanted & {*coverage.releases})
        ]
        if wanted is None:
            notes += window_notes(catalog, project)
        if horizon := known_until(catalog, project):
            notes.append(f"{project} is known up to {horizon}.")
    return notes


def notes_on_versions(catalog: Catalog, projects: Iterable[str], wanted: Sequence[str]) -> list[str]:
    """What bears on some versions or ranges, as a filter has them. With none, all the notes."""
    if not wanted:
        return coverage_notes(catalog, projects)
    notes = []
    for project in projects:
        covered = covered_releases(catalog, project)
        missing = [version for value in wanted for version in _missing(catalog, project, covered, value)]
        if not covered:
            notes.append(f"No source says which changes each release of {project} holds.")
        elif missing:
            notes.append(missing_note(project, list(dict.fromkeys(missing))))
        touched = [key for key in covered if any(includes_release(value, key) for value in wanted)]
        if missing or not touched or any(".." in value for value in wanted):
            notes += window_notes(catalog, project)
        notes += coverage_notes(catalog, [project], touched)
    return notes


def window_notes(catalog: Catalog, project: str, after: str | None = None) -> list[str]:
    """That a repository was read only from some day on; with `after`, from a day later than that."""
    sources = _of_project(catalog, project)
    start = min(filter(None, (coverage.known_from for coverage in sources)), default=None)
    is_whole = any(coverage.format == HISTORY and not coverage.known_from for coverage in sources)
    if not start or is_whole or (after and start <= after):
        return []
    return [f"The history of {project} before {start} was not read (--since)."]


def includes_release(value: str, release: str) -> bool:
    """Whether a version or a range, as a condition has it, takes in the release with this key."""
    after, is_range, up_to = value.rpartition("@")[2].lstrip("v").partition("..")
    order = release_order(release)
    if not is_range:
        return order == versions.order(after) or keys.parts_of(release).name.startswith(f"{after}.")
    return order > versions.order(after) and (not versions.order(up_to)[0] or order <= versions.order(up_to))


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
    ships_even_numbers_only = len(held) > 2 and all(minor % 2 == 0 for _, minor in held)
    step = 2 if ships_even_numbers_only else 1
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
    """The last date that the sources know of; with no history, their last release if that is undated."""
    sources = _of_project(catalog, project)
    dates = [coverage.known_until for coverage in sources if coverage.known_until]
    releases = covered_releases(catalog, project)
    has_history = any(coverage.format == HISTORY for coverage in sources)
    if releases and not has_history and not catalog.node(releases[-1]).date:
        return f"release {keys.parts_of(releases[-1]).name}"
    return max(dates, default=None)


def _of_project(catalog: Catalog, project: str) -> list[Coverage]:
    return [coverage for coverage in catalog.coverage if project in coverage.projects]


def _missing(catalog: Catalog, project: str, covered: Sequence[str], value: str) -> list[str]:
    after, is_range, up_to = value.rpartition("@")[2].partition("..")
    if is_range:
        return missing_releases(catalog, project, after or None, up_to or None)
    is_missing = versions.order(after)[0] and not any(includes_release(value, key) for key in covered)
    return [after] if is_missing else []


def _series(version: str) -> tuple[int, int]:
    return versions.numbers(version)[:2]


def _cut_off_note(coverage: Coverage) -> str:
    lacking = ", ".join(coverage.missing_sections)
    if coverage.source.startswith("github:"):
        return f"The fetch of {coverage.source} is partial ({lacking}). Ingest it again to resume."
    name = PurePosixPath(coverage.source).name
    is_one_release = len(coverage.releases) == 1
    subject = (
        f"The notes for {coverage.releases[0]} ({name})" if is_one_release else f"The contents of {name}"
    )
    fault = "are cut off" if coverage.cut_off else "are incomplete"
    return f"{subject} {fault}{f'; announced but missing: {lacking}' if lacking else ''}."
