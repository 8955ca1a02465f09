"""What is known of each proposed change, as named numbers for the ranker to weigh."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.clues import Clues
from changegraph.answers.finding.overlap import Overlap, title_terms
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.finding.twins import twins_of
from changegraph.answers.questions.conditions import Field
from changegraph.answers.questions.reading import Reading
from changegraph.answers.questions.relations import Hop
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Hit
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import versions
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import API_RELATIONS, Kind, NodeType, Relation

MOST_PATHS = 12  # a change to more files is not about any one of them
MOST_SHARED = 5  # words
FAINT = 0.05  # as a cosine
SOON = 3  # releases

Named = Iterator[tuple[str, float]]

_KINDS = (Kind.FIX, Kind.FEATURE, Kind.DOCS, Kind.MAINTENANCE)
_PLACED = (Field.PROJECT, Field.RELEASE, Field.DATE, Field.TARGET)
# A question that asks for one of these edges needs its two ends apart.
_BETWEEN_TWINS = frozenset(
    {Hop.BACKPORT, Hop.RELAND, Hop.REVERT, Hop.UNDONE, Hop.SEQUEL, Hop.AFTERWARDS, Hop.ORIGIN}
)


def with_features(
    catalog: Catalog,
    index: KeywordIndex,
    reading: Reading,
    passages: Sequence[Candidate],
    holders: Mapping[str, Collection[int]],
) -> list[Candidate]:
    """One candidate for each change, from those for its passages. `holders` says where each name stands."""
    if not passages:
        return []
    nodes = catalog.nodes(key for passage in passages for key in passage.keys)
    twins = twins_of(catalog, nodes) if _BETWEEN_TWINS.isdisjoint(reading.hops) else {}
    changes: dict[object, list[Candidate]] = {}
    for passage in passages:
        identity = twins.get(passage.keys[0], passage.keys) if len(passage.keys) == 1 else passage.keys
        changes.setdefault(identity or passage.excerpt, []).append(passage)
    describer = _Describer(catalog, index, reading, passages, holders)
    found = []
    for own in changes.values():
        lead, *others = sorted(own, key=describer.precedence, reverse=True)
        members = [nodes[key] for key in dict.fromkeys(k for each in (lead, *others) for k in each.keys)]
        same = twins.get(lead.keys[0], ()) if len(lead.keys) == 1 else ()
        features = {name: value for name, value in describer.features([lead, *others], members) if value}
        found.append(replace(lead, twins=tuple(k for k in same if k not in lead.keys), features=features))
    return found


def _hit(passage: Candidate) -> Hit:
    assert passage.hit
    return passage.hit


class _Describer:
    def __init__(
        self,
        catalog: Catalog,
        index: KeywordIndex,
        reading: Reading,
        passages: Sequence[Candidate],
        holders: Mapping[str, Collection[int]],
    ) -> None:
        hits = [_hit(passage) for passage in passages]
        self._catalog, self._reading, self._holders = catalog, reading, holders
        self._overlap = Overlap(index, reading.keywords, reading.question)
        self._terms = index.terms_of(hit.id for hit in hits)
        self._clues = Clues(reading.question, [each.body + each.context for each in self._terms.values()])
        # A passage whose vector is still to come is taken to be as unlike as the worst that has one.
        self._least_alike = min((hit.dense for hit in hits if hit.dense is not None), default=0.0)
        self._closest = max(FAINT, *(hit.dense or 0.0 for hit in hits))
        self._most_words = max(hit.keyword for hit in hits) or 1.0
        self._words = max(sum(keyword.weight == 1 for keyword in reading.keywords), 1)
        self._scopes = [
            (c.field, scope_of(catalog, c).excerpts) for c in reading.conditions if c.field in _PLACED
        ]
        self._deeds: dict[str, set[Relation]] = {}
        for edge in catalog.edges_to([api for name in reading.names for api in name.apis], API_RELATIONS):
            self._deeds.setdefault(edge.subject, set()).add(edge.relation)
        starts = (value.partition("..")[0] for c in reading.of(Field.RELEASE) for value in c.values)
        self._version = next((order for order in map(versions.order, starts) if order[0]), None)
        self._releases: dict[str, list[versions.VersionOrder]] = {}

    def precedence(self, passage: Candidate) -> tuple[bool, int, float]:
        """The passage that comes first is quoted."""
        hit = _hit(passage)
        return passage.is_exact, sum(hit.id in inside for _, inside in self._scopes), hit.score

    def features(self, passages: Sequence[Candidate], nodes: Sequence[Node]) -> Named:
        hits, excerpt = [_hit(passage) for passage in passages], passages[0].excerpt
        assert excerpt
        yield from self._searches(hits)
        yield from self._wording(hits, excerpt, nodes)
        yield from self._names(hits, nodes)
        yield from self._kinds(nodes)
        yield from ((f"in the {field}", 1.0) for field, inside in self._scopes if hits[0].id in inside)
        yield from self._nearness(excerpt.project, nodes)

    def _searches(self, hits: Sequence[Hit]) -> Named:
        keywords = max(hit.keyword for hit in hits)
        meaning = max(self._least_alike if hit.dense is None else hit.dense for hit in hits)
        yield "keywords", keywords
        yield "keywords against the best", keywords / self._most_words
        yield "meaning", meaning
        yield "meaning against the best", meaning / self._closest
        yield "meaning in a long question", meaning * log(self._words)
        yield "keywords in a long question", keywords * log(self._words)
        yield "words shared", min(max(hit.shared for hit in hits), MOST_SHARED)
        yield "a second passage", max((hit.score for hit in hits[1:]), default=0.0)

    def _wording(self, hits: Sequence[Hit], excerpt: Excerpt, nodes: Sequence[Node]) -> Named:
        overlap, terms, title = self._overlap, self._terms[hits[0].id], title_terms(excerpt.text)
        held = overlap.held(terms.body + terms.context)
        yield "share of the words", overlap.share(held)
        yield "words in the title", overlap.share(overlap.held(title))
        yield "share of the title", overlap.asked(title)
        yield "words side by side", overlap.pairs(terms.body)
        yield "synonyms only", overlap.by_synonyms(held)
        yield "stand-ins in the title", overlap.by_stand_ins(held, title)
        yield "telling words", self._clues.words_in(terms.body + terms.context)
        yield "telling words in the title", self._clues.words_in(title)
        yield "pieces of words", self._clues.pieces_in(terms.body + terms.context)
        yield "length", log(terms.length + 1)
        yield "files touched", log(1 + max((len(node.files) for node in nodes), default=0))
        if others := "".join(self._terms[hit.id].body for hit in hits[1:]):
            yield "words in other passages", overlap.beyond(held, overlap.held(others))
        if paths := [path for node in nodes if len(node.files) <= MOST_PATHS for path in node.files]:
            yield "words in file names", overlap.beyond(held, overlap.held(f" {phrase(' '.join(paths))} "))

    def _names(self, hits: Sequence[Hit], nodes: Sequence[Node]) -> Named:
        """A name decides a short question, but is one clue among many in a long one."""
        held = sum(any(hit.id in ids for hit in hits) for ids in self._holders.values())
        yield "names", held / max(len(self._holders), 1)
        yield "names among the words", min(held / self._words, 1)
        deeds = {relation for node in nodes for relation in self._deeds.get(node.key, ())}
        yield "acts on the named API", bool(deeds - {Relation.MENTIONS})

    def _kinds(self, nodes: Sequence[Node]) -> Named:
        kinds = {kind for node in nodes for kind in node.kinds}
        yield from ((f"is {kind}", kind in kinds) for kind in _KINDS)
        yield "is a fix, and no fault was told", Kind.FIX in kinds and self._reading.is_question
        yield "is of the kind asked for", not kinds.isdisjoint(self._reading.hints)

    def _nearness(self, project: str, nodes: Sequence[Node]) -> Named:
        """The release in a symptom is where it was seen, and its fix comes in one of the next."""
        if not (self._version and nodes):
            return
        if project not in self._releases:
            known = self._catalog.keys_of_type(NodeType.RELEASE, project)
            self._releases[project] = sorted(map(release_order, known))
        known_orders = self._releases[project]
        own = [bisect_left(known_orders, release_order(key)) for node in nodes for key in node.releases[:1]]
        later = max(own, default=len(known_orders)) - bisect_left(known_orders, self._version)
        yield ("soon after the release", SOON / (SOON + later)) if later >= 0 else ("before the release", 1.0)
