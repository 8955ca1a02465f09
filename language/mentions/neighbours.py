"""The words next to a stretch of text, which tell what an ambiguous name is."""

import re

_WORD = re.compile(r"[^\W_][\w'-]*")
_REACH = 48  # characters


def words_before(text: str, offset: int) -> list[str]:
    """In lower case, the nearest last."""
    return _WORD.findall(text[max(0, offset - _REACH) : offset].lower())


def words_after(text: str, offset: int) -> list[str]:
    return _WORD.findall(text[offset : offset + _REACH].lower())


def word_before(text: str, offset: int) -> str:
    """The word just before `offset`; empty where punctuation other than a colon stands between."""
    stretch = text[max(0, offset - _REACH) : offset].rstrip(" ").removesuffix(":")
    return words_before(stretch, len(stretch))[-1] if stretch[-1:].isalnum() else ""


def word_after(text: str, offset: int) -> str:
    match = _WORD.match(text[offset : offset + _REACH].lstrip(" "))
    return match[0].lower() if match else ""
