"""The changes and passages that a question describes: what it spells out first, then what search finds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.finding.candidates import Candidate, best_first, described
from changegraph.answers.finding.features import with_features
from changegraph.answers.finding.ranking import ranked
from changegraph.answers.finding.scope import Scope, scope_of
from changegraph.answers.packages import Stored
from changegraph.answers.questions.conditions import Field, imported_name
from changegraph.answers.questions.glossary import SPELLING_FIT
from changegraph.answers.questions.names import Name, is_distinctive
from changegraph.answers.questions.reading import Reading
from changegraph.answers.weights import Linear
from changegraph.embeddings.keywords import EVERY
from changegraph.embeddings.scoring import Hit
from changegraph.embeddings.search import SearchIndex
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology.records import Excerpt
from changegraph.ontology.vocabulary import API_RELATIONS

DEPTH = 60  # excerpts that are ranked
NAMED_SCORE = 3.0  # of a change whose number is given; the best of a search scores 1
CITING_SCORE = 0.5
SHORTEST_PASTE = 4  # words
WORDS_BESIDE_A_NAME = 2  # with more, the question describes something and is no mere look-up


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


def find_matches(finder: Finder, reading: Reading, model: Linear | None = None) -> list[Candidate]:
    """Best first. A number, a bare name or a pasted text is answered without the model."""
    if reading.references and (named := _named(finder, reading)):
        return named
    matches = ranked(proposed(finder, reading), model)
    if not (matches and matches[0].is_looked_up):
        return matches
    # What holds the name as it was typed comes before its other spellings.
    least = min((match.score for match in matches if match.is_exact), default=1.0)
    spelt = [match for match in matches if match.is_exact]
    return spelt + [replace(m, score=m.score * least) for m in matches if not m.is_exact]


def proposed(finder: Finder, reading: Reading) -> list[Candidate]:
    """The changes that may answer, with their features and in no order."""
    others = sum(keyword.weight == 1 for keyword in reading.keywords) - len(reading.names)
    holders = {name.text: _holders(finder, name, DEPTH if others > 0 else EVERY) for name in reading.names}
    pasted = holding_verbatim(finder, reading)
    exact = pasted.union(*holders.values())
    is_elsewhere = not pasted and _has_its_words_elsewhere(finder, reading, exact)
    is_short = others <= WORDS_BESIDE_A_NAME and not is_elsewhere
    is_lookup = bool(pasted) or (bool(exact) and all(holders.values()) and is_short)
    hits = [] if is_lookup else _search(finder, reading)
    sure = exact | _other_spellings(finder, reading) if is_lookup else exact
    hits += _search_among(finder, reading, sure - {hit.id for hit in hits}, dense=not is_lookup)
    passages = []
    candidates = as_candidates(finder, hits)
    for candidate in candidates if pasted else _of_projects(reading, candidates):
        assert candidate.hit
        held = [f"holds {text}" for text, ids in holders.items() if candidate.hit.id in ids]
        held += ["holds the very words"] * (candidate.hit.id in pasted)
        why = (*held, *candidate.why)
        passages.append(replace(candidate, is_exact=bool(held), is_looked_up=is_lookup, why=why))
    return with_features(finder.catalog, finder.index.keywords, reading, passages, holders)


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

    return [candidate for candidate in candidates if not is_firm or is_about(candidate.excerpt)]


def _reasons(hit: Hit) -> tuple[str, ...]:
    return (f"matches {', '.join(hit.matched)}",) if hit.matched else ()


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
                Candidate(keys, CITING_SCORE, excerpt, why=(f"cites {reference.typed}",), is_exact=True)
                for keys in described(excerpt)
                if finder.allows(keys) and (reference.keys or len(reading.keywords) <= WORDS_BESIDE_A_NAME)
            ]
    return best_first(replace(candidate, is_looked_up=True) for candidate in named)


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


def holding_verbatim(finder: Finder, reading: Reading) -> set[int]:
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
