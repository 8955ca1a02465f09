"""A question, answered with quotes and paths, or declined."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from changegraph.answers.direct.query import Fact, Query, read_query
from changegraph.answers.finding.candidates import Candidate
from changegraph.answers.finding.gaps import gap_notes
from changegraph.answers.finding.hops import follow_hops
from changegraph.answers.finding.matches import Finder, find_matches, holding_verbatim
from changegraph.answers.finding.ranking import without_tail
from changegraph.answers.finding.reranking import reranked
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.finding.sets import find_members
from changegraph.answers.finding.silence import reason_for_silence, unknown_names
from changegraph.answers.finding.verdicts import count_line, direct_line, is_asked, unrecorded_relation
from changegraph.answers.packages import Stored
from changegraph.answers.presentation import each_entry_once, result_for, result_for_prose, with_twins
from changegraph.answers.questions import glossary
from changegraph.answers.questions.intent import asks_which_plural
from changegraph.answers.questions.kinds import Asked
from changegraph.answers.questions.reading import Reading, read_question, with_conditions
from changegraph.answers.questions.wording import Wording, read_wording
from changegraph.answers.records.results import Answer, Result
from changegraph.answers.undated import period_notes, undated_results
from changegraph.embeddings.search import SearchIndex
from changegraph.errors import InputError
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.graph.selection import project_named
from changegraph.language.phrases import part_shown

__all__ = ["STAGES", "ask"]

LONGEST_QUESTION = 10_000  # characters
USUAL_LIMIT = 10
NEAR_MISSES = 3
NO_FILTERS = Filters()
NO_FACT = Fact(None)


@dataclass
class Inquiry:
    """A question on its way through the stages."""

    finder: Finder
    wording: Wording
    limit: int | None
    projects: Sequence[str] = ()  # of the options
    synonyms: glossary.Glossary = field(default_factory=lambda: glossary.Glossary({}, {}))
    reading: Reading = field(init=False)
    query: Query | None = None  # if it asks for one fact
    fact: Fact = NO_FACT
    matches: Sequence[Candidate] = ()  # what the question describes, best first
    ranked: Sequence[Candidate] = ()  # what would answer it, best first


def ask(
    catalog: Catalog,
    index: SearchIndex,
    question: str,
    *,
    filters: Filters = NO_FILTERS,
    limit: int | None = None,
    rerank: bool = False,
    without: Collection[str] = (),
    stored: Stored = lambda _: None,
) -> Answer:
    """Without `limit`: ten results at most, but all members of a set. A limit of 0 shows all.

    `without` names stages to skip, to measure what they add. All but `read`, `search` and `present` can be.
    """
    if not question.strip():
        raise InputError("The question is empty. Ask in words, or give a number or a name.")
    if len(question) > LONGEST_QUESTION:
        raise InputError(
            f"The question is longer than {LONGEST_QUESTION:,} characters. Ask with a part of it."
        )
    if limit is not None and limit < 0:
        raise InputError("The limit cannot be negative. Give 0 for all results.")
    question = question.encode(errors="replace").decode()  # undecodable bytes from a shell
    finder = Finder(catalog, index, None if filters == NO_FILTERS else scope_of(catalog, filters), stored)
    if unknown := set(without) - STAGES.keys():
        raise ValueError(f"no stage {min(unknown)}; use one of: {', '.join(STAGES)}")
    inquiry = Inquiry(
        finder, read_wording(question), limit, [project_named(catalog, p) for p in filters.projects]
    )
    stages = (run for name, run in STAGES.items() if name not in without and (rerank or name != "rerank"))
    answer = next(filter(None, (run(inquiry) for run in stages)))
    answer = _with_fact(inquiry, answer)
    gaps = gap_notes(catalog, inquiry.reading, filters, answer.results or answer.near)
    undated = period_notes(filters, undated_results(answer.results))
    notes = tuple(dict.fromkeys((*answer.notes, *undated, *gaps, *filter(None, [index.note]))))
    asked = [f"asks for: {inquiry.query.kind}"] if inquiry.query else []
    return replace(answer, notes=notes, reading=(*asked, *inquiry.reading.describe()))


def _with_fact(inquiry: Inquiry, answer: Answer) -> Answer:
    """The entries that state the fact come first, and what the search found after them."""
    fact = inquiry.fact
    if not fact.line:
        return replace(answer, notes=(*fact.notes, *answer.notes))
    found = {result.keys[0]: result for result in answer.results}
    stating = [replace(r, via=found.get(r.keys[0], r).via, why=("states the answer",)) for r in fact.results]
    # A result that an asked edge leads to is the answer itself.
    reached = [r for r in answer.results[:1] if r.via and is_asked(inquiry.reading, r.via)]
    merged = each_entry_once([*reached, *stating, *answer.results])
    total = max(answer.total, len(answer.results)) + len(merged) - len(answer.results)
    results = merged[: USUAL_LIMIT if inquiry.limit is None else inquiry.limit or None]
    return Answer(answer.question, fact.line, total, results, notes=(*_cut(results, total), *fact.notes))


def _glossary(inquiry: Inquiry) -> None:
    inquiry.synonyms = glossary.load()


def _read(inquiry: Inquiry) -> None:
    finder = inquiry.finder
    inquiry.reading = read_question(finder.catalog, finder.index.keywords, inquiry.synonyms, inquiry.wording)


def _conditions(inquiry: Inquiry) -> None:
    finder = inquiry.finder
    inquiry.reading = with_conditions(
        finder.catalog, finder.index.keywords, inquiry.synonyms, inquiry.reading
    )


def _direct(inquiry: Inquiry) -> Answer | None:
    finder, reading = inquiry.finder, inquiry.reading
    if not (query := read_query(reading, finder.catalog.projects)):
        return None
    from changegraph.answers.direct.answering import fact_for

    inquiry.query = query
    fact = inquiry.fact = fact_for(finder, reading, query, inquiry.projects) or NO_FACT
    if fact.line:  # a plural still gets its whole list, if there is one
        is_plural = asks_which_plural(reading.parse.wording) and "release" not in query.classes
        wanted = reading.wanted if is_plural else None
        inquiry.reading = replace(reading, wanted=wanted and replace(wanted, is_firm=False))
    elif holding_verbatim(finder, reading):  # a pasted text only looked like a question
        inquiry.query, inquiry.fact = None, NO_FACT
        return None
    near = () if fact.line else fact.results[:NEAR_MISSES]
    return Answer(reading.question, near=near) if fact.is_whole else None


def _sets(inquiry: Inquiry) -> Answer | None:
    finder, wanted = inquiry.finder, inquiry.reading.wanted
    if not wanted:
        return None
    reading = inquiry.reading.as_set()
    members = find_members(finder, reading)
    if not (members.candidates or wanted.is_firm):
        inquiry.reading = replace(inquiry.reading, wanted=None)
        return None
    inquiry.reading, total = reading, len(members.candidates)
    if not total:
        near = _results(finder.catalog, members.near[:NEAR_MISSES])
        return Answer(reading.question, near=near, notes=members.notes)
    is_one_deed = inquiry.query and inquiry.query.kind in (Asked.ADDED, Asked.DEPRECATED, Asked.REMOVED)
    if total > 1 and inquiry.fact.line and (is_one_deed or reading.parse.wording.cues["set.plural"]):
        inquiry.fact = NO_FACT  # it tells of only one of the changes that were asked for
    results = _results(finder.catalog, members.candidates[: inquiry.limit or None])
    line = count_line(reading, total) if members.is_certain and not inquiry.query else None
    return Answer(reading.question, line, total, results, notes=(*_cut(results, total), *members.notes))


def _search(inquiry: Inquiry) -> Answer | None:
    inquiry.matches = inquiry.ranked = find_matches(inquiry.finder, inquiry.reading)
    return None if inquiry.matches else _silence(inquiry)


def _silence(inquiry: Inquiry) -> Answer | None:
    if reason := reason_for_silence(inquiry.finder, inquiry.reading, inquiry.matches):
        near = _results(inquiry.finder.catalog, inquiry.matches[:NEAR_MISSES])
        return Answer(inquiry.reading.question, near=near, notes=(reason,))
    return None


def _rerank(inquiry: Inquiry) -> None:
    inquiry.matches = inquiry.ranked = reranked(inquiry.reading, inquiry.matches)


def _hops(inquiry: Inquiry) -> None:
    inquiry.ranked = follow_hops(inquiry.finder, inquiry.reading, inquiry.ranked)


def _tail(inquiry: Inquiry) -> None:
    inquiry.ranked = without_tail(inquiry.matches, inquiry.ranked)


def _present(inquiry: Inquiry) -> Answer:
    finder, reading, ranked, limit = inquiry.finder, inquiry.reading, inquiry.ranked, inquiry.limit
    results = _results(finder.catalog, ranked[: USUAL_LIMIT if limit is None else limit or None])
    unknown = [f"No source mentions {name}." for name in unknown_names(finder, reading)]
    unknown += filter(None, [unrecorded_relation(reading, inquiry.matches[0], ranked)])
    asked = inquiry.query.kind if inquiry.query else Asked.SEARCH
    line = direct_line(finder.catalog, reading, asked, inquiry.matches[0], ranked)
    return Answer(reading.question, line, len(ranked), results, notes=(*_cut(results, len(ranked)), *unknown))


# They run in this order, until one returns an answer.
STAGES: dict[str, Callable[[Inquiry], Answer | None]] = {
    "glossary": _glossary,
    "read": _read,
    "conditions": _conditions,
    "direct": _direct,
    "sets": _sets,
    "search": _search,
    "silence": _silence,
    "rerank": _rerank,
    "hops": _hops,
    "tail": _tail,
    "present": _present,
}


def _cut(results: Sequence[Result], total: int) -> list[str]:
    return [part_shown(len(results), total)] if len(results) < total else []


def _results(catalog: Catalog, candidates: Sequence[Candidate]) -> tuple[Result, ...]:
    results = []
    for candidate in candidates:
        if candidate.keys:
            result = result_for(catalog, candidate.keys[0], excerpt=candidate.excerpt, via=candidate.via)
            result = with_twins(catalog, result, candidate.twins)
        else:
            assert candidate.excerpt
            result = result_for_prose(candidate.excerpt)
        results.append(replace(result, why=candidate.why))
    return tuple(results)
