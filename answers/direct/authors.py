"""Who made a change: its author in git or on the forge, or else whom its entry credits."""

import re
from collections.abc import Sequence

from changegraph.answers.direct.deeds import Deed
from changegraph.answers.direct.described import described
from changegraph.answers.direct.events import life_of
from changegraph.answers.direct.fixes import citing, fit_of_a_fix
from changegraph.answers.direct.query import Fact, Query
from changegraph.answers.direct.statements import Statement, quoting
from changegraph.answers.direct.timeline import Timeline
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.reading import Reading
from changegraph.graph.catalog import Catalog
from changegraph.language.phrases import some
from changegraph.ontology.vocabulary import CHANGE_TYPES, Relation

MOST_NAMED = 3
_DEEDS = {"remove": Deed.REMOVED, "deprecate": Deed.DEPRECATED}
_CREDIT = re.compile(
    r"(?:\b(?:[Tt]hanks(?: to)?|[Bb]y)[ ,]+(?::user:`|\[?@)|\(\[?@)"
    r"(?P<name>\w[\w -]{0,38}?(?=`| <)|\w[\w-]{0,38})"
    r"(?P<for_report>[^.]{0,80}\b(?:report|suggest))?"
)


def author(finder: Finder, reading: Reading, query: Query, timeline: Timeline) -> Fact | None:
    if not (changes := _changes(finder, reading, query, timeline.project)):
        return None
    for change in changes:
        for key in change.excerpt.keys:
            if names := _authors(finder.catalog, key):
                return quoting(finder.catalog, f"{some(names, MOST_NAMED)} wrote {key}", change)
    for change in changes:
        credits = _CREDIT.finditer(change.excerpt.evidence.quote)
        if names := list(dict.fromkeys(match["name"] for match in credits if not match["for_report"])):
            return quoting(finder.catalog, f"The entry credits {some(names, MOST_NAMED)}", change)
    return Fact(
        None, notes=("No source names its author. Ingest the project's clone, or its pull requests.",)
    )


def _changes(finder: Finder, reading: Reading, query: Query, project: str) -> Sequence[Statement]:
    """The places that tell of the one change, such as its entry and its commit."""
    catalog = finder.catalog
    named = catalog.nodes(key for reference in reading.references for key in reference.keys).values()
    if own := [node for node in named if node.type in CHANGE_TYPES and node.project == project]:
        return [Statement(each, own[0].title, None) for each in catalog.describing(own[0].key)]
    if query.advisory:
        found = citing(finder, project, query.advisory)
    elif "fix" in query.classes:
        return list(filter(None, [described(finder, query, project).best(fit_of_a_fix)]))
    else:
        deed = next((deed for name, deed in _DEEDS.items() if name in query.classes), Deed.ADDED)
        found = life_of(finder, query, project).of(deed)
    first = [each for each in found if each.release == found[0].release]
    return first or list(filter(None, [described(finder, query, project).best()]))


def _authors(catalog: Catalog, key: str) -> list[str]:
    """A merge has those of the commits that it brought in."""
    if own := catalog.node(key).authors:
        logins, names = (
            [each for each in own if each.startswith("@") is is_login] for is_login in (True, False)
        )
        return [f"{names[0]} ({logins[0]})"] if len(logins) == len(names) == 1 else list(own)
    parts = catalog.nodes(edge.subject for edge in catalog.edges_to([key], [Relation.PART_OF]))
    return sorted({name for node in parts.values() for name in node.authors})
