"""What `ask` itself makes of the questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from changegraph.answers.ask import ask
from changegraph.answers.finding.matches import Finder
from training.ranking.cases import Case

FIRST_FEW = 5


class Outcome(NamedTuple):
    case: Case
    shown: Sequence[Collection[str]]  # the keys of each result

    def is_within(self, places: int) -> bool:
        return any(not self.case.answers.isdisjoint(keys) for keys in self.shown[:places])


def asked(finder: Finder, case: Case, without: Collection[str] = (), *, rerank: bool = False) -> Outcome:
    answer = ask(finder.catalog, finder.index, case.question, without=without, rerank=rerank)
    return Outcome(case, [result.keys for result in answer.results])


def table(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """A declined question counts as a miss."""
    groups = defaultdict(list)
    for outcome in outcomes:
        has_answer = bool(outcome.case.answers)
        groups[not has_answer, outcome.case.group].append(outcome)
        groups[not has_answer, "~all"].append(outcome)
    yield "| Questions | Count | In the first five | First | Declined | Results shown |"
    yield "|---|---|---|---|---|---|"
    for (has_none, group), own in sorted(groups.items()):
        found = [f"{fmean(each.is_within(places) for each in own):.3f}" for places in (FIRST_FEW, 1)]
        cells = [
            ("No answer: " if has_none else "") + group.lstrip("~"),
            str(len(own)),
            *(["", ""] if has_none else found),
            f"{fmean(not each.shown for each in own):.3f}",
            f"{fmean(len(each.shown) for each in own):.1f}",
        ]
        yield f"| {' | '.join(cells)} |"
