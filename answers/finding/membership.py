"""What may belong to a set, by its conditions and by the words that it excludes."""

from collections.abc import Collection, Iterable

from changegraph.answers.coverage import includes_release
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.overlap import title_of
from changegraph.answers.finding.scope import Scope, common, remembered, scope_of
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.glossary import SPELLING_FIT
from changegraph.answers.questions.keywords import generations
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.keywords import EVERY
from changegraph.embeddings.scoring import Keyword
from changegraph.embeddings.words import phrase, words
from changegraph.graph.records import Filters
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt
from changegraph.ontology.vocabulary import Kind, NodeType, Relation, Role

# An entry that opens with one of these or stands under it did the deed, even if it does not say to what.
_OPENING_VERBS: dict[str, tuple[str, ...]] = {
    Relation.REMOVES: ("remove", "drop", "delete"),
    Relation.INTRODUCES: ("add", "introduce", "implement", "support", "enable", "new"),
    Relation.REVERTS: ("revert",),
    Relation.RELANDS: ("reland",),
    Relation.BACKPORTS: ("backport",),
}
_OPENING_TERMS = 2
# A title that says one of these is of the kind, whatever heading or prefix it has.
_TELLING: dict[str, tuple[str, ...]] = {
    Kind.PERFORMANCE: ("faster", "performance", "speed", "speedup", "optimize", "optimized", "optimizations"),
    Kind.SECURITY: ("vulnerability", "vulnerabilities", "cve", "ghsa", "redos", "denial of service"),
    Kind.BREAKING: ("backwards incompatible", "backward incompatible", "breaking change"),
    Relation.FIXES_REGRESSION_OF: ("regression", "regressions"),
}
_NOT_THE_PRODUCT = frozenset({Kind.DOCS, Kind.MAINTENANCE})


def scope_of_set(finder: Finder, reading: Reading) -> Scope | None:
    catalog = finder.catalog
    narrowed = finder.scope
    # Opening verbs are read from each passage, so they come last, when the fewest are left.
    for condition in sorted(reading.conditions, key=lambda condition: bool(_verbs(condition))):
        if not condition.negated:
            narrowed = common([narrowed, _meeting(finder, reading, condition, narrowed)])
    unwanted = [_meeting(finder, reading, c, narrowed) for c in reading.conditions if c.negated]
    for keyword in reading.wanted.excluded if reading.wanted else ():
        ids = finder.index.keywords.holding_any(spellings(finder, keyword), EVERY)
        unwanted.append(_scope_of_excerpts(finder, ids))
    for scope in unwanted:
        narrowed = (narrowed or scope_of(catalog, Filters())) - scope
    return narrowed


def _meeting(finder: Finder, reading: Reading, condition: Condition, within: Scope | None) -> Scope:
    """What the graph says, and what only the words do. Outside `within` it may be incomplete."""
    scope, index = scope_of(finder.catalog, condition), finder.index.keywords
    if verbs := _verbs(condition):
        return scope | _opening_with(finder, verbs, within)
    if telling := tuple(said for value in condition.values for said in _TELLING.get(value, ())):
        return scope | remembered(finder.catalog, telling, lambda: _saying(finder, telling))
    if condition.field is Field.RELEASE and _asks_for_regressions(reading):
        return _repairs(finder, condition, scope) or scope
    if condition.field is Field.TARGET and reading.of(Field.DATE):
        # A dated paragraph may name no change, and then no edge ties it to its backend.
        concepts = filter(None, map(finder.catalog.taxonomy.concept, condition.values))
        names = {phrase(keys.parts_of(key).name) for c in concepts for key in (c.key, *c.backends)}
        return scope | Scope(frozenset(), frozenset(index.holding_any(names, EVERY)))
    return scope


def _verbs(condition: Condition) -> frozenset[str]:
    return frozenset(phrase(verb) for value in condition.values for verb in _OPENING_VERBS.get(value, ()))


def _opening_with(finder: Finder, verbs: frozenset[str], within: Scope | None) -> Scope:
    """Reads the passages of `within`, or those that hold a verb, whichever are fewer."""
    index = finder.index.keywords

    def among(ids: Iterable[int]) -> Scope:
        stored = index.terms_of(ids)
        opening = [
            i for i, terms in stored.items() if not verbs.isdisjoint(terms.body.split()[:_OPENING_TERMS])
        ]
        headed = finder.catalog.excerpts(
            i for i, t in stored.items() if not verbs.isdisjoint(t.context.split())
        )
        filed = (i for i, excerpt in headed.items() if not verbs.isdisjoint(map(phrase, excerpt.headings)))
        return _scope_of_excerpts(finder, (*opening, *filed))

    if within is not None and len(within.excerpts) <= sum(map(index.frequency, verbs)):
        return remembered(finder.catalog, (verbs, within.excerpts), lambda: among(within.excerpts))
    return remembered(finder.catalog, verbs, lambda: among(index.holding_any(verbs, EVERY)))


def _saying(finder: Finder, telling: Collection[str]) -> Scope:
    """By whole words, since "optimizer" has the stem of "optimize". A "regression test" is no regression."""
    excerpts = finder.catalog.excerpts(finder.index.keywords.holding_any(map(phrase, telling), EVERY))
    nodes = finder.catalog.nodes(key for excerpt in excerpts.values() for key in excerpt.keys)

    def says(excerpt: Excerpt) -> bool:
        kinds = {kind for key in excerpt.keys for kind in nodes[key].kinds}
        title = f" {' '.join(words(title_of(excerpt.text).lower()))} "
        is_said = any(f" {said} " in title and f" {said} test" not in title for said in telling)
        return is_said and excerpt.role is Role.ENTRY and kinds.isdisjoint(_NOT_THE_PRODUCT)

    return _scope_of_excerpts(finder, (number for number, excerpt in excerpts.items() if says(excerpt)))


def _asks_for_regressions(reading: Reading) -> bool:
    kinds = {value for condition in reading.of(Field.KIND) for value in condition.values}
    return bool(reading.parse.wording.cues["harm.caused"]) or Relation.FIXES_REGRESSION_OF in kinds


def _repairs(finder: Finder, releases: Condition, scope: Scope) -> Scope | None:
    """What broke in a release is known from its fixes, whichever release they are in."""

    def is_inside(cause: str) -> bool:
        is_release = keys.parts_of(cause).type is NodeType.RELEASE
        return cause in scope.keys or (
            is_release and any(includes_release(v, cause) for v in releases.values)
        )

    edges = finder.catalog.edges([Relation.FIXES_REGRESSION_OF])[1]
    fixes = frozenset(edge.subject for edge in edges if is_inside(edge.object))
    return Scope(fixes, frozenset(finder.catalog.excerpt_ids(fixes))) if fixes else None


def _scope_of_excerpts(finder: Finder, ids: Iterable[int]) -> Scope:
    excerpts = finder.catalog.excerpts(ids)
    return Scope(frozenset(key for excerpt in excerpts.values() for key in excerpt.keys), frozenset(excerpts))


def spellings(finder: Finder, keyword: Keyword) -> list[str]:
    own = [form for form, fit in keyword.forms.items() if fit >= SPELLING_FIT]
    return own + [term for form in own for term in generations(finder.index.keywords, form)]
