"""Where the user's code names what changed. The code is read, and never imported or run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from changegraph.answers.records.upgrades import Certainty, SkippedFile, Use
from changegraph.answers.upgrade.uses.files import find_files, read
from changegraph.answers.upgrade.uses.matching import match
from changegraph.answers.upgrade.uses.records import Target

_LONGEST_LINE = 160


@dataclass(frozen=True, slots=True)
class Search:
    uses: tuple[tuple[Use, ...], ...]  # for each change; the certain ones first
    files_read: int
    skipped: tuple[SkippedFile, ...]


def search(paths: Iterable[Path], targets: Sequence[Sequence[Target]], packages: frozenset[str]) -> Search:
    by_word: dict[str, list[tuple[int, Target]]] = defaultdict(list)
    for change, wanted in enumerate(targets):
        for target in wanted:
            for word in filter(None, (*target.name[-1:], target.keyword)):
                by_word[word].append((change, target))
    words = frozenset(by_word)
    skipped: list[SkippedFile] = []
    found: list[dict[tuple[Path, int], Use]] = [{} for _ in targets]
    files_read = 0
    for file in find_files(paths, skipped):
        if not (reading := read(file, words, skipped)):
            continue
        files_read += 1
        imports_project = any(reference.name[0] in packages for reference in reading.references)
        for reference in reading.references:
            named = words.intersection(
                (*reference.name, *(reference.call.keywords if reference.call else ()))
            )
            for change, target in (pair for word in sorted(named) for pair in by_word[word]):
                hit = match(target, reference, packages, imports_project=imports_project)
                if hit and (hit[0] is Certainty.CERTAIN or (file, hit[1]) not in found[change]):
                    certainty, at = hit
                    cell, line = reading.cells[at - 1] if reading.cells else (None, at)
                    code = reading.lines[at - 1].strip()[:_LONGEST_LINE]
                    found[change][file, at] = Use(str(file), cell, line, certainty, str(target), code)
    uses = tuple(
        tuple(sorted(places.values(), key=lambda use: (use.certainty is Certainty.POSSIBLE, use)))
        for places in found
    )
    return Search(uses, files_read, tuple(skipped))
