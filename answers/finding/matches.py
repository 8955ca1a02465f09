"""The changes and passages that a question describes: what it spells out first, then what search finds."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.scope import Scope, scope_of
from changegraph.answers.packages import Stored
from changegraph.answers.questions.conditions import Field, imported_name
from changegraph.answers.questions.glossary import SPELLING_FIT
from changegraph.answers.questions.names import Name, is_distinctive
from changegraph.answers.questions.reading import Reading
from changegraph.embeddings.keywords import EVERY
from changegraph.embeddings.scoring import Hit
from changegraph.embeddings.search import SearchIndex
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology.records import Excerpt
from changegraph.ontology.vocabulary import API_RELATIONS, Relation

DEPTH = 60  # excerpts that are ranked
NAMED_SCORE = 3.0  # of a change whose number is given; no search score comes near
NAME_BONUS = 0.5
ELSEWHERE = 0.1  # of that bonus, where the other words of the question point away from the name
FOREIGN = -0.05  # for a passage of another project that only names the one asked about
SECOND_EXCERPT = 0.1  # the share of its score that another excerpt on the same change adds
SHORTEST_PASTE = 4  # words
WORDS_BESIDE_A_NAME = 2  # with more, the question describes something and is no mere look-up
_CONDITION_BONUS = {Field.RELEASE: 0.04, Field.DATE: 0.25, Field.TARGET: 0.08}
_DEED_BONUS = {Relation.MENTIONS: 0.0, Relation.MODIFIES: 0.05}
_DEFINING_BONUS = 0.2  # for introducing, deprecating or removing a named API


@dataclass(frozen=True, slots=True)
class Finder:
    catalog: Catalog
    index: SearchIndex
    scope: Scope | None = None  # from the options; unlike a question's conditions, never relaxed
    stored: Stored = lambda _: None  # the text of a source, by its name

    @property
    def allowed(self) -> Collection[int] | None:
        return None if self.scope is None else self.scope.excerpts

    def allows(self, keys: Sequence[str]) -> bool:
        return self.scope is None or not keys or not self.scope.keys.isdisjoint(keys)

    def holding(self, text: str, limit: int = DEPTH) -> dict[int, Excerpt]:
        """The excerpts that hold a name as it is spelt, as grep would find them."""
        if not (terms := phrase(text)):
            return {}
        spelt = re.compile(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])", re.IGNORECASE)
        found = self.catalog.excerpts(self.index.keywords.holding_any([terms], limit, self.allowed))
        return {
            excerpt_id: excerpt
            for excerpt_id, excerpt in found.items()
            if spelt.search(excerpt.text) or any(spelt.search(sample.text) for sample in excerpt.code)
        }


def find_matches(finder: Finder, reading: Reading) -> list[Candidate]:
    """Best first. A number, a bare name or a pasted text is answered without the model."""
    if reading.references and (named := _named(finder, reading)):
        return named
    others = sum(keyword.weight == 1 for keyword in reading.keywords) - len(reading.names)
    holders = {name.text: _holders(finder, name, DEPTH if others > 0 else EVERY) for name in reading.names}
    pasted = _pasted(finder, reading)
    exact = pasted.union(*holders.values())
    is_elsewhere = not pasted and _has_its_words_elsewhere(finder, reading, exact)
    is_short = others <= WORDS_BESIDE_A_NAME and not is_elsewhere
    is_lookup = bool(pasted) or (bool(exact) and all(holders.values()) and is_short)
    hits = [] if is_lookup else _search(finder, reading)
    sure = exact | _other_spellings(finder, reading) if is_lookup else exact
    hits += _search_among(finder, reading, sure - {hit.id for hit in hits}, dense=not is_lookup)

    # A name decides a look-up, but is one clue among many in a long description.
    name_bonus = NAME_BONUS / max(len(reading.names) + max(others - WORDS_BESIDE_A_NAME, 0) / 2, 1)
    name_bonus *= ELSEWHERE if is_elsewhere else 1
    candidates = []
    for candidate in _of_projects(reading, as_candidates(finder, hits)):
        assert candidate.hit
        bonuses = [(name_bonus, f"holds {text}") for text, ids in holders.items() if candidate.hit.id in ids]
        bonuses += [(NAME_BONUS, "holds the very words")] * (candidate.hit.id in pasted)
        candidate = replace(candidate, is_exact=bool(bonuses))
        candidates.append(_raised(candidate, [*bonuses, *_condition_bonuses(finder, reading, candidate)]))
    return best_first(_with_deeds(finder, reading, _pooled(candidates), name_bonus / NAME_BONUS))


def as_candidates(finder: Finder, hits: Sequence[Hit]) -> list[Candidate]:
    excerpts = finder.catalog.excerpts(hit.id for hit in hits)
    return [
        Candidate(keys, hit.score, excerpts[hit.id], hit, why=_reasons(hit))
        for hit in hits
        for keys in described(excerpts[hit.id])
        if finder.allows(keys)
    ]


def _of_projects(reading: Reading, candidates: list[Candidate]) -> list[Candidate]:
    """Those that belong to a project which the question names, or that name it themselves."""
    named = [project for condition in reading.of(Field.PROJECT) for project in condition.values]
    is_firm = any(condition.is_firm for condition in reading.of(Field.PROJECT))

    def is_about(excerpt: Excerpt | None) -> bool:
        return excerpt is None or any(
            project == excerpt.project or imported_name(project) in excerpt.text.lower() for project in named
        )

    return [
        c
        if not named or (c.excerpt and c.excerpt.project in named)
        else _raised(c, [(FOREIGN, "another project")])
        for c in candidates
        if not is_firm or is_about(c.excerpt)
    ]


def _reasons(hit: Hit) -> tuple[str, ...]:
    words = (f"keywords {hit.keyword:.2f}: {', '.join(hit.matched)}",) if hit.matched else ()
    return (*words, f"meaning {hit.dense:.2f}") if hit.dense is not None else words


def _named(finder: Finder, reading: Reading) -> list[Candidate]:
    """The changes named by number, hash or address, then the passages that cite them."""
    named = [
        Candidate((key,), NAMED_SCORE, why=(f"named as {reference.typed}",), is_exact=True)
        for reference in reading.references
        for key in reference.keys
        if finder.allows([key])
    ]
    for reference in reading.references:
        spelling = re.split(r"[#@/-]", reference.typed)[-1]
        for excerpt in finder.holding(spelling).values():
            named += [
                Candidate(keys, NAME_BONUS, excerpt, why=(f"cites {reference.typed}",), is_exact=True)
                for keys in described(excerpt)
                if finder.allows(keys) and (reference.keys or len(reading.keywords) <= WORDS_BESIDE_A_NAME)
            ]
    return best_first(named)


def _holders(finder: Finder, name: Name, limit: int) -> set[int]:
    """Where the name stands, in this spelling or in another."""
    ids = set(finder.holding(name.text, limit))
    if not ids and is_distinctive(leaf := api_path(name.text)[-1]):
        ids = set(finder.holding(leaf, limit))
    acting = {edge.subject for edge in finder.catalog.edges_to(name.apis, API_RELATIONS)}
    if not ids and len(acting) <= DEPTH:
        ids = finder.catalog.excerpt_ids(acting)
    return ids if finder.scope is None else ids & finder.scope.excerpts


def _has_its_words_elsewhere(finder: Finder, reading: Reading, holders: set[int]) -> bool:
    """Whether all of its words stand together, but only where a name is spelt in short."""
    names = {name.text for name in reading.names}
    words = [word for word in reading.keywords if word.weight == 1 and word.text not in names]
    if not (holders and words) or reading.hops:
        return False
    groups = [[form for form, fit in word.forms.items() if fit >= SPELLING_FIT] for word in words]
    groups += ([leaf] for name in names if (leaf := phrase(api_path(name)[-1])))
    together = finder.index.keywords.holding_all(groups, DEPTH, finder.allowed)
    return bool(together) and holders.isdisjoint(together)


def _other_spellings(finder: Finder, reading: Reading) -> set[int]:
    """`grid_fill` is also "grid fill", and a long name has its initials."""
    names = {name.text for name in reading.names}
    forms = [
        form
        for keyword in reading.keywords
        for form, fit in keyword.forms.items()
        if keyword.text in names and fit == SPELLING_FIT
    ]
    return set(finder.index.keywords.holding_any(forms, DEPTH, finder.allowed))


def _pasted(finder: Finder, reading: Reading) -> set[int]:
    if len(reading.question.split()) < SHORTEST_PASTE or not (terms := phrase(reading.question)):
        return set()
    return set(finder.index.keywords.holding_any([terms], DEPTH, finder.allowed))


def _search(finder: Finder, reading: Reading) -> list[Hit]:
    """Everywhere, and again within each condition, so that what meets it is sure to be ranked."""
    hits = finder.index.search(reading.subject, DEPTH, finder.allowed, keywords=reading.keywords)
    for condition in reading.conditions:
        inside = scope_of(finder.catalog, condition).excerpts
        if sum(hit.id in inside for hit in hits) < DEPTH // 3:
            among = inside if finder.scope is None else inside & finder.scope.excerpts
            hits += finder.index.search(reading.subject, DEPTH // 2, among, keywords=reading.keywords)
    return list({hit.id: hit for hit in hits}.values())


def _search_among(finder: Finder, reading: Reading, ids: set[int], *, dense: bool) -> list[Hit]:
    hits = finder.index.search(reading.subject, len(ids), ids, keywords=reading.keywords, dense=dense)
    return hits + [Hit(excerpt_id, 0.0, 0.0, None) for excerpt_id in sorted(ids - {hit.id for hit in hits})]


def _condition_bonuses(finder: Finder, reading: Reading, candidate: Candidate) -> Iterator[tuple[float, str]]:
    """A symptom's release or card is where it was seen, which need not be what the fix says."""
    for condition in reading.conditions:
        if candidate.hit and candidate.hit.id in scope_of(finder.catalog, condition).excerpts:
            yield _CONDITION_BONUS.get(condition.field, 0.0), f"meets {condition}"


def _raised(candidate: Candidate, bonuses: Sequence[tuple[float, str]]) -> Candidate:
    reasons = (f"{reason} ({bonus:+.2f})" for bonus, reason in bonuses if bonus)
    score = candidate.score + sum(bonus for bonus, _ in bonuses)
    return replace(candidate, score=score, why=(*candidate.why, *reasons))


def _pooled(candidates: Sequence[Candidate]) -> list[Candidate]:
    by_change: dict[object, list[Candidate]] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        by_change.setdefault(candidate.keys or candidate.excerpt, []).append(candidate)
    return [
        _raised(
            best, [(SECOND_EXCERPT * other.hit.score, "a second passage") for other in rest[:1] if other.hit]
        )
        for best, *rest in by_change.values()
    ]


def _with_deeds(
    finder: Finder, reading: Reading, candidates: list[Candidate], share: float
) -> list[Candidate]:
    edges = finder.catalog.edges_to([api for name in reading.names for api in name.apis], API_RELATIONS)
    deeds: dict[str, tuple[float, str]] = {}
    for edge in edges:
        deed = share * _DEED_BONUS.get(edge.relation, _DEFINING_BONUS), f"{edge.relation} {edge.object}"
        deeds[edge.subject] = max(deed, deeds.get(edge.subject, deed))
    return [_raised(c, sorted(deeds[key] for key in c.keys if key in deeds)[-1:]) for c in candidates]
