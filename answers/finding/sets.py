"""All the changes that meet a question's conditions and are about its topic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.matches import Finder, as_candidates
from changegraph.answers.finding.scope import Scope, common, scope_of
from changegraph.answers.presentation import chronology
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.keywords import SPELLING_FIT, phrase
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.scoring import Keyword
from changegraph.ontology import keys
from changegraph.ontology.results import Filters
from changegraph.ontology.vocabulary import Role

MOST_MEMBERS = 20_000
NEARLY_AS_GOOD = 0.8  # of the best score, where no passage holds every word of the topic
MOST_LIKELY = 10


@dataclass(frozen=True, slots=True)
class Members:
    candidates: list[Candidate]
    is_complete: bool = True  # false if they are only the likeliest
    near: Sequence[Candidate] = ()
    notes: tuple[str, ...] = ()


def find_members(finder: Finder, reading: Reading) -> Members:
    scope = _scope(finder, reading)
    narrowed = replace(finder, scope=scope)
    if not reading.set_topic:
        return Members(_everything(narrowed, reading) if scope else [])
    if members := _about(narrowed, reading):
        return Members(members)
    topic = " ".join(keyword.text for keyword in reading.set_topic)
    hits = finder.index.search(topic, 3 * MOST_LIKELY, narrowed.allowed, keywords=reading.set_topic)
    ranked = best_first(as_candidates(narrowed, hits))
    ranked = [candidate for candidate in ranked if candidate.keys] or ranked
    return Members([c for c in ranked[:MOST_LIKELY] if c.score >= NEARLY_AS_GOOD * ranked[0].score], False)


def _scope(finder: Finder, reading: Reading) -> Scope | None:
    catalog, index = finder.catalog, finder.index.keywords
    wanted = []
    for condition in (condition for condition in reading.conditions if not condition.negated):
        scope = scope_of(catalog, condition)
        if condition.field is Field.TARGET and reading.of(Field.DATE):
            # A dated summary names no change, so no edge ties it to its backend.
            concepts = filter(None, map(catalog.taxonomy.concept, condition.values))
            names = {phrase(keys.parts_of(key).name) for c in concepts for key in (c.key, *c.backends)}
            scope = replace(scope, excerpts=scope.excerpts.union(index.holding_any(names, MOST_MEMBERS)))
        wanted.append(scope)
    narrowed = common([finder.scope, *wanted])
    unwanted = [scope_of(catalog, condition) for condition in reading.conditions if condition.negated]
    for keyword in reading.excluded:
        ids = index.holding_any(_spellings(keyword), MOST_MEMBERS)
        said = frozenset(key for excerpt in catalog.excerpts(ids).values() for key in excerpt.keys)
        unwanted.append(Scope(said, frozenset(ids)))
    for scope in unwanted:
        narrowed = (narrowed or scope_of(catalog, Filters())) - scope
    return narrowed


def _spellings(keyword: Keyword) -> list[str]:
    return [form for form, fit in keyword.forms.items() if fit >= SPELLING_FIT]


def _everything(finder: Finder, reading: Reading) -> list[Candidate]:
    assert finder.scope
    why = tuple(f"meets {condition}" for condition in reading.conditions)
    excerpts = sorted(
        finder.catalog.excerpts(finder.scope.excerpts).values(),
        key=lambda e: (e.role is Role.PROSE, e.evidence),
    )
    members = [
        Candidate(members, 1.0, excerpt, why=why, is_exact=True)
        for excerpt in excerpts
        for members in described(excerpt)
        if finder.allows(members)
    ]
    return _in_order(finder, best_first(members), reading)


def _about(finder: Finder, reading: Reading) -> list[Candidate]:
    """Those that hold every word of the topic. Where entries do, a passing word in prose is not enough."""
    groups = [_spellings(keyword) + _numbered(finder, keyword) for keyword in reading.set_topic]
    ids = finder.index.keywords.holding_all(groups, MOST_MEMBERS, finder.allowed)
    why = (
        *(f"meets {condition}" for condition in reading.conditions),
        f"holds {', '.join(keyword.text for keyword in reading.set_topic)}",
    )
    excerpts = sorted(finder.catalog.excerpts(ids).values(), key=lambda excerpt: excerpt.evidence)
    members = [
        Candidate(members, 1.0, excerpt, why=why, is_exact=True)
        for excerpt in excerpts
        for members in described(excerpt)
        if finder.allows(members)
    ]
    entries = [member for member in members if member.excerpt and member.excerpt.role is Role.ENTRY]
    return _in_order(finder, best_first(entries or members), reading)


def _numbered(finder: Finder, keyword: Keyword) -> list[str]:
    """A name takes in its generations: "conv" finds "conv2d", but "sm9" does not find "sm90"."""
    own = [form for form in _spellings(keyword) if form.isalpha()]
    known = (
        term
        for form in own
        for term in finder.index.keywords.terms_starting(form)
        if term[len(form) :][:1].isdigit()
    )
    return list(known)


def _in_order(finder: Finder, members: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    changes = [member for member in members if member.keys]
    nodes = finder.catalog.nodes(member.keys[0] for member in changes)
    passages = (
        [member for member in members if not member.keys] if reading.of(Field.DATE) or not changes else []
    )
    return [*sorted(changes, key=lambda member: chronology(nodes[member.keys[0]])), *passages]
