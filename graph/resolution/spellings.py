"""One spelling for each key: the longest hash, the release as its heading has it, the taxonomy's name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from urllib.parse import urlsplit

from changegraph.graph.resolution.projects import ProjectNames
from changegraph.ontology import keys, versions
from changegraph.ontology.claims import Extraction
from changegraph.ontology.keys import KeyParts
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType

_SEPARATORS = {NodeType.PULL_REQUEST: "#", NodeType.COMMIT: "@"}


class Spellings:
    def __init__(self, extractions: Sequence[Extraction], taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        written = {
            key: keys.parts_of(key) for key in set(chain.from_iterable(map(written_keys, extractions)))
        }
        self.projects = ProjectNames(
            _described_projects(extractions),
            {p.project for p in written.values() if p.project and p.type is not NodeType.RELEASE},
        )
        self._hashes: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._versions: dict[tuple[str, versions.VersionOrder], tuple[bool, int, str]] = {}
        self._spelled: dict[str, str] = {}
        self.parts: dict[str, KeyParts] = {}
        self.hashes: dict[str, str] = {}  # a commit's key to its longest known hash
        headed = {key for extraction in extractions for key in extraction.coverage.releases}
        for key, parts in written.items():
            if parts.type is NodeType.COMMIT:
                self._hashes[self._hash_group(parts)].append(parts.name)
            elif parts.type is NodeType.RELEASE:
                group, candidate = self._version_group(parts), (key in headed, len(parts.name), parts.name)
                self._versions[group] = max(candidate, self._versions.get(group, candidate))
        for key, parts in written.items():
            self._spelled[key] = self._respell(key, parts)

    def spell(self, key: str) -> str:
        if key not in self._spelled:
            self._spelled[key] = self._respell(key, keys.parts_of(key))
        return self._spelled[key]

    def _hash_group(self, parts: KeyParts) -> tuple[str, str]:
        return self.projects.name(parts.project or ""), parts.name[: keys.SHORTEST_HASH]

    def _version_group(self, parts: KeyParts) -> tuple[str, versions.VersionOrder]:
        return "".join(self.projects.release_owner(parts.project or "")), versions.order(parts.name)

    def _respell(self, key: str, parts: KeyParts) -> str:
        project, name = parts.project and self.projects.name(parts.project), parts.name
        if parts.type is NodeType.RELEASE:
            group = self._version_group(parts)
            project = self.projects.release_owner(parts.project or "")[0]
            name = self._versions[group][2] if group in self._versions else name
            spelled = f"{group[0]}@v{name}"
        elif parts.type is NodeType.COMMIT and not is_differential(parts):
            longest = self._longest_hash(parts)
            name = longest[: keys.KEY_HASH]
            spelled = f"{project}@{name}"
            self.hashes[spelled] = max(longest, self.hashes.get(spelled, ""))
        elif parts.type in _SEPARATORS:
            spelled = f"{project}{_SEPARATORS[parts.type]}{name}"
        elif parts.type is NodeType.PROJECT:
            name = project or name
            spelled = keys.project(name)
        elif project:
            spelled = f"{key.partition(':')[0]}:{project}:{name}"
        else:
            concept = self._taxonomy.concept(key)
            spelled = concept.key if concept else key
        self.parts[spelled] = KeyParts(parts.type, project, name)
        return spelled

    def _longest_hash(self, parts: KeyParts) -> str:
        """A prefix that two different hashes share stays as it is."""
        group = self._hashes.get(self._hash_group(parts), ())
        longer = [known for known in group if known.startswith(parts.name)]
        longest = max(longer, key=len, default=parts.name)
        return longest if all(longest.startswith(known) for known in longer) else parts.name


def is_differential(parts: KeyParts) -> bool:
    return parts.type is NodeType.COMMIT and parts.name.startswith("D")


def written_keys(extraction: Extraction) -> list[str]:
    written = list(extraction.coverage.releases)
    for facts in extraction.facts:
        written += (facts.key, *facts.releases, *facts.credits, *facts.same_as)
    for claim in extraction.claims:
        written += (claim.subject, claim.object)
    written += {claim.release for claim in extraction.claims if claim.release}
    for excerpt in extraction.excerpts:
        written += excerpt.keys
    return written


def _described_projects(extractions: Sequence[Extraction]) -> Iterator[str]:
    for extraction in extractions:
        yield from extraction.coverage.projects
        for facts in extraction.facts:
            # A project that goes by a bare name still owns the repository that its page names.
            if facts.url and facts.key.startswith("project:"):
                repository = keys.project_name(urlsplit(facts.url).path.strip("/"))
                if repository.rpartition("/")[2] in extraction.coverage.projects:
                    yield repository
