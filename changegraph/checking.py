"""`check`: fetch the packages that moved, read them into a graph in the user's cache, and judge each."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from changegraph.answers.check.moves import Move, find_moves
from changegraph.answers.check.project import Project
from changegraph.answers.check.verdicts import Judge
from changegraph.answers.records.checks import Check, PackageCheck, Verdict
from changegraph.answers.upgrade import survey
from changegraph.answers.upgrade.uses.files import Codebase
from changegraph.cache import cache_folder
from changegraph.errors import ChangegraphError, InputError, WorkspaceError
from changegraph.ingest.gathered import Gathered, Progress
from changegraph.ingest.packages.shelf import READING, Shelf
from changegraph.ontology import versions
from changegraph.ontology.packages import Listing, Package
from changegraph.workspace import stages
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout

_DOWNLOADS_AT_ONCE = 6
_LISTING_SECONDS = 600
_GRAPH_SECONDS = 7 * 24 * 3600


class _Fetched(NamedTuple):
    move: Move  # with the versions as the index spells them
    listing: Listing
    ends: tuple[str, str]


def check(path: Path, base: str | None, to: Sequence[str], progress: Progress) -> Check:
    moves = find_moves(path, base, to)
    project = Project(moves.read)
    if not moves.found:
        return Check((), tuple(moves.notes), moves.base)
    code = Codebase([moves.code], is_project=True)
    judge = Judge(project, moves.folder, code)
    with closing(Shelf(moves.folder.resolve(), _LISTING_SECONDS)) as shelf:
        checking = _Checking(shelf, judge, code, progress)
        results = list(checking.results(moves.found))
    results.sort(key=lambda each: (list(Verdict).index(each.verdict), each.name, each.from_ or ""))
    idle = (
        f"The ignore list's entry for {each.package} ({each.reason}) matches nothing."
        for each in project.exemptions
        if each not in judge.used and any(each.concerns(move.package, move.after) for move in moves.found)
    )
    return Check(tuple(results), tuple(dict.fromkeys((*moves.notes, *shelf.warnings, *idle))), moves.base)


class _Checking:
    def __init__(self, shelf: Shelf, judge: Judge, code: Codebase, progress: Progress) -> None:
        self._shelf, self._judge, self._code, self._progress = shelf, judge, code, progress
        self._code_of = cache(shelf.code)

    def results(self, moves: list[Move]) -> Iterator[PackageCheck]:
        yield from (self._judge.unknown(move, f"it {move.obstacle}") for move in moves if move.obstacle)
        wanted, fetched = [move for move in moves if not move.obstacle], []
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
            for done, each in enumerate(threads.map(self._fetch, wanted), 1):
                self._progress("Fetching", done, len(wanted))
                if isinstance(each, PackageCheck):
                    yield each
                else:
                    fetched.append(each)
        if fetched:
            generation, names = self._graph(fetched)
            for done, each in enumerate(fetched, 1):
                yield self._judged(generation, names[each.move.package], each)
                self._progress("Checking", done, len(fetched))

    def _fetch(self, move: Move) -> _Fetched | PackageCheck:
        package = move.package
        try:
            (_, before), (listing, after) = (self._shelf.version(package, end) for end in move[1:3])
            move = move._replace(before=before, after=after)
            if before == after:
                same = self._judge.unknown(move, "this is the version in use")
                return replace(same, verdict=Verdict.CLEAR, highest_safe=after)
            for version in (before, after):
                self._code_of(package, version)
            self._shelf.notes(package, after)
        except ChangegraphError as error:
            return self._judge.unknown(move, str(error))
        if listing.latest and versions.order(listing.latest) > versions.order(after):
            try:  # only later notes tell of the regressions of this version
                self._shelf.notes(package, listing.latest)
            except ChangegraphError as error:
                self._shelf.warnings.append(f"Later fixes of {package.name} are unknown. {error}")
                listing = replace(listing, latest=after)
        return _Fetched(move, listing, (before, after))

    def _graph(self, fetched: list[_Fetched]) -> tuple[Generation, dict[Package, str]]:
        """One for these very packages, kept for the next run; and the project that each goes by in it."""
        groups: dict[Package, list[_Fetched]] = {}
        for each in fetched:
            groups.setdefault(each.move.package, []).append(each)
        names = {package: package.project for package in groups}
        clashing = {package for package in groups if list(names.values()).count(package.project) > 1}
        names |= {package: f"{package.ecosystem}-{package.project}" for package in clashing}
        lost = {
            p: sorted({name for each in group for name in self._lost(each)}) for p, group in groups.items()
        }
        told = [
            (self._shelf.place(p), each.ends, each.listing, lost[p])
            for p in sorted(groups)
            for each in groups[p]
        ]
        identity = repr((told, stages.current(), READING))
        layout = Layout(cache_folder() / "checks" / hashlib.sha256(identity.encode()).hexdigest()[:16])
        try:
            if layout.published() and not (kept := Generation.newest(layout)).damage():
                return kept, names
        except WorkspaceError:
            shutil.rmtree(layout.root)
        self._build(layout, [self._gathered(group, names[p], lost[p]) for p, group in groups.items()])
        return Generation.newest(layout), names

    def _lost(self, each: _Fetched) -> set[str]:
        package = each.move.package
        uses = self._judge.faults(package, *(self._code_of(package, end) for end in each.ends))
        return {use.name.rpartition(".")[2] for use in uses}

    def _gathered(self, group: list[_Fetched], name: str, lost: list[str]) -> Gathered:
        from changegraph.ingest.packages.gathering import package_sources
        from changegraph.ingest.packages.trimming import Scope

        package, listing = group[0].move.package, group[0].listing
        read = sorted({end for each in group for end in each.ends}, key=versions.order)
        newest = max(group[0].ends[1], listing.latest or "0", key=versions.order)
        notes = [
            n
            for version in {newest, *(each.ends[1] for each in group)}
            for n in self._shelf.notes(package, version)
        ]
        order = versions.order
        within = [
            each for each in listing.published if order(read[0]) <= order(each.version) <= order(read[-1])
        ]
        codes = [self._code_of(package, version) for version in read]
        kept = Scope(read[0], read[-1], lost).trimmed(notes)
        return Gathered(tuple(package_sources(replace(listing, published=within), codes, kept, name)))

    def _build(self, layout: Layout, packages: list[Gathered]) -> None:
        from changegraph.workspace.editing import editing
        from changegraph.workspace.reading import Reading

        for other in layout.base.glob("*"):
            with suppress(OSError):
                if time.time() - other.stat().st_mtime > _GRAPH_SECONDS:
                    shutil.rmtree(other)
        with editing(layout, self._progress) as edit:
            for gathered in packages:
                edit.add(gathered)
            edit.commit(embed=False, reading=Reading.RULES_ONLY)

    def _judged(self, generation: Generation, name: str, each: _Fetched) -> PackageCheck:
        move, code_at = each.move, partial(self._code_of, each.move.package)
        try:
            surveyed = survey(
                generation.catalog,
                generation.sources.get,
                name,
                *each.ends,
                code=self._code,
                may_go_back=True,
            )
        except InputError as error:
            return self._judge.unknown(move, str(error))
        result = self._judge.judged(move, surveyed, each.listing, [code_at(end).runtime for end in each.ends])
        if result.verdict is Verdict.BREAKS and result.report:
            try:
                return replace(
                    result, highest_safe=self._judge.highest_safe(move, result.report, each.listing, code_at)
                )
            except ChangegraphError as error:
                self._shelf.warnings.append(
                    f"The highest safe version of {move.package.name} is unknown. {error}"
                )
        return result
