"""Questions carry stray words. These are the narrower subjects to try when the whole one finds nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from changegraph.answers.direct.events import is_name
from changegraph.answers.direct.query import Query, is_version
from changegraph.answers.questions.kinds import RUNTIMES, Asked
from changegraph.answers.questions.wording import Token
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog.rows import api_path

OF_A_LIFE = (Asked.ADDED, Asked.DEPRECATED, Asked.REMOVED, Asked.REPLACEMENT, Asked.HAS, Asked.LAST_WITH)
MOST_STRAY = 2  # words


def readings(index: KeywordIndex, query: Query) -> Iterator[Query]:
    yield query
    subject = query.subject

    def about(tokens: Sequence[Token]) -> Query:
        return replace(query, subject=tuple(tokens), text=" ".join(token.text for token in tokens))

    runtimes = [pair for pair in pairwise(subject) if pair[0].word in RUNTIMES and is_version(pair[1])]
    names = sorted(filter(is_name, subject), key=lambda name: index.frequency(leaf_term(name)))
    if query.kind in OF_A_LIFE and len(subject) > 1:
        # Of "the `speed` of `mill.grind`", the rarer name is the one meant.
        is_bare = bool(runtimes) and len(subject) <= len(runtimes[0]) + MOST_STRAY
        # In "since when can `mill.grind` read zip files", it is not the function that is asked about.
        is_owner = query.kind is Asked.ADDED and len(subject) - len(names) > MOST_STRAY
        narrower = () if is_owner else names[:1] or (runtimes[0] if is_bare else ())
        yield from [about(narrower)] if narrower else ()
    elif query.kind is Asked.MINIMUM and " " in query.text:
        packages = [word for word in query.text.split() if any(token.text in word for token in subject)]
        if len(packages) <= MOST_STRAY + 1 and not any(map(is_name, subject)):
            wanted = [word for word in packages if word.lower() in RUNTIMES] or packages
            yield from (replace(query, subject=(), text=word.strip("?,.")) for word in wanted)
    elif query.kind in (Asked.DATE, Asked.LATEST) and query.projects and 0 < len(subject) <= MOST_STRAY:
        is_idle = all(token.word.isalpha() and token.word not in RUNTIMES for token in subject)
        if is_idle and not names and query.classes.isdisjoint(("support", "with", "add", "remove", "fix")):
            yield about(())


def leaf_term(name: Token) -> str:
    return phrase(api_path(name.text)[-1])
