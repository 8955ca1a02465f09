"""The rule tables, loaded and checked. The rows themselves are in rules/*.toml."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from changegraph.language import patterns
from changegraph.language.lexicon import Lexicon, RuleError, english, read_table
from changegraph.language.patterns import CueIndex, Pattern
from changegraph.language.records import Sort
from changegraph.ontology.vocabulary import Kind, NodeType, Relation, Role, Status, can_relate

# Rules apply in this order, so that a later one can build on an earlier one or yield to it.
TABLES = ("scope", "traits", "fixed", "lineage", "apis", "hardware", "citations")

Fields = dict[str, Any]
Built = TypeVar("Built")

OWN_NAME = "own-name"  # another name of the entry itself
DATED = "dated"  # the cue ends in the day of a release
Trait = Kind | Status | NodeType | str
_TRAITS: dict[str, Trait] = {
    str(trait): trait for trait in (*Kind, *Status, NodeType.ISSUE, NodeType.PULL_REQUEST, OWN_NAME, DATED)
}


class Implied(StrEnum):
    """Where to look for what a cue leaves unsaid."""

    ACTOR = "actor"  # the change that the sentence speaks of
    REPAIRER = "repairer"  # the change that mends what the sentence blames
    EARLIER = "earlier"  # the change spoken of before, in this paragraph
    RETIRED = "retired"  # the APIs deprecated, removed or replaced nearby
    LISTED = "listed"  # the APIs after the cue's colon


class Reach(StrEnum):
    FORWARD = "forward"
    BACKWARD = "backward"
    BOTH = "both"
    SELF = "self"  # the words of the cue itself
    LAST = "last"  # only the last of them
    MENTION = "mention"  # only the mentions among them


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A row that states a relation between two things, or a trait of one change."""

    name: str
    rank: int
    cues: tuple[Pattern, ...]
    relation: Relation | None
    trait: Trait | None
    subject: frozenset[Sort]
    object: frozenset[Sort]
    implied_subject: Implied
    implied_object: Implied | None
    role: Role | None  # only in entries, or only in prose
    kinds: frozenset[Kind]  # only in entries of these kinds
    heading: frozenset[str]  # only under a heading with one of these words
    context: frozenset[str]  # only with one of these words in the sentence or the one before
    fixed: bool  # it is syntax, so the fitted reader has no say
    lead: bool  # only in an entry's first sentence
    known: bool  # only objects that the document shows to be pull requests or commits
    bounded: bool  # only objects with "or newer"
    bound: str | None  # the bound that the cue itself states
    despite: frozenset[str]  # the scopes that do not silence it
    yields_to: frozenset[Relation]  # dropped where these already join the same two things


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    """A row that silences the cues within its reach."""

    name: str
    cues: tuple[Pattern, ...]
    reach: Reach
    until: frozenset[str]
    only: frozenset[Relation | Trait]  # empty for every rule


@dataclass(frozen=True, slots=True)
class Rulebook:
    lexicon: Lexicon
    rules: tuple[Rule, ...]
    scopes: tuple[Scope, ...]
    rule_index: CueIndex[Rule]
    scope_index: CueIndex[Scope]


@cache
def bundled() -> Rulebook:
    def read(name: str) -> Fields:
        return read_table(Path(__file__).with_name("rules") / f"{name}.toml")

    classes = read("words")["classes"]
    return load(english().extended(classes), [read(name) for name in TABLES])


def load(lexicon: Lexicon, tables: Sequence[Mapping[str, Sequence[Fields]]]) -> Rulebook:
    """Build the rows of parsed TOML tables, or raise RuleError for the first that is malformed."""
    if unknown := {name for table in tables for name in table} - {"rule", "scope"}:
        raise RuleError(f"unknown table {min(unknown)}; write [[rule]] or [[scope]]")
    scope_rows = [row for table in tables for row in table.get("scope", ())]
    rule_rows = [row for table in tables for row in table.get("rule", ())]
    scopes = tuple(_build(_scope, row, lexicon) for row in scope_rows)
    rules = tuple(_build(_rule, {**row, "rank": rank}, lexicon) for rank, row in enumerate(rule_rows))
    names = [row["name"] for row in (*scope_rows, *rule_rows)]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise RuleError(f"two rows are named {min(repeated)}; rename one")
    for rule in rules:
        if unknown := set(rule.despite) - {scope.name for scope in scopes}:
            raise RuleError(f"row {rule.name}: no scope {min(unknown)}; name one from scope.toml")
    return Rulebook(
        lexicon,
        rules,
        scopes,
        CueIndex((rule, cue) for rule in rules for cue in rule.cues),
        CueIndex((scope, cue) for scope in scopes for cue in scope.cues),
    )


def _build(builder: Callable[[Fields, Lexicon], Built], row: Fields, lexicon: Lexicon) -> Built:
    """Builders take each field that they know out of the row, so what is left is misspelt."""
    fields, name = dict(row), row.get("name", "without a name")
    try:
        built = builder(fields, lexicon)
    except KeyError as error:
        raise RuleError(f"row {name}: {error} is missing or unknown; see docs/extraction.md") from None
    except (RuleError, ValueError, TypeError) as error:
        raise RuleError(f"row {name}: {error}") from None
    if fields:
        raise RuleError(f"row {name}: unknown field {min(fields)}; see docs/extraction.md")
    return built


def _cues(fields: Fields, lexicon: Lexicon, slots: Mapping[str, frozenset[Sort]]) -> tuple[Pattern, ...]:
    written = fields.pop("cues")
    if not (isinstance(written, list) and written and all(isinstance(cue, str) for cue in written)):
        raise RuleError("cues must be a list of one or more strings")
    return tuple(patterns.parse(cue, lexicon, slots) for cue in written)


def _class(fields: Fields, name: str, lexicon: Lexicon) -> frozenset[str]:
    return lexicon.words(str(fields.pop(name)).removeprefix("@")) if name in fields else frozenset()


def _scope(fields: Fields, lexicon: Lexicon) -> Scope:
    return Scope(
        fields.pop("name"),
        _cues(fields, lexicon, {}),
        Reach(fields.pop("reach")),
        _class(fields, "until", lexicon) | lexicon.words("clause-end"),
        frozenset(_TRAITS.get(name) or Relation(name) for name in fields.pop("only", ())),
    )


def _rule(fields: Fields, lexicon: Lexicon) -> Rule:
    if ("relation" in fields) == ("trait" in fields):
        raise RuleError("give either a relation or a trait")
    relation = Relation(fields.pop("relation")) if "relation" in fields else None
    subject = frozenset(map(Sort, fields.pop("subject", ["change"])))
    target = frozenset(map(Sort, fields.pop("object"))) if relation else frozenset()
    # Gaps stop at mentions that a slot could take, so an unused slot must not count.
    slots = {"subject": subject, "object": target} if relation else {"subject": subject}
    written = fields.get("cues", [])
    used = {name: sorts for name, sorts in slots.items() if f"{{{name}}}" in str(written)}
    yields_to = fields.pop("yields_to", ())
    rule = Rule(
        name=fields.pop("name"),
        rank=fields.pop("rank"),
        cues=_cues(fields, lexicon, used),
        relation=relation,
        trait=None if relation else _TRAITS[fields.pop("trait")],
        subject=subject,
        object=target,
        implied_subject=Implied(fields.pop("implied_subject", Implied.ACTOR)),
        implied_object=Implied(fields.pop("implied_object")) if "implied_object" in fields else None,
        role=Role(fields.pop("role")) if "role" in fields else None,
        kinds=frozenset(map(Kind, fields.pop("kinds", ()))),
        heading=_class(fields, "heading", lexicon),
        context=_class(fields, "context", lexicon),
        fixed=bool(fields.pop("fixed", False)),
        lead=bool(fields.pop("lead", False)),
        known=bool(fields.pop("known", False)),
        bounded=bool(fields.pop("bounded", False)),
        bound=fields.pop("bound", None),
        despite=frozenset(fields.pop("despite", ())),
        yields_to=frozenset(Relation) if yields_to == "all" else frozenset(map(Relation, yields_to)),
    )
    if relation:
        _check_ends(rule, relation)
    return rule


def _check_ends(rule: Rule, relation: Relation) -> None:
    def node_type(sort: Sort) -> NodeType:
        return NodeType.PULL_REQUEST if sort is Sort.CHANGE else NodeType(sort)

    for subject in rule.subject:
        for target in rule.object:
            if not can_relate(node_type(subject), relation, node_type(target)):
                raise RuleError(f"{relation} cannot join {subject} to {target}; change the kinds")
    if not rule.implied_object and any("object" not in cue.slots for cue in rule.cues):
        raise RuleError("a cue has no {object}; add one, or set implied_object")
