"""Where the user's code names what changed, and which of those lines fail. It is never imported or run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from changegraph.answers.records.upgrades import Certainty, SkippedFile, Use
from changegraph.answers.upgrade.uses.comparison import Fault
from changegraph.answers.upgrade.uses.files import Codebase, Reading
from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.matching import CERTAIN, POSSIBLE, match
from changegraph.answers.upgrade.uses.records import Broken, Failure, Origin, Reference, Target

_LONGEST_LINE = 160


@dataclass
class Search:
    uses: list[list[Use]]  # for each change
    faults: dict[Fault, list[Use]] = field(default_factory=dict)  # what the code shows, and no change tells
    explained: dict[int, set[Fault]] = field(default_factory=dict)  # what it shows of each change
    called: set[int] = field(default_factory=set)  # the changes with a call that is traced to an import
    confirmed: set[str] = field(default_factory=set)
    unconfirmed: set[str] = field(default_factory=set)
    is_imported: bool = False
    skipped: list[SkippedFile] = field(default_factory=list)
    files_read: int = 0


class _Hit(NamedTuple):
    change: int | None
    fault: Fault | None
    name: str
    line: int
    certainty: Certainty
    broken: Broken | None  # set if the line cannot work, unless it is guarded


def search(code: Codebase, targets: Sequence[Sequence[Target]], library: Library) -> Search:
    by_word: dict[str, list[tuple[int, Target]]] = defaultdict(list)
    for change, wanted in enumerate(targets):
        for target in wanted:
            for word in filter(None, (*target.name[-1:], target.keyword)):
                by_word[word].append((change, target))
    found = Search([[] for _ in targets])
    lost = library.comparison.lost_members if library.comparison else {}
    for reading in code.read(library, frozenset({*by_word, *lost}), found.skipped):
        found.files_read += 1
        is_importer = any(library.owns(reference.name[0]) for reference in reading.references)
        found.is_imported |= is_importer
        hits = []
        for reference in reading.references:
            named = by_word.keys() & {*reference.name, *(reference.call.keywords if reference.call else ())}
            wanted_here = list(dict.fromkeys(pair for word in sorted(named) for pair in by_word[word]))
            own = list(_hits(reference, wanted_here, library, is_importer=is_importer))
            _confirm(found, reference, library)
            if reference.call and reference.origin in Origin.resolved():
                found.called.update(hit.change for hit in own if hit.change is not None)
            hits += own
        _record(found, reading, hits, library)
    return found


def in_order(uses: Sequence[Use]) -> tuple[Use, ...]:
    """Those that fail, then the certain ones. A line stands once, or once for each name that fails on it."""
    kept: dict[tuple[str, int | None, int], list[Use]] = {}
    for use in sorted(set(uses), key=lambda use: (not use.fails, use.certainty is POSSIBLE, use)):
        beside = kept.setdefault((use.file, use.cell, use.line), [])
        if not beside or (use.fails and all(use.name != other.name for other in beside)):
            beside.append(use)
    return tuple(use for beside in kept.values() for use in beside)


def _confirm(found: Search, reference: Reference, library: Library) -> None:
    if library.comparison and reference.origin is Origin.IMPORTED and library.owns(reference.name[0]):
        name, is_there = library.comparison.entry_of(reference)
        if name and not reference.is_assigned:
            (found.confirmed if is_there else found.unconfirmed).add(".".join(name))


def _hits(
    reference: Reference, wanted: list[tuple[int, Target]], library: Library, *, is_importer: bool
) -> Iterator[_Hit]:
    comparison = library.comparison
    is_own = reference.origin is Origin.ATTRIBUTE or library.owns(reference.name[0])
    faults = list(comparison.faults(reference, is_importer=is_importer)) if comparison and is_own else []
    told: list[tuple[int, Target, Certainty, int]] = []
    for change, target in wanted:
        spelled = comparison.respelled(reference, target, is_faulty=bool(faults)) if comparison else reference
        if spelled and (hit := match(target, spelled, library, imports_project=is_importer)):
            told.append((change, target, *hit))
    # The change that best tells of a fault takes it: a stated removal before a deprecation, the later first.
    told.sort(key=lambda each: (not each[1].is_removed, each[2] is POSSIBLE, -each[0]))
    taken = set()
    for fault, line in faults:
        teller = next((each for each in told if _tells_of(each[1], fault)), None)
        is_stated = bool(teller and teller[1].is_removed and teller[2] is CERTAIN)
        is_sure = (fault.is_sure or is_stated) and reference.origin in (Origin.IMPORTED, Origin.INSTANCE)
        broken = Broken(reference, (*fault.name, *filter(None, [fault.keyword])), fault.failure)
        taken.add(teller[0] if teller else None)
        yield _Hit(teller and teller[0], fault, fault.api, line, CERTAIN if is_sure else POSSIBLE, broken)
    for change, target, certainty, line in told:
        if change not in taken:
            is_broken = (
                target.is_removed
                and certainty is CERTAIN
                and not faults
                and _may_fail(target, reference, library)
            )
            yield _Hit(
                change, None, str(target), line, certainty, _broken(reference, target) if is_broken else None
            )


def _tells_of(target: Target, fault: Fault) -> bool:
    """A doubtful reading never stands in for what the code shows."""
    if target.is_inferred:
        return False
    if fault.failure is Failure.CALL:
        return fault.keyword is not None and fault.keyword in (target.keyword, *target.name[-1:])
    return (
        target.is_retired and target.keyword is None and (target.is_sure or target.name[-1] == fault.name[-1])
    )


def _may_fail(target: Target, reference: Reference, library: Library) -> bool:
    """Where the code shows no fault, the notes decide only what it cannot show."""
    if reference.origin not in Origin.resolved() or (
        reference.is_assigned and reference.name[-1:] == target.name[-1:]
    ):
        return False
    if not (comparison := library.comparison) or target.value is not None:
        return True
    is_whole = target.keyword is None and library.owns(target.name[0])
    return is_whole and comparison.is_untold(target.name)


def _broken(reference: Reference, target: Target) -> Broken:
    if target.keyword:
        return Broken(reference, (*target.name, target.keyword), Failure.CALL)
    is_module = len(target.name) <= reference.modules and reference.name[0] == target.name[0]
    imported = Failure.MODULE if is_module else Failure.IMPORT
    return Broken(reference, target.name, imported if reference.is_import else Failure.ATTRIBUTE)


def _record(found: Search, reading: Reading, hits: list[_Hit], library: Library) -> None:
    broken = [hit.broken for hit in hits if hit.broken]
    guards = iter(reading.guarded(broken, library) if broken else ())
    for hit in hits:
        is_guarded = bool(hit.broken) and next(guards)
        cell, line = reading.cells[hit.line - 1] if reading.cells else (None, hit.line)
        code = reading.lines[hit.line - 1].strip()[:_LONGEST_LINE]
        use = Use(str(reading.file), cell, line, hit.certainty, hit.name, code, guarded=is_guarded)
        use = replace(use, fails=bool(hit.broken) and hit.certainty is CERTAIN and not is_guarded)
        if hit.change is not None:
            found.uses[hit.change].append(use)
            found.explained.setdefault(hit.change, set()).update(filter(None, [hit.fault]))
        elif hit.fault:
            # An import and an attribute of one name are one matter.
            is_call = hit.fault.failure is Failure.CALL
            matter = hit.fault if is_call else replace(hit.fault, failure=Failure.ATTRIBUTE)
            found.faults.setdefault(matter, []).append(use)
