"""One change to a workspace: edit its sources or corrections under the lock, then commit."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from changegraph.embeddings.encoders import DEFAULT_MODEL
from changegraph.ingest.gathered import Gathered, Progress
from changegraph.ontology.claims import Correction
from changegraph.workspace import corrections, stages
from changegraph.workspace.collector import young_garbage_only
from changegraph.workspace.executors import Executors
from changegraph.workspace.generation import Generation
from changegraph.workspace.inspection import names_read, stats, understood
from changegraph.workspace.location import Layout
from changegraph.workspace.publishing import replace_text, writing
from changegraph.workspace.reading import Reading, find_reader
from changegraph.workspace.recovery import last_state
from changegraph.workspace.reports import Update
from changegraph.workspace.stored_sources import EditedSources, StoredSources, listed_name

_LOCAL = Executors()


@contextmanager
def editing(layout: Layout, progress: Progress) -> Iterator["Edit"]:
    with writing(layout, lambda: progress("Waiting for another writer", 0, 0)), young_garbage_only():
        yield Edit(layout, progress)


class Edit:
    def __init__(self, layout: Layout, progress: Progress) -> None:
        self._layout = layout
        self._progress = progress
        last = last_state(layout)
        self._warnings = list(last.warnings)
        self._generation, self._model = last.generation, last.model
        stored = StoredSources(last.sources) if last.sources else None
        self._listed = set(stored.listing() if stored else ())
        self._spent: list[Path] = []
        self._named: set[str] = set()
        self._saved_corrections = self._corrections = corrections.read_text(layout.corrections)
        self.sources = EditedSources(stored)

    def add(self, gathered: Gathered) -> None:
        self.remove(gathered.gone)
        for source in gathered.sources:
            self.sources.put(source.name, source)
        self._named.update(map(listed_name, gathered.sources))
        self._warnings += gathered.warnings
        self._spent += gathered.spent

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self.sources.put(name, None)

    def correct(self, correction: Correction) -> None:
        self._corrections = corrections.with_correction(
            self._corrections, correction, self._layout.corrections.name
        )

    def commit(
        self,
        *,
        embed: bool,
        reading: Reading = Reading.AS_BEFORE,
        model: str | None = None,
        force: bool = False,
        executors: Executors = _LOCAL,
    ) -> Update:
        """Publish what changed. The graph comes first, so that it answers while the vectors fill in."""
        generation, self._generation = self._generation, None  # while held, it cannot be cleared away
        model = model or self._model or DEFAULT_MODEL
        changed = set(self.sources.changes)
        touched, read = self._touched(), names_read(filter(None, self.sources.changes.values()))
        is_due = force or bool(changed) or not generation or not self._is_current(generation, model)
        was_rules_only = bool(generation and generation.manifest.rules_only)
        has_reader = False
        if is_due or was_rules_only:
            has_reader, missing = find_reader(reading, was_rules_only=was_rules_only)
            self._warnings += missing
        if is_due or has_reader or not generation:
            from changegraph.workspace.building import Recipe, build_graph

            file_name = self._layout.corrections.name
            parsed = corrections.parse(self._corrections, file_name)
            checksum = corrections.checksum(self._corrections)
            if self._corrections != self._saved_corrections:
                replace_text(self._layout.corrections, self._corrections)
            recipe = Recipe(self.sources, parsed, checksum, model, has_reader)
            generation, warnings = build_graph(
                self._layout, recipe, None if force else generation, self._progress, executors.extraction
            )
            for name, said in warnings.items():
                if force or name in changed or name == file_name:
                    self._warnings += said
        for download in self._spent:
            download.unlink(missing_ok=True)
        with suppress(OSError):  # another fetch is unfinished, or there was none
            self._layout.downloads.rmdir()
        if embed and generation.manifest.pending:
            from changegraph.workspace.indexing import fill_vectors

            generation, failures = fill_vectors(self._layout, generation, self._progress, executors.embedding)
            self._warnings += failures
        return self._report(generation, touched, read)

    def _is_current(self, generation: Generation, model: str) -> bool:
        built = generation.manifest
        wanted = (stages.current(), model, corrections.checksum(self._corrections))
        return (built.stages, built.model, built.corrections) == wanted and not generation.damage()

    def _touched(self) -> set[str]:
        edited = (source or self.sources.replaced[name] for name, source in self.sources.changes.items())
        return {listed_name(source) for source in edited if source}

    def _report(self, generation: Generation, touched: set[str], read: Mapping[str, int]) -> Update:
        before, after = self._listed, generation.sources.listing().keys()
        return Update(
            stats(self._layout, generation),
            added=tuple(sorted(after - before)),
            updated=tuple(sorted(touched & before & after)),
            unchanged=tuple(sorted(self._named - touched)),
            removed=tuple(sorted(before - after)),
            warnings=tuple(dict.fromkeys(self._warnings)),
            read=understood(generation, read),
        )
