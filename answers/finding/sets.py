"""All the changes that meet a question's conditions and are about its topic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.finding import ranking
from changegraph.answers.finding.belonging import Proposal, chances, proposed
from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.features import with_features
from changegraph.answers.finding.matches import Finder, as_candidates
from changegraph.answers.finding.membership import scope_of_set, spellings
from changegraph.answers.finding.silence import has_only_its_stem, missing_brands, reason_for_silence
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop, word_classes
from changegraph.embeddings.keywords import EVERY
from changegraph.graph.chains import chronology
from changegraph.language.phrases import NO_ANSWER, some, verb
from changegraph.ontology.records import Excerpt
from changegraph.ontology.vocabulary import Kind, Relation, Role, Status

OFTEN_UNSAID = frozenset({Kind.FIX, Kind.FEATURE, Kind.IMPROVEMENT, Kind.PERFORMANCE})
MOST_NAMED = 8


@dataclass(frozen=True, slots=True)
class Members:
    candidates: Sequence[Candidate] = ()
    is_certain: bool = True  # false if some were chosen by likeness
    near: Sequence[Candidate] = ()
    notes: tuple[str, ...] = ()


def find_members(finder: Finder, reading: Reading) -> Members:
    if unknown := missing_brands(finder, reading):
        return Members(notes=(f"No source mentions {' or '.join(unknown)}.",))
    narrowed = replace(finder, scope=scope_of_set(finder, reading))
    members = (
        _about(finder, narrowed, reading) if reading.keywords else Members(_everything(narrowed, reading))
    )
    if not members.candidates:
        asked = [
            c for c in reading.conditions if c.relation and not c.negated and len(reading.conditions) == 1
        ]
        lacking = [
            f"No source says that a change {verb(c.relation)} {' or '.join(c.values)}."
            for c in asked
            if c.relation
        ]
        return replace(members, notes=members.notes or tuple(lacking) or (NO_ANSWER,))
    members = _in_order(finder, reading, members)
    return _issues(finder, members) if _asks_for_issues(reading) else members


def proposed_for(finder: Finder, reading: Reading) -> list[Proposal]:
    """Changes of no known kind too, if the kind asked for is one that entries often leave unsaid."""
    firm = tuple(c for c in reading.conditions if c.negated or OFTEN_UNSAID.isdisjoint(c.values))
    of_kind = scope_of_set(finder, reading) if firm != reading.conditions else None
    wider = replace(finder, scope=scope_of_set(finder, replace(reading, conditions=firm)))
    return proposed(wider, reading, of_kind.excerpts if of_kind else None)


def _candidates(finder: Finder, reading: Reading, ids: Iterable[int]) -> list[Candidate]:
    why = [f"meets {condition}" for condition in reading.conditions]
    why += [f"holds {keyword.text}" for keyword in reading.keywords]
    excerpts = sorted(finder.catalog.excerpts(ids).values(), key=lambda e: (not _is_entry(e), e.evidence))
    return best_first(
        Candidate(members, 1.0, excerpt, why=tuple(why), is_exact=True)
        for excerpt in excerpts
        for members in described(excerpt)
        if finder.allows(members)
    )


def _everything(finder: Finder, reading: Reading) -> list[Candidate]:
    """A change that is only cited belongs to no release or kind that we know of, but may have a status."""
    members = _candidates(finder, reading, finder.allowed or ())
    cited = sorted(finder.scope.keys) if finder.scope and reading.of(Field.STATUS) else []
    return best_first([*members, *(Candidate((key,), 0.5, is_exact=True) for key in cited)])


def _about(finder: Finder, narrowed: Finder, reading: Reading) -> Members:
    """Entries that hold every word of the topic, and those that score as members."""
    index = finder.index.keywords
    groups = [spellings(finder, keyword) for keyword in reading.keywords]
    names = [spellings(finder, word) for word in reading.keywords if _is_a_name(reading, word.text)]
    holding = _candidates(narrowed, reading, index.holding_all(groups, EVERY, narrowed.allowed))
    holding = _without_namesakes(reading, holding)
    # A passing word in a paragraph does not put a change among those whose entries have it.
    entries = [member for member in holding if _is_entry(member.excerpt)]
    if holding and len(groups) == len(names) == 1:
        return Members(holding if reading.names else entries or holding)
    proposals = proposed_for(finder, reading)
    alike = best_first(as_candidates(narrowed, [each.hit for each in proposals]))
    if not holding and (reason := _reason_for_none(narrowed, reading, alike)):
        return Members(near=alike, notes=(reason,))
    proposals = [each for each in proposals if each.passage.nodes] or proposals
    # What is most like "Python 3.14" is "Python 3.13".
    if index.holding_all(names, 1, narrowed.allowed):
        named = set(index.holding_all(names, EVERY, {each.hit.id for each in proposals}))
        proposals = [each for each in proposals if each.hit.id in named]
    likely = chances(finder, proposals)
    admitted = as_candidates(finder, [each.hit for each in proposals if each.hit.id in likely])
    members = best_first([*entries, *_without_namesakes(reading, admitted)])
    return Members(members, is_certain=len(members) == len(entries))


def _without_namesakes(reading: Reading, members: Iterable[Candidate]) -> list[Candidate]:
    return [
        member
        for member in members
        if not (member.excerpt and any(has_only_its_stem(member.excerpt, word) for word in reading.keywords))
    ]


def _is_a_name(reading: Reading, word: str) -> bool:
    return word in reading.proper_names or any(map(str.isdigit, word))


def _reason_for_none(finder: Finder, reading: Reading, alike: Sequence[Candidate]) -> str | None:
    changes = with_features(finder.catalog, finder.index.keywords, reading, alike, {})
    return reason_for_silence(finder, reading, ranking.ranked(changes))


def _asks_for_issues(reading: Reading) -> bool:
    """Not in "which fixes closed leaking files?", where the verb has another object."""
    classes = word_classes().relations
    is_named = any(classes.get(token.word) == "issue" for token in reading.parse.wording.tokens)
    return Hop.ISSUE in reading.hops and not reading.of(Field.STATUS) and (is_named or not reading.keywords)


def _issues(finder: Finder, members: Members) -> Members:
    changes = [key for member in members.candidates for key in member.keys]
    closed = finder.catalog.edges_from(changes, [Relation.CLOSES])
    issues = best_first(Candidate((edge.object,), 1.0, via=(edge,), is_exact=True) for edge in closed)
    return replace(members, candidates=issues or members.candidates)


def _is_entry(excerpt: Excerpt | None) -> bool:
    return excerpt is not None and excerpt.role is Role.ENTRY


def _whole_changes(finder: Finder, members: list[Candidate]) -> list[Candidate]:
    """A pull request stands for the commits that it brought in."""
    listed = {key for member in members for key in member.keys}
    parts = finder.catalog.edges_from(listed, [Relation.PART_OF])
    covered = {edge.subject for edge in parts if edge.object in listed}
    return [member for member in members if not covered.issuperset(member.keys)]


def _in_order(finder: Finder, reading: Reading, members: Members) -> Members:
    """Oldest first. What was never merged is left out, and said to be, unless a status is asked for."""
    changes = _whole_changes(finder, [member for member in members.candidates if member.keys])
    nodes = finder.catalog.nodes(member.keys[0] for member in changes)
    changes.sort(key=lambda member: chronology(nodes[member.keys[0]]))
    notes = []
    unmerged = [key for key, node in nodes.items() if node.status in (Status.OPEN, Status.CLOSED)]
    if reading.of(Field.KIND) and not reading.of(Field.STATUS) and 0 < len(unmerged) < len(changes):
        changes = [member for member in changes if member.keys[0] not in unmerged]
        notes.append(f"Left out as not merged: {some(sorted(unmerged), MOST_NAMED)}.")
    if not members.is_certain:
        notes.append("Some of these were chosen by likeness to the topic, so the list may not be complete.")
    if reading.of(Field.DATE) or not changes:
        changes += (member for member in members.candidates if not member.keys)
    return replace(members, candidates=changes, notes=tuple(notes))
