"""A message as the rules read it: lines unwrapped, and every way to cite a commit made one."""

import re
from collections.abc import Iterable

from changegraph.ingest.git.records import Cited, Commit
from changegraph.ontology.sources import Mark
from changegraph.repository import conventions

_HASH = r"(?<![\w#.-])(?P<hash>[0-9a-f]{7,64})(?![\w-]|\.\w)"
_DIFFERENTIAL = r"(?<![\w-])(?P<differential>D\d{4,10})\b"
_NUMBER = r"(?<![\w&/#.-])#(?P<number>[1-9]\d{0,8})\b"
_LEAD = (
    r"(?:\b(?i:(?:the\s)?(?:(?:git|following)\s)?(?:commits?|patch|diff|revision)(?:\sid)?)"
    r":?\s{1,12}(?:[-*] )?)?"
)
_SPECIAL = re.compile(
    r"(?P<url>https?://[^\s<>\"'()\[\]]*[^\s<>\"'()\[\].,;:!?])"
    rf"|{_LEAD}`?(?:{_HASH}|{_DIFFERENTIAL}|\[(?P<note>\d{{1,2}})\])`?"
    rf"|(?:\b(?i:PR|pull request)\s)?{_NUMBER}"
    r"|``?(?P<code>[^`]{1,300})``?"
    r"|(?P<space>\n\s{0,12}[-*] |\s{2,})|\*\*"
)
_MARKUP = re.compile(r"[`*\n\t\r]|\s\s")
_FOOTNOTE = re.compile(
    r"^\[?(?P<note>\d{1,2})(?:\]:?|:) +(?:\S{1,200}/|commit )?(?P<hash>[0-9a-f]{7,64})\b", re.MULTILINE
)
_LINKED = re.compile(r"/commit/(?P<hash>[0-9a-f]{7,64})\b|/(?P<differential>D\d{4,10})\b")
_QUOTED_SUBJECT = re.compile(
    r",?\s{0,12}\(?\(?[\"“][^\0]{1,300}?[\"”]\.?\)|,?\s{1,12}\([^\0]{1,300}?, \d{4}-\d\d-\d\d\)"
)
_ITS_NUMBERS = re.compile(r"(?:\s#\d{1,9}\b| \(#\d{1,9}\)| \[\d{1,2}\]|/[0-9a-f]{7,40}\b){1,4}")
_WORD = re.compile(r"\w+")
_CLOSERS = re.compile(r"(?:\(\))?[.…]{0,3}[\"”')]{1,2}")
_FEWEST_SUBJECT_WORDS = 3
LONGEST_HASH = 40  # that the rules recognise


class Wording:
    """Text that is built from stretches of a message, and remembers where each came from."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit
        self._message = commit.logged.message
        self._pieces: list[str] = []
        self._length = 0
        self.anchors: list[tuple[int, int]] = []
        self.marks: list[Mark] = []
        self._notes = (
            {n["note"]: n["hash"] for n in _FOOTNOTE.finditer(self._message)} if commit.cited else {}
        )

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def add_subject(self, start: int, end: int) -> None:
        """The words that a revert quotes are another commit's, so its name takes their place."""
        quoted = conventions.quotation(self._message[start:end])
        if not quoted:
            self.add([(start, end)])
            return
        self._put("\n", start - 1)
        self._copy(start, start + quoted.start)
        self._put(
            f"{'Revert' if quoted.undoes else 'Reland'} {self._quoted_name(quoted)}", start + quoted.start
        )
        self._rewrite(start + quoted.end, end)
        self._put("\n", end)

    def add_unread(self, start: int, end: int) -> None:
        """A sentence that stands for a stretch whose words do not matter."""
        self._put("…", start)
        self._put("\n", end)

    def add(self, spans: Iterable[tuple[int, int]]) -> None:
        # A line end on either side keeps what lies between two spans out of both their quotes.
        for start, end in spans:
            self._put("\n", start - 1)
            self._rewrite(start, end)
            self._put("\n", end)

    def _quoted_name(self, quoted: conventions.Quotation) -> str:
        cited = self._commit.cited
        reverted = conventions.reverted_hash(self._message) if quoted.undoes else None
        if found := cited.get(reverted or "") or cited.get(conventions.subject_name(quoted.subject)):
            return _name(found)
        number = conventions.squash_number(quoted.subject)
        return f"PR #{number['number']}" if number else "…"

    def _rewrite(self, start: int, end: int) -> None:
        position = start
        # Hashes and numbers stay as they are written unless they name a commit.
        is_plain = not (self._commit.cited or _MARKUP.search(self._message, start, end))
        while not is_plain and (match := _SPECIAL.search(self._message, position, end)):
            self._copy(position, match.start())
            position = match.end()
            if cited := self._cited(match):
                self._put(_name(cited), match.start())
                position = self._after_subject(position, end, cited)
            elif match["code"]:
                self.marks.append(Mark(self._length, self._length + len(match["code"]), code=True))
                self._copy(*match.span("code"))
            elif match["space"]:
                self._put(" ", position - 1)
            elif match[0] != "**":
                self._copy(*match.span())
        self._copy(position, end)

    def _cited(self, match: re.Match[str]) -> Cited | None:
        name = match["hash"] or match["differential"] or self._notes.get(match["note"])
        if match["url"] and (linked := _LINKED.search(match["url"])):
            name = linked["hash"] or linked["differential"]
        return self._commit.cited.get(f"#{match['number']}" if match["number"] else name or "")

    def _after_subject(self, position: int, end: int, cited: Cited) -> int:
        """Where the citation ends, with the subject and the numbers that are written after the hash."""
        message = self._message
        if quoted := _QUOTED_SUBJECT.match(message, position, end):
            position = quoted.end()
        else:
            subject, repeated = _WORD.findall(cited.subject[:300].lower()), []
            for wanted, word in zip(
                subject, _WORD.finditer(message, position, min(end, position + 400)), strict=False
            ):
                if word[0].lower() != wanted:
                    break
                repeated.append(word.end())
            if len(repeated) >= _FEWEST_SUBJECT_WORDS:
                closers = _CLOSERS.match(message, repeated[-1], end)
                position = closers.end() if closers else repeated[-1]
        numbers = _ITS_NUMBERS.match(message, position, end)
        return numbers.end() if numbers else position

    def _copy(self, start: int, end: int) -> None:
        self._put(self._message[start:end].replace("\n", " ").replace("\t", " ").replace("\r", " "), start)

    def _put(self, text: str, source: int) -> None:
        if text:
            self.anchors.append((self._length, source))
            self._pieces.append(text)
            self._length += len(text)


def _name(cited: Cited) -> str:
    return f"commit {cited.hash[:LONGEST_HASH]}"
