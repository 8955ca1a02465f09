"""From the changes that a question describes to those that it asks for, by fitted weights."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from changegraph.answers.finding.candidates import Candidate, best_first
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.pivots import through_names
from changegraph.answers.finding.prospects import Prospects
from changegraph.answers.finding.ranking import has_vectors, reasons, share_of
from changegraph.answers.finding.routes import AKIN, ROUTES
from changegraph.answers.finding.steps import Step, along_edges, beside, cited, onward, successors
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import POSSIBLE, Hop
from changegraph.answers.weights import HOPS, Features, Linear, fitted

ANCHORS = 12
CLOSE_ANCHORS = 4  # those whose neighbours and names are looked at too
_FOR_AN_API = {Hop.REPLACEMENT, Hop.PIVOT}
_BY_A_NAME = {Hop.PIVOT, Hop.SEQUEL, Hop.AFTERWARDS, Hop.REPAIR}


class Way(NamedTuple):
    """One reason to take a candidate for the answer: that it matches, or a step that ends at it."""

    end: Candidate
    features: Features
    step: Step | None = None


def follow_hops(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> list[Candidate]:
    """The matches and what they lead to, best first. The odds of the ways to one candidate add up."""
    model = fitted(HOPS, has_vectors=has_vectors(matches))
    scored = [(model.score(way.features), way) for way in ways_from(finder, reading, matches)]
    closest = scored[0][0]  # it keeps its score of about 1, from which the tail is measured
    by_end: dict[object, list[tuple[float, Way]]] = {}
    for odds, way in scored:
        if way.step is None or odds - closest >= model.threshold:
            by_end.setdefault(way.end.keys or way.end.excerpt, []).append((odds - closest, way))
    return best_first(_reached(model, reading, ways) for ways in by_end.values())


def ways_from(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> list[Way]:
    steps = list(_steps(finder, reading, matches))
    prospects = Prospects(finder.catalog, reading, matches, steps)
    matching = {key: match for match in reversed(matches) for key in (*match.keys, *match.twins)}
    ways = [Way(match, dict(prospects.of_match(match))) for match in matches]
    for step in steps:
        match = next(filter(None, map(matching.get, step.keys)), None)
        end = match or Candidate(step.keys, 0.0, step.excerpt, is_exact=step.anchor.is_exact)
        ways.append(Way(end, dict(prospects.of_step(step, match)), step))
    return ways


def _steps(finder: Finder, reading: Reading, matches: Sequence[Candidate]) -> Iterator[Step]:
    hops = {hop for hop, chance in reading.parse.hops.chances.items() if chance >= POSSIBLE}
    asked = {route for hop in hops for route in (*ROUTES.get(hop, ()), *AKIN.get(hop, ()))}
    for rank, anchor in enumerate(matches[:ANCHORS]):
        first = list(along_edges(finder, reading, anchor, asked))
        replacing = list(successors(finder, reading, anchor)) if hops & _FOR_AN_API else []
        if rank < CLOSE_ANCHORS and (hops or not anchor.is_looked_up):
            first += (*beside(finder, anchor, is_hop=bool(hops)), *cited(finder, anchor))
            yield from (step for each in first if asked for step in onward(finder, each, asked))
            yield from through_names(finder, reading, anchor, replacing) if hops & _BY_A_NAME else ()
        yield from (*first, *replacing)


def _reached(model: Linear, reading: Reading, ways: list[tuple[float, Way]]) -> Candidate:
    ways.sort(key=lambda way: -way[0])
    most, best = ways[0]
    score = share_of(most + log(sum(exp(odds - most) for odds, _ in ways)))
    # A fix often repeats the words of what it fixes, so it matches too. The asked edge is still shown.
    asked = [route for hop in reading.hops for route in ROUTES.get(hop, ())]
    shown = next((way for _, way in ways if way.step and way.step.route in asked), best)
    if not (step := shown.step):
        return replace(best.end, score=score)
    origin = f"reached from {step.anchor.keys[0] if step.anchor.keys else 'a passage'}"
    why = (origin, *reasons(model, shown.features))
    return replace(shown.end, score=score, via=step.via, why=why)
