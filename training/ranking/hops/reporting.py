"""What `ask` itself makes of the hop questions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from changegraph.answers.ask import ask
from changegraph.answers.records.results import Answer
from training.ranking.cases import Case
from training.ranking.hops.workspaces import LinkedWorkspaces
from training.ranking.reporting import FIRST_FEW, Outcome


def answers(
    workspaces: LinkedWorkspaces, cases: Iterable[Case], *, has_vectors: bool = True
) -> Iterator[tuple[Case, Answer]]:
    for case in cases:
        finder = case.finder(workspaces, has_vectors=has_vectors)
        yield case, ask(finder.catalog, finder.index, case.question)


def hop_table(answered: Iterable[tuple[Case, Answer]]) -> Iterator[str]:
    """A line is wrong if it stands above a wrong result. Declining counts as saying that there is no edge."""
    groups = defaultdict(list)
    for case, answer in answered:
        outcome = Outcome(case, [result.keys for result in answer.results])
        is_denied = not answer.results or any("edge is recorded" in note for note in answer.notes)
        is_first = outcome.is_within(1)
        row = (outcome.is_within(FIRST_FEW), is_first, bool(answer.answer) and not is_first, is_denied)
        groups[case.group].append(row)
        groups[f"{case.group.partition(':')[0]}: all"].append(row)
    yield "| Hop questions | Count | In the first five | First | Wrong line | Says there is no edge |"
    yield "|---|---|---|---|---|---|"
    for group, rows in sorted(groups.items()):
        shares = " | ".join(f"{fmean(column):.3f}" for column in zip(*rows, strict=True))
        yield f"| {group} | {len(rows)} | {shares} |"
