"""Looking at a generation as a whole: its sources, its counts, its soundness, and how a line was read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from changegraph.decoding import printable_name
from changegraph.errors import InputError
from changegraph.graph.lookup import find
from changegraph.ontology.claims import Explanation
from changegraph.ontology.records import Coverage
from changegraph.ontology.sources import Source
from changegraph.workspace.gathering import matching_names
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.reports import SourceSummary, Stats, Validation
from changegraph.workspace.stored_sources import listed_name


def stats(layout: Layout, generation: Generation) -> Stats:
    manifest, catalog = generation.manifest, generation.catalog
    return Stats(
        workspace=str(layout.root),
        format=manifest.format,
        generation=generation.number,
        model=manifest.model,
        sources=len(generation.sources.listing()),
        passages=manifest.passages,
        triples=manifest.triples,
        vectors=manifest.vectors,
        pending=manifest.pending,
        nodes=catalog.counts("nodes", "type"),
        edges=catalog.counts("edges", "relation"),
        rules_only=manifest.rules_only,
    )


def source_summaries(generation: Generation) -> tuple[SourceSummary, ...]:
    covered = {coverage.source: coverage for coverage in generation.catalog.coverage}
    listed = (
        covered.get(name) or Coverage(name, kind) for name, kind in generation.sources.listing().items()
    )
    return tuple(map(_summary, listed))


def names_read(sources: Iterable[Source]) -> Counter[str]:
    """Each repository with the number of its records, and each file. A clone's changelogs stand beside it."""
    read: Counter[str] = Counter()
    for source in sources:
        is_record = source.origin and source.kind in ("commit", "github")
        read[listed_name(source) if is_record else source.name] += bool(is_record)
    return read


def understood(generation: Generation, read: Mapping[str, int]) -> tuple[SourceSummary, ...]:
    return tuple(
        _summary(replace(each, entries=each.entries or read[each.source]))
        for each in generation.catalog.coverage
        if each.source in read
    )


def _summary(c: Coverage) -> SourceSummary:
    return SourceSummary(c.source, c.format, c.projects, c.releases, c.known_until, c.cut_off, c.entries)


def validation(generation: Generation) -> Validation:
    from changegraph.graph.validation import violations

    problems = [str(fault) for fault in generation.damage(thorough=True)] or violations(
        generation.built_store(thorough=True)
    )
    return Validation(not problems, tuple(problems))


def explanations(layout: Layout, generation: Generation, name: str, line: int) -> tuple[Explanation, ...]:
    from changegraph.ingest.extraction import explain
    from changegraph.ingest.pipeline import fitted_reader, read_source
    from changegraph.workspace.reading import Reading, find_reader

    stored = generation.sources
    source = stored.get(printable_name(name))
    if not source:
        found = matching_names(name, layout.base, list(stored.listing()))
        source = stored.get(found[0]) if len(found) == 1 else None
    if not source or source.kind == "taxonomy":
        raise InputError(f"'{name}' is not one document. Name it as an edge's evidence does.")
    has_reader, _ = find_reader(Reading.AS_BEFORE, was_rules_only=generation.manifest.rules_only)
    reader = fitted_reader if has_reader else None
    explained = explain(read_source(source), generation.catalog.taxonomy, reader, line)
    if not explained:
        raise InputError(
            f"No passage holds {source.name}:{line}; it may be a heading or a blank. "
            "Give a line of an entry or paragraph."
        )
    return tuple(_with_node_keys(generation, explanation) for explanation in explained)


def _with_node_keys(generation: Generation, explanation: Explanation) -> Explanation:
    """Extraction's names for things give way to the keys that `show` and `unlink` take."""
    catalog, at = generation.catalog, explanation.passage
    described = [key for excerpt in catalog.excerpts_at(at.source, at.line) for key in excerpt.keys]

    def nodes(written: str) -> list[str]:
        prefix, _, rest = written.partition(":")
        shortened = f"{prefix}:{rest.partition('/')[2]}" if "/" in rest.partition(":")[0] else written
        found = find(catalog, written) or find(catalog, shortened)
        return found[:1] or (described if prefix == "entry" else []) or [written]

    claims = tuple(
        replace(claim, subject=subject, object=target)
        for claim in explanation.claims
        for subject in nodes(claim.subject)
        for target in nodes(claim.object)
    )
    return replace(explanation, claims=claims)
