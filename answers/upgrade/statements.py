"""The sentences on one change, with what extraction found each of them to say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.language.quotes import plain
from changegraph.ontology.records import Evidence, Excerpt
from changegraph.ontology.remarks import Behaviour, Remark, Sign
from changegraph.ontology.vocabulary import Role

_NUMBER = re.compile(r"#(\d+)")


@dataclass(frozen=True, slots=True)
class Statement:
    remark: Remark
    evidence: Evidence

    @property
    def text(self) -> str:
        return plain(self.evidence.quote)

    @property
    def before_advice(self) -> str:
        """Its text, up to where it turns to the way out."""
        advice = self.remark.advice
        return self.text if advice is None else plain(self.evidence.quote[: advice - self.remark.start])

    def says(self, sign: Sign) -> bool:
        return sign in self.remark.signs


def on_change(excerpts: Iterable[Excerpt], key: str) -> Iterator[Statement]:
    """Prose that describes several changes has sentences on each of the others, which are left out."""
    for excerpt in excerpts:
        for statement in _of(excerpt, subject=False):
            numbers = _NUMBER.findall(statement.evidence.quote)
            if excerpt.role is Role.ENTRY or not numbers or key.rpartition("#")[2] in numbers:
                yield statement


def subject_of(commit: Excerpt) -> tuple[Statement, ...]:
    return tuple(_of(commit, subject=True))


def _of(excerpt: Excerpt, *, subject: bool) -> Iterator[Statement]:
    whole = excerpt.evidence
    for remark in excerpt.remarks:
        if (Sign.SUBJECT in remark.signs) is subject:
            yield Statement(remark, replace(whole, quote=whole.quote[remark.start : remark.end]))


def behaviours(said: Sequence[Statement]) -> Iterator[tuple[Behaviour, Statement]]:
    """Each reason to think that behaviour changed, with its sentence; the weightiest first."""
    return ((reason, each) for reason in Behaviour for each in said if reason in each.remark.behaviours)


def deadline(said: Iterable[Statement]) -> tuple[str, Statement] | None:
    """A version beats "a future release"."""
    found = ((each.remark.deadline, each) for each in said if each.remark.deadline)
    return min(found, key=lambda item: not any(map(str.isdigit, item[0])), default=None)
