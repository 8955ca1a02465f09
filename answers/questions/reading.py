"""A question, read: what it names, its conditions, the edge that it asks about, and the words left to search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.questions import conditions as limits
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.keywords import NEAR_FIT, find_keywords, phrase
from changegraph.answers.questions.names import Name, Reference, find_names, find_references
from changegraph.answers.questions.releases import find_releases
from changegraph.answers.questions.wording import Cue, Token, find_cues, positions, tokenize
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Keyword
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys

LONGEST_REQUEST = 30  # tokens; a longer text is pasted, and its words are no cues
LONGEST_BARE_REQUEST = 8  # of a request that is not put as a question
PLURAL_REACH = 4  # words between "which" and its noun
CUE_WEIGHT = 0.3
_VERBS = frozenset("does is was has needs requires fixes causes uses makes this its".split())


@dataclass(frozen=True, slots=True)
class Reading:
    question: str
    topic: str  # the words to embed
    keywords: tuple[Keyword, ...] = ()
    references: tuple[Reference, ...] = ()
    names: tuple[Name, ...] = ()
    conditions: tuple[Condition, ...] = ()
    hops: tuple[str, ...] = ()  # rows of [hop] in cues.toml
    kinds: tuple[str, ...] = ()  # of change, where they are a hint and no condition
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
    hops = find_cues("hop", tokens) if is_request else []
    wants_set = is_request and not references and _wants_set(tokens, hops)
    conditions = _conditions(catalog, question, tokens, projects, wants_set=wants_set)

    settled = {reference.position for reference in references}
    settled |= _spans([c for c in conditions if c.field in (Field.PROJECT, Field.RELEASE, Field.DATE)])
    names = find_names(catalog, question, tokens, settled | _spans(conditions))
    idle = settled | positions(find_cues("filler", tokens))
    cued = positions(hops) - {name.position for name in names}
    weights = {at: CUE_WEIGHT if at in cued else 1.0 for at in range(len(tokens)) if at not in idle}

    def keywords_at(wanted: set[int]) -> tuple[Keyword, ...]:
        chosen = {position: weight for position, weight in weights.items() if position in wanted}
        return tuple(find_keywords(index, tokens, chosen, {name.position for name in names}))

    reading = Reading(
        question,
        topic=_without(question, tokens, settled | cued),
        keywords=_with_backends(keywords_at(set(weights)), catalog, tokens, conditions),
        references=tuple(references),
        names=tuple(names),
        conditions=tuple(conditions),
        hops=tuple(dict.fromkeys(cue.name for cue in hops)),
        kinds=tuple(cue.name for cue in find_cues("kind", tokens)),
        is_question=is_request and bool(find_cues("asking", tokens[:1])),
    )
    if not wants_set:
        return reading
    left = set(weights) - _spans(conditions) - positions(find_cues("set", tokens))
    left -= positions([*find_cues("hardware", tokens), *find_cues("negation", tokens)])
    denied = left & limits.negated_positions(tokens)
    topic = _with_versions(keywords_at(left - denied), tokens, left)
    return replace(reading, wants_set=True, set_topic=topic, excluded=keywords_at(denied))


def _is_request(question: str, tokens: Sequence[Token]) -> bool:
    asking = find_cues("asking", tokens)
    opens = any(cue.span.start == 0 for cue in asking)
    is_sentence = question.rstrip().endswith(".") and not opens
    is_question = opens or "?" in question or any(cue.name == "anywhere" for cue in asking)
    if is_question and not is_sentence:
        return len(tokens) <= LONGEST_REQUEST
    return len(tokens) <= (LONGEST_BARE_REQUEST if is_sentence else LONGEST_REQUEST // 2 + 3)


def _wants_set(tokens: Sequence[Token], hops: Sequence[Cue]) -> bool:
    kinds_of_hop = {cue.name for cue in hops}
    if kinds_of_hop & {"pivot", "sequel", "afterwards", "hardware"}:
        return False
    cues = find_cues("set", tokens, "plural", "whole")
    if any(cue.name == "whole" and (cue.span.start == 0 or len(cue.span) > 1) for cue in cues):
        return True
    # "Which fixes" asks for many; in "what fixes the leak", the word is a verb.
    verbs = positions(
        [cue for cue in hops if tokens[cue.span.start].word in ("what", "that") or len(cue.span) > 2]
    )
    if any(
        cue.name == "plural" and _is_head_noun(tokens, cue.span.start) and cue.span.start not in verbs
        for cue in cues
    ):
        return True
    return _asks_which_plural(tokens)


def _is_head_noun(tokens: Sequence[Token], position: int) -> bool:
    """In "the shape changes after a copy" it is not."""
    before = {token.word for token in tokens[:position]}
    asks = bool(before & {"which", "what", "list", "all", "any", "show"})
    return asks or not before & {
        "the",
        "my",
        "a",
        "an",
        "it",
        "when",
        "why",
        "how",
        "after",
        "if",
        "with",
        "i",
    }


def _asks_which_plural(tokens: Sequence[Token]) -> bool:
    filler = positions(find_cues("filler", tokens))
    for start in (position for position, token in enumerate(tokens[:2]) if token.word == "which"):
        for position in range(start + 1, min(start + PLURAL_REACH + 2, len(tokens) - 1)):
            word = tokens[position].word
            if position in filler or word in _VERBS or word.endswith("ed"):
                break
            follows = tokens[position + 1].word
            if word.endswith("s") and not word.endswith(("ss", "us")) and follows not in ("the", "a", "an"):
                return True
    return False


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


def _with_versions(
    keywords: Sequence[Keyword], tokens: Sequence[Token], left: set[int]
) -> tuple[Keyword, ...]:
    """In a set's topic, a version belongs to the name before it: "Python 3.12" is one keyword."""
    paired = {
        tokens[position].text: f"{tokens[position - 1].text} {tokens[position].text}"
        for position in left
        if position
        and (tokens[position].shape == "version" or tokens[position].word.isdecimal())
        and not tokens[position - 1].text.islower()
    }
    return tuple(
        Keyword(paired[word.text], {phrase(paired[word.text]): 1.0}) if word.text in paired else word
        for word in keywords
    )
