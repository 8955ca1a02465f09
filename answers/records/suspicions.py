"""What `suspects` returns. All of it is inferred."""

from dataclasses import dataclass

from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import Basis


@dataclass(frozen=True, slots=True)
class Suspect:
    key: str
    confidence: float
    commit: str
    title: str
    date: str
    url: str | None = None
    evidence: tuple[Evidence, ...] = ()  # code that it wrote; `source` is a path in the repository
    basis: Basis = Basis.INFERRED


@dataclass(frozen=True, slots=True)
class Suspects:
    query: str
    key: str | None = None  # of the fix
    title: str = ""
    commit: str | None = None  # the one whose diff was read; line numbers are those of its first parent
    suspects: tuple[Suspect, ...] = ()  # likeliest first
    near: tuple[Suspect, ...] = ()  # the long shots, when no change stands out
    notes: tuple[str, ...] = ()
