"""Each quoted text is stored once. Between the archive and the catalog, records hold only its *address*.

An address names a stretch of a stored text: "ID START END". Resolution never reads a quote, so it needs no
memory for one, and a sentence with thousands of references is not copied for each.
"""

from collections.abc import Iterable, Mapping

Span = tuple[int, int, int]

NOWHERE: Span = (0, 0, 0)


def address(text_id: int, start: int, end: int, checksum: int | None = None) -> str:
    return (
        ""
        if not end
        else f"{text_id} {start} {end}"
        if checksum is None
        else f"{text_id} {start} {end} \0{checksum}"
    )


def wording(quote: str) -> str:
    """Equal for equal words. Two files may hold one page, so a quote's address ends with a checksum."""
    return quote.rpartition("\0")[2]


def span_of(address: str) -> Iterable[int | str]:
    """Its three columns. SQLite turns the digits into integers."""
    return address.split()[:3] or NOWHERE


class Stowage:
    """Collects texts, numbered from 0, and tells where each stands."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._spans: dict[str, Span] = {"": NOWHERE}

    def span(self, text: str, around: str = "") -> Span:
        """A text that stands in `around` takes no room of its own."""
        if (span := self._spans.get(text)) is None:
            if (start := around.find(text)) >= 0:
                number, offset, _ = self.span(around)
                span = number, offset + start, offset + start + len(text)
            else:
                span = len(self.texts), 0, len(text)
                self.texts.append(text)
            self._spans[text] = span
        return span


class Texts(dict[Span, str]):
    """Some stored texts, by span. Equal spans share one string."""

    def __init__(self, by_id: Mapping[int, str]) -> None:
        super().__init__({NOWHERE: ""})
        self._by_id = by_id

    def __missing__(self, span: Span) -> str:
        text = self[span] = self._by_id[span[0]][span[1] : span[2]]
        return text
