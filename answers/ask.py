"""A question, answered with quotes and paths, or declined."""

from collections.abc import Sequence
from dataclasses import replace

from changegraph.answers.finding.candidates import Candidate, without_chance_matches, without_tail
from changegraph.answers.finding.gaps import gap_notes
from changegraph.answers.finding.hops import follow_hops
from changegraph.answers.finding.matches import Finder, find_matches
from changegraph.answers.finding.reranking import reranked
from changegraph.answers.finding.scope import scope_of
from changegraph.answers.finding.sets import find_members
from changegraph.answers.finding.silence import reason_for_silence, unknown_names
from changegraph.answers.finding.verdicts import count_line, direct_line
from changegraph.answers.presentation import result_for, result_for_prose
from changegraph.answers.questions.reading import Reading, read_question
from changegraph.answers.records.results import Answer, Result
from changegraph.embeddings.search import SearchIndex
from changegraph.errors import InputError
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.language.phrases import part_shown

__all__ = ["ask"]

LONGEST_QUESTION = 10_000  # characters
USUAL_LIMIT = 10
NEAR_MISSES = 3
NO_FILTERS = Filters()


def ask(
    catalog: Catalog,
    index: SearchIndex,
    question: str,
    *,
    filters: Filters = NO_FILTERS,
    limit: int | None = None,
    rerank: bool = False,
) -> Answer:
    """Without `limit`: ten results at most, but all members of a set. A limit of 0 shows all."""
    if not question.strip():
        raise InputError("The question is empty. Ask in words, or give a number or a name.")
    if len(question) > LONGEST_QUESTION:
        raise InputError(
            f"The question is longer than {LONGEST_QUESTION:,} characters. Ask with a part of it."
        )
    if limit is not None and limit < 0:
        raise InputError("The limit cannot be negative. Give 0 for all results.")
    question = question.encode(errors="replace").decode()  # undecodable bytes from a shell
    finder = Finder(catalog, index, None if filters == NO_FILTERS else scope_of(catalog, filters))
    reading = read_question(catalog, index.keywords, question)
    answer = _all_of(finder, reading.as_set(), limit) if reading.wanted else None
    if answer and reading.wanted and (answer.results or reading.wanted.is_firm):
        reading = reading.as_set()
    else:
        reading = replace(reading, wanted=None)
        answer = _best_of(finder, reading, limit, rerank)
    gaps = gap_notes(catalog, reading, filters, answer.results or answer.near)
    notes = (*answer.notes, *gaps, *filter(None, [index.note]))
    return replace(answer, notes=notes, reading=tuple(reading.describe()))


def _best_of(finder: Finder, reading: Reading, limit: int | None, rerank: bool) -> Answer:
    catalog = finder.catalog
    matches = find_matches(finder, reading)
    if reason := reason_for_silence(finder, reading, matches):
        return Answer(reading.question, near=_results(catalog, matches[:NEAR_MISSES]), notes=(reason,))
    matches = reranked(reading, matches) if rerank else matches
    ranked = without_tail(matches, follow_hops(finder, reading, without_chance_matches(matches)))
    results = _results(catalog, ranked[: USUAL_LIMIT if limit is None else limit or None])
    total = len(ranked)
    notes = (
        *_cut(results, total),
        *(f"No source mentions {name}." for name in unknown_names(finder, reading)),
    )
    return Answer(
        reading.question, direct_line(catalog, reading, matches[0], ranked), total, results, notes=notes
    )


def _cut(results: Sequence[Result], total: int) -> list[str]:
    return [part_shown(len(results), total)] if len(results) < total else []


def _all_of(finder: Finder, reading: Reading, limit: int | None) -> Answer:
    members = find_members(finder, reading)
    total = len(members.candidates)
    if not total:
        near = _results(finder.catalog, members.near[:NEAR_MISSES])
        return Answer(reading.question, near=near, notes=members.notes)
    results = _results(finder.catalog, members.candidates[: limit or None])
    line = count_line(reading, total) if members.is_certain else None
    return Answer(reading.question, line, total, results, notes=(*_cut(results, total), *members.notes))


def _results(catalog: Catalog, candidates: Sequence[Candidate]) -> tuple[Result, ...]:
    results = []
    for candidate in candidates:
        if candidate.keys:
            result = result_for(catalog, candidate.keys[0], excerpt=candidate.excerpt, via=candidate.via)
        else:
            assert candidate.excerpt
            result = result_for_prose(candidate.excerpt)
        results.append(replace(result, why=candidate.why))
    return tuple(results)
