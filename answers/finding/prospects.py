"""What speaks for a match, or for the end of a step, being what a question asks for."""

from collections.abc import Iterable, Iterator, Sequence
from math import log

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.pivots import BY_NAME
from changegraph.answers.finding.ranking import log_odds_of
from changegraph.answers.finding.routes import AKIN, EARLIER, LATER, LOOKING_BACK, LOOKING_ON, ROUTES, Route
from changegraph.answers.finding.steps import Step
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop
from changegraph.graph.catalog import Catalog
from changegraph.graph.chains import chronology
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, Basis, Kind, Relation, Role, Status

FAINTEST = 10.0  # log odds below the best match, from which a match counts as none

Named = Iterator[tuple[str, float]]

_FOR_A_CHANGE = frozenset(Hop) - {Hop.NONE, Hop.ISSUE, Hop.HARDWARE, Hop.REPLACEMENT}
_ITS_FIX = Route(Relation.FIXES_REGRESSION_OF, to_object=False)


class Prospects:
    """A feature that depends on what was asked is weighted by the chance that it was."""

    def __init__(
        self, catalog: Catalog, reading: Reading, matches: Sequence[Candidate], steps: Sequence[Step]
    ) -> None:
        self._reading, self._best = reading, matches[0].score
        self._chances = reading.parse.hops.chances
        self._any = sum(self._chances.values())
        self._is_symptom = not (reading.hops or reading.is_question or matches[0].is_looked_up)
        ends: Sequence[Candidate | Step] = (*matches, *steps) if self._any else ()
        self._nodes = catalog.nodes(key for each in ends for key in each.keys)
        self._routes: dict[tuple[str, ...], set[Route]] = {}
        for step in steps:
            if step.route and not step.features:
                self._routes.setdefault(step.anchor.keys, set()).add(step.route)

    def of_match(self, match: Candidate) -> Named:
        yield "match", self._odds(match)
        routes = self._routes.get(match.keys, ())
        yield "caused a symptom that was fixed", _ITS_FIX in routes and self._tells_a_symptom(match)
        if not self._any:
            return
        yield "match, and a hop was asked", self._odds(match) * self._any
        yield "has the asked edge", max((self._asked(route) for route in routes), default=0.0)
        yield "ends such an edge", max((self._asked(route.reversed()) for route in routes), default=0.0)
        yield "was named by its number", self._any * self._is_named(match.keys)
        yield "may be the repair itself", self._chances[Hop.REPAIR]
        yield "may be the replacement itself", self._chances[Hop.REPLACEMENT]
        yield from self._of_end(match.keys)

    def of_step(self, step: Step, match: Candidate | None) -> Named:
        """`match` is its end, if the search found that too."""
        yield "step", 1.0
        yield "a hop was asked", self._any
        yield "match of its start", self._odds(step.anchor)
        yield "match of its start, and a hop was asked", self._odds(step.anchor) * self._any
        yield "matches too", max(1 + self._odds(match) / FAINTEST, 0.0) if match else 0.0
        yield "the fix for a symptom", step.route == _ITS_FIX and self._tells_a_symptom(step.anchor)
        yield "one of many", log(step.peers)
        yield "inferred", sum(1 - (e.confidence or 0.0) for e in step.via if e.basis is Basis.INFERRED)
        yield from step.features.items()
        if step.route:
            yield from self._of_route(step.route)
        elif not step.features.keys().isdisjoint(BY_NAME):
            yield "other changes to it were asked", self._chances[Hop.PIVOT]
        if self._any:
            yield "was named by its number", self._any * self._is_named(step.keys)
            yield from self._of_end(step.keys)
            if not step.route:
                yield "in the asked order", self._order(step)

    def _of_route(self, route: Route) -> Named:
        on, back = self._chance(LOOKING_ON), self._chance(LOOKING_BACK)
        yield "the asked edge", self._asked(route)
        yield "an edge akin to it", self._chance(hop for hop in AKIN if route in AKIN[hop])
        yield "the asked edge, the other way", self._asked(route.reversed())
        yield "an edge in the asked direction", on * (route in LATER) + back * (route in EARLIER)
        yield "only cited", route.relation is Relation.REFERENCES

    def _of_end(self, keys: Sequence[str]) -> Named:
        nodes = [self._nodes[key] for key in keys]
        is_fix = any(Kind.FIX in node.kinds for node in nodes)
        traits = {trait for node in nodes for trait in (*node.kinds, node.status)}
        is_change = not nodes or nodes[0].type in CHANGE_TYPES
        yield "a fix, and a repair was asked", is_fix * self._chances[Hop.REPAIR]
        yield "of the kind asked for", not traits.isdisjoint(self._reading.hints)
        yield "no change, but a change was asked", (not is_change) * self._chance(_FOR_A_CHANGE)
        yield "describes no change", not nodes

    def _order(self, step: Step) -> float:
        """1 if it lies the way that was asked, in time or else in the text, and -1 if the other."""
        start, end = (self._nodes[keys[0]] if keys else None for keys in (step.anchor.keys, step.keys))
        own, other = step.anchor.excerpt, step.excerpt
        if end and end.type not in CHANGE_TYPES:
            return 0.0
        if start and end:
            is_later = _time(end) > _time(start)
        elif own and other:
            is_later = other.evidence.line > own.evidence.line
        else:
            return 0.0
        return (self._chance(LOOKING_ON) - self._chance(LOOKING_BACK)) * (1 if is_later else -1)

    def _tells_a_symptom(self, match: Candidate) -> bool:
        """Prose tells a fault with the change that caused it. A commit does not know of it yet."""
        return self._is_symptom and match.excerpt is not None and match.excerpt.role is Role.PROSE

    def _odds(self, match: Candidate) -> float:
        return log_odds_of(match.score / self._best)

    def _asked(self, route: Route) -> float:
        return self._chance(hop for hop in ROUTES if route in ROUTES[hop])

    def _chance(self, hops: Iterable[Hop]) -> float:
        return sum(self._chances.get(hop, 0.0) for hop in hops)

    def _is_named(self, keys: Sequence[str]) -> bool:
        return any(key in reference.keys for reference in self._reading.references for key in keys)


def _time(node: Node) -> tuple[object, ...]:
    return node.status is Status.OPEN, *chronology(node)
