"""From a question for one fact to its line: whose fact it is, and what tells it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from changegraph.answers.direct import authors, fixes, lives, releases, replacements, requirements
from changegraph.answers.direct.absence import absence, nothing_like
from changegraph.answers.direct.events import is_name
from changegraph.answers.direct.narrowing import OF_A_LIFE, leaf_term, readings
from changegraph.answers.direct.query import Fact, Query, is_package_of, is_version, unrecorded
from changegraph.answers.direct.timeline import Timeline
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.questions.kinds import Asked
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop
from changegraph.graph.catalog.rows import api_path
from changegraph.graph.lookup import find
from changegraph.graph.records import Filters
from changegraph.language.phrases import some

MOST_PROJECTS = 6  # that are tried for a question which names none
_ONWARD = frozenset({Hop.REPAIR, Hop.PIVOT, Hop.BACKPORT, Hop.HARDWARE})
_PLAINLY = {
    Asked.REPLACEMENT: {"replace", "happen", "deprecate", "remove", "use"},
    Asked.REMOVED: {"remove", "stop", "take", "not"},
    Asked.DEPRECATED: {"deprecate"},
}
_OF_A_CHANGE = (Asked.FIXED, Asked.CHANGED)

_ANSWERERS: dict[Asked, Callable[[Finder, Reading, Query, Timeline], Fact | None]] = {
    Asked.DATE: releases.date_of,
    Asked.LATEST: releases.latest,
    Asked.RELEASES: releases.how_many,
    Asked.UPGRADE: releases.step,
    Asked.ADDED: lives.when,
    Asked.DEPRECATED: lives.when,
    Asked.REMOVED: lives.when,
    Asked.REPLACEMENT: replacements.replacement,
    Asked.HAS: lives.has,
    Asked.LAST_WITH: lives.last_with,
    Asked.MINIMUM: requirements.minimum,
    Asked.FIXED: fixes.fixed,
    Asked.AFFECTED: fixes.fixed,
    Asked.CHANGED: fixes.fixed,
    Asked.BROKE: fixes.broke,
    Asked.AUTHOR: authors.author,
}


def fact_for(finder: Finder, reading: Reading, query: Query, chosen: Sequence[str] = ()) -> Fact | None:
    """None leaves the question to the search. `chosen` are the projects of the options."""
    if query.kind in OF_A_LIFE and _goes_on(reading, query):
        return None
    fact = _fact_for(finder, reading, query, chosen)
    # To decline, the classifier's word is not enough: "what does it do?" is much like "what do I do?".
    is_guess = query.kind in _PLAINLY and _PLAINLY[query.kind].isdisjoint(query.classes)
    return None if fact and not fact.line and is_guess else fact


def _goes_on(reading: Reading, query: Query) -> bool:
    """Whether it asks what came before or after, as in "what was repaired after its removal?"."""
    if reading.references:
        return not query.is_pasted and not {*_ONWARD, Hop.AFTERWARDS}.isdisjoint(reading.hops)
    # A hop leads to a change, and these ask for a release, a yes or no, or a way out.
    is_of_a_release = not query.classes.isdisjoint(("first", "release")) and "fix" not in query.classes
    is_of_a_warning = query.kind is Asked.REPLACEMENT and {"how", "deprecate"} <= query.classes
    is_plain = query.is_pasted or is_of_a_release or is_of_a_warning or (query.is_polar and query.version)
    return not is_plain and not _ONWARD.isdisjoint(reading.hops)


def _fact_for(finder: Finder, reading: Reading, query: Query, chosen: Sequence[str]) -> Fact | None:
    catalog = finder.catalog
    projects = query.projects[:1] or chosen or _likely_projects(finder, query)
    if query.advisory and not find(catalog, query.advisory):
        # Prose outside any release makes no node, and is left to the search.
        is_named = finder.holding(query.advisory.partition("-")[2], 1)
        return None if is_named else unrecorded(f"No source mentions {query.advisory}.")
    found = {
        project: fact
        for project in projects[:MOST_PROJECTS]
        if (not chosen or project in chosen) and (fact := _within(finder, reading, query, project))
    }
    answered = [project for project, fact in found.items() if fact.line]
    if len(answered) > 1 or (answered and len(projects) > MOST_PROJECTS):
        return Fact(
            None, notes=(f"Name the project for a one-line answer: {some(projects, MOST_PROJECTS)}.",)
        )
    if answered:
        return found[answered[0]]
    agreed = next(iter(found.values())) if found and len(found) == len(projects) else None
    return absence(finder, reading, query) or agreed or nothing_like(finder, reading, query, projects)


def _within(finder: Finder, reading: Reading, query: Query, project: str) -> Fact | None:
    """A less likely kind counts only if it gives a line where the likeliest gives nothing."""
    fact = _of_its_kind(finder, reading, query, project)
    if fact and (fact.line or fact.is_whole):
        return fact
    if query.kind is Asked.FIXED and "fix" in query.classes:
        return fact  # it asks for a fix in so many words
    # A deprecation is no answer to a question for a removal, though "when did it stop" may ask for a fix.
    possible = _OF_A_CHANGE if query.kind in OF_A_LIFE else (*OF_A_LIFE, Asked.MINIMUM)
    kinds = (kind for kind in query.other_kinds if kind in possible)
    others = (_of_its_kind(finder, reading, replace(query, kind=kind), project) for kind in kinds)
    return next((each for each in others if each and each.line), fact)


def _of_its_kind(finder: Finder, reading: Reading, query: Query, project: str) -> Fact | None:
    """By the first reading that gives a line; failing that, what the whole question gave."""
    has_bound = len(query.subject) == 2 and is_version(query.subject[1]) and not query.version
    is_a_need = has_bound and "need" in query.classes and query.kind is Asked.CHANGED
    answer, timeline = (
        _ANSWERERS[Asked.MINIMUM if is_a_need else query.kind],
        Timeline(finder.catalog, project),
    )
    facts = []
    for each in readings(finder, query):
        facts.append(fact := answer(finder, reading, each, timeline))
        if fact and fact.line:
            return fact
    return facts[0]


def _likely_projects(finder: Finder, query: Query) -> list[str]:
    """Those whose package the subject names, or else whose entries hold most of it, or its rarest word."""
    catalog, index = finder.catalog, finder.index.keywords
    roots = [api_path(token.text)[0] for token in query.subject if token.shape == "path"]
    if owners := [name for name in catalog.projects if any(is_package_of(name, root) for root in roots)]:
        return owners
    terms = [leaf_term(token) for token in list(filter(is_name, query.subject)) or query.subject]
    known = [term for term in terms if term and index.frequency(term)]
    if len(catalog.projects) == 1 or not known or query.advisory:
        return catalog.projects
    if len(known) > 1 and len(catalog.projects) <= MOST_PROJECTS:
        # One word of a description may well be rare, and by chance another project's.
        scopes = {name: scope_of(catalog, Filters(projects=(name,))).excerpts for name in catalog.projects}
        held = {
            name: sum(bool(index.holding_any([term], 1, ids)) for term in known)
            for name, ids in scopes.items()
        }
        return [name for name, count in held.items() if count == max(held.values())]
    ids = index.holding_any([min(known, key=index.frequency)], MOST_PROJECTS**2, finder.allowed)
    return sorted({excerpt.project for excerpt in catalog.excerpts(ids).values()})
