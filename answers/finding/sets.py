"""All the changes that meet a question's conditions and are about its topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.matches import Finder, as_candidates
from changegraph.answers.finding.scope import Scope, common, scope_of
from changegraph.answers.finding.silence import NOTHING, reason_for_silence
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.keywords import SPELLING_FIT, generations, phrase
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.scoring import Keyword
from changegraph.graph.chains import chronology
from changegraph.ontology import keys
from changegraph.ontology.records import Excerpt
from changegraph.ontology.results import Filters
from changegraph.ontology.vocabulary import Relation, Role, Status

EVERY = -1  # as a limit, to SQLite
RANKED = 30
NEARLY_AS_GOOD = 0.8  # of the best score, for a passage that lacks a word of the topic
MOST_LIKELY = 8

# An entry that opens with one of these did the deed, even if it does not say to what.
_OPENING_VERBS: dict[str, tuple[str, ...]] = {
    Relation.REMOVES: ("remove", "drop", "delete"),
    Relation.REVERTS: ("revert",),
    Relation.RELANDS: ("reland",),
    Relation.BACKPORTS: ("backport",),
}
_OPENING_TERMS = 2


@dataclass(frozen=True, slots=True)
class Members:
    candidates: Sequence[Candidate] = ()
    is_certain: bool = True  # false if some were chosen by likeness
    near: Sequence[Candidate] = ()
    notes: tuple[str, ...] = ()


def find_members(finder: Finder, reading: Reading) -> Members:
    narrowed = replace(finder, scope=_scope(finder, reading))
    if reading.set_topic:
        members = _about(narrowed, reading)
    else:
        members = Members(_candidates(narrowed, reading, narrowed.allowed or ()))
    if not members.candidates:
        return replace(members, notes=members.notes or (NOTHING,))
    return _in_order(finder, reading, members)


def _scope(finder: Finder, reading: Reading) -> Scope | None:
    catalog = finder.catalog
    wanted = [_meeting(finder, reading, c) for c in reading.conditions if not c.negated]
    unwanted = [_meeting(finder, reading, c) for c in reading.conditions if c.negated]
    for keyword in reading.excluded:
        ids = finder.index.keywords.holding_any(_spellings(finder, keyword), EVERY)
        unwanted.append(_scope_of_excerpts(finder, ids))
    narrowed = common([finder.scope, *wanted])
    for scope in unwanted:
        narrowed = (narrowed or scope_of(catalog, Filters())) - scope
    return narrowed


def _meeting(finder: Finder, reading: Reading, condition: Condition) -> Scope:
    """What the graph says, and what only the words do."""
    scope, index = scope_of(finder.catalog, condition), finder.index.keywords
    if verbs := {phrase(verb) for value in condition.values for verb in _OPENING_VERBS.get(value, ())}:
        held = index.terms_of(index.holding_any(verbs, EVERY))
        opening = (i for i, terms in held.items() if verbs & {*terms.body.split()[:_OPENING_TERMS]})
        return scope | _scope_of_excerpts(finder, opening)
    if condition.field is Field.TARGET and reading.of(Field.DATE):
        # A dated paragraph may name no change, and then no edge ties it to its backend.
        concepts = filter(None, map(finder.catalog.taxonomy.concept, condition.values))
        names = {phrase(keys.parts_of(key).name) for c in concepts for key in (c.key, *c.backends)}
        return scope | Scope(frozenset(), frozenset(index.holding_any(names, EVERY)))
    return scope


def _scope_of_excerpts(finder: Finder, ids: Iterable[int]) -> Scope:
    excerpts = finder.catalog.excerpts(ids)
    return Scope(frozenset(key for excerpt in excerpts.values() for key in excerpt.keys), frozenset(excerpts))


def _spellings(finder: Finder, keyword: Keyword) -> list[str]:
    own = [form for form, fit in keyword.forms.items() if fit >= SPELLING_FIT]
    return own + [term for form in own for term in generations(finder.index.keywords, form)]


def _candidates(finder: Finder, reading: Reading, ids: Iterable[int]) -> list[Candidate]:
    why = [f"meets {condition}" for condition in reading.conditions]
    why += [f"holds {keyword.text}" for keyword in reading.set_topic]
    excerpts = sorted(finder.catalog.excerpts(ids).values(), key=lambda e: (not _is_entry(e), e.evidence))
    return best_first(
        Candidate(members, 1.0, excerpt, why=tuple(why), is_exact=True)
        for excerpt in excerpts
        for members in described(excerpt)
        if finder.allows(members)
    )


def _about(finder: Finder, reading: Reading) -> Members:
    """Entries that hold every word of the topic; and of a longer topic, what is nearly as like it."""
    groups = [_spellings(finder, keyword) for keyword in reading.set_topic]
    holding = _candidates(finder, reading, finder.index.keywords.holding_all(groups, EVERY, finder.allowed))
    entries = [member for member in holding if _is_entry(member.excerpt)]
    if holding and len(groups) == 1:
        # A passing word in a paragraph does not put a change among those whose entries have it.
        return Members(holding if reading.names else entries or holding)
    topic = " ".join(keyword.text for keyword in reading.set_topic)
    hits = finder.index.search(topic, RANKED, finder.allowed, keywords=reading.set_topic)
    ranked = best_first(as_candidates(finder, hits))
    if not holding and (reason := reason_for_silence(finder, reading, ranked)):
        return Members(near=ranked, notes=(reason,))
    ranked = [candidate for candidate in ranked if candidate.keys] or ranked
    alike = [other for other in ranked[:MOST_LIKELY] if other.score >= NEARLY_AS_GOOD * ranked[0].score]
    members = best_first([*entries, *alike])
    return Members(members, is_certain=len(members) == len(entries))


def _is_entry(excerpt: Excerpt | None) -> bool:
    return excerpt is not None and excerpt.role is Role.ENTRY


def _in_order(finder: Finder, reading: Reading, members: Members) -> Members:
    """Oldest first. What was never merged is left out, and said to be, unless a status is asked for."""
    changes = [member for member in members.candidates if member.keys]
    nodes = finder.catalog.nodes(member.keys[0] for member in changes)
    changes.sort(key=lambda member: chronology(nodes[member.keys[0]]))
    notes = []
    unmerged = [key for key, node in nodes.items() if node.status in (Status.OPEN, Status.CLOSED)]
    if reading.of(Field.KIND) and not reading.of(Field.STATUS) and 0 < len(unmerged) < len(changes):
        changes = [member for member in changes if member.keys[0] not in unmerged]
        more = f" and {len(unmerged) - MOST_LIKELY} more" if len(unmerged) > MOST_LIKELY else ""
        notes.append(f"Left out as not merged: {', '.join(sorted(unmerged)[:MOST_LIKELY])}{more}.")
    if not members.is_certain:
        notes.append("Some of these were chosen by likeness to the topic, so the list may not be complete.")
    if reading.of(Field.DATE) or not changes:
        changes += (member for member in members.candidates if not member.keys)
    return replace(members, candidates=changes, notes=tuple(notes))
