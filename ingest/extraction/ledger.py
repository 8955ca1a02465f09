"""What the rules have established so far in one section. Later rules build on it."""

from collections import defaultdict
from dataclasses import dataclass, field

from changegraph.ingest.extraction.rulebook import Trait
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import LINEAGE, NodeType, Relation

RETIRING = (Relation.DEPRECATES, Relation.REMOVES, Relation.SUPERSEDES)


@dataclass(slots=True)
class Ledger:
    """Integer keys are the numbers of sentences."""

    traits: dict[Trait, set[str]] = field(default_factory=lambda: defaultdict(set))
    joined: dict[tuple[str, str], set[Relation]] = field(default_factory=lambda: defaultdict(set))
    stated: dict[tuple[Relation, int], set[tuple[str, str]]] = field(default_factory=lambda: defaultdict(set))
    retired: dict[int, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))  # APIs, in order
    undone: dict[int, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    reverters: set[str] = field(default_factory=set)
    placed: set[str] = field(default_factory=set)  # the subjects of a lineage relation

    def record(self, subject: str, relation: Relation, target: str, number: int) -> None:
        self.joined[subject, target].add(relation)
        self.stated[relation, number].add((subject, target))
        if relation in LINEAGE:
            self.placed.add(subject)
        if relation is Relation.REVERTS:
            self.undone[number][target] = None
            self.reverters.add(subject)
        if relation in RETIRING and keys.parts_of(target).type is NodeType.API:
            self.retired[number][target] = None
