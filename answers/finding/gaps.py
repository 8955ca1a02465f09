"""What the sources lack that bears on one question."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from changegraph.answers import coverage
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.answers.records.results import Result
from changegraph.answers.undated import left_out_notes
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.graph.selection import concept_key, select
from changegraph.ontology import keys
from changegraph.ontology.taxonomy import UNKNOWN_CARD
from changegraph.ontology.vocabulary import CHANGE_TYPES, NodeType

_END_OF_TIME = "9999-12-31"  # since which only the undated pass


def gap_notes(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    """On the projects that the question names, or else on those of the first results."""
    projects = _projects(catalog, reading, filters, results)
    wanted = [*filters.releases, *(v for c in reading.of(Field.RELEASE) if not c.negated for v in c.values)]
    named = [value for condition in reading.of(Field.TARGET) for value in condition.values]
    cards = [*named, *(concept_key(catalog, name, NodeType.HARDWARE) for name in filters.hardware)]
    unknown = [card for card in cards if card.startswith("hw:") and not catalog.taxonomy.knows(card)]
    return [
        *map(UNKNOWN_CARD.format, unknown),
        *left_out_notes(_undated(catalog, reading, filters)),
        *coverage.notes_on_versions(catalog, projects, wanted),
    ]


def unknown_release(catalog: Catalog, reading: Reading) -> str | None:
    """A release that the question insists on, and whose notes no source holds."""
    projects = [name for condition in reading.of(Field.PROJECT) for name in condition.values]
    covered = [
        key for name in projects or catalog.projects for key in coverage.covered_releases(catalog, name)
    ]
    for condition in reading.of(Field.RELEASE):
        is_covered = any(
            coverage.includes_release(value, key) for value in condition.values for key in covered
        )
        if condition.is_firm and covered and not is_covered and not scope_of(catalog, condition).keys:
            return " or ".join(condition.values)
    return None


def _undated(catalog: Catalog, reading: Reading, filters: Filters) -> list[str]:
    """The changes that only a date keeps out of a set's scope."""
    if not reading.wanted or all(each.negated for each in reading.of(Field.DATE)):
        return []
    found = select(catalog, replace(filters, since=_END_OF_TIME, until=None), CHANGE_TYPES)
    for condition in (each for each in reading.conditions if each.field is not Field.DATE):
        meeting = scope_of(catalog, condition).keys
        found = [key for key in found if (key in meeting) != condition.negated]
    return found


def _projects(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    named: Iterable[str | None] = [
        *map(keys.project_name, filters.projects),
        *(value for condition in reading.of(Field.PROJECT) for value in condition.values),
    ]
    shown = results if reading.wanted else results[:1]
    named = set(named) or {keys.parts_of(result.keys[0]).project for result in shown}
    return [project for project in catalog.projects if project in named or len(catalog.projects) == 1]
