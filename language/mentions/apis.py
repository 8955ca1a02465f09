"""Mentions of APIs: code spans, and names whose shape shows them to be code."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from changegraph.language.lexicon import Lexicon
from changegraph.language.mentions.neighbours import word_after, word_before, words_before
from changegraph.language.records import Mention, Sort
from changegraph.ontology import keys
from changegraph.ontology.sources import Mark, Passage

_PART = r"[A-Za-z_]\w{0,120}(?:<[\w, ]{1,40}>)?(?:\{[\w|/,]{1,40}\}\w{0,60})?"
_MEMBER = rf"(?:operator(?:\[\]|\(\)|[-+*/<>=!]{{1,3}})|~?{_PART})"
_PATH = rf"{_PART}(?:(?:\.|::\$?|#(?=[a-z_]{{2}})|\\(?=[A-Z])){_MEMBER}){{0,12}}"
_FLAG = r"--[A-Za-z][\w-]{0,80}"
_CALL = r"\((?:[^()\n]|\([^()\n]{0,80}\)){0,160}\)"
_VALUE = r"=(?:\"[^\"\n]{0,60}\"|\{[^{}\n]{0,80}\}|[\w-]{1,60}(?:\.\w{1,60}){0,6})?"
_BARE = re.compile(
    rf"(?<![\w./:$#<-])(?P<name>{_FLAG}|{_PATH}(?:!(?=\())?)(?P<call>{_CALL})?(?P<value>{_VALUE})?"
)
_IN_CODE = re.compile(
    rf"(?:with |new |impl |fn |def |class |struct |-\w[/,] ?|[.@$&~]|#\[)?"
    rf"(?P<name>{_FLAG}|-[A-Za-z][\w-]{{0,60}}|{_PATH}(?:[-/]\w{{1,60}}){{0,8}}!?)"
    r"(?:\.\*|::\*|/|\]|\(.*\):?|\[.*\]| ?=.*|(?<=\w) <?[A-Z]{1,20}>?)?"
)
_OWNERS = re.compile(r"(?<!\w)(?:[A-Za-z_]\w{0,120}::){1,12}\Z")
_MEMBERS = re.compile(rf"(?:(?:\.|::){_MEMBER}){{1,12}}(?:{_CALL})?")
_HUMPS = re.compile(r"[A-Z]+[a-z0-9]*[a-z][A-Z0-9]+[a-z]\w*|[A-Z]{2,}[a-z]{3,}\w*|[a-z]{3,}[A-Z][a-z]{2,}\w*")
_PATH_GOES_ON = re.compile(r"\*|/[\w/-]{0,200}(?:\.[a-z]{1,4}\b|/(?!\w))")
_KEYWORD = re.compile(r"[(,] ?(?P<name>[a-z_]\w{0,60})=")
_SETTING = re.compile(r"\b(?P<name>\w{1,60})=\"(?P<value>[A-Za-z_]\w{0,60})\"")
_SEPARATOR = re.compile(r"::|#|\\")
_PLAIN = re.compile(r"[a-z]{3,30}")
_PROPER = re.compile(r"[A-Z][a-z]{2,30}")
_QUOTED = re.compile(r"[\"“](?P<name>[a-z_]\w{1,40})[\"”]")
_QUOTED_SETTING = re.compile(r"(?<!\w)['`‘](?P<name>[a-z]{2,20}(?:-[a-z\d]{1,20}){1,6})['’]")
_JOINER = re.compile(r", |,? (?:and|or) | ?/ ?")
_BEFORE_NOUN = (" arg", " param", " kwarg", " keyword")
_LONGEST_OWNER = 200  # characters
_VALUE_REACH = 200  # characters
_MOST_OWNERS = 8
_LONGEST_TIE = 6  # words between an argument and its function


def in_code(mark: Mark, passage: Passage, lexicon: Lexicon) -> Mention | None:
    """The API that a code span names, unless it is a file, a literal or a whole statement."""
    start, end = _whole_path(mark, passage)
    is_whole = (start, end) == (mark.start, mark.end)
    full_name = mark.target if is_whole and mark.target and "://" not in mark.target else None
    match = _IN_CODE.fullmatch(full_name or "") or _IN_CODE.fullmatch(passage.text[start:end])
    if not match or _is_no_api(match["name"], passage, lexicon):
        return None
    return _mention(start, end, match["name"], passage)


def _whole_path(mark: Mark, passage: Passage) -> tuple[int, int]:
    """Markup may cover only a part of a path, as where `Grid`::`fill` links each part to its own page."""
    text, start, end = passage.text, mark.start, mark.end
    if text.endswith("::", 0, start) and (
        owner := _OWNERS.search(text, max(0, start - _LONGEST_OWNER), start)
    ):
        start = owner.start()
    if members := _MEMBERS.match(text, end):
        # After a full stop, only markup tells a member from a sentence that lacks its space.
        following = bisect_right(passage.marks, mark.start, key=lambda other: other.start)
        is_marked = any(
            other.code and other.start == end + 1 for other in passage.marks[following : following + 2]
        )
        end = members.end() if text[end] == ":" or is_marked else end
    return start, end


def _mention(start: int, end: int, name: str, passage: Passage) -> Mention:
    keywords = _KEYWORD.findall(passage.text, start, end)
    argument = keys.api(passage.project, f"{name}.{keywords[0]}") if len(keywords) == 1 else None
    if value := _one_of_values(start, end, name, passage.text):
        argument = keys.api(passage.project, f"{name}.{value}")
    return Mention(start, end, Sort.API, keys.api(passage.project, name), argument=argument)


def _one_of_values(start: int, end: int, name: str, text: str) -> str | None:
    """Beside `pace="fast"`, to remove `pace="slow"` is to remove a value and keep the option."""
    if text[end - 1] != '"' or not (own := _SETTING.fullmatch(text, start, end)):
        return None
    nearby = _SETTING.finditer(text, max(0, start - _VALUE_REACH), end + _VALUE_REACH)
    has_rival = any(other["name"] == name and other["value"] != own["value"] for other in nearby)
    return own["value"] if has_rival else None


def in_words(passage: Passage, lexicon: Lexicon) -> Iterator[Mention]:
    """APIs written without markup."""
    text = passage.text
    for match in _QUOTED.finditer(text):
        advised = word_before(text, match.start()) == "use"
        if advised or word_after(text, match.end()) in lexicon.words("setting-noun"):
            yield Mention(match.start(), match.end(), Sort.API, keys.api(passage.project, match["name"]))
    for match in _QUOTED_SETTING.finditer(text):
        if not _is_no_api(match["name"], passage, lexicon):
            yield Mention(*match.span("name"), Sort.API, keys.api(passage.project, match["name"]))
    for match in _BARE.finditer(text):
        if match[0].isalpha() and match[0].islower() and not text.startswith(_BEFORE_NOUN, match.end()):
            continue
        name, end = match["name"], match.end()
        if text.startswith("!", end) and "_" in name:
            name, end = name + "!", end + 1
        if _PATH_GOES_ON.match(text, end):
            continue
        if (_looks_like_code(match) or _is_called_api(match, lexicon)) and not _is_no_api(
            name, passage, lexicon
        ):
            yield _mention(match.start(), end, name, passage)


def _looks_like_code(match: re.Match[str]) -> bool:
    name = match["name"]
    if name.isalpha() and name[1:].islower() and not (match["call"] or match["value"]):
        return False
    if "." in name:
        return max(map(len, name.split("."))) > 2
    call = match["call"]
    is_prefix = match.string.startswith((":", "!:"), match.end())  # "fix(io): "
    called = call is not None and call not in ("(s)", "(es)") and "#" not in call and not is_prefix
    marked = "_" in name.strip("_") or bool(_SEPARATOR.search(name)) or name.startswith(("--", "_"))
    return (
        (marked and len(name) > 2) or called or len(match["value"] or "") > 1 or bool(_HUMPS.fullmatch(name))
    )


def _is_called_api(match: re.Match[str], lexicon: Lexicon) -> bool:
    """A plain word that its neighbours show to be a name: "a stride argument to", "added Lion,"."""
    text, name = match.string, match["name"]
    if name.lower() in lexicon.words("not-a-name"):
        return False
    if _PROPER.fullmatch(name):
        after = word_after(text, match.end())
        stands_alone = not after or after in lexicon.words("preposition")
        return stands_alone and word_before(text, match.start()) in lexicon.words("before-new-name")
    if not (_PLAIN.fullmatch(name) and text.startswith(_BEFORE_NOUN, match.end())):
        return False
    noun = word_after(text, match.end())
    owned = word_after(text, match.end() + len(noun) + 1) in lexicon.words("tie")
    before = word_before(text, match.start())
    is_led = before in ("a", "an", "the") or (before in lexicon.words("add") and not noun.endswith("s"))
    return owned and is_led and noun in lexicon.words("argument-noun")


def _is_no_api(name: str, passage: Passage, lexicon: Lexicon) -> bool:
    lowered = name.lower()
    stem, _, suffix = lowered.rpartition(".")
    if stem and suffix in lexicon.words("file-suffix"):
        return True
    return lowered in lexicon.words("not-an-api") or lowered == passage.project.rpartition("/")[2]


def tie_arguments(mentions: list[Mention], text: str, lexicon: Lexicon) -> list[Mention]:
    """Name an argument after its function, wherever the passage mentions it.

    In "the `depth` option of `mill.grind`", `depth` becomes `mill.grind.depth`. An argument of several
    functions is a mention for each.
    """
    apis = [mention for mention in mentions if mention.sort is Sort.API]
    if len(apis) <= 1:
        return mentions
    tied: dict[str, list[str]] = {}
    for arguments, functions in pairwise(_lists(apis, text, lexicon)):
        if not _are_tied(arguments, functions, text, lexicon):
            continue
        owners = [keys.parts_of(function.key).name for function in functions[:_MOST_OWNERS]]
        for argument in arguments:
            _, project, name = keys.parts_of(argument.key)
            if name.isidentifier() and project:
                tied.setdefault(argument.key, [keys.api(project, f"{owner}.{name}") for owner in owners])
    return [
        mention if key == mention.key else replace(mention, key=key)
        for mention in mentions
        for key in tied.get(mention.key, (mention.key,))
    ]


def _lists(apis: list[Mention], text: str, lexicon: Lexicon) -> list[list[Mention]]:
    lists = [[apis[0]]]
    for last, mention in pairwise(apis):
        if _JOINER.fullmatch(text, last.end, mention.start) and not _starts_anew(
            lists[-1], mention, text, lexicon
        ):
            lists[-1].append(mention)
        else:
            lists.append([mention])
    return lists


def _starts_anew(listed: list[Mention], mention: Mention, text: str, lexicon: Lexicon) -> bool:
    """In "of `grind` and `pace` option of `sift`", `pace` is not one more function."""
    following = word_after(text, mention.end)
    goes_on = following and following not in lexicon.words("after-owner")
    return bool(goes_on) and word_before(text, listed[0].start) in lexicon.words("tie")


def _are_tied(arguments: list[Mention], functions: list[Mention], text: str, lexicon: Lexicon) -> bool:
    start, end = arguments[0].start, arguments[-1].end
    between = text[end : min(functions[0].start, end + 80)].lower().split()
    if not 0 < len(between) <= _LONGEST_TIE or not _ends_in_tie(between, lexicon):
        return False
    # What an argument is renamed to is no function.
    if "to" in between and not lexicon.words("renaming").isdisjoint((*words_before(text, start), *between)):
        return False
    nouns = lexicon.words("argument-noun")
    return between[0] in nouns or (between[0] in lexicon.words("tie") and word_before(text, start) in nouns)


def _ends_in_tie(between: list[str], lexicon: Lexicon) -> bool:
    ties = [index for index, word in enumerate(between) if word in lexicon.words("tie")]
    plain = all(word.isalpha() and word not in lexicon.words("untying") for word in between)
    return plain and len(ties) == 1 and (ties[0] == len(between) - 1 or between[ties[0] + 1] == "the")
