"""Pairs of a changelog entry and the change that it tells of, as the project's own authors tied them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from changegraph.embeddings.windows import without_noise
from changegraph.graph.catalog import Catalog
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import NodeType, Relation, Role
from changegraph.repository.git import Repository
from training.ranking.workspaces import HISTORY, NOTES, Window, Workspaces

MOST_ENTRIES = 2  # a commit that writes more is preparing a release
LONGEST_QUESTION = 40  # words

_NUMBER = re.compile(r"(?:#|/pull/|/issues/|GH-|:(?:pr|issue|gh):`)(?P<number>\d+)")
_BLAMED = re.compile(r"^(?P<commit>[0-9a-f]{40}) \d+ (?P<line>\d+)", re.MULTILINE)
_NOT_CODE = re.compile(r"(?i)\.(?:md|rst|txt)$|change|news|history")
_CREDIT = re.compile(r"(?i)\(?\b(?:PR |thanks,? (?:to )?|by )(?:by )?@[\w-]+.*|\[?@[\w-]+\]?|\bGH-\d+")


class Pair(NamedTuple):
    entry: Excerpt
    change: Node


def pairs(workspaces: Workspaces, window: Window) -> Iterator[Pair]:
    """By a number that both cite, or else by the commit that wrote the entry along with some code."""
    history, notes = (workspaces.of(window, genre).catalog for genre in (HISTORY, NOTES))
    entries = [each for _, each in notes.each_excerpt() if each.role is Role.ENTRY and each.keys]
    authors = _authors(workspaces, window)
    written = Counter(authors.get(entry.evidence.line) for entry in entries)
    changes = by_commit(history)
    for entry in sorted(entries, key=lambda entry: entry.evidence.line):
        author = authors.get(entry.evidence.line, "")
        change = changes.get(author[:12])
        has_code = change and not all(map(_NOT_CODE.search, change.files))
        if cited := _cited(history, entry):
            yield Pair(entry, cited)
        elif change and has_code and written[author] <= MOST_ENTRIES:
            yield Pair(entry, change)


def as_question(text: str) -> str:
    """Without the numbers and credits, which would give the answer away."""
    return " ".join(without_noise(_CREDIT.sub("", text)).split()[:LONGEST_QUESTION]).strip(" ,:-")


def by_commit(history: Catalog) -> dict[str, Node]:
    return {commit[:12]: node for node in history.each_node() if node.passages for commit in node.commits}


def _cited(history: Catalog, entry: Excerpt) -> Node | None:
    cited = {f"{entry.project}#{number}" for number in _NUMBER.findall(entry.evidence.quote)}
    cited |= {edge.subject for edge in history.edges_to(cited, [Relation.CLOSES])}
    changes = [n for n in history.nodes(cited).values() if n.passages and n.type is not NodeType.ISSUE]
    return changes[0] if len(changes) == 1 else None


def _authors(workspaces: Workspaces, window: Window) -> dict[int, str]:
    """The commit that wrote each line of the changelog."""
    project = window.project
    blame = Repository(project.clone(workspaces.clones)).text(
        "blame", "--porcelain", f"--since={window.since}", project.commit, "--", window.changelog
    )
    return {int(match["line"]): match["commit"] for match in _BLAMED.finditer(blame)}
