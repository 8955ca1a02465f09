"""Where sentences end, and which phrases of a table they say."""

import pytest

from changegraph.language.cues import CueTable, outermost
from changegraph.language.sentences import split_plain


@pytest.mark.parametrize(
    "sentences",
    [["Sift it.", "Then grind."], ["Use grain, e.g. rye, in mill.grind 2.1."], ["Is it dry?", "Ask."], []],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[each.start : each.end] for each in split_plain(text)] == sentences


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Where did rye go", ["moved"]),
        ("Where did go", ["verb"]),
        ("Go and fix the bug fix", ["verb", "verb", "fix"]),
    ],
)
def test_the_outermost_phrase_wins(text, names):
    table = CueTable({"moved": ["where did * go"], "verb": ["go|fix"], "fix": ["bug? fix"]})
    (sentence,) = split_plain(text)
    assert [cue.name for cue in outermost(table.find(sentence.tokens))] == names
