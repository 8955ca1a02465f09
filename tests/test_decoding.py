import random

import pytest

from changegraph.decoding import BinaryFileError, decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "41\n\n", "Zoë", "• Fix it", "“Soak” – x", "charset=utf-16 é"])
def test_a_short_text_reads_as_it_was_saved(text, encoding):
    assert decode("notes", text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(encoding):
    text = "# Changelog\n\n- Zoë widened the mesh (#7)\n"
    assert decode("notes", text.encode(encoding)) == text


def test_colours_and_line_ends_are_dropped():
    assert decode("notes", b"\x1b[31mFix\x1b[0m it\r\n") == "Fix it\n"


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7", b"\0\1\2\3", bytes(64), random.Random(0).randbytes(4096)], ids=len
)
def test_a_binary_file_is_refused_by_name(data):
    with pytest.raises(BinaryFileError, match="scan is not a text file"):
        decode("scan", data)
