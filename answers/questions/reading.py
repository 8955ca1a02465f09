"""A question, read: its names, its conditions, the edge that it asks about, and the words to search."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.questions import conditions as limits
from changegraph.answers.questions import intent
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.glossary import NEAR_FIT, Glossary
from changegraph.answers.questions.keywords import as_topic, find_keywords, usual_words
from changegraph.answers.questions.names import Name, Reference, find_names, find_references, proper_names
from changegraph.answers.questions.relations import Hop, Relating, relating
from changegraph.answers.questions.releases import find_releases
from changegraph.answers.questions.wording import Token, Wording
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Keyword
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog import Catalog
from changegraph.language.cues import positions
from changegraph.ontology import keys
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.taxonomy_concepts import Concept
from changegraph.ontology.vocabulary import NodeType

CUE_WEIGHT = 0.3
_LOOSE = (Field.PROJECT, Field.TARGET)  # an answer in other words may fail these
# Cues that are no part of a topic.
_IDLE = ("set", "hardware", "negation", "release.after", "release.before")
_BEFORE_A_NOUN = ("my", "our", "a", "some", "all", "these", "those", "many", "two", "when", "if", "the", "")
_SAMPLED = 200  # passages that hold a project's name
_SETTLED = (Field.PROJECT, Field.RELEASE, Field.DATE)  # their words say nothing of the subject


@dataclass(frozen=True, slots=True)
class Wanted:
    """The set that a question asks for."""

    conditions: tuple[Condition, ...]
    topic: tuple[Keyword, ...] = ()  # the keywords that no condition accounts for
    excluded: tuple[Keyword, ...] = ()  # what no member may say
    is_firm: bool = True  # whether an empty set is the answer, or only a sign that none was meant


@dataclass(frozen=True, slots=True)
class Parse:
    """What each token of a question was found to be."""

    wording: Wording
    limits: Sequence[Condition]  # one for each project, release, date and target, not yet joined or negated
    hops: Relating
    telling: set[int]  # the tokens left to say what it is about
    named: set[int]  # those that are names from code


@dataclass(frozen=True, slots=True)
class Reading:
    question: str
    parse: Parse
    subject: str  # the words to embed
    keywords: tuple[Keyword, ...] = ()
    references: tuple[Reference, ...] = ()
    names: tuple[Name, ...] = ()
    proper_names: frozenset[str] = frozenset()  # the names, and words that are written as names
    conditions: tuple[Condition, ...] = ()
    hops: tuple[Hop, ...] = ()  # the likeliest, if any is likely
    hints: frozenset[str] = frozenset()  # kinds and statuses, where they are no conditions
    is_question: bool = False  # as against a symptom or a pasted text
    wanted: Wanted | None = None

    def of(self, field: Field) -> list[Condition]:
        return [condition for condition in self.conditions if condition.field is field]

    def as_set(self) -> "Reading":
        assert self.wanted
        return replace(self, conditions=self.wanted.conditions, keywords=self.wanted.topic)

    def describe(self) -> Iterator[str]:
        yield "wants: " + ("all that match" if self.wanted else "the best matches")
        for reference in self.references:
            yield f"names: {reference.typed} ({', '.join(reference.keys) or 'unknown'})"
        for name in self.names:
            yield f"names: {name.text}" + (f" ({', '.join(name.apis[:3])})" if name.apis else "")
        yield from map(str, self.conditions)
        if self.hops and not self.wanted:
            yield f"follows: {', '.join(self.hops)}"
        if self.keywords:
            yield f"words: {', '.join(keyword.text for keyword in self.keywords)}"
        if self.wanted and self.wanted.excluded:
            yield f"without: {', '.join(keyword.text for keyword in self.wanted.excluded)}"


def read_question(catalog: Catalog, index: KeywordIndex, glossary: Glossary, wording: Wording) -> Reading:
    """All but its conditions, which `with_conditions` adds."""
    tokens = wording.tokens
    projects = [_weighed(catalog, index, wording, each) for each in limits.find_projects(catalog, wording)]
    references = find_references(catalog, wording, [project.values[0] for project in projects])
    is_request = intent.is_request(wording)
    hops = relating(wording.text, tokens) if is_request else Relating()
    if references and hops.hop is Hop.NONE:
        hops = Relating()  # a mere chance must not put another change before the one that was named
    found = [*projects, *find_releases(catalog, wording, projects), *limits.find_dates(catalog, wording)]
    found += _apart(limits.find_targets(catalog, wording), projects)

    settled = {reference.position for reference in references} | _spans(
        c for c in found if c.field in _SETTLED and (c.is_firm or c.field is not Field.PROJECT)
    )
    names = find_names(catalog, wording, settled | _spans(found))
    spelt = {tokens[name.position].text for name in names}
    named = {position for position, token in enumerate(tokens) if token.text in spelt}
    # Notes speak of other releases by their numbers, so a version is a word to search for too.
    versions = {position for position in settled if tokens[position].shape == "version"}
    cued = hops.asking - named
    telling = set(range(len(tokens))) - settled - wording.filler
    faint = cued | versions | {at for at in telling if len(tokens[at].text) == 1}
    weights = {at: CUE_WEIGHT if at in faint else 1.0 for at in sorted(telling | versions)}
    keywords = _with_backends(find_keywords(index, glossary, tokens, weights, named), catalog, tokens, found)
    usual = usual_words(index, glossary, keywords) if is_request else []
    return Reading(
        wording.text,
        Parse(wording, found, hops, telling - cued, named),
        subject=" ".join([_without(wording.text, tokens, settled | cued), *usual]),
        keywords=keywords,
        references=tuple(references),
        names=tuple(names),
        proper_names=frozenset(proper_names(wording, names, catalog.projects, _spans(found))),
        hops=() if hops.hop is Hop.NONE else (hops.hop,),
        hints=frozenset(cue.name for table in ("kind", "status") for cue in wording.cues[table]),
        is_question=is_request and intent.opens_as_question(wording),
    )


def with_conditions(catalog: Catalog, index: KeywordIndex, glossary: Glossary, reading: Reading) -> Reading:
    """With the limits that the question sets, and the set that it asks for, if any."""
    parse, wording = reading.parse, reading.parse.wording
    reading = replace(reading, conditions=limits.combined(parse.limits, wording.tokens, set()))
    if not intent.is_request(wording) or reading.references:
        return reading
    wanted = _wanted(catalog, index, glossary, parse)
    if intent.follows_one_thread(parse.hops.hop, wanted.topic):
        return reading
    is_explicit = intent.asks_for_all(wording, parse.hops)
    only_conditions = not wanted.topic and any(c.field is not Field.PROJECT for c in wanted.conditions)
    is_narrow = not wanted.topic or any(c.field not in _LOOSE for c in wanted.conditions)
    asks_for_a_relation = only_conditions and any(condition.relation for condition in wanted.conditions)
    if is_explicit or only_conditions:
        # "2.1 changes the order of hooks" may as well report a fault as ask for a list.
        is_report = len(wanted.topic) > 1 and not intent.is_plainly_asked(wording)
        is_firm = (is_explicit and is_narrow and not is_report) or asks_for_a_relation
        return replace(reading, wanted=replace(wanted, is_firm=is_firm))
    return reading


def _wanted(catalog: Catalog, index: KeywordIndex, glossary: Glossary, parse: Parse) -> Wanted:
    """The question read as one for a set, in which kinds, statuses and negations are conditions too."""
    wording, tokens = parse.wording, parse.wording.tokens
    components = limits.find_components(catalog, wording)
    # A change belongs to one project, so a second one, unless it follows "or", is part of the topic.
    projects = limits.combined([c for c in parse.limits if c.field is Field.PROJECT], tokens, set())
    found = _apart(parse.limits, (*projects[1:], *components))
    found += (*components, *limits.find_kinds(wording), *limits.find_statuses(wording))
    idle = [cue for table in _IDLE for cue in wording.cues[table]]
    if any(each.field is Field.RELEASE for each in found):
        idle += wording.cues["release"]
    idle += (cue for cue in wording.cues["named-release"] if not cue.skipped)
    left = (parse.telling | _spans(projects[1:])) - _spans(found) - positions(idle)
    denied = limits.negated_positions(wording)
    topic, excluded = (
        as_topic(
            find_keywords(index, glossary, tokens, dict.fromkeys(sorted(words), 1.0), parse.named), tokens
        )
        for words in (left - denied, left & denied)
    )
    return Wanted(limits.combined(found, tokens, denied), topic, excluded)


def _weighed(catalog: Catalog, index: KeywordIndex, wording: Wording, project: Condition) -> Condition:
    """A project's name may be a plain word, as in "my sacks split". Then it excludes no other project."""
    tokens, span = wording.tokens, project.span
    word = tokens[span.start].text
    before = tokens[span.start - 1].word if span.start else ""
    has_version = any(token.text.lstrip("v")[:1].isdigit() for token in tokens[span.stop :][:1])
    is_plain = len(span) == 1 and word.isalpha() and word.islower() and len(catalog.projects) > 1
    if not is_plain or has_version or before not in _BEFORE_A_NOUN:
        return replace(project, is_firm=True)
    holders = catalog.excerpts(index.holding_any([phrase(word)], _SAMPLED)).values()
    is_common = any(each.project not in project.values for each in holders)
    return replace(project, is_firm=not is_common)


def _spans(conditions: Iterable[Condition]) -> set[int]:
    return {position for condition in conditions for position in condition.span}


def _apart(conditions: Iterable[Condition], others: Iterable[Condition]) -> list[Condition]:
    taken = _spans(others)
    return [condition for condition in conditions if taken.isdisjoint(condition.span)]


def _without(question: str, tokens: Sequence[Token], dropped: set[int]) -> str:
    pieces, start = [], 0
    for position in sorted(dropped):
        pieces.append(question[start : tokens[position].start])
        start = tokens[position].end
    return " ".join("".join([*pieces, question[start:]]).split())


def _standing_for(taxonomy: Taxonomy, concept: Concept) -> tuple[str, ...]:
    """What is said of a card's family holds for the card. A backend goes by its own name alone."""
    is_card = concept.type is NodeType.HARDWARE
    return (concept.key, *concept.backends, *taxonomy.ancestors(concept.key)) if is_card else (concept.key,)


def _with_backends(
    keywords: Sequence[Keyword], catalog: Catalog, tokens: Sequence[Token], conditions: Sequence[Condition]
) -> tuple[Keyword, ...]:
    """Notes say "ROCm" where users say "AMD" or "MI300"."""
    taxonomy = catalog.taxonomy
    implied: dict[str, dict[str, float]] = {}
    for condition in (condition for condition in conditions if condition.field is Field.TARGET):
        concepts = filter(None, map(taxonomy.concept, condition.values))
        related = {key for concept in concepts for key in _standing_for(taxonomy, concept)}
        related |= {
            backend for value in condition.values for backend in limits.vendor_backends(taxonomy, value)
        }
        for position in condition.span:
            implied[tokens[position].text] = {phrase(keys.parts_of(key).name): NEAR_FIT for key in related}
    return tuple(replace(word, forms={**implied.get(word.text, {}), **word.forms}) for word in keywords)
