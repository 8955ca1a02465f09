"""Bytes become text, however the file was saved."""

import codecs
import os
import re

from changegraph.errors import SourceError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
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
    if data.startswith(_SIGNATURES):
        raise BinaryFileError(name)
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, errors="replace")
    else:
        # Byte by byte, since a changelog that many people edited can mix the two.
        text = _UNDECODED.sub(_from_windows, data.decode("utf-8", errors="surrogateescape"))
    text = _COLOUR.sub("", text).replace("\ufeff", "")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > _SHARE_OF_CONTROLS * len(sample):
        raise BinaryFileError(name)
    return _CONTROL.sub(" ", _LINE_END.sub("\n", text))


def printable_name(name: str) -> str:
    """A file's name need not be valid UTF-8, but a source's must."""
    return os.fsencode(name).decode("utf-8", errors="backslashreplace")


def _wide_encoding(data: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)), None):
        return marked
    # Without a mark, Latin text in UTF-16 shows by a zero in every other byte.
    even, odd = data[0:_SAMPLE:2], data[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.7 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return None


def _from_windows(undecoded: re.Match[str]) -> str:
    return bytes([ord(undecoded[0]) - 0xDC00]).decode("cp1252", errors="replace")
