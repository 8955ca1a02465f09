"""Which node a name stands for: a commit for its pull request, an entry for those that it credits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from changegraph.graph.resolution.spellings import Spellings, is_differential
from changegraph.ontology import advisories
from changegraph.ontology.claims import Authority, Extraction, Facts
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType

# Among equal authorities, having a commit outweighs being called an issue, which outweighs the default.
_CALLED_PULL_REQUEST, _CALLED_ISSUE, _HAS_COMMIT = range(3)


class Identities:
    def __init__(self, extractions: Sequence[Extraction], taxonomy: Taxonomy) -> None:
        self._spellings = Spellings(extractions, taxonomy)
        self.spell = self._spellings.spell
        self.projects = self._spellings.projects
        self.parts = self._spellings.parts
        self.hashes = self._spellings.hashes
        self.aliases: dict[str, list[str]] = defaultdict(list)
        self._stands_for: dict[str, str] = {}
        self._credited: dict[str, list[str]] = defaultdict(list)
        self._nodes: dict[str, tuple[str, ...]] = {}

        every_fact = [facts for extraction in extractions for facts in extraction.facts]
        self._issues = self._find_issues(every_fact)
        self._join_aliases(every_fact)
        for facts in every_fact:
            if facts.credits and self.parts[entry := self.spell(facts.key)].type is NodeType.ENTRY:
                self._credited[entry] += (
                    key for key in map(self.spell, facts.credits) if key not in self._issues
                )

    def nodes(self, key: str) -> tuple[str, ...]:
        """The nodes that a written key stands for: none for an unclaimed Phabricator id."""
        if (found := self._nodes.get(key)) is None:
            found = self._nodes[key] = self._find_nodes(self.spell(key))
        return found

    def _find_nodes(self, key: str) -> tuple[str, ...]:
        if credited := self._credited.get(key):
            return self.all_nodes(credited)
        key = self._stands_for.get(key, key)
        return () if is_differential(self.parts[key]) else (key,)

    def all_nodes(self, written: Iterable[str]) -> tuple[str, ...]:
        found = [node for key in written for node in self.nodes(key)]
        return tuple(dict.fromkeys(found) if len(found) > 1 else found)

    def type_of(self, node: str) -> NodeType:
        return NodeType.ISSUE if node in self._issues else self.parts[node].type

    def credited_issues(self, facts: Facts) -> list[str]:
        """The numbers that an entry or a commit took for its own, but which are issues."""
        return [key for key in map(self.spell, (*facts.credits, *facts.same_as)) if key in self._issues]

    def _find_issues(self, every_fact: list[Facts]) -> set[str]:
        strongest: dict[str, tuple[Authority, int]] = {}
        for facts in every_fact:
            votes = []
            if facts.type in (NodeType.ISSUE, NodeType.PULL_REQUEST):
                votes.append(
                    (facts.key, _CALLED_ISSUE if facts.type is NodeType.ISSUE else _CALLED_PULL_REQUEST)
                )
            if facts.same_as:
                votes += [(key, _HAS_COMMIT) for key in (facts.key, *facts.same_as)]
            for written, sign in votes:
                key, vote = self.spell(written), (facts.authority, sign)
                if self.parts[key].type is NodeType.PULL_REQUEST:
                    strongest[key] = max(vote, strongest.get(key, vote))
        return {key for key, (_, sign) in strongest.items() if sign == _CALLED_ISSUE}

    def _join_aliases(self, every_fact: list[Facts]) -> None:
        """Each lesser name joins one node, so two pull requests never become one, nor do two CVEs."""
        best: dict[str, tuple[int, int, str, str]] = {}
        for facts in every_fact:
            group = self._names_of_one_change(facts)
            if len(group) < 2:
                continue
            head = min(group, key=self._precedence)
            is_release = self.parts[head].type is NodeType.RELEASE  # its heading's first name leads
            choice = (self._precedence(head), -facts.authority, facts.date or "9999", head)
            for name in group:
                if self._precedence(name) > self._precedence(head) or (is_release and name != head):
                    best[name] = min(choice, best.get(name, choice))
        for name in sorted(best):
            node = best[name][-1]
            self._stands_for[name] = node = best[node][-1] if node in best else node
            self.aliases[node].append(name)

    def _names_of_one_change(self, facts: Facts) -> list[str]:
        if facts.same_as:
            written = (facts.key, *facts.same_as)
        elif len(facts.credits) == 2:  # a number and a hash, as release-please writes them
            written = facts.credits
        else:
            return []
        spelled = (key for key in map(self.spell, written) if key not in self._issues)
        return [key for key in spelled if self.parts[key].type is not NodeType.ENTRY]

    def _precedence(self, key: str) -> int:
        parts = self.parts[key]
        if parts.type is NodeType.ADVISORY:
            return advisories.database(parts.name)
        return 0 if parts.type is NodeType.PULL_REQUEST else 2 if is_differential(parts) else 1
