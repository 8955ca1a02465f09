"""What `make train` prints. Of the test split it shows only figures."""

from collections import Counter
from collections.abc import Mapping, Sequence

from changegraph.ingest.extraction.readings import DEMANDED, READ_RELATIONS, Reader, probability
from changegraph.ontology.vocabulary import Demand, Role
from training.corpus import labels
from training.corpus.loading import Labelled
from training.corpus.sheets import candidates_of
from training.corpus.texts import CHANGELOGS, GENRES
from training.reader.scoring import TELLING, Figures, Outcome, extracted, figures, outcomes
from training.reader.truths import analysed, edges_of, taxonomy

_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def print_corpus(splits: Mapping[str, Sequence[Labelled]]) -> None:
    for name, labelled in splits.items():
        edges = [e for text, own in labelled for e in edges_of(text.passage, own) if not e.is_debatable]
        proposed = sum(bool(edge.object and (edge.is_own or edge.subject)) for edge in edges) / len(edges)
        candidates = sum(len(candidates_of(text.passage, taxonomy())) for text, _ in labelled)
        print(
            f"{name}: {len({text.project for text, _ in labelled})} projects, {len(labelled):,} passages, "
            f"{candidates:,} candidates, {len(edges):,} edges, of which {proposed:.2f} are proposed"
        )
    first, second = labels.read(labels.FIRST), labels.read(labels.SECOND)
    print(f"labelled twice: {len(second)} passages, agreement {labels.agreement(first, second):.3f}")


def print_thresholds(dev: Sequence[Labelled], reader: Reader) -> None:
    scored = _scored(dev, reader)
    print("\ndev, precision / recall (true edges) of the telling relations")
    for threshold in _THRESHOLDS:
        print(f"  from {threshold}: {figures(scored, TELLING, threshold)}")


def print_test(test: Sequence[Labelled], reader: Reader) -> None:
    by_reader = _scored(test, reader)
    for name, scored in (("the reader", by_reader), ("the rules alone", _scored(test, None))):
        print(f"\ntest, {name}")
        for genre in GENRES:
            own = [each for each in scored if each.text.genre == genre]
            print(f"  {genre}: telling {figures(own, TELLING)}, all {figures(own, READ_RELATIONS)}")
    print("\ntest, the reader, by relation")
    for relation in sorted(READ_RELATIONS):
        print(f"  {relation}: {figures(by_reader, {relation})}")
    for demand, measured in _demands(test, reader).items():
        print(f"  asks {demand}: {measured}")


def _scored(labelled: Sequence[Labelled], reader: Reader | None) -> list[Outcome]:
    return [outcome for text, own in labelled for outcome in outcomes(text, own, extracted(text, reader))]


def _demands(labelled: Sequence[Labelled], reader: Reader) -> dict[Demand, Figures]:
    """In the entries of changelogs and guides."""
    entries = [(analysed(text.passage), own) for text, own in labelled if text.genre == CHANGELOGS]
    entries = [(each, own) for each, own in entries if each.passage.role is Role.ENTRY and each.sentences]
    counts: Counter[tuple[str, bool, bool]] = Counter()  # by demand, labelled and found
    for (_, own), read in zip(entries, reader([each for each, _ in entries]), strict=True):
        found = {each.demand for each in read.asked if probability(each.logit) >= DEMANDED}
        debatable = {label.meaning for label in own if label.is_debatable}
        meant = {label.meaning for label in own}
        counts.update((each, each in meant, each in found) for each in Demand if each not in debatable)

    def of(demand: Demand) -> Figures:
        right, missed, wrong = (
            counts[demand, *pair] for pair in ((True, True), (True, False), (False, True))
        )
        return Figures(right / (right + wrong or 1), right / (right + missed or 1), right + missed)

    return {demand: of(demand) for demand in Demand}
