"""All that the sources say of one thing becomes its node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from changegraph.graph.resolution.identities import Identities
from changegraph.ontology import keys, versions
from changegraph.ontology.claims import Extraction, Facts
from changegraph.ontology.records import Edge, Evidence, Excerpt, Node, Place, Report
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import CHANGE_TYPES, Kind, NodeType, Status

_PAGES = {NodeType.PULL_REQUEST: "pull", NodeType.ISSUE: "issues", NodeType.COMMIT: "commit"}
_KINDS = tuple(Kind)
_STATUSES = tuple(Status)
_SOURCE = keys.source("")
_TAXONOMIC = (NodeType.HARDWARE, NodeType.BACKEND, NodeType.PLATFORM)


def ends_of(edge: Edge) -> list[str]:
    """The nodes that an edge needs: its two ends, and the sources that it quotes."""
    return [edge.subject, edge.object, *_source_keys(evidence.source for evidence in edge.evidence)]


def links_of(node: Node) -> list[str]:
    """The other nodes that a node needs."""
    owner = [keys.project(node.project)] if node.project and node.type is not NodeType.PROJECT else []
    return [*node.releases, *node.components, *node.broader, *owner]


def in_version_order(releases: Iterable[str], identities: Identities) -> tuple[str, ...]:
    return tuple(sorted(releases, key=lambda key: (versions.order(identities.parts[key].name), key)))


def _source_keys(names: Iterable[str]) -> list[str]:
    """A commit has a node already, as the change that it made."""
    return [keys.source(name) for name in names if not keys.is_commit(name)]


class Assembly:
    def __init__(
        self,
        extractions: Sequence[Extraction],
        excerpts: Sequence[Excerpt],
        identities: Identities,
        taxonomy: Taxonomy,
    ) -> None:
        self._identities = identities
        self._taxonomy = taxonomy
        coverages = {extraction.coverage for extraction in extractions}
        self._known_until = dict(sorted((part.source, part.known_until or "") for part in coverages))
        self.said: dict[str, list[Facts]] = defaultdict(list)
        self._passages: dict[str, list[Evidence]] = defaultdict(list)
        for extraction in extractions:
            for facts in extraction.facts:
                for key in identities.nodes(facts.key):
                    self.said[key].append(facts)
                for key in identities.all_nodes((*facts.credits, *facts.same_as)):
                    self.said.setdefault(key, [])
        for said in self.said.values():
            if len(said) > 1:
                said.sort(key=self._precedence)
        for excerpt in excerpts:
            for key in excerpt.keys:
                self._passages[key].append(excerpt.evidence)
        # The nodes that exist whether or not an edge or another node needs them.
        self.described = {*self.said, *self._passages}
        self.described.update(_source_keys({excerpt.evidence.source for excerpt in excerpts}))
        for part in coverages:
            self.described.update(identities.all_nodes(part.releases), _source_keys([part.source]))
            self.described.update(identities.spell(keys.project(project)) for project in part.projects)

    def each_node(self, edges: Iterable[Edge]) -> Iterator[Node]:
        """A node for every key that anything names, mostly in the order of their keys."""
        named = self.described.union(key for edge in edges for key in ends_of(edge))
        pending = sorted(named)
        for key in pending:
            yield (node := self.node(key))
            if linked := [other for other in links_of(node) if other not in named]:
                named.update(linked)
                pending += linked

    def _precedence(self, facts: Facts) -> tuple[object, ...]:
        """Within one source, what the first release says of a number comes first."""
        orders = [versions.order(keys.parts_of(key).name) for key in facts.releases]
        return -facts.authority, facts.source, not orders, orders, facts.line

    def node(self, key: str) -> Node:
        if key.startswith(_SOURCE):
            return Node(key, NodeType.SOURCE, title=key.removeprefix(_SOURCE))
        key = self._identities.spell(key) if key not in self._identities.parts else key
        node_type, parts = self._identities.type_of(key), self._identities.parts[key]
        if node_type in _TAXONOMIC and (concept := self._taxonomy.concept(key)):
            return Node(key, node_type, title=concept.label, aliases=concept.aliases, broader=concept.broader)
        said = self.said.get(key, [])
        tracked = node_type in CHANGE_TYPES or node_type is NodeType.ISSUE
        aliases = tuple(self._identities.aliases.get(key, ()))
        hashes = self._identities.hashes
        releases = self._identities.all_nodes([release for facts in said for release in facts.releases])
        if len(releases) > 1:
            releases = in_version_order(releases, self._identities)
        kinds = {kind for facts in said for kind in facts.kinds}
        components = {
            keys.component(parts.project or "", name) for facts in said for name in facts.components
        }
        status, disagreements = self._status(said, node_type)
        return Node(
            key,
            node_type,
            parts.project,
            title=_first(facts.title for facts in said) or (key if tracked else parts.name),
            aliases=aliases,
            status=status,
            kinds=tuple(sorted(kinds, key=_KINDS.index)),
            date=self.date(key) or _first(map(self.date, releases)),
            releases=releases,
            passages=tuple(
                sorted({Place(e.source, e.line, e.end_line) for e in self._passages.get(key, ())})
            ),
            components=tuple(sorted(components)),
            files=tuple(sorted({path for facts in said for path in facts.files})),
            commits=tuple(hashes[name] for name in (key, *aliases) if name in hashes),
            url=_first(facts.url for facts in said) or self._page(node_type, parts),
            disagreements=disagreements,
            opened=_opened(said, disagreements) if tracked and status is not Status.OPEN else None,
            authors=tuple(sorted({facts.author for facts in said if facts.author})),
        )

    def date(self, key: str) -> str | None:
        dated = [(-facts.authority, facts.date) for facts in self.said.get(key, ()) if facts.date]
        return min(dated)[1] if dated else None

    def _status(self, said: list[Facts], node_type: NodeType) -> tuple[Status | None, tuple[Report, ...]]:
        """A merge is final, whatever else is said; otherwise the latest word holds."""
        allowed = (Status.OPEN, Status.CLOSED) if node_type is NodeType.ISSUE else _STATUSES
        stating = [facts for facts in said if facts.status in allowed]
        if len({facts.status for facts in stating}) < 2:
            return (stating[0].status if stating else None), ()
        reports: dict[tuple[str, str], Report] = {}
        for facts in stating:
            as_of = facts.as_of or self._known_until.get(facts.source, "")
            report = Report("status", str(facts.status), facts.source, facts.line, as_of)
            reports.setdefault((report.value, report.source), report)
        winner = max(reports.values(), key=lambda report: (report.value == Status.MERGED, report.as_of))
        return Status(winner.value), tuple(sorted(reports.values()))

    def _page(self, node_type: NodeType, parts: keys.KeyParts) -> str | None:
        if node_type not in _PAGES:
            return None
        home = _first(facts.url for facts in self.said.get(keys.project(parts.project or ""), ()))
        return home and f"{home.rstrip('/')}/{_PAGES[node_type]}/{parts.name}"


def _opened(said: list[Facts], reports: Sequence[Report]) -> str | None:
    days = [facts.opened for facts in said if facts.opened]
    days += [report.as_of for report in reports if report.value == Status.OPEN and report.as_of]
    return min(days) if days else None


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
