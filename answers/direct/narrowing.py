"""Questions carry stray words. These are the narrower subjects to try when the whole one finds nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from changegraph.answers.direct.events import is_name
from changegraph.answers.direct.query import Query, is_package_of, is_version
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import RUNTIMES, Asked
from changegraph.answers.questions.wording import Token
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog.rows import api_path

OF_A_LIFE = (Asked.ADDED, Asked.DEPRECATED, Asked.REMOVED, Asked.REPLACEMENT, Asked.HAS, Asked.LAST_WITH)
MOST_STRAY = 2  # words


def readings(finder: Finder, query: Query) -> Iterator[Query]:
    yield query
    subject = query.subject

    def about(tokens: Sequence[Token]) -> Query:
        return replace(query, subject=tuple(tokens), text=" ".join(token.text for token in tokens))

    if query.doer and not any(map(is_name, subject)):
        return  # the stray word may be a project that the sources lack
    if query.kind in OF_A_LIFE:
        if query.asked and query.asked != subject:
            yield (query := about(query.asked))
        yield from map(about, _cores(finder, query))
    elif query.kind is Asked.MINIMUM and " " in query.text:
        packages = [word for word in query.text.split() if any(token.text in word for token in subject)]
        if len(packages) <= MOST_STRAY + 1 and not any(map(is_name, subject)):
            wanted = [word for word in packages if word.lower() in RUNTIMES] or packages
            yield from (replace(query, subject=(), text=word.strip("?,.")) for word in wanted)
    elif query.kind in (Asked.DATE, Asked.LATEST) and query.projects and 0 < len(subject) <= MOST_STRAY:
        is_idle = all(token.word.isalpha() and token.word not in RUNTIMES for token in subject)
        if (
            is_idle
            and not any(map(is_name, subject))
            and query.classes.isdisjoint(("support", "with", "add", "remove", "fix"))
        ):
            yield about(())


def _cores(finder: Finder, query: Query) -> Iterator[Sequence[Token]]:
    """Of "the `speed` of `mill.grind`", the rarer name is the one meant."""
    subject = query.subject
    counts = {token: finder.index.keywords.frequency(leaf_term(token)) for token in subject}
    names = sorted(filter(is_name, subject), key=counts.__getitem__)
    runtimes = [pair for pair in pairwise(subject) if pair[0].word in RUNTIMES and is_version(pair[1])]
    # In "since when can `mill.grind` read zip files", it is not the function that is asked about.
    is_of_a_feature = query.kind in (Asked.ADDED, Asked.HAS)
    if len(subject) > 1 and not (is_of_a_feature and len(subject) - len(names) > MOST_STRAY):
        rarest = min(subject, key=counts.__getitem__)
        if not is_of_a_feature and rarest not in names and _is_written_as_code(finder, rarest.text):
            yield [rarest._replace(shape="quoted")]
        elif names:
            yield from ([name] for name in names[: 2 if query.kind is Asked.REPLACEMENT else 1])
        elif runtimes and len(subject) <= len(runtimes[0]) + MOST_STRAY:
            yield runtimes[0]
    # Notes write `Hopper.lid` as "the `lid` of `Hopper`".
    if len(names) == 1 and len(path := api_path(names[0].text)) > 1:
        parts = [names[0]._replace(text=part, word=part.lower(), shape="quoted") for part in path[:-3:-1]]
        yield parts
        if query.is_pasted and _is_written_as_code(
            finder, path[-1]
        ):  # an error names the user's own variable
            yield parts[:1]
        if query.is_pasted and len(path) > 2 and is_package_of(next(iter(query.projects), ""), path[0]):
            module = ".".join(path[:-1])  # a name goes with its module
            yield [names[0]._replace(text=module, word=module.lower())]
    if not subject and query.version and query.kind in (Asked.REMOVED, Asked.LAST_WITH):  # "drop 3.8"
        yield [Token("Python", "python", "word", 0, 0), Token(query.version, query.version, "version", 0, 0)]


def _is_written_as_code(finder: Finder, word: str) -> bool:
    spelt = re.compile(rf"[`.]{re.escape(word)}(?:\(\))?`")
    return not word[0].isdigit() and any(
        spelt.search(e.evidence.quote) for e in finder.holding(word).values()
    )


def leaf_term(name: Token) -> str:
    return phrase(api_path(name.text)[-1])
