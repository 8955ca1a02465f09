"""What the sources lack that bears on one question."""

from collections.abc import Iterable, Sequence

from changegraph.answers import coverage
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.answers.records.results import Result
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.graph.selection import concept_key
from changegraph.ontology import keys
from changegraph.ontology.taxonomy import UNKNOWN_CARD
from changegraph.ontology.vocabulary import NodeType


def gap_notes(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    """On the projects that the question names, or else on those of the first results."""
    projects = _projects(catalog, reading, filters, results)
    wanted = [*filters.releases, *(v for c in reading.of(Field.RELEASE) if not c.negated for v in c.values)]
    named = [value for condition in reading.of(Field.TARGET) for value in condition.values]
    cards = [*named, *(concept_key(catalog, name, NodeType.HARDWARE) for name in filters.hardware)]
    unknown = [card for card in cards if card.startswith("hw:") and not catalog.taxonomy.knows(card)]
    return [*map(UNKNOWN_CARD.format, unknown), *coverage.notes_on_versions(catalog, projects, wanted)]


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


def _projects(catalog: Catalog, reading: Reading, filters: Filters, results: Sequence[Result]) -> list[str]:
    named: Iterable[str | None] = [
        *map(keys.project_name, filters.projects),
        *(value for condition in reading.of(Field.PROJECT) for value in condition.values),
    ]
    shown = results if reading.wanted else results[:1]
    named = set(named) or {keys.parts_of(result.keys[0]).project for result in shown}
    return [project for project in catalog.projects if project in named or len(catalog.projects) == 1]
