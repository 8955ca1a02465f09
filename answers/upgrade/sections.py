"""The section that a change belongs in, and the words that put it there."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from changegraph.answers.records.upgrades import Impact
from changegraph.answers.upgrade.statements import Statement, behaviours, subject_of
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Evidence, Excerpt, Node
from changegraph.ontology.remarks import Behaviour, Sign
from changegraph.ontology.vocabulary import Basis, Kind, Relation

_NEEDS = (Relation.REQUIRES_PLATFORM, Relation.REQUIRES_HARDWARE, Relation.UNSUPPORTED_ON)
_DECIDING = (Relation.REMOVES, Relation.DEPRECATES, *_NEEDS)
# Only at the top: deeper down, a folder of that name may be a module that users import.
_BACKSTAGE = re.compile(
    r"(?:tests?|\.?ci|\.circleci|\.github/workflows)/|\.?(?:travis|appveyor|cirrus|gitlab-ci)\."
)
_MARKED = {Kind.BREAKING, Kind.DEPRECATION}


@dataclass(frozen=True, slots=True)
class Account:
    """All that the sources say of one change."""

    node: Node
    excerpts: tuple[Excerpt, ...]
    sentences: tuple[Statement, ...]
    edges: tuple[Edge, ...]
    is_part: bool = False  # only some of its entries

    def having(self, *relations: Relation) -> list[Edge]:
        return [edge for edge in self.edges if edge.relation in relations]

    @property
    def stated(self) -> "Account":
        """Without the edges that rest on a doubtful reading."""
        return replace(self, edges=tuple(edge for edge in self.edges if edge.basis is not Basis.INFERRED))

    @property
    def is_only_a_commit(self) -> bool:
        """A commit message speaks of the project's insides, where release notes speak to its users."""
        return all(keys.parse(excerpt.evidence.source) for excerpt in self.excerpts)

    @property
    def is_backstage(self) -> bool:
        """A commit that touches only the project's tests and CI changes nothing that ships."""
        return self.is_only_a_commit and stays_backstage(self.node)

    @property
    def telling(self) -> tuple[Statement, ...]:
        """Of a commit only the subject counts, since its body reasons about much that did not change."""
        if self.is_only_a_commit and self.excerpts:
            return subject_of(self.excerpts[0])
        return self.sentences


@dataclass(frozen=True, slots=True)
class Verdict:
    section: Impact
    why: str = ""  # empty where the notes themselves say so
    evidence: tuple[Evidence, ...] = ()
    via: tuple[Edge, ...] = ()
    guesses: tuple[Edge, ...] = ()  # the inferred edges, if it rests on nothing else


def stays_backstage(change: Node) -> bool:
    """Whether its files are known, and all are tests or CI."""
    return bool(change.files) and all(map(_BACKSTAGE.match, change.files))


def classify(account: Account) -> Verdict | None:
    if set(account.node.kinds) == {Kind.DOCS} or (
        account.is_backstage and Kind.BREAKING not in account.node.kinds
    ):
        return None
    stated = account.stated
    if (verdict := _first_verdict(stated)) or stated.edges == account.edges:
        return verdict
    guesses = tuple(edge for edge in account.having(*_DECIDING) if edge.basis is Basis.INFERRED)
    verdict = _first_verdict(account) if guesses else None
    return verdict and replace(verdict, why="", via=guesses, guesses=guesses)


def _first_verdict(account: Account) -> Verdict | None:
    return next(filter(None, (test(account) for test in _TESTS)), None)


def says_regression(account: Account) -> bool:
    return any(sentence.says(Sign.REGRESSION) for sentence in account.telling[:1])


def _cited(sentence: Statement, rule: str) -> tuple[Evidence, ...]:
    return (replace(sentence.evidence, rule=rule),)


def _first_evidence(edges: list[Edge]) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(evidence for edge in edges for evidence in edge.evidence[:1]))


def _retires(account: Account) -> bool:
    return any(sentence.says(Sign.RETIREMENT) for sentence in account.telling[:1])


def _public(account: Account, relation: Relation) -> list[Edge]:
    def is_public(edge: Edge) -> bool:
        path = api_path(keys.parts_of(edge.object).name)
        if account.is_only_a_commit and relation is Relation.REMOVES:
            return path[0].startswith("--") or (len(path) > 1 and path[0] == account.node.project)
        return not any(part.startswith("_") and not part.endswith("__") for part in path)

    is_marked = _MARKED & set(account.node.kinds) or _retires(account)
    return [edge for edge in account.having(relation) if is_marked or is_public(edge)]


def _requirement(account: Account) -> Verdict | None:
    """What only a new feature needs takes nothing from those who upgrade."""
    is_breaking = Kind.BREAKING in account.node.kinds
    if account.having(Relation.REMOVES, Relation.DEPRECATES) or (
        is_breaking and account.having(Relation.MODIFIES)
    ):
        return None
    needs = account.having(*_NEEDS)
    for sentence in account.telling[:1] if _MARKED & set(account.node.kinds) else account.telling:
        if sentence.says(Sign.REQUIREMENT) or (needs and sentence.says(Sign.RAISED)):
            return Verdict(Impact.REQUIREMENT, "", _cited(sentence, "raised-requirement"), tuple(needs))
    return None


def _breaking(account: Account) -> Verdict | None:
    removals = _public(account, Relation.REMOVES)
    if Kind.BREAKING in account.node.kinds:
        behaviour = next(behaviours(account.sentences), None)
        evidence = _first_evidence(removals) or (_cited(behaviour[1], "behaviour") if behaviour else ())
        return Verdict(Impact.BREAKING, "", evidence, tuple(account.having(*_NEEDS)))
    if removals or _retires(account):
        return Verdict(Impact.BREAKING, "a removal that is not marked as breaking", _first_evidence(removals))
    return None


def _deprecation(account: Account) -> Verdict | None:
    deprecations = account.having(Relation.DEPRECATES)
    # A commit that names a deprecation mostly copes with another project's.
    if (deprecations or Kind.DEPRECATION in account.node.kinds) and not account.is_only_a_commit:
        return Verdict(Impact.DEPRECATED, "", _first_evidence(deprecations))
    for sentence in account.telling:
        if sentence.says(Sign.DEPRECATION):
            return Verdict(Impact.DEPRECATED, "", _cited(sentence, "deprecation"))
    return None


def _read_as_breaking(account: Account) -> Verdict | None:
    # What it removes is not public, or `_breaking` would have taken it.
    if account.having(Relation.REMOVES) and not account.is_only_a_commit:
        return None
    for sentence in account.telling:
        if sentence.says(Sign.BREAKS):
            return Verdict(
                Impact.BREAKING, "reads as breaking, though not marked so", _cited(sentence, "reader")
            )
    return None


def _behaviour(account: Account) -> Verdict | None:
    if set(account.node.kinds) == {Kind.MAINTENANCE}:
        return None
    for reason, sentence in behaviours(account.telling):
        is_repair = account.having(Relation.FIXES_REGRESSION_OF) or says_regression(account)
        is_internal = reason is Behaviour.RENAME and account.is_only_a_commit
        if not is_internal and not (reason is Behaviour.OTHER and is_repair):
            return Verdict(Impact.BEHAVIOUR, reason.value, _cited(sentence, "behaviour"))
    return None


_TESTS: tuple[Callable[[Account], Verdict | None], ...] = (
    _requirement,
    _breaking,
    _deprecation,
    _behaviour,
    _read_as_breaking,
)
