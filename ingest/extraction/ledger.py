"""What the rules have established so far in one section. Later rules build on it."""

from collections import defaultdict
from dataclasses import dataclass, field

from changegraph.ingest.extraction.rulebook import RELAPSE, REPORT, Trait
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import LINEAGE, Kind, NodeType, Relation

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
    attached: set[str] = field(default_factory=set)  # their objects too
    errands: set[str] = field(default_factory=set)  # reverts and backports, which nothing builds on
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)  # what each follow-up follows
    lineage: set[Relation] = field(default_factory=set)  # the kinds of it that have been stated
    repairs: set[str] = field(default_factory=set)  # the changes that fix a regression or close an issue
    closed: set[str] = field(default_factory=set)
    outgoing: set[str] = field(default_factory=set)  # the APIs deprecated or removed

    def is_sound_fix(self, key: str) -> bool:
        """Harm told beside a fix is mostly what it mends."""
        return key in self.traits[Kind.FIX] and key not in self.traits[RELAPSE]

    def record(self, subject: str, relation: Relation, target: str, number: int) -> None:
        self.joined[subject, target].add(relation)
        self.stated[relation, number].add((subject, target))
        if relation in LINEAGE:
            self.lineage.add(relation)
            self.placed.add(subject)
            self.attached.update((subject, target))
            self.traits[REPORT] -= {subject, target}
        if relation in (Relation.REVERTS, Relation.BACKPORTS):
            self.errands.add(subject)
        if relation in (Relation.CLOSES, Relation.FIXES_REGRESSION_OF):
            self.repairs.add(subject)
        if relation is Relation.CLOSES:
            self.closed.add(target)
        if relation is Relation.FOLLOWS_UP:
            self.origins[subject] = (target,)
        if relation in (Relation.DEPRECATES, Relation.REMOVES):
            self.outgoing.add(target)
        if relation is Relation.REVERTS:
            self.undone[number][target] = None
            self.reverters.add(subject)
        if relation in RETIRING and keys.parts_of(target).type is NodeType.API:
            self.retired[number][target] = None
