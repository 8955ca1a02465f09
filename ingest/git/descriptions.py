"""What is searched of a commit: its title and its author's words."""

import re
from collections.abc import Sequence

from changegraph.ingest.git.message import Part, Use
from changegraph.ingest.git.records import Commit
from changegraph.ontology.records import CodeSample, Evidence, Excerpt
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import Role
from changegraph.repository import conventions

_MARKUP = re.compile(r"https?://\S+|`+|\*\*")
_LONGEST_TEXT = 4000  # characters


def title_span(commit: Commit, parts: Sequence[Part]) -> tuple[int, int]:
    """The subject without its own number; for a merged pull request, the title that it was given."""
    message = commit.logged.message
    subject = message.partition("\n")[0].rstrip()
    if conventions.merge_number(commit.logged):
        if title := conventions.merge_title(subject):
            return subject.index(title), subject.index(title) + len(title)
        if first := next((part for part in parts[:1] if part.use is Use.PROSE), None):
            return first.start, first.start + len(message[first.start : first.end].partition("\n")[0])
    squashed = conventions.squash_number(subject)
    return 0, squashed.start() if squashed and int(squashed["number"]) == commit.number else len(subject)


def excerpts(commit: Commit, passage: Passage, parts: Sequence[Part]) -> tuple[Excerpt, ...]:
    """None for a merge that only brings a branch up to date."""
    message = commit.logged.message
    if not passage.title or is_routine_merge(commit):
        return ()
    said = [part for part in parts if part.use in (Use.PROSE, Use.QUOTED) and part.start < _LONGEST_TEXT]
    paragraphs = (passage.title, *(message[part.start : part.end] for part in said))
    # A squashed pull request repeats its title, and often a line for each of its commits.
    unique = dict.fromkeys(" ".join(_MARKUP.sub("", paragraph).split()) for paragraph in paragraphs)
    quoted = message[: said[-1].end] if said else message.partition("\n")[0]
    code = (part for part in parts if part.use is Use.CODE and part.start < _LONGEST_TEXT)
    excerpt = Excerpt(
        Evidence(
            passage.source, 1, passage.end_line, " ".join(quoted[:_LONGEST_TEXT].split()), str(Role.ENTRY)
        ),
        "\n".join(filter(None, unique))[:_LONGEST_TEXT],
        Role.ENTRY,
        passage.project,
        (passage.credits[-1],),
        release=commit.releases[0] if commit.releases else None,
        date=passage.date,
        code=tuple(CodeSample("", message[part.start : part.end][:_LONGEST_TEXT]) for part in code),
    )
    return (excerpt,)


def is_routine_merge(commit: Commit) -> bool:
    logged = commit.logged
    return (
        logged.is_merge
        and not commit.number
        and conventions.is_synchronising(conventions.subject_of(logged.message))
    )
