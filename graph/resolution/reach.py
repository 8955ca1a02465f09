"""How far an extraction reaches: which other sources can change what it resolves to.

Changes are resolved locally. Every spelling of one number, hash or entry has the same *tag*, so only sources
that share a tag can affect each other. Projects and releases are resolved from all sources at once, and for
that a short *summary* of each is enough; most commits have the same one.
"""

from collections.abc import Iterator
from functools import lru_cache

from changegraph.graph.resolution.spellings import is_differential, written_keys
from changegraph.ontology import keys, versions
from changegraph.ontology.claims import Claim, Extraction
from changegraph.ontology.records import Evidence
from changegraph.ontology.vocabulary import NodeType, Relation

_NOWHERE = Evidence("", 0, 0, "", "")
_parts_of = lru_cache(maxsize=1 << 12)(keys.parts_of)


@lru_cache(maxsize=1 << 12)
def change_tag(key: str) -> str | None:
    """None for what is no change, issue or entry."""
    parts = _parts_of(key)
    if parts.type not in (NodeType.PULL_REQUEST, NodeType.COMMIT, NodeType.ENTRY):
        return None
    repository = (parts.project or "").rpartition("/")[2]
    if parts.type is NodeType.COMMIT:
        return f"{repository}@{parts.name if is_differential(parts) else parts.name[: keys.SHORTEST_HASH]}"
    return f"{repository}#{parts.name}"


@lru_cache(maxsize=1 << 12)
def release_tag(key: str) -> str:
    numbers, stage, *_ = versions.order(_parts_of(key).name)
    return f"v{'.'.join(map(str, numbers))}/{stage}"


def local_tags(extraction: Extraction) -> set[str]:
    """Its changes, its edges between other things, and the pages that it quotes."""
    tags = {tag for key in set(written_keys(extraction)) if (tag := change_tag(key))}
    for claim in extraction.claims:
        if not (change_tag(claim.subject) or change_tag(claim.object)):
            tags.add(f"{_parts_of(claim.subject).name}>{_parts_of(claim.object).name}")
    quoted = {claim.evidence.source for claim in extraction.claims}
    quoted.update(excerpt.evidence.source for excerpt in extraction.excerpts)
    quoted.discard(extraction.coverage.source)
    return tags | {keys.source(name) for name in quoted if not keys.is_commit(name)}


def release_tags(extraction: Extraction) -> set[str]:
    named = {key for key in written_keys(extraction) if is_release(key)}
    named.update(excerpt.release for excerpt in extraction.excerpts if excerpt.release)
    return set(map(release_tag, named))


def joined_tags(extraction: Extraction) -> Iterator[set[str]]:
    """The groups of tags that it may turn into one node, or into one entry's."""
    for facts in extraction.facts:
        if facts.credits or facts.same_as:
            yield {tag for key in (facts.key, *facts.credits, *facts.same_as) if (tag := change_tag(key))}


def summary(extraction: Extraction) -> Extraction:
    """All that it says of anything but changes. Resolving it beside the whole changes nothing."""
    named = set()
    for key in set(written_keys(extraction)):
        if is_release(key):
            named.add(key)
        elif project := _parts_of(key).project:
            named.add(keys.project(project))
    return Extraction(
        extraction.coverage,
        tuple(facts for facts in extraction.facts if not change_tag(facts.key)),
        # A claim about itself makes no edge and no node, but its spelling counts.
        tuple(Claim(key, Relation.REFERENCES, key, _NOWHERE) for key in sorted(named)),
        tuple(excerpt for excerpt in extraction.excerpts if not all(map(change_tag, excerpt.keys))),
    )


def is_release(key: str) -> bool:
    return _parts_of(key).type is NodeType.RELEASE
