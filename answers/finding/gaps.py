"""What the sources lack that bears on one question."""

from collections.abc import Iterable, Sequence

from changegraph.answers import coverage
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.results import Filters, Result


def gap_notes(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    """On the projects that the question names, or else on those of the first results."""
    projects = _projects(catalog, reading, filters, results)
    wanted = [*filters.releases, *(v for c in reading.of(Field.RELEASE) if not c.negated for v in c.values)]
    if not wanted:
        return coverage.coverage_notes(catalog, projects)
    notes = []
    for project in projects:
        covered = coverage.covered_releases(catalog, project)
        missing = [version for value in wanted for version in _missing(catalog, project, covered, value)]
        if not covered:
            notes.append(f"No source says which changes each release of {project} holds.")
        elif missing:
            notes.append(coverage.missing_note(project, list(dict.fromkeys(missing))))
        touched = [key for key in covered if any(includes_release(value, key) for value in wanted)]
        notes += coverage.coverage_notes(catalog, [project], touched)
    return notes


def unknown_release(catalog: Catalog, reading: Reading) -> str | None:
    """A release that the question insists on, and whose notes no source holds."""
    projects = [name for condition in reading.of(Field.PROJECT) for name in condition.values]
    covered = [
        key for name in projects or catalog.projects for key in coverage.covered_releases(catalog, name)
    ]
    for condition in reading.of(Field.RELEASE):
        is_covered = any(includes_release(value, key) for value in condition.values for key in covered)
        if condition.is_firm and covered and not is_covered and not scope_of(catalog, condition).keys:
            return " or ".join(condition.values)
    return None


def _projects(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    named: Iterable[str | None] = [
        *map(keys.project_name, filters.projects),
        *(value for condition in reading.of(Field.PROJECT) for value in condition.values),
    ]
    shown = results if reading.wanted else results[:1]
    named = set(named) or {keys.parts_of(result.keys[0]).project for result in shown}
    return [project for project in catalog.projects if project in named or len(catalog.projects) == 1]


def _missing(catalog: Catalog, project: str, covered: Sequence[str], value: str) -> list[str]:
    after, is_range, up_to = value.rpartition("@")[2].partition("..")
    if is_range:
        return coverage.missing_releases(catalog, project, after or None, up_to or None)
    is_missing = versions.order(after)[0] and not any(includes_release(value, key) for key in covered)
    return [after] if is_missing else []


def includes_release(value: str, release: str) -> bool:
    """Whether a version or a range, as a condition has it, takes in the release with this key."""
    after, is_range, up_to = value.rpartition("@")[2].lstrip("v").partition("..")
    order = release_order(release)
    if not is_range:
        return order == versions.order(after) or keys.parts_of(release).name.startswith(f"{after}.")
    return order > versions.order(after) and (not versions.order(up_to)[0] or order <= versions.order(up_to))
