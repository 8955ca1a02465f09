"""A question, read: its names, its conditions, the edge that it asks about, and the words to search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.questions import conditions as limits
from changegraph.answers.questions import sets
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.keywords import NEAR_FIT, find_keywords, phrase
from changegraph.answers.questions.names import Name, Reference, find_names, find_references, proper_names
from changegraph.answers.questions.releases import find_releases
from changegraph.answers.questions.wording import Cue, Token, find_cues, positions, tokenize
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Keyword
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys

LONGEST_REQUEST = 30  # tokens; a longer text is pasted, and its words are no cues
LONGEST_BARE_REQUEST = 8  # of a request that is not put as a question
SHORTEST_DESCRIPTION = 4
CUE_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Reading:
    question: str
    topic: str  # the words to embed
    keywords: tuple[Keyword, ...] = ()
    references: tuple[Reference, ...] = ()
    names: tuple[Name, ...] = ()
    proper_names: frozenset[str] = frozenset()  # the names, and words that are written as names
    conditions: tuple[Condition, ...] = ()
    hops: tuple[str, ...] = ()  # rows of [hop] in cues.toml
    hints: frozenset[str] = frozenset()  # kinds and statuses, where they are no conditions
    is_question: bool = False  # as against a symptom or a pasted text
    wants_set: bool = False
    set_topic: tuple[Keyword, ...] = ()  # the keywords that no condition accounts for
    excluded: tuple[Keyword, ...] = ()  # what no member of the set may say

    def of(self, field: Field) -> list[Condition]:
        return [condition for condition in self.conditions if condition.field is field]

    def describe(self) -> Iterator[str]:
        yield "wants: " + ("all that match" if self.wants_set else "the best matches")
        for reference in self.references:
            yield f"names: {reference.typed} ({', '.join(reference.keys) or 'unknown'})"
        for name in self.names:
            yield f"names: {name.text}" + (f" ({', '.join(name.apis[:3])})" if name.apis else "")
        yield from map(str, self.conditions)
        if self.hops:
            yield f"follows: {', '.join(self.hops)}"
        if searched := self.set_topic if self.wants_set else self.keywords:
            yield f"words: {', '.join(keyword.text for keyword in searched)}"
        if self.excluded:
            yield f"without: {', '.join(keyword.text for keyword in self.excluded)}"


def read_question(catalog: Catalog, index: KeywordIndex, question: str) -> Reading:
    tokens = tokenize(question)
    projects = limits.find_projects(catalog, tokens)
    references = find_references(catalog, tokens, [project.values[0] for project in projects])
    is_request = _is_request(question, tokens)
    asks = is_request and (bool(find_cues("asking", tokens)) or "?" in question)
    # In a symptom, "instead of" and "came back" ask for nothing.
    is_terse = len(tokens) <= LONGEST_BARE_REQUEST or bool(references)
    hops = find_cues("hop", tokens) if asks or is_terse else []
    hops = hops or [
        cue
        for cue in find_cues("hop", tokens, "issue", "repair", "pivot")
        if is_request and cue.span.start < 3
    ]
    hops += _afterthought(question, tokens) if is_request and not hops else []
    wants_set = is_request and not references and sets.wants_set(tokens, hops)
    conditions = _conditions(catalog, question, tokens, projects, wants_set=wants_set)

    settled = {reference.position for reference in references}
    settled |= _spans([c for c in conditions if c.field in (Field.PROJECT, Field.RELEASE, Field.DATE)])
    names = find_names(catalog, question, tokens, settled | _spans(conditions))
    # Notes speak of other releases by their numbers, so a version is a word to search for too.
    versions = {position for position in settled if tokens[position].shape == "version" and not wants_set}
    idle = (settled - versions) | positions(find_cues("filler", tokens))
    cued = positions(hops) - {name.position for name in names}
    weights = {
        at: CUE_WEIGHT if at in cued | versions else 1.0 for at in range(len(tokens)) if at not in idle
    }

    def keywords_at(wanted: set[int]) -> tuple[Keyword, ...]:
        chosen = {position: weight for position, weight in weights.items() if position in wanted}
        return tuple(find_keywords(index, tokens, chosen, {name.position for name in names}))

    reading = Reading(
        question,
        topic=_without(question, tokens, settled | cued),
        keywords=_with_backends(keywords_at(set(weights)), catalog, tokens, conditions),
        references=tuple(references),
        names=tuple(names),
        proper_names=frozenset(proper_names(tokens, names, catalog.projects, _spans(conditions))),
        conditions=tuple({str(condition): condition for condition in conditions}.values()),
        hops=tuple(dict.fromkeys(cue.name for cue in hops)),
        hints=frozenset(cue.name for table in ("kind", "status") for cue in find_cues(table, tokens)),
        is_question=is_request and bool(find_cues("asking", tokens[:1])),
    )
    if not wants_set:
        return reading
    left = set(weights) - _spans(conditions) - positions(find_cues("set", tokens))
    left -= positions([*find_cues("hardware", tokens), *find_cues("negation", tokens)])
    denied = left & limits.negated_positions(tokens)
    topic = sets.as_topic(keywords_at(left - denied), tokens)
    return replace(reading, wants_set=True, set_topic=topic, excluded=keywords_at(denied))


def _is_request(question: str, tokens: Sequence[Token]) -> bool:
    asking = find_cues("asking", tokens)
    opens = any(cue.span.start == 0 for cue in asking)
    is_sentence = question.rstrip().endswith(".") and not opens
    is_question = opens or "?" in question or any(cue.name == "anywhere" for cue in asking)
    if is_question and not is_sentence:
        return len(tokens) <= LONGEST_REQUEST
    return len(tokens) <= (LONGEST_BARE_REQUEST if is_sentence else LONGEST_REQUEST // 2 + 3)


def _afterthought(question: str, tokens: Sequence[Token]) -> list[Cue]:
    """A description, a comma and then a question: it asks what became of the thing described."""
    asking = find_cues("asking", tokens)
    starts = [cue.span.start for cue in asking if cue.name == "anywhere"]
    starts = [start for start in starts if start > SHORTEST_DESCRIPTION and asking[0].span.start > 0]
    parted = [start for start in starts if question[tokens[start - 1].end : tokens[start].start].strip()]
    return [Cue("afterwards", range(start, start)) for start in parted[:1]]


def _conditions(
    catalog: Catalog, question: str, tokens: Sequence[Token], projects: list[Condition], *, wants_set: bool
) -> list[Condition]:
    found = [*projects, *find_releases(catalog, tokens, projects), *limits.find_dates(catalog, tokens)]
    components = list(limits.find_components(catalog, tokens)) if wants_set else []
    taken = _spans([*projects, *components])
    found += [c for c in limits.find_targets(catalog, question, tokens) if not taken & set(c.span)]
    if not wants_set:
        return limits.combined(found, tokens, set())
    found += [*components, *limits.find_kinds(tokens), *limits.find_statuses(tokens)]
    return limits.combined(found, tokens, limits.negated_positions(tokens))


def _spans(conditions: Sequence[Condition]) -> set[int]:
    return {position for condition in conditions for position in condition.span}


def _without(question: str, tokens: Sequence[Token], dropped: set[int]) -> str:
    pieces, start = [], 0
    for position in sorted(dropped):
        pieces.append(question[start : tokens[position].start])
        start = tokens[position].end
    return " ".join("".join([*pieces, question[start:]]).split())


def _with_backends(
    keywords: Sequence[Keyword], catalog: Catalog, tokens: Sequence[Token], conditions: Sequence[Condition]
) -> tuple[Keyword, ...]:
    """Notes say "ROCm" where users say "AMD" or "MI300"."""
    implied: dict[str, dict[str, float]] = {}
    for condition in (condition for condition in conditions if condition.field is Field.TARGET):
        concepts = filter(None, map(catalog.taxonomy.concept, condition.values))
        related = {key for concept in concepts for key in (concept.key, *concept.backends, *concept.broader)}
        for position in condition.span:
            implied[tokens[position].text] = {phrase(keys.parts_of(key).name): NEAR_FIT for key in related}
    return tuple(replace(word, forms={**implied.get(word.text, {}), **word.forms}) for word in keywords)
