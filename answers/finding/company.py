"""How like a passage is to the surest members of a topic: in its title, files, component and date."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from math import log, sqrt
from typing import NamedTuple

from changegraph.answers.finding.matches import Finder
from changegraph.answers.weights import Features, chance_of
from changegraph.embeddings.scoring import rarity
from changegraph.ontology.records import Excerpt, Node

SUREST = 15  # passages
WEEK = 7  # days

Profile = Mapping[str, float]  # rare things weigh more, and the whole has length 1


class Passage(NamedTuple):
    excerpt: Excerpt
    nodes: Sequence[Node]
    title: str  # as terms
    paths: Collection[str]


def company(finder: Finder, passages: Sequence[Passage], odds: Sequence[float]) -> Iterator[Features]:
    """Of each passage. `odds` say how sure each is by its own words."""
    index = finder.index.keywords
    touching = cache(lambda path: len(finder.catalog.having("file", path)))
    titles = [_profile(each.title.split(), index.frequency, index.size) for each in passages]
    files = [_profile(each.paths, touching, index.size) for each in passages]
    components = [{name for node in each.nodes for name in node.components} for each in passages]
    days = [_day(each) for each in passages]
    surest = {at: chance_of(odds[at]) for at in sorted(range(len(odds)), key=lambda at: -odds[at])[:SUREST]}
    for own in range(len(passages)):
        others = [(at, chance) for at, chance in surest.items() if at != own]
        weight = sum(chance for _, chance in others) + 0.5  # a few doubtful ones say little
        yield {
            "title like a member's": max(
                (c * _cosine(titles[own], titles[at]) for at, c in others), default=0
            ),
            "files like the members'": sum(c * _cosine(files[own], files[at]) for at, c in others) / weight,
            "a member's component": max(
                (c for at, c in others if components[own] & components[at]), default=0
            ),
            "near a member in time": max((c * _nearness(days[own], days[at]) for at, c in others), default=0),
            "against the surest": odds[own] - max(odds),
            "sure members": log(sum(surest.values())),
        }


def _profile(things: Collection[str], frequency: Callable[[str], int], size: int) -> Profile:
    worths = {thing: rarity(min(frequency(thing), size), size) for thing in sorted(things)}
    length = sqrt(sum(worth * worth for worth in worths.values()))
    return {thing: worth / length for thing, worth in worths.items()}


def _cosine(one: Profile, other: Profile) -> float:
    return sum(worth * other.get(thing, 0.0) for thing, worth in one.items())


def _day(passage: Passage) -> int | None:
    return next((date.fromisoformat(node.date).toordinal() for node in passage.nodes if node.date), None)


def _nearness(one: int | None, other: int | None) -> float:
    return WEEK / (WEEK + abs(one - other)) if one and other else 0.0
