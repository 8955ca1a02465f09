"""What an edit changes in the graph, found by resolving only the sources around it, before and after.

The *moved* tags are those of the edited sources, and all that are joined to them. Only what bears one can
change. Every source with such a tag is resolved, and so is every source with a tag that stands in one claim
or excerpt with them: whatever changes is then resolved in full. Further out some things are resolved from
too few sources, but alike both times, so they cancel. What an edited piece states never cancels, since its
texts have new addresses.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from changegraph.graph.archive import Archive, Position, codec, in_order
from changegraph.graph.catalog.writing import numbered
from changegraph.graph.resolution import Resolution, reach
from changegraph.graph.resolution.edges import claim_of
from changegraph.graph.resolution.nodes import ends_of
from changegraph.ontology import keys
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.records import Coverage, Edge, Excerpt
from changegraph.ontology.taxonomy import Taxonomy

Record = TypeVar("Record", Edge, Excerpt, Coverage)


@dataclass(frozen=True)
class Difference:
    gone_edges: Sequence[Edge]
    new_edges: Sequence[Edge]
    gone_excerpts: Sequence[Excerpt]
    new_excerpts: Sequence[Excerpt]
    gone_coverage: Sequence[Coverage]
    new_coverage: Sequence[Coverage]
    touched: set[str]  # the keys of the nodes that may have come, gone or changed
    after: Resolution  # right about those nodes and the warnings, and no more


def find_difference(
    archive: Archive,
    corrections: tuple[Sequence[Correction], Sequence[Correction]],
    outdated: Iterable[str],
    taxonomy: Taxonomy,
    most_pieces: int,
) -> Difference | None:
    """None if the edit that `archive` has settled renames a project, or reaches too many pieces.

    `corrections` are those before and after. The changes in `outdated` are resolved again in any case.
    """
    decoded = cache(codec.decode)

    def summaries(families: set[str]) -> list[list[Extraction]]:
        return [list(map(decoded, side)) for side in archive.summaries(families)]

    edited = [*archive.removed.values(), *archive.added.values()]
    families = set[str]().union(*map(reach.families_moved, edited))
    releases = _moved_releases(summaries(families), taxonomy)
    if releases is None:
        return None

    around = _Surroundings(archive, most_pieces)
    seeds = [*edited, *around.load(archive.pieces_with(map(reach.release_tag, releases)))]
    corrected = tuple(claim_of(each) for side in corrections for each in side)
    tags = (*map(reach.local_tags, seeds), *map(reach.claim_tags, corrected))
    moved = around.close(set[str]().union(*tags, filter(None, map(reach.change_tag, outdated))))
    stated = (tags for each in around.unedited.values() for tags in reach.stated_tags(each))
    around.close(set[str]().union(*(tags for tags in stated if not tags.isdisjoint(moved))))
    if around.is_too_wide:
        return None

    loaded = (*around.unedited.values(), Extraction(Coverage("", ""), claims=corrected))
    families = families.union(*map(reach.families_needed, loaded))
    # The coverage of a source is made of all its parts, which may name yet other projects.
    parts = {each.coverage for side in summaries(families) for each in side}
    whole = (Extraction(part) for part in parts if keys.source(part.source) in families)
    old, new = (
        Resolution([*in_order(around.unedited | own), *summarised], taxonomy, obeyed)
        for own, summarised, obeyed in zip(
            (archive.removed, archive.added),
            summaries(families.union(*map(reach.families_needed, whole))),
            corrections,
            strict=True,
        )
    )
    return _compare(old, new, moved)


class _Surroundings:
    def __init__(self, archive: Archive, most_pieces: int) -> None:
        self._archive = archive
        self._most_pieces = most_pieces
        self._held = {number for *_, number in archive.added}
        self._joined: dict[str, set[str]] = defaultdict(set)
        self._closed: set[str] = set()
        self.unedited: dict[Position, Extraction] = {}
        self.is_too_wide = False
        self._note_joins([*archive.removed.values(), *archive.added.values()])

    def load(self, ids: set[int]) -> list[Extraction]:
        """The extractions of the pieces that are not here yet."""
        wanted = ids - self._held
        self.is_too_wide |= len(wanted) + len(self.unedited) > self._most_pieces
        loaded = {} if self.is_too_wide else self._archive.extractions(wanted)
        self._held |= wanted
        self.unedited |= loaded
        self._note_joins(loaded.values())
        return list(loaded.values())

    def close(self, tags: set[str]) -> set[str]:
        """Load every piece with one of these tags or with one joined to it. Returns all such tags so far."""
        while tags := tags - self._closed:
            self._closed |= tags
            self.load(self._archive.pieces_with(tags))
            tags = {other for tag in tags for other in self._joined.get(tag, ())}
        return set(self._closed)

    def _note_joins(self, extractions: Iterable[Extraction]) -> None:
        for extraction in extractions:
            for first, *others in reach.joined_tags(extraction):
                self._joined[first].update(others)
                for other in others:
                    self._joined[other].add(first)


def _moved_releases(summaries: list[list[Extraction]], taxonomy: Taxonomy) -> set[str] | None:
    """The releases that got another spelling or date. None if a project got another name or address."""
    old, new = summaries
    if old == new:
        return set()
    before, after = _meanings(old, taxonomy), _meanings(new, taxonomy)
    moved = {key for key, _ in before.items() ^ after.items()}
    releases = set(filter(reach.is_release, moved))
    return None if any(key in before and key in after for key in moved - releases) else releases


def _meanings(summaries: list[Extraction], taxonomy: Taxonomy) -> dict[str, tuple[str | None, ...]]:
    """For each project and release as it is written, all that the node of a change takes from it."""
    resolution = Resolution(summaries, taxonomy)
    written = {claim.subject for summary in summaries for claim in summary.claims}
    written.update(keys.project(name) for summary in summaries for name in summary.coverage.projects)
    nodes = {key: resolution.assembly.node(resolution.identities.nodes(key)[0]) for key in written}
    return {
        key: (node.key, node.project, node.date if reach.is_release(key) else node.url)
        for key, node in nodes.items()
    }


def _compare(old: Resolution, new: Resolution, moved: set[str]) -> Difference:
    gone_edges, new_edges = _unshared(old.edges, new.edges)
    touched = {key for edge in (*gone_edges, *new_edges) for key in ends_of(edge)}
    touched.update(
        key for side in (old, new) for key in side.identities.parts if reach.change_tag(key) in moved
    )
    before, after = ({k for k in side.assembly.described if not reach.change_tag(k)} for side in (old, new))
    touched.update(
        before ^ after, (k for k in before & after if old.assembly.node(k) != new.assembly.node(k))
    )
    excerpts = _unshared(*(numbered(side.excerpts).values() for side in (old, new)))
    coverage = _unshared(old.coverage, new.coverage)
    return Difference(gone_edges, new_edges, *excerpts, *coverage, touched, new)


def _unshared(old: Iterable[Record], new: Iterable[Record]) -> tuple[list[Record], list[Record]]:
    before, after = dict.fromkeys(old), dict.fromkeys(new)
    return [each for each in before if each not in after], [each for each in after if each not in before]
