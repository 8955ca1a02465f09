"""Mentions of changes and releases: numbers, URLs, hashes and versions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from changegraph.language.lexicon import Lexicon
from changegraph.language.mentions.neighbours import word_after, word_before, words_before
from changegraph.language.records import Mention, Sort
from changegraph.ontology import keys
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import NodeType

URL = re.compile(r"\bhttps?://[^\s<>\"'()\[\]]*[^\s<>\"'()\[\].,;:!?]")

_NAME = r"[A-Za-z0-9][\w.-]{0,99}"
_FORGE_URL = re.compile(
    rf"https?://[^/\s]+/(?P<repository>{_NAME}/{_NAME})(?:/-)?/"
    r"(?:(?P<page>pulls?|issues|merge_requests)/(?P<number>\d{1,9})|commits?/(?P<hash>[0-9a-f]{7,64}))(?!\w)"
)
_NOUN = (
    r"(?i:(?P<pull>PRs?|pull[ -]requests?|pull(?= #)|merge[ -]requests?|MRs?)|(?P<issue>issues?|tickets?))"
)
_NUMBER = re.compile(
    rf"(?<![\w&/#.-])(?:{_NOUN}(?:[ -]?#|[ -]|\s(?i:no\.|number)\s)|(?i:GH)[-#]"
    rf"|(?P<repository>(?:{_NAME}/)?{_NAME})?#)(?P<number>[1-9]\d{{0,8}})(?![\d_]|[A-Za-z]\w|[a-f]|\.\d)"
)
_FURTHER_NUMBER = re.compile(r"(?:/|, and |, | and | or )(?P<number>[1-9]\d{1,8})(?![\w%]|\.\d)")
_HASH = re.compile(
    rf"(?<![\w/#.=:@-])(?:(?P<repository>{_NAME}/{_NAME})@)?(?P<hash>[0-9a-f]{{7,40}})(?![\w/-]|\.\w)"
)
_DIFFERENTIAL = re.compile(r"(?<![\w-])D(?P<number>\d{6,10})\b")
_VERSION = re.compile(
    r"(?<![\w.=~^@<>-])(?<![<>=] )(?:(?P<name>[A-Za-z][A-Za-z0-9]{1,30})-)?"
    r"v?(?P<version>\d{1,4}(?:\.\d{1,4}){1,3}"
    r"(?:[-.]?(?:rc|a|b|alpha|beta|pre|post|dev|next|canary)\.?\d{1,3}| (?i:alpha|beta|rc) ?\d{1,3})?)"
    r"(?![\w%×]|\.\w)"
)
_ITS_COMMIT = re.compile(
    r"(?:,| \(|,? (?:as|in))? ?(?:(?:squash|merge|squashed|merged|landed)(?: as| in)? )?",
    re.IGNORECASE,
)
# Git's way to cite a commit. The quoted words are that commit's, and say nothing of this one.
_SUBJECT_LINE = re.compile(r' \(["“][^\n]{1,200}?["”]\)')
_SPAN_END = re.compile(r" to [\d.]{1,12}")
_COLOUR_DIGITS = 6


def linked_change(url: str, start: int, end: int, passage: Passage) -> Mention | None:
    """The pull request, issue or commit that a URL shows."""
    if review := _DIFFERENTIAL.fullmatch(url, url.rfind("/") + 1):
        return Mention(
            start, end, Sort.CHANGE, keys.differential(passage.project, review["number"]), NodeType.COMMIT
        )
    if not (match := _FORGE_URL.match(url)):
        return None
    project, foreign = _owner(match["repository"], passage)
    if match["hash"]:
        return Mention(
            start, end, Sort.CHANGE, keys.commit(project, match["hash"]), NodeType.COMMIT, foreign=foreign
        )
    # A forge serves pull requests under /issues/ too, and changelog tools link them so.
    node_type = NodeType.PULL_REQUEST if match["page"] != "issues" else None
    if node_type is None and passage.text.startswith("http", start):
        node_type = NodeType.ISSUE
    return Mention(
        start, end, Sort.CHANGE, keys.numbered(project, match["number"]), node_type, foreign=foreign
    )


def numbers(passage: Passage, lexicon: Lexicon) -> Iterator[Mention]:
    text = passage.text
    for match in _NUMBER.finditer(text):
        if _is_no_reference(match, lexicon):
            continue
        project, foreign = _owner(match["repository"], passage)
        node_type = NodeType.PULL_REQUEST if match["pull"] else NodeType.ISSUE if match["issue"] else None
        key = keys.numbered(project, match["number"])
        yield Mention(match.start(), match.end(), Sort.CHANGE, key, node_type, foreign=foreign)
        end, plural = match.end(), (match["pull"] or match["issue"] or "").endswith("s")
        while plural and (further := _FURTHER_NUMBER.match(text, end)):
            end = further.end()
            key = keys.numbered(project, further["number"])
            yield Mention(further.start("number"), end, Sort.CHANGE, key, node_type)


def _is_no_reference(match: re.Match[str], lexicon: Lexicon) -> bool:
    text = match.string
    if match["pull"] or match["issue"]:
        return "#" not in match[0] and word_after(text, match.end()) in lexicon.words("unit")
    if match["repository"]:
        return len(match["repository"]) == 1 or match["repository"].lower() in lexicon.words("counted")
    nearby = words_before(text, match.start())
    named_tracker = nearby[-1:] == ["bug"] and not lexicon.words("tracker").isdisjoint(nearby[-2:])
    if named_tracker or word_before(text, match.start()) in lexicon.words("counted"):
        return True
    if len(match["number"]) != _COLOUR_DIGITS or text[match.start() - 1 : match.start()] in ("(", "["):
        return False
    return not lexicon.words("colour").isdisjoint(nearby[-4:]) and nearby[-1] in lexicon.words("before-value")


def hashes(passage: Passage, lexicon: Lexicon) -> Iterator[Mention]:
    text = passage.text
    for match in _HASH.finditer(text):
        digits, before = match["hash"], word_before(text, match.start())
        mixed = not digits.isdigit() and not digits.isalpha()
        if before in lexicon.words("before-hash") or (mixed and before not in lexicon.words("before-digest")):
            project, foreign = _owner(match["repository"], passage)
            key = keys.commit(project, digits)
            start = match.start() - len("commit ") * text.endswith(("commit ", "Commit "), 0, match.start())
            end = (_SUBJECT_LINE.match(text, match.end()) or match).end()
            yield Mention(start, end, Sort.CHANGE, key, NodeType.COMMIT, foreign=foreign)
    for match in _DIFFERENTIAL.finditer(text):
        key = keys.differential(passage.project, match["number"])
        yield Mention(match.start(), match.end(), Sort.CHANGE, key, NodeType.COMMIT)


def releases(passage: Passage, lexicon: Lexicon) -> Iterator[Mention]:
    """The project's own versions: "in 2.9" and "mill 2.9" are, "zlib 1.3" is not."""
    text, name = passage.text, passage.project.rpartition("/")[2]
    owner = keys.parts_of(passage.release).project if passage.release else None
    for match in _VERSION.finditer(text):
        if match["name"] and match["name"].lower() not in (name, *name.split("-")):
            continue
        start, before = match.start(), word_before(text, match.start())
        for lead in (lexicon.words("release-noun"), {name}):
            if before in lead and text[start - len(before) - 1 : start - 1].lower() == before:
                start -= len(before) + 1
                before = word_before(text, start)
        named = name in text[start : match.start("version")].lower()
        span = _SPAN_END.match(text, match.end())
        if word_after(text, span.end() if span else match.end()) in lexicon.words("unit"):
            continue
        if named or not before or before in lexicon.words("before-release"):
            key = keys.release(owner or passage.project, match["version"].lower().replace(" ", ""))
            yield Mention(start, match.end(), Sort.RELEASE, key)


def join_commits(mentions: list[Mention], text: str) -> list[Mention]:
    """Make one mention of "#12, squash commit 1a2b3c4" and of "PR 12 (1a2b3c4)"."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if last and mention.type is NodeType.COMMIT and _is_its_commit(last, mention, text):
            closed = "(" in text[last.end : mention.start] and text.startswith(")", mention.end)
            end = mention.end + closed
            joined[-1] = replace(last, end=end, type=NodeType.PULL_REQUEST, same_as=(mention.key,))
        else:
            joined.append(mention)
    return joined


def _is_its_commit(number: Mention, commit: Mention, text: str) -> bool:
    if number.sort is not Sort.CHANGE or number.type in (NodeType.COMMIT, NodeType.ISSUE) or number.same_as:
        return False
    between = _ITS_COMMIT.fullmatch(text, number.end, commit.start)
    if between is None or between[0].strip() in ("in", ", in"):
        return False
    return between[0].strip() not in ("", ",") or text.startswith("commit", commit.start)


def _owner(repository: str | None, passage: Passage) -> tuple[str, bool]:
    """The project part of a key, and whether that is another project."""
    if not repository:
        return passage.project, False
    written = keys.project_name(repository)
    own = keys.project_name(passage.repository or passage.project)
    namesake = written.rpartition("/")[2] == own.rpartition("/")[2]
    if written in (own, passage.project) or (namesake and not ("/" in own and "/" in written)):
        return passage.project, False
    # A namesake under another owner keeps its spelling, but may be credited: repositories move.
    return written, not namesake
