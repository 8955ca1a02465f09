"""What is known of hardware, backends and platforms: their names, their families and their order."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from changegraph.ontology.records import Edge
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy_building import build
from changegraph.ontology.taxonomy_concepts import Concept, Spelling, TermMatch, fold
from changegraph.ontology.taxonomy_forms import CAPABILITY_SERIES, read_key
from changegraph.ontology.taxonomy_scanner import Scanner
from changegraph.ontology.taxonomy_turtle import BUNDLED, Description, read_descriptions
from changegraph.ontology.terms import Property
from changegraph.ontology.vocabulary import NodeType, Relation

__all__ = ["UNKNOWN_CARD", "Concept", "Taxonomy", "TermMatch"]

_FILES = ("accelerators.ttl", "processors.ttl", "backends.ttl", "platforms.ttl")
_PREFIXES = {NodeType.HARDWARE: "hw", NodeType.BACKEND: "backend", NodeType.PLATFORM: "platform"}
_LONGEST_BRANDING = 48
_EXACT_TARGET = re.compile(r"\b(?:sm|compute)_?\d{2,3}a\b", re.IGNORECASE)  # runs on that capability alone
_MINIMUM = re.compile(
    r"\b(?:compute|cuda)[ -]capability\b(?!.*\bonly\b)", re.IGNORECASE
)  # as NVIDIA means it
UNKNOWN_CARD = (
    "{} is an unknown card, so what it can run is not known. "
    "Name its architecture instead, such as sm_89 or gfx1101, or describe it in a .ttl file."
)


class Taxonomy:
    """
    >>> taxonomy = Taxonomy.load()
    >>> [match.concept.key for match in taxonomy.scan("Faster on an NVIDIA H100 and on gfx1300")]
    ['hw:h100', 'hw:gfx1300']
    >>> taxonomy.meets("hw:h100", "hw:sm80", ">=")
    True
    """

    def __init__(self, described: Mapping[str, Description]) -> None:
        self._concepts: dict[str, Concept] = {}
        self._children: dict[str, list[str]] = {}
        spellings: list[Spelling] = []
        for key, description in described.items():
            self._concepts[key], its_spellings = build(key, description)
            spellings += its_spellings
            for parent in self._concepts[key].broader:
                self._children.setdefault(parent, []).append(key)
        self._concepts = {key: self._with_backends(concept) for key, concept in self._concepts.items()}
        self._by_alias = {fold(alias): c.key for c in self._concepts.values() for alias in c.aliases}
        self._by_alias.update({fold(key): key for key in self._concepts})
        self._brands = {
            key: {brand.lower() for brand in brands}
            for key, description in described.items()
            if (brands := description.all(Property.BRAND))
        }
        self._scanner = Scanner(spellings, self._concepts)

    @classmethod
    def load(cls, extensions: Sequence[Source] = ()) -> Self:
        """The bundled Turtle and the user's. Raises `SourceError`, with the line, for a bad extension."""
        folder = Path(__file__).parent
        bundled = [Source(name, (folder / name).read_text(encoding="utf-8"), BUNDLED) for name in _FILES]
        return cls(read_descriptions([*bundled, *sorted(extensions, key=lambda source: source.name)]))

    def concepts(self) -> Iterable[Concept]:
        return self._concepts.values()

    def concept(self, key: str) -> Concept | None:
        """By key or alias. An unlisted name of a known form, such as `hw:sm130`, has a concept too."""
        if listed := self._concepts.get(key) or self._concepts.get(self._by_alias.get(fold(key), "")):
            return listed
        form = read_key(key)
        return form and self._complete(form)

    def lookup(self, name: str, type: NodeType | None = None) -> Concept | None:
        """What a person means by a name or key. Without a type, hardware comes first, then backends.

        Asked for a backend, a name such as "H100" gives the one that it implies.
        """
        name = " ".join(name.split())
        found = [self.concept(name), *(self.concept(f"{prefix}:{name}") for prefix in _PREFIXES.values())]
        found += [self._concepts[key] for key in self._scanner.keys_named(name)]
        found += [self.concept(hit.concept.key) for hit in self.scan(name) if hit[:2] == (0, len(name))]
        concepts = [concept for concept in found if concept]
        if type is NodeType.BACKEND:
            concepts += [self._concepts[key] for concept in concepts for key in concept.backends]
        return next((concept for concept in concepts if type in (None, concept.type)), None)

    def scan(self, text: str) -> list[TermMatch]:
        """Every name in the text, in order: whole words, and the longest where names overlap.

        One span may have several meanings ("CUDA" is a backend and a platform). A brand belongs to the
        name that follows it, and settles it: "NVIDIA L4" is one match, and not ambiguous.
        """
        matches: list[TermMatch] = []
        for readings in self._scanner.spans(text):
            branded = [self._branded(text, reading) for reading in readings]
            start = min(match.start for match in branded)
            while matches and matches[-1].end > start:
                matches.pop()
            matches += [match for match in branded if match.start == start]
        return matches

    def ancestors(self, key: str) -> set[str]:
        return set(self._reach(key, self._parents)[1:])

    def descendants(self, key: str) -> set[str]:
        return set(self._reach(key, lambda concept: self._children.get(concept.key, ()))[1:])

    def meets(self, card: str, required: str, bound: str | None = None) -> bool:
        """Whether what needs `required` runs on `card`; with the bound ">=", anything newer will do too.

        Code for one compute capability runs on the later ones of its major version.
        """
        have, need = self.concept(card), self.concept(required)
        if have and need and need.series == CAPABILITY_SERIES and need.rank:
            own = self._ranks(have).get(CAPABILITY_SERIES, 0)
            if not need.key.endswith("x") and need.rank <= own < int(need.rank) + 1:
                return True
        return self._is_within(card, required, bound)

    def bears_on(self, card: str, edge: Edge) -> bool:
        """Whether an edge to a class of hardware holds for this card. A fix for SM80 is none for SM89."""
        said = " ".join(evidence.quote for evidence in edge.evidence)
        if edge.relation is not Relation.REQUIRES_HARDWARE or _EXACT_TARGET.search(said):
            return self._is_within(card, edge.object, edge.bound)
        return self.meets(card, edge.object, edge.bound or (">=" if _MINIMUM.search(said) else None))

    def knows(self, card: str) -> bool:
        """Whether it can tell what this hardware is capable of, and not only who makes it."""
        concept = self.concept(card)
        return bool(concept and (concept.key in self._concepts or self._ranks(concept)))

    def is_placed(self, card: str) -> bool:
        """Whether it is of one generation, so that a requirement can be out of its reach."""
        concept = self.concept(card)
        return bool(concept and self._ranks(concept))

    def _is_within(self, card: str, required: str, bound: str | None) -> bool:
        have, need = self.concept(card), self.concept(required)
        if not have or not need:
            return card == required
        reached = self._reach(have.key, self._capabilities)
        # An unlisted sm107 may be of any architecture, but its number is one of SM10.x.
        families = [f"{c.key[:-1]}x" for c in self._resolved(reached) if c.series == CAPABILITY_SERIES]
        if need.key in reached + families:
            return True
        if not bound or not bound.startswith(">"):
            return False
        ranks = self._ranks(have)
        comparable = (ranks[series] >= rank for series, rank in self._ranks(need).items() if series in ranks)
        return next(comparable, False)

    def _capabilities(self, concept: Concept) -> list[str]:
        # An architecture with one compute capability, such as Hopper, is as good as that capability.
        children = self._children.get(concept.key, ())
        is_synonym = concept.series and len(children) == 1 and self._concepts[children[0]].series
        return [*concept.broader, *concept.supports, *(children if is_synonym else ())]

    def _ranks(self, concept: Concept) -> dict[str, float]:
        """Its place in each series, the most exact first. A family stands where its oldest member does."""
        related = self._resolved(self._reach(concept.key, self._parents))
        if concept.series:
            related += sorted(
                self._resolved(self.descendants(concept.key)), key=lambda c: (c.rank or 0, c.key)
            )
        ranks: dict[str, float] = {}
        for member in related:
            if member.series and member.rank is not None:
                ranks.setdefault(member.series, member.rank)
        return ranks

    @staticmethod
    def _parents(concept: Concept) -> Iterable[str]:
        return concept.broader

    def _resolved(self, keys: Iterable[str]) -> list[Concept]:
        return [concept for key in keys if (concept := self.concept(key))]

    def _reach(self, key: str, steps: Callable[[Concept], Iterable[str]]) -> list[str]:
        """The concept's own key, then all that the steps lead to, nearest first."""
        reached = self._resolved([key])
        seen = {concept.key for concept in reached}
        for concept in reached:
            for following in self._resolved(steps(concept)):
                if following.key not in seen:
                    seen.add(following.key)
                    reached.append(following)
        return [concept.key for concept in reached]

    def _with_backends(self, concept: Concept) -> Concept:
        """A concept that names no backend implies those of its nearest ancestor that does."""
        level = [concept]
        while level:
            if implying := next((member for member in level if member.backends), None):
                return replace(concept, backends=implying.backends)
            parents = dict.fromkeys(key for member in level for key in member.broader)
            found = (self._concepts.get(key) or read_key(key) for key in parents)
            level = [parent for parent in found if parent]
        return concept

    def _complete(self, form: Concept) -> Concept:
        return self._concepts.get(form.key) or self._with_backends(form)

    def _branded(self, text: str, match: TermMatch) -> TermMatch:
        start, end, concept = match
        if concept.type is not NodeType.HARDWARE:
            return match
        if not concept.backends:  # perhaps a bare form
            concept = replace(self._complete(concept), ambiguous=concept.ambiguous)
        before = text[max(0, start - _LONGEST_BRANDING) : start].lower()
        if before.endswith(" "):
            brands = {b for key in self.ancestors(concept.key) for b in self._brands.get(key, ())}
            while brand := max((b for b in brands if _ends_with_word(before, b)), key=len, default=""):
                before = before[: -len(brand) - 1]
                start -= len(brand) + 1
        return TermMatch(start, end, replace(concept, ambiguous=False) if start < match.start else concept)


def _ends_with_word(text: str, word: str) -> bool:
    return text.endswith(f"{word} ") and not text[: -len(word) - 1][-1:].isalnum()
