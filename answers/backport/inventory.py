"""Changes as commits: which they are, which are copies of one another, and which a branch has."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from changegraph.answers.backport.branch import Branch, causes_of, plain_subject
from changegraph.answers.backport.closure import Member, copies_of, is_merged, stated
from changegraph.answers.presentation import result_for
from changegraph.answers.records.backports import Holding, Pick, Sign
from changegraph.answers.records.results import Result
from changegraph.graph import lookup
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, Status
from changegraph.repository.clone import Clone

_HASH = re.compile(r"[0-9a-f]{7,64}")


class Inventory:
    """One project's changes. Give `take` all that will be asked about: git is asked once for the lot."""

    def __init__(self, catalog: Catalog, project: str, clone: Clone | None, branch: Branch | None) -> None:
        self.catalog = catalog
        self.project = project
        self.clone = clone
        self.branch = branch
        self.in_clone: set[str] = set()
        self._commits: dict[str, list[str]] = {}
        self._copies: dict[str, list[str]] = {}
        self._holdings: dict[str, Holding] = {}

    def take(self, nodes: Iterable[Node]) -> None:
        fresh = {node.key: node for node in nodes if node.key not in self._copies}
        self._copies |= {key: copies_of(self.catalog, key) for key in fresh}
        copies = self.catalog.nodes(copy for key in fresh for copy in self._copies[key])
        written = {
            key: [digits for digits in node.commits if _HASH.fullmatch(digits) and is_merged(node)]
            for key, node in (copies | fresh).items()
        }
        if not self.clone:
            self._commits |= written
            return
        full = self.clone.git.find(digits for names in written.values() for digits in names)
        found = {digits for name, digits in full.items() if digits.startswith(name)}
        self.in_clone |= found
        self.clone.commits(found)
        for key, names in written.items():
            known = {full[name] for name in names if full.get(name) in found}
            self._commits[key] = _one_line(self.clone, known) or names
        if self.branch and found:
            parts = {part for digits in found for part in self.clone.parts(digits)}
            self._holdings = self.branch.survey(found | parts) | self._holdings
            self.in_clone |= parts

    def commits(self, node: Node) -> list[str]:
        """Oldest first; several, if it was landed again. None for what is not merged."""
        return self._commits[node.key]

    def holding(self, node: Node) -> Holding | None:
        """How the branch has the change, or had it until a revert."""
        if not self.branch or not is_merged(node) or node.project != self.project:
            return None
        found = [held for digits in self.commits(node)[::-1] if (held := self._held(digits))]
        for copy in self._copies[node.key]:
            recorded = filter(None, map(self._held, self._commits[copy]))
            found += [Holding(held.commit, Sign.RECORD, held.reverted_by) for held in recorded]
        if found or self.in_clone.intersection(self.commits(node)):
            return min(found, key=lambda held: bool(held.reverted_by), default=None)
        number = keys.parts_of(node.key).name if node.type is NodeType.PULL_REQUEST else ""
        versions = [keys.parts_of(release).name for release in node.releases]
        return self.branch.numbered(number) or self.branch.released(versions)

    def has(self, node: Node) -> bool:
        held = self.holding(node)
        return bool(held and not held.reverted_by)

    def inherits(self, node: Node) -> bool:
        """Whether the branch has this very commit, and not only one like it."""
        held = self.holding(node)
        return bool(held and held.sign is Sign.ANCESTRY and not held.reverted_by)

    def lookalike(self, node: Node) -> str | None:
        known = [digits for digits in self.commits(node) if digits in self.in_clone]
        is_reland = self.catalog.edges_from([node.key], [Relation.RELANDS])
        if not self.branch or not known or is_reland or self.holding(node):
            return None
        return self.branch.lookalike(known[0])

    def is_wanted(self, node: Node) -> bool:
        held = self.holding(node)
        return not held or bool(self.lacking(node)) or bool(held.reverted_by and not self.commits(node))

    def lacking(self, node: Node) -> list[str]:
        """The commits to pick. One that the branch reverted is picked again, unless a reland does that."""
        commits, held = self.commits(node), self.holding(node)
        if not held:
            return [part for digits in commits for part in self._rest_of(digits)]
        landed = [position for position, digits in enumerate(commits) if self._held(digits)]
        if later := commits[landed[-1] + 1 :] if landed else []:
            return later
        return commits[-1:] if held.reverted_by and not self.is_relanded(node) else []

    def is_relanded(self, node: Node) -> bool:
        relands = stated(self.catalog.edges_to([node.key], [Relation.RELANDS]))
        return any(is_merged(self.catalog.node(edge.subject)) for edge in relands)

    def distinct(self, members: Collection[Member], keep: Collection[str] = ()) -> list[Member]:
        """A fix once, though each stable branch has a copy: the one in `keep`, else the original."""
        seen: dict[object, Member] = {}
        kept = set()
        for member in sorted(members, key=lambda each: (each.node.key not in keep, self._copy_rank(each))):
            names = [member.node.key, *self._copies[member.node.key], *self._authorship(member.node)]
            twins = [seen[name] for name in (member.node.key, *self._authorship(member.node)) if name in seen]
            if not any(not self._follows(member.node, twin.node) for twin in twins):
                kept.add(member.node.key)
                seen |= dict.fromkeys(names, member)
        return [member for member in members if member.node.key in kept]

    def node_of(self, digits: str) -> Node:
        """The change that a commit of the clone is, though it was not ingested."""
        if found := lookup.find(self.catalog, keys.commit(self.project, digits)):
            return self.catalog.node(found[0])
        assert self.clone
        commit = self.clone.commit(digits)
        key = keys.commit(self.project, digits[: keys.KEY_HASH])
        day = datetime.fromtimestamp(commit.committed, UTC).date().isoformat()
        return Node(
            key, NodeType.COMMIT, self.project, commit.subject, (), Status.MERGED, date=day, commits=(digits,)
        )

    def pick(self, member: Member) -> Pick:
        node = member.node
        known = self.catalog.get(node.key)
        result = result_for(self.catalog, node.key, via=member.via) if known else Result((node.key,), "")
        guesses = [edge.confidence or 0 for edge in member.via if edge.basis is Basis.INFERRED]
        manual = any(edge.basis is Basis.MANUAL for edge in member.via)
        basis = Basis.INFERRED if guesses else Basis.MANUAL if manual else Basis.STATED
        return Pick(
            (node.key,),
            node.title,
            result.evidence,
            member.via,
            node.status,
            node.date,
            node.releases,
            node.url,
            result.later,
            member.why,
            basis if member.via else None,
            min(guesses, default=None),
            node.type,
            tuple(self.commits(node)),
            self.holding(node),
            fates=result.fates,
        )

    def _held(self, digits: str) -> Holding | None:
        if digits in self._holdings or not self.clone or digits not in self.in_clone:
            return self._holdings.get(digits)
        parts = self.clone.parts(digits)
        if parts and all(map(self._in_effect, parts)):
            return Holding(self._holdings[parts[-1]].commit, Sign.PARTS)
        return None

    def _in_effect(self, digits: str) -> bool:
        return digits in self._holdings and not self._holdings[digits].reverted_by

    def _rest_of(self, digits: str) -> list[str]:
        """A merge as a whole, unless the branch has some of its commits."""
        parts = self.clone.parts(digits) if self.clone and self.branch and digits in self.in_clone else []
        rest = [part for part in parts if not self._in_effect(part)]
        return rest if len(rest) < len(parts) else [digits]

    def _authorship(self, node: Node) -> list[tuple[str, object]]:
        """What a commit shares with its unmarked copies: a subject, with its author date or a cause."""
        known = [digits for digits in self.commits(node) if digits in self.in_clone]
        commits = self.clone.commits(known) if self.clone else []
        return [(plain_subject(c.subject), mark) for c in commits for mark in (c.authored, *causes_of(c))]

    def _follows(self, node: Node, other: Node) -> bool:
        """Two commits of one line are no copies, however alike."""
        pair = [*self.commits(node)[:1], *self.commits(other)[:1]]
        if not self.clone or len(self.in_clone.intersection(pair)) < 2:
            return False
        return self.clone.is_ancestor(*pair) or self.clone.is_ancestor(*pair[::-1])

    def _copy_rank(self, member: Member) -> tuple[bool, bool, bool]:
        """Merged before not, an original before a marked copy, and the trunk before other branches."""
        node = member.node
        known = [digits for digits in self.commits(node) if digits in self.in_clone]
        is_copy = bool(self.catalog.edges_from([node.key], [Relation.BACKPORTS]))
        return not is_merged(node), is_copy, not (self.clone and self.clone.trunk.intersection(known))


def _one_line(clone: Clone, hashes: set[str]) -> list[str]:
    """Of a change that landed on several branches, its commits on the trunk, else on the first branch."""
    if len(hashes) < 2:
        return list(hashes)
    first, *others = clone.oldest_first(hashes & clone.trunk or hashes)
    return [first, *(digits for digits in others if clone.is_ancestor(first, digits))]
