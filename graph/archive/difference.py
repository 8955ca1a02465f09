"""What an edit changes in the graph, found by resolving only the sources around it, before and after.

The *moved* tags are those of the edited sources, and all that are joined to them. Only what bears one can
change. Every source with such a tag is resolved, and so is every source with a tag that stands in one claim
or excerpt with them: whatever changes is then resolved in full. Further out some things are resolved from
too few sources, but alike both times, so they cancel.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from changegraph.graph.archive import Archive, codec
from changegraph.graph.resolution import Resolution, reach
from changegraph.graph.resolution.edges import claim_of
from changegraph.graph.resolution.nodes import ends_of
from changegraph.ontology import keys
from changegraph.ontology.claims import Correction, Extraction
from changegraph.ontology.records import Edge, Excerpt
from changegraph.ontology.taxonomy import Taxonomy


class Side(NamedTuple):
    """The state before or after an edit, where the two differ."""

    edited: Mapping[str, Extraction]
    summaries: Sequence[str]
    corrections: Sequence[Correction]


@dataclass(frozen=True)
class Difference:
    gone_edges: Sequence[Edge]
    new_edges: Sequence[Edge]
    gone_excerpts: Sequence[Excerpt]
    new_excerpts: Sequence[Excerpt]
    touched: set[str]  # the keys of the nodes that may have come, gone or changed
    after: Resolution  # right about those nodes, the coverage and the warnings, and no more


def find_difference(
    archive: Archive, before: Side, after: Side, taxonomy: Taxonomy, most_sources: int
) -> Difference | None:
    """`archive` holds the state after. None if the edit renames a project, or reaches too many sources."""
    decoded = {text: codec.decode(text) for text in {*before.summaries, *after.summaries}}
    old_summaries, new_summaries = ([decoded[text] for text in side.summaries] for side in (before, after))
    releases = _moved_releases(old_summaries, new_summaries, taxonomy)
    if releases is None:
        return None

    around = _Surroundings(archive, before, after, most_sources)
    seeds = [*before.edited.values(), *after.edited.values()]
    seeds += around.load(archive.sources_with(map(reach.release_tag, releases)))
    corrected = (reach.claim_tags(claim_of(each)) for each in (*before.corrections, *after.corrections))
    moved = around.close(set[str]().union(*map(reach.local_tags, seeds), *corrected))
    stated = (tags for each in around.unedited.values() for tags in reach.stated_tags(each))
    around.close(set[str]().union(*(tags for tags in stated if not tags.isdisjoint(moved))))
    if around.is_too_wide:
        return None

    def resolved(side: Side, summaries: list[Extraction]) -> Resolution:
        named = around.unedited | dict(side.edited)
        return Resolution([*(named[name] for name in sorted(named)), *summaries], taxonomy, side.corrections)

    return _compare(resolved(before, old_summaries), resolved(after, new_summaries), moved)


class _Surroundings:
    def __init__(self, archive: Archive, before: Side, after: Side, most_sources: int) -> None:
        self._archive = archive
        self._edited = before.edited.keys() | after.edited.keys()
        self._most_sources = most_sources
        self._joined: dict[str, set[str]] = defaultdict(set)
        self._closed: set[str] = set()
        self.unedited: dict[str, Extraction] = {}
        self.is_too_wide = False
        self._note_joins([*before.edited.values(), *after.edited.values()])

    def load(self, names: set[str]) -> list[Extraction]:
        """The extractions of those that are not here yet."""
        wanted = names - self._edited - self.unedited.keys()
        self.is_too_wide |= len(wanted) + len(self.unedited) > self._most_sources
        loaded = {} if self.is_too_wide else self._archive.extractions(wanted)
        self.unedited |= loaded
        self._note_joins(loaded.values())
        return list(loaded.values())

    def close(self, tags: set[str]) -> set[str]:
        """Load every source with one of these tags or with one joined to it. Returns all such tags so far."""
        while tags := tags - self._closed:
            self._closed |= tags
            self.load(self._archive.sources_with(tags))
            tags = {other for tag in tags for other in self._joined.get(tag, ())}
        return set(self._closed)

    def _note_joins(self, extractions: Iterable[Extraction]) -> None:
        for extraction in extractions:
            for first, *others in reach.joined_tags(extraction):
                self._joined[first].update(others)
                for other in others:
                    self._joined[other].add(first)


def _moved_releases(old: list[Extraction], new: list[Extraction], taxonomy: Taxonomy) -> set[str] | None:
    """The releases that got another spelling or date. None if a project got another name or address."""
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
    nodes = {key: resolution.assembly.node(resolution.identities.spell(key)) for key in written}
    return {
        key: (node.key, node.project, node.date if reach.is_release(key) else node.url)
        for key, node in nodes.items()
    }


def _compare(old: Resolution, new: Resolution, moved: set[str]) -> Difference:
    old_edges, new_edges = set(old.edges), set(new.edges)
    old_excerpts, new_excerpts = set(old.excerpts), set(new.excerpts)
    touched = {key for edge in old_edges ^ new_edges for key in ends_of(edge)}
    touched.update(
        key for side in (old, new) for key in side.identities.parts if reach.change_tag(key) in moved
    )
    touched.update(
        key for key in old.assembly.described | new.assembly.described if not reach.change_tag(key)
    )
    return Difference(
        [edge for edge in old.edges if edge not in new_edges],
        [edge for edge in new.edges if edge not in old_edges],
        [excerpt for excerpt in dict.fromkeys(old.excerpts) if excerpt not in new_excerpts],
        [excerpt for excerpt in dict.fromkeys(new.excerpts) if excerpt not in old_excerpts],
        touched,
        new,
    )
