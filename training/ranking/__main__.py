"""Build the workspaces, fit on train, choose the thresholds on dev, write the weights, and report."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from changegraph.answers.questions import glossary
from changegraph.answers.weights import HOPS, RANK, SILENCE, WEIGHTS_FILE, Linear, model_name
from training.corpus.projects import DEV, TEST, TRAIN
from training.ranking.asking import BY_KEYWORDS, WITH_VECTORS, fit_rank, fit_silence, propose
from training.ranking.cases import cases_of
from training.ranking.crowd import in_a_crowd
from training.ranking.glossary import gains
from training.ranking.hops.cases import hop_cases
from training.ranking.hops.reporting import answers, hop_table
from training.ranking.hops.weighing import fit_hops
from training.ranking.hops.workspaces import LinkedWorkspaces
from training.ranking.peer import with_txtai
from training.ranking.reporting import asked, table
from training.ranking.threads import fit_members
from training.ranking.topics import SETS_FILE, topics_of
from training.ranking.workspaces import Workspaces

WEIGHTS = Path(__file__).resolve().parents[2] / "data" / WEIGHTS_FILE


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.ranking", description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds OWNER+NAME/repo")
    parser.add_argument("--keep", type=Path, required=True, help="build the workspaces here, and reuse them")
    parser.add_argument("--no-fit", action="store_true", help="report on the shipped weights")
    parser.add_argument("--split", choices=(DEV, TEST), default=DEV, help="the one to report on")
    parser.add_argument("--keywords-alone", action="store_true", help="report as if there were no vectors")
    parser.add_argument("--model", help="report with this encoder; needs --no-fit")
    parser.add_argument("--glossary", action="store_true", help="report what each of its rows gains")
    parser.add_argument("--txtai", action="store_true", help="report on txtai, which must be installed")
    parser.add_argument("--crowd", action="store_true", help="report on a workspace of 50,000 passages")
    options = parser.parse_args()
    if options.model and not options.no_fit:
        parser.error("The weights are fitted with the default model. Add --no-fit.")
    workspaces = Workspaces(options.keep, options.clones, options.model)
    if not options.no_fit:
        models = {name: model._asdict() for name, model in fitted(workspaces)}
        WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")
    if options.glossary:
        gained = gains(workspaces, [*cases_of(workspaces, TRAIN), *cases_of(workspaces, DEV)])
        print(*(f"{gained.get(row, 0):+.2f}  {row}" for row in glossary.rows()), sep="\n")
        return

    cases = cases_of(workspaces, options.split)
    if options.txtai or options.crowd:
        print(*table((with_txtai if options.txtai else in_a_crowd)(workspaces, cases)), sep="\n")
        return
    outcomes = (
        asked(case.finder(workspaces, has_vectors=not options.keywords_alone), case) for case in cases
    )
    print(*table(outcomes), sep="\n")
    linked = LinkedWorkspaces.beside(workspaces)
    hops = answers(linked, hop_cases(linked, options.split), has_vectors=not options.keywords_alone)
    print("", *hop_table(hops), sep="\n")
    if not options.keywords_alone:
        scores = [topic.f1(topic.traced()) for topic in topics_of(workspaces, options.split)]
        print(f"\nTraces: mean F1 {fmean(scores):.3f} on {len(scores)} topics")
        scores = [each.f1(each.listed()) for each in topics_of(workspaces, options.split, SETS_FILE)]
        print(f"Sets: mean F1 {fmean(scores):.3f} on {len(scores)} questions")


def fitted(workspaces: Workspaces) -> Iterator[tuple[str, Linear]]:
    cases = [cases_of(workspaces, split) for split in (TRAIN, DEV)]
    for has_vectors, tolerance in ((True, WITH_VECTORS), (False, BY_KEYWORDS)):
        train, dev = (
            [propose(case.finder(workspaces, has_vectors=has_vectors), case) for case in split]
            for split in cases
        )
        rank = fit_rank(train, dev, tolerance)
        yield model_name(RANK, has_vectors=has_vectors), rank
        hops = fit_hops(workspaces, cases[0], rank, has_vectors=has_vectors)
        yield model_name(HOPS, has_vectors=has_vectors), hops
        yield (
            model_name(SILENCE, has_vectors=has_vectors),
            fit_silence(workspaces, rank, train, dev, tolerance),
        )
        yield from fit_members(workspaces, has_vectors=has_vectors)


if __name__ == "__main__":
    main()
