"""A sentence of a shipped change that a one-line answer can rest on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from changegraph.answers.direct.deeds import Deed, read_sentence
from changegraph.answers.direct.query import Fact
from changegraph.answers.finding.matches import Finder
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.presentation import each_entry_once, result_for, result_for_prose
from changegraph.answers.questions.wording import Wording
from changegraph.answers.records.results import Result
from changegraph.graph.catalog import Catalog, release_order
from changegraph.graph.records import Filters
from changegraph.language.quotes import LONGEST_SENTENCE
from changegraph.language.sentences import split_plain
from changegraph.ontology.records import Excerpt
from changegraph.ontology.vocabulary import Basis, Relation, Status

LONGEST_LINE = 300
MOST_READ = 300  # excerpts for one question
_ADVISED = 6  # tokens after "use"
_LONGEST_ENTRY = 6_000  # characters that are read of one


@dataclass(frozen=True, slots=True)
class Statement:
    excerpt: Excerpt
    words: str
    release: str | None
    deed: Deed | None = None


def follows(one: Statement, other: Statement) -> bool:
    return bool(one.release and other.release and release_order(one.release) > release_order(other.release))


def sentences_of(excerpt: Excerpt) -> list[str]:
    text = excerpt.text[:_LONGEST_ENTRY]
    return [text[each.start : each.end][:LONGEST_SENTENCE] for each in split_plain(text)]


def sentences_with(excerpt: Excerpt, *clues: str) -> Iterator[Wording]:
    texts = sentences_of(excerpt)
    return (read_sentence(text) for text in texts if any(clue.lower() in text.lower() for clue in clues))


def shipped(finder: Finder, project: str, excerpts: Iterable[Excerpt]) -> list[Statement]:
    """Oldest first, each whole. What is unmerged or was reverted is no fact about a release."""
    own = [excerpt for excerpt in excerpts if excerpt.project == project and finder.allows(excerpt.keys)]
    nodes = finder.catalog.nodes(key for excerpt in own for key in excerpt.keys)
    undoing = finder.catalog.edges_to(nodes, [Relation.REVERTS])
    gone = {edge.object for edge in undoing if edge.basis is not Basis.INFERRED}
    gone |= {key for key, node in nodes.items() if node.status in (Status.OPEN, Status.CLOSED)}
    found = []
    for excerpt in own:
        if gone.isdisjoint(excerpt.keys):
            # In a changelog the heading decides: the same number may also stand under an older one.
            of_change = [release for key in excerpt.keys[:1] for release in nodes[key].releases]
            release = excerpt.release or (of_change[0] if of_change and excerpt.evidence.is_record else None)
            found.append(Statement(excerpt, " ".join(excerpt.text.split()), release))
    return sorted(
        found, key=lambda each: (each.release is None, each.release and release_order(each.release))
    )


def holding(finder: Finder, project: str, groups: Iterable[Iterable[str]]) -> list[Statement]:
    """The project's excerpts that hold a term of each group."""
    among = scope_of(finder.catalog, Filters(projects=(project,))).excerpts
    among = among if finder.scope is None else among & finder.scope.excerpts
    ids = finder.index.keywords.holding_all(groups, MOST_READ, among)
    return shipped(finder, project, finder.catalog.excerpts(ids).values())


def quoting(catalog: Catalog, opening: str, *statements: Statement) -> Fact:
    """The opening, then as much of the first statement's own words as the line has room for."""
    words = " ".join(statements[0].words.split())
    room = LONGEST_LINE - len(opening) - len(": “”")
    if (end := _end_of_advice(statements[0], words)) > room:  # the way out matters most
        words = "…" + words[end - room + 2 :].partition(" ")[2]
    if len(words) > room:
        words = words[: max(room - 1, 0)].rpartition(" ")[0] + "…"
    return Fact(f"{opening}: “{words}”"[:LONGEST_LINE], results_of(catalog, statements))


def _end_of_advice(statement: Statement, words: str) -> int:
    if statement.deed in (None, Deed.ADDED) or not (
        advice := (sentence := read_sentence(words)).cues["advice"]
    ):
        return 0
    return sentence.tokens[min(advice[0].span.stop + _ADVISED, len(sentence.tokens)) - 1].end


def results_of(catalog: Catalog, statements: Iterable[Statement]) -> tuple[Result, ...]:
    excerpts = dict.fromkeys(statement.excerpt for statement in statements)
    return each_entry_once(
        result_for(catalog, each.keys[0], excerpt=each) if each.keys else result_for_prose(each)
        for each in excerpts
    )
