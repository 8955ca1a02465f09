"""How far an extraction reaches: which other sources can change what it resolves to.

Changes are resolved locally. Every spelling of one number, hash or entry has the same *tag*, so only sources
that share a tag can affect each other. Projects and releases are resolved from all sources at once, and for
that a short *summary* of each is enough; most commits have the same one. Summaries are filed in
*families*, so that an edit of one project reads none of another's.
"""

from collections.abc import Iterator
from functools import lru_cache

from changegraph.graph.resolution.spellings import is_differential, written_keys
from changegraph.ontology import keys, versions
from changegraph.ontology.claims import Claim, Extraction, Facts
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import NodeType, Relation

_NOWHERE = Evidence("", 0, 0, "", "")


@lru_cache(maxsize=1 << 12)
def change_tag(key: str) -> str | None:
    """None for what is no change, issue, entry or advisory."""
    parts = keys.parts_of(key)
    if parts.type is NodeType.ADVISORY:
        return key
    if parts.type not in (NodeType.PULL_REQUEST, NodeType.COMMIT, NodeType.ENTRY):
        return None
    repository = (parts.project or "").rpartition("/")[2]
    if parts.type is NodeType.COMMIT:
        return f"{repository}@{parts.name if is_differential(parts) else parts.name[: keys.SHORTEST_HASH]}"
    return f"{repository}#{parts.name}"


@lru_cache(maxsize=1 << 12)
def release_tag(key: str) -> str:
    numbers, stage, *_ = versions.order(keys.parts_of(key).name)
    repository = (keys.parts_of(key).project or "").rpartition("/")[2]
    return f"{repository}@v{'.'.join(map(str, numbers))}/{stage}"


def local_tags(extraction: Extraction) -> set[str]:
    """Its changes, its edges between other things, and the pages that it quotes."""
    tags = {tag for key in written_keys(extraction) if (tag := change_tag(key))}
    return tags.union(*stated_tags(extraction))


def stated_tags(extraction: Extraction) -> Iterator[set[str]]:
    """Those of each claim and each excerpt."""
    own = {keys.source(extraction.coverage.source)}  # which its summary keeps in the graph
    for claim in extraction.claims:
        yield claim_tags(claim) - own
    for excerpt in extraction.excerpts:
        yield {tag for key in excerpt.keys if (tag := change_tag(key))} | _page_tags(excerpt.evidence) - own


def claim_tags(claim: Claim) -> set[str]:
    ends = (claim.subject, claim.object)
    tags = {tag for key in ends if (tag := change_tag(key))} or {
        ">".join(keys.parts_of(key).name for key in ends)
    }
    return tags | _page_tags(claim.evidence)


def _page_tags(evidence: Evidence) -> set[str]:
    return set() if keys.is_commit(evidence.source) else {keys.source(evidence.source)}


def joined_tags(extraction: Extraction) -> Iterator[set[str]]:
    """The groups of tags that it may turn into one node, or into one entry's."""
    for facts in extraction.facts:
        tags = {tag for key in (facts.key, *facts.credits, *facts.same_as) if (tag := change_tag(key))}
        if len(tags) > 1:
            yield tags


def tags_and_summary(extraction: Extraction) -> tuple[set[str], Extraction]:
    """The summary is all that it says of anything but changes. Beside the whole, it changes nothing."""
    tags, named = set[str]().union(*stated_tags(extraction)), set()
    for key in set(written_keys(extraction)):
        if tag := change_tag(key):
            tags.add(tag)
        parts = keys.parts_of(key)
        if parts.type is NodeType.RELEASE:
            tags.add(release_tag(key))
            named.add(key)
        elif parts.project:
            named.add(keys.project(parts.project))
    tags.update(release_tag(excerpt.release) for excerpt in extraction.excerpts if excerpt.release)
    stated = (facts for facts in extraction.facts if not change_tag(facts.key))
    described = (
        Facts(key, "", 0) for each in extraction.excerpts for key in each.keys if not change_tag(key)
    )
    return tags, Extraction(extraction.coverage, (*stated, *described), tuple(map(_naming, sorted(named))))


def families_of(summary: Extraction) -> set[str]:
    """What a summary is filed under: its source, and the repository's name in each project that it names.

    Whether a release's owner is a project, or a package of one, depends on the projects that are described.
    So it is filed under "NAME/" too, for each name that the owner starts with.
    """
    found = {keys.source(summary.coverage.source)}
    for parts in map(keys.parts_of, _named(summary)):
        *outer, name = (parts.project or "").split("/")
        found.update([name, *(f"{each}/" for each in outer if parts.type is NodeType.RELEASE)])
    return found


def families_needed(extraction: Extraction) -> set[str]:
    """The families whose summaries it takes to resolve an extraction. The empty name is no project's."""
    found = {"", keys.source(extraction.coverage.source)}
    for parts in map(keys.parts_of, _named(extraction)):
        names = (parts.project or "").split("/")
        found.update(names if parts.type is NodeType.RELEASE else names[-1:])
    return found


def families_moved(extraction: Extraction) -> set[str]:
    """Those whose projects and releases may change when an extraction comes or goes."""
    packages = {f"{project.rpartition('/')[2]}/" for project in extraction.coverage.projects}
    return families_needed(extraction) | packages


def _named(extraction: Extraction) -> set[str]:
    releases = (excerpt.release for excerpt in extraction.excerpts if excerpt.release)
    return {*written_keys(extraction), *releases, *map(keys.project, extraction.coverage.projects)}


@lru_cache(maxsize=1 << 12)
def _naming(key: str) -> Claim:
    """A claim about itself makes no edge and no node, but its spelling counts."""
    return Claim(key, Relation.REFERENCES, key, _NOWHERE)


def is_release(key: str) -> bool:
    return keys.parts_of(key).type is NodeType.RELEASE
