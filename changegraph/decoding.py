"""Bytes become text, however the file was saved."""

import os
import re

from changegraph.errors import SourceError

# The lowest wins where several fit: by its own ranking, the library takes some UTF-8 for Windows-1252.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_MOST_CHAOS = 2.0  # tables and terminal colours pass; UTF-16 read byte by byte does not
_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_SAMPLE = 8192
_SHARE_OF_CONTROLS = 0.01


class BinaryFileError(SourceError):
    """The bytes are not text."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not a text file. Save it as Markdown, HTML or plain text first.")


class EmptyFileError(SourceError):
    """There is nothing but whitespace."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is empty. Give release notes, a changelog or a review.")


def decode(name: str, data: bytes) -> str:
    r"""Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and end every line with "\n"."""
    import charset_normalizer

    readings = charset_normalizer.from_bytes(
        data,
        threshold=_MOST_CHAOS,
        cp_isolation=list(_ENCODINGS),
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    if not readings or data.startswith(_SIGNATURES):
        raise BinaryFileError(name)
    reading = min(readings, key=lambda each: _ENCODINGS[each.encoding])
    text = _COLOUR.sub("", str(reading)).replace("\ufeff", "")
    sample = text[:_SAMPLE]
    # Almost any bytes pass for UTF-16 without a mark, but then they hold no words.
    is_noise = reading.encoding in ("utf_16_le", "utf_16_be") and " " not in text and "\n" not in text
    if is_noise or len(_CONTROL.findall(sample)) > _SHARE_OF_CONTROLS * len(sample):
        raise BinaryFileError(name)
    return _CONTROL.sub(" ", _LINE_END.sub("\n", text))


def printable_name(name: str) -> str:
    """A file's name need not be valid UTF-8, but a source's must."""
    return os.fsencode(name).decode("utf-8", errors="backslashreplace")
