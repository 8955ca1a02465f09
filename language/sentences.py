"""A passage's text as sentences of tokens, with each list of mentions folded into one token."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from changegraph.language.lexicon import Lexicon, english
from changegraph.language.records import Mention, Sentence, Sort, Token

_TOKEN = re.compile(
    r"(?P<stem>\w{1,12})(?P<clitic>n['’]t|['’](?:s|ll|re|ve|d))\b"
    r"|(?<=\d)x\b|\d[\d.]{0,9}(?=(?:x|ms|us|µs)\b)|\w+(?:(?:[-/]|\.(?=\w))\w+)*|-+>|=>|-{2,}|\n|\S"
)
_CLITICS = {"nt": "not", "ll": "will", "re": "are", "ve": "have", "d": "would"}
_STEMS = {"wo": "will", "ca": "can"}
_SPELLINGS = {"“": '"', "”": '"', "–": "—", "--": "—", "->": "→", "-->": "→", "=>": "→", "&": "and", "x": "×"}
_PRONOUNS = frozenset({"it", "that", "there", "here", "what"})
_CONJUNCTIONS = frozenset({"and", "or", "/", "+"})
_JOINERS = _CONJUNCTIONS | {",", "the"}
_LONG_CONJUNCTIONS = (
    ("along", "with"),
    ("together", "with"),
    ("as", "well", "as"),
    ("and", "also"),
    ("plus",),
)
_CONJUNCTION_OPENERS = frozenset(phrase[0] for phrase in _LONG_CONJUNCTIONS)
_STOPS = frozenset({".", "!", "?"})
_LINKS = frozenset({"to", "with", "by", "of", "→"})
_LONGEST_LINK = 3  # words, as in "in favour of"
_PAIR_REACH = 6  # tokens
_JUXTAPOSED = {Sort.HARDWARE, Sort.CHANGE}  # these make lists without commas
_QUOTES = ("''", '""', "``", "`'", "‘’", "“”", "**")
_BRACKETS = {"(": ")", "[": "]"}
NUMBER = "0"  # the word of every number
OPAQUE = "…"  # the word of a URL or a stretch of code


def split(
    text: str, mentions: Sequence[Mention], opaque: Sequence[tuple[int, int]], lexicon: Lexicon
) -> list[Sentence]:
    sentences = []
    for run in _runs(list(_tokens(text, mentions, opaque)), text, lexicon):
        tokens = tuple(run)
        if any(token.mentions for token in run):
            listed = _fold_lists(list(_shorten_conjunctions(run)), lexicon.words("api-noun"))
            tokens = tuple(_fold_brackets(listed))
        words = tuple(token.word for token in tokens)
        sentences.append(Sentence(tokens[0].start, tokens[-1].end, tokens, words))
    return sentences


def split_plain(text: str) -> list[Sentence]:
    """The sentences of a text in which no mentions were looked for."""
    return split(text, (), (), english())


def _tokens(text: str, mentions: Sequence[Mention], opaque: Sequence[tuple[int, int]]) -> Iterator[Token]:
    held = [Token(start, end, OPAQUE) for start, end in opaque]
    for (start, end), group in groupby(mentions, lambda mention: (mention.start, mention.end)):
        named = tuple(group)
        if start > 0 and text[start - 1] + text[end : end + 1] in _QUOTES:
            start, end = start - 1, end + 1
        held.append(Token(start, end, "", named, frozenset(mention.sort for mention in named)))
    position = 0
    for token in sorted(held, key=lambda token: token.start):
        yield from _words(text, position, token.start)
        yield token
        position = max(position, token.end)
        # The hyphen of "gfx942-only" parts two tokens.
        position += text.startswith("-", position) and text[position + 1 : position + 2].isalpha()
    yield from _words(text, position, len(text))


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _TOKEN.finditer(text, start, end):
        if match["clitic"]:
            stem, clitic = match["stem"].lower(), re.sub("['’]", "", match["clitic"])
            yield Token(*match.span("stem"), _STEMS.get(stem, stem))
            yield Token(*match.span("clitic"), _CLITICS.get(clitic, "is" if stem in _PRONOUNS else "'s"))
        else:
            word = NUMBER if match[0].replace(".", "").isdigit() else match[0].lower()
            yield Token(*match.span(), _SPELLINGS.get(word, word))


def _runs(tokens: list[Token], text: str, lexicon: Lexicon) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in tokens:
        if run and (token.word == "\n" or _ends_sentence(run, token, text, lexicon)):
            yield run
            run = []
        if token.word != "\n":
            run.append(token)
    if run:
        yield run


def _ends_sentence(run: list[Token], following: Token, text: str, lexicon: Lexicon) -> bool:
    closed = run[-1].word in (")", '"') and len(run) > 1
    stop = run[-1 - closed]
    if stop.word not in _STOPS or following.word in ("(", "[", ")", ":", ",", ".", "-"):
        return False
    spaced = following.start > run[-1].end or text[following.start : following.start + 1].isupper()
    if not spaced or (stop.word != "." and text[stop.start - 1 : stop.start] == " "):
        return False
    return len(run) < 2 or run[-2].word not in lexicon.words("abbreviation")


def _shorten_conjunctions(tokens: list[Token]) -> Iterator[Token]:
    """After an API, "along with" and the like are "and"."""
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        may_open = token.word in _CONJUNCTION_OPENERS
        if may_open and any(Sort.API in before.sorts for before in tokens[max(0, index - 2) : index]):
            words = tuple(following.word for following in tokens[index : index + 3])
            if phrase := next((each for each in _LONG_CONJUNCTIONS if words[: len(each)] == each), None):
                length = len(phrase)
                token = Token(token.start, tokens[index + length - 1].end, "and")
        yield token
        index += length


def _fold_lists(tokens: list[Token], nouns: frozenset[str]) -> list[Token]:
    folded: list[Token] = []
    index = 0
    while index < len(tokens):
        members = _list_at(tokens, index, nouns) if tokens[index].sorts else [index]
        first, last = tokens[index], tokens[members[-1]]
        if len(members) > 1:
            mentions = tuple(mention for member in members for mention in tokens[member].mentions)
            first = Token(
                first.start, last.end, "", mentions, frozenset(mention.sort for mention in mentions)
            )
        folded.append(first)
        index = members[-1] + 1
    return folded


def _list_at(tokens: list[Token], start: int, nouns: frozenset[str]) -> list[int]:
    """The positions of the mentions in the list that starts here."""
    members, sorts, conjoined = [start], tokens[start].sorts, False
    while sorts:
        at = members[-1] + 1
        if (
            Sort.API in sorts
            and at + 1 < len(tokens)
            and tokens[at].word in nouns
            and tokens[at + 1].word == "and"
        ):
            at += 1  # "the `Grid` class and `fill`"
        while at < min(len(tokens), members[-1] + 4) and tokens[at].word in _JOINERS:
            at += 1
        joiners = {token.word for token in tokens[members[-1] + 1 : at]}
        if at == len(tokens) or not tokens[at].sorts & sorts or not (joiners or sorts & _JUXTAPOSED):
            break
        # "A and B, C does" and "#1, and #2 does" go on with a new clause.
        if (conjoined and joiners == {","}) or (
            len(members) == 1 and _opens_clause(tokens, at, joiners, nouns)
        ):
            break
        if Sort.API in sorts and _opens_pair(tokens, start, at):
            break
        conjoined = conjoined or bool(joiners & {"and", "or"})
        members.append(at)
    return members


def _opens_clause(tokens: list[Token], at: int, joiners: set[str], nouns: frozenset[str]) -> bool:
    following = tokens[at + 1].word if at + 1 < len(tokens) else "."
    goes_on = (
        (following[:1].isalpha() or following == "→")
        and following not in _CONJUNCTIONS
        and following not in nouns
    )
    return "," in joiners and goes_on and not tokens[at].sorts & {Sort.HARDWARE, Sort.BACKEND}


def _opens_pair(tokens: list[Token], start: int, at: int) -> bool:
    """In "A to B and C to D" the words that lead from A to B come again after C, so B and C are no list."""
    for length in range(1, min(_LONGEST_LINK + 1, start)):
        link, after = tokens[start - length : start], tokens[at + 1 : at + length + 2]
        repeats = [token.word for token in link] == [token.word for token in after[:-1]]
        if repeats and link[-1].word in _LINKS and Sort.API in after[-1].sorts:
            return any(Sort.API in token.sorts for token in tokens[max(0, start - _PAIR_REACH) : start])
    return False


def _fold_brackets(tokens: list[Token]) -> Iterator[Token]:
    """Make one token of brackets that hold nothing but changes, however damaged: "(#1, #2m #3, , )"."""
    index = 0
    while index < len(tokens):
        token, end = tokens[index], index + 1
        if closer := _BRACKETS.get(token.word):
            while end < len(tokens) and _may_stand_in_brackets(tokens[end]):
                end += 1
            mentions = tuple(mention for inner in tokens[index:end] for mention in inner.mentions)
            if mentions and (end == len(tokens) or tokens[end].word == closer):
                end = min(end + 1, len(tokens))
                sorts = frozenset({Sort.CHANGE})
                token = Token(token.start, tokens[end - 1].end, "", mentions, sorts, bracketed=True)
            else:
                end = index + 1
        yield token
        index = end


def _may_stand_in_brackets(token: Token) -> bool:
    stray_letter = len(token.word) == 1 and token.word.isalpha()
    return Sort.CHANGE in token.sorts or token.word in (",", ";", "and") or stray_letter
