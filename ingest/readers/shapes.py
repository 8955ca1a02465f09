"""The outward shape of a line. These tell where an entry begins and ends, never what it means."""

import re

ODD_BULLETS = "•◦▪▫‣⁃●○■□·∙–—►▸➤\uf0b7"
BULLET = re.compile(
    rf"(?P<indent>[ \t]*)(?:(?P<sign>\*\)|=item(?! \*$)|\*\*(?= (?!.*\*\*))|[-*+{ODD_BULLETS}]|o(?= ))[ \t]+|"
    r"(?:\d{1,3}|(?P<letter>[a-z])(?P=letter){0,3})[.)][ \t]+|[•◦▪●])(?=\S)"
)
REFERENCE = re.compile(
    r"(?<![&/])#\d+\b|\b(?:PR|GH|gh|MR)[ -]?\d+\b|/(?:pull|issues|merge_requests)/\d+|/commit/[0-9a-f]{7}"
)
_TRAILING_CREDIT = re.compile(
    r"""(?: [(\[] [^()\[\]]{0,60}? (?:\#|\b(?:PR|GH|gh)[ -]?)\d+ [^()]{0,2000} [)\]]
          | [ ] \( [ ,]* \)                                # the numbers were lost in pasting
          | \( [0-9a-f]{7,40} \)
          | \]\( [^()\s]{1,300} /(?:pull|issues|commit)/\w+ \)\)?
          | @[\w\[\]-]{1,50} \s in \s \S{1,300}
          | [(,] \s? \#\d+ ,
          | \. (?: ,? \s \#\d+ ){1,9}
        ) \.? $""",
    re.VERBOSE,
)
_BARE_CREDIT = re.compile(r"(?:\s\#\d+|/pull/\d+)$")
_LEADING_CREDIT = re.compile(r"[\[(]?(?:[A-Za-z]{2,12} )?(?:#|gh-|GH-)\d+[\])]?[:, ]")
_ADDRESS = re.compile(r"https?://\S+|(?<![\w./-])(?:[\w./-]+)?#\d+|\b[0-9a-f]{7,40}\b")
_REFERENCE_WORDS = frozenset(
    {"pr", "prs", "pull", "request", "requests", "issue", "issues", "commit", "commits", "and"}
)
_BYLINE = re.compile(r"(?:[ ,.()\[\]]|\b(?:by|in|and|contributed)\b|@[\w-]++)*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…][\"')\]*]{0,3}$")
_SENTENCE_BREAK = re.compile(r"[.!?] [A-Z]")
_TAIL = 2100


def ends_with_credit(text: str) -> bool:
    """Whether the text closes as entries do: "(#12)", "by @ada in URL"."""
    return bool(_TRAILING_CREDIT.search(text.rstrip()[-_TAIL:]))


def is_credited(text: str) -> bool:
    """Whether the text has a number of its own, rather than one that it points at."""
    return ends_with_credit(text) or bool(_LEADING_CREDIT.match(text))


def is_byline(text: str) -> bool:
    """Whether a paragraph is a credit and no more: "By @ada in #12", "(gh-12)"."""
    return (
        len(text) < 200 and bool(REFERENCE.search(text)) and bool(_BYLINE.fullmatch(REFERENCE.sub("", text)))
    )


def ends_with_number(text: str) -> bool:
    return ends_with_credit(text) or bool(_BARE_CREDIT.search(text.rstrip()[-40:]))


def is_only_references(text: str) -> bool:
    rest, count = _ADDRESS.subn(" ", text)
    return count > 0 and _REFERENCE_WORDS.issuperset(re.findall(r"[^\W\d_]+", rest.lower()))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text.rstrip()[-4:]))


def is_one_sentence(text: str) -> bool:
    return not _SENTENCE_BREAK.search(text)


def is_name(text: str, most_words: int = 4) -> bool:
    """Whether the text is short and bare enough to name a section or component."""
    return (
        len(text) <= 20 * most_words
        and 0 < len(text.split()) <= most_words
        and not ends_sentence(text)
        and not REFERENCE.search(text)
        and not ends_with_credit(text)
        and "://" not in text
    )
