"""The life of a name or a feature: the entries that add, deprecate, remove or rename it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from changegraph.answers.direct import deeds
from changegraph.answers.direct.deeds import Deed
from changegraph.answers.direct.query import Query, is_package_of, is_version
from changegraph.answers.direct.statements import Statement, follows, holding, sentences_of
from changegraph.answers.direct.timeline import Timeline
from changegraph.answers.finding.matches import Finder
from changegraph.answers.questions.kinds import RUNTIMES
from changegraph.answers.questions.names import is_distinctive
from changegraph.answers.questions.wording import Token, Wording, tokens_of
from changegraph.embeddings.words import phrase
from changegraph.graph.catalog.rows import api_path
from changegraph.ontology import keys, versions
from changegraph.ontology.records import starts_within
from changegraph.ontology.vocabulary import Basis, Relation, Role

RETIRING_SIGNS = ("remov", "deprecat", "drop", "renam", "replac", "instead", "no longer", "delet", "moved")
_DEEDS = {
    Relation.INTRODUCES: Deed.ADDED,
    Relation.DEPRECATES: Deed.DEPRECATED,
    Relation.REMOVES: Deed.REMOVED,
}
_HEADINGS = {"added": Deed.ADDED, "deprecated": Deed.DEPRECATED, "removed": Deed.REMOVED}
_NODE = ("node", "node.js", "nodejs")
_PYTHON = ("python", "cpython")
_BELOW = re.compile(r"(?:<|before|below|than|prior to) ?$")  # a bound, and not the version itself
_SPREAD = 4  # other words among those of a subject


@dataclass(frozen=True, slots=True)
class Life:
    events: Sequence[Statement]  # oldest first
    mentions: Sequence[Statement]  # the sentences that name it and plainly do none of those things

    def of(self, *wanted: Deed) -> list[Statement]:
        return [event for event in self.events if event.deed in wanted]

    def first(self, deed: Deed) -> Statement | None:
        """What is retired again after a removal came back in between, or had gone from one place only."""
        events = self.of(deed)
        released = [event for event in events if event.release]
        if deed is Deed.REMOVED and released:
            later = (each for each in self.events if follows(each, released[0]))
            is_partial = " from " in released[0].words
            if any(each.deed in (Deed.ADDED, Deed.DEPRECATED) or is_partial for each in later):
                return released[-1]
        return next(iter(events), None)


def subject_of(query: Query) -> list[Token]:
    """What stands in backticks is taken apart as a passage would be, but stays a name."""
    return [
        part._replace(shape="quoted") if token.shape == "quoted" and part.shape == "word" else part
        for token in query.subject
        for part in (tokens_of(token.text) if token.shape == "quoted" else [token])
    ]


def is_name(token: Token) -> bool:
    return token.word not in _NODE and (
        token.shape in ("quoted", "flag", "path") or is_distinctive(token.text)
    )


def life_of(finder: Finder, query: Query, project: str) -> Life:
    subject = subject_of(query)
    terms = [_terms(token) for token in subject if not is_version(token)]
    if not terms or not all(map(all, terms)):
        return Life((), ())
    held = holding(finder, project, terms)
    # Where some entry has the very words, those with other forms of them are about something else.
    for exactly in (True, False):
        found = [each for entry in held for each in _read(finder, entry, subject, exactly=exactly)]
        if any(each.deed for each in found):
            break
    return Life([each for each in found if each.deed], [each for each in found if not each.deed])


def _terms(token: Token) -> list[str]:
    if token.word in _PYTHON:
        return [*_PYTHON, "python2", "python3"]
    return ["node", "nodej"] if token.word in _NODE else [phrase(api_path(token.text)[-1])]


def _read(
    finder: Finder, entry: Statement, subject: Sequence[Token], *, exactly: bool
) -> Iterator[Statement]:
    excerpt, texts = entry.excerpt, sentences_of(entry.excerpt)
    clue = next(terms for token in subject if not is_version(token) for terms in _terms(token)).split()[0][:3]
    clue = clue.removesuffix("i")  # the stem of "dry" is "dri"
    found, is_itself = [], False
    for position, text in enumerate(texts):
        if clue not in text.lower():
            continue
        sentence = deeds.read_sentence(text)
        for places in _places(sentence, subject, excerpt.project, exactly=exactly):
            last = sentence.tokens[max(places)]
            is_itself |= not (
                deeds.has_accessory(sentence, max(places))
                or deeds.is_gloss(sentence, min(places))
                or deeds.is_owner(sentence, min(places))
            )
            is_code = is_name(last) or is_version(last) or f"`{last.text}`" in excerpt.evidence.quote
            deed = deeds.deed_to(sentence, places, is_name=is_code)
            if not deed and is_code and deeds.stands_first(sentence, min(places)):
                deed = _from_above(entry, texts[:position], sentence)
            if not deed and is_version(last) and deeds.is_only_named(sentence, places):
                deed = Deed.ADDED
            if deed is Deed.RENAMED and position and _opening(texts) is Deed.REMOVED:
                deed = Deed.REMOVED
            # The next sentence often says what to use.
            both = " ".join(texts[position : position + 2])
            is_joined = both in excerpt.text or _advises(texts[position + 1 :])
            goes_on = deed is not Deed.ADDED and is_joined and _is_aside(texts[position + 1 :])
            words = both if goes_on else text
            found.append(replace(entry, words=words, deed=deed if excerpt.role is Role.ENTRY else None))
    if is_itself and all(each.deed in (None, Deed.RENAMED) for each in found):
        yield from (replace(found[0], deed=deed) for deed in _stated(finder, entry, subject))
    if "deprecat" in excerpt.text.lower():  # so the old name stays for now
        found += [replace(each, deed=Deed.DEPRECATED) for each in found if each.deed is Deed.RENAMED]
    yield from dict.fromkeys(found)


def _is_aside(following: Sequence[str]) -> bool:
    """Whether the next sentence tells no deed of its own."""
    return bool(following) and not deeds.opening_deed(deeds.read_sentence(following[0]))


def _advises(following: Sequence[str]) -> bool:
    return bool(following and deeds.read_sentence(following[0]).cues["advice"])


def _opening(texts: Sequence[str]) -> Deed | None:
    return deeds.opening_deed(deeds.read_sentence(texts[0]))


def _from_above(entry: Statement, before: Sequence[str], sentence: Wording) -> Deed | None:
    """An item without a verb takes that of its list's opening, or of a heading such as "Removed"."""
    if any(sentence.cues[table] for table in ("active", "passive", "unreal")):
        return None
    if opening := next((text for text in reversed(before) if text.endswith(":")), None):
        return deeds.opening_deed(deeds.read_sentence(opening))
    is_first = not before and entry.excerpt.headings
    return _HEADINGS.get(entry.excerpt.headings[-1].lower()) if is_first else None


def _stated(finder: Finder, entry: Statement, subject: Sequence[Token]) -> Iterator[Deed]:
    """What the graph has from this excerpt. An inferred edge is no fact."""
    excerpt = entry.excerpt
    for edge in finder.catalog.edges_from(excerpt.keys, _DEEDS):
        is_here = any(starts_within(evidence, excerpt.evidence) for evidence in edge.evidence)
        named = tokens_of(keys.parts_of(edge.object).name)
        is_it = any(
            _is_same(own, other, excerpt.project, exactly=False) for own in subject for other in named
        )
        if is_here and is_it and edge.basis is not Basis.INFERRED:
            yield _DEEDS[edge.relation]


def _places(
    sentence: Wording, subject: Sequence[Token], project: str, *, exactly: bool
) -> Iterator[list[int]]:
    """Each way in which the sentence holds all of the subject, close together."""
    tokens = sentence.tokens
    each = [
        [at for at, token in enumerate(tokens) if _is_same(own, token, project, exactly=exactly)]
        for own in subject
    ]
    for anchor in each[0] if all(each) else ():
        places = [min(found, key=lambda at: (abs(at - anchor), at < anchor)) for found in each]
        if is_version(subject[-1]) and _BELOW.search(sentence.text[: tokens[places[-1]].start][-20:]):
            continue
        if len(subject) == 1 and not tokens[anchor].word.endswith(api_path(subject[0].word)[-1]):
            continue  # too many entries have one word in some other form
        among = [token for token in tokens[min(places) : max(places)] if not is_version(token)]
        if is_version(subject[-1]) and any(_is_other_runtime(token, subject) for token in among):
            continue
        if len(among) < len(subject) + _SPREAD or all(map(is_name, subject)):
            yield places


def _is_other_runtime(token: Token, subject: Sequence[Token]) -> bool:
    """In "Python 3.7 and PyPy 3.8", the second version is not Python's."""
    name = token.word.rstrip("0123456789")
    return name in RUNTIMES and not any(
        _is_same(own, token._replace(word=name), "", exactly=False) for own in subject
    )


def _is_same_version(asked: str, written: str, *, exactly: bool) -> bool:
    """Loosely, "Python 2" is Python 2.7. "Python 3" is no one of its many versions."""
    one, other = (word.lstrip("v").removesuffix(".x") for word in (asked, written))
    return versions.order(one) == versions.order(other) or (not exactly and {one, other} == {"2", "2.7"})


def _is_same(asked: Token, written: Token, project: str, *, exactly: bool) -> bool:
    if is_version(asked):
        return is_version(written) and _is_same_version(asked.word, written.word, exactly=exactly)
    if asked.word == written.word or any(
        {asked.word, written.word} <= set(same) for same in (_NODE, _PYTHON)
    ):
        # An instance may stand for its class: `hopper.lid`, `Hopper.lid`.
        is_spelt_so = api_path(asked.text)[-1] == api_path(written.text)[-1]
        return not exactly or not is_name(asked) or is_spelt_so
    own, other = api_path(asked.text), api_path(written.text)
    is_own = is_package_of(project, own[0])
    if is_own and own[1:] == other:
        return True
    if exactly:
        is_member = is_own and len(own) == len(other) == 2 and other[0].islower()
        return (len(own) == 1 or is_member) and own[-1] == other[-1] and is_distinctive(own[-1])
    if own[-1] == other[-1]:
        shorter = min(len(own), len(other))
        is_rooted = own[-1][0].isupper() and (is_own or (len(other) == 1 and own[0].islower()))
        return is_distinctive(own[-1]) or is_rooted or (own[-shorter:] == other[-shorter:] and len(other) > 1)
    return not is_name(asked) and not is_name(written) and phrase(asked.word) == phrase(written.word)


def is_description(query: Query) -> bool:
    """An entry that is only like a name, or like a version, is about another."""
    subject = subject_of(query)
    return not all(map(is_name, subject)) and not any(token.text[0].isdigit() for token in subject)


def where(timeline: Timeline, event: Statement) -> str:
    return (
        f"in {timeline.told(event.release)}"
        if event.release
        else f"in {timeline.project}, in no known release"
    )
