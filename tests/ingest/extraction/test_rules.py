"""Every row earns its place: a text that it must match, and a near miss that it must not."""

from pathlib import Path

import pytest

from changegraph.ingest.extraction import explain, extract, rulebook
from changegraph.language.lexicon import RuleError

BOOK = rulebook.bundled()
SCOPES = {scope.name for scope in BOOK.scopes}
TRAITS = {rule.name for rule in BOOK.rules if rule.trait}


def cases():
    for path in sorted((Path(__file__).parent / "fixtures").glob("*rules.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n")[1:]:
            name, *lines = block.split("\n")
            yield name, {line[0]: line[2:].replace("¶", "\n") for line in lines}


CASES = dict(cases())


@pytest.fixture
def gives(read, taxonomy, spell):
    def given(name, text):
        document = read(text)
        if name not in SCOPES | TRAITS:
            extraction = extract(document, taxonomy, None)
            return {spell(claim, extraction) for claim in extraction.claims if claim.evidence.rule == name}
        explanations = [
            found for p in document.passages for found in explain(document, taxonomy, None, p.line)
        ]
        outcomes = [cue.meaning.split(": ") for found in explanations for cue in found.cues]
        if name in SCOPES:
            return {rule for rule, outcome in outcomes if outcome == f"silenced by {name}"}
        return {outcome for rule, outcome in outcomes if rule == name and " " not in outcome}

    return given


def test_every_row_has_a_match_and_a_near_miss():
    complete = {name for name, case in CASES.items() if case.keys() == {"+", ">", "-"}}
    assert complete == SCOPES | {rule.name for rule in BOOK.rules}


@pytest.mark.parametrize("name", CASES)
def test_match(name, gives):
    expected, found = set(CASES[name][">"].split("; ")), gives(name, CASES[name]["+"])
    assert expected <= found if name in SCOPES else expected == found


@pytest.mark.parametrize("name", CASES)
def test_near_miss(name, gives):
    found = gives(name, CASES[name]["-"])
    assert CASES[name][">"] not in found if name in SCOPES else not found


ROW = {"name": "undoes", "relation": "reverts", "object": ["change"], "cues": ["undo+ {object}"]}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"relation": "undoes"}, "not a valid Relation"),
        ({"object": ["api"]}, "cannot join change to api"),
        ({"cues": []}, "list of one or more"),
        ({"cues": "undo {object}"}, "list of one or more"),
        ({"cues": ["undo it"]}, "no {object}"),
        ({"cues": ["@undoing {object}"]}, "no word class"),
        ({"cues": ["undo+ing {object}"]}, "unknown ending"),
        ({"cues": ["Undo {object}"]}, "lower case"),
        ({"cues": ["undo {victim}"]}, "no slot"),
        ({"cues": ["undo <thing> {object}"]}, "no kind of mention"),
        ({"cues": ["{object} undo {object}"]}, "stands twice"),
        ({"cues": ["undo? ~3"], "implied_object": "earlier"}, "nothing is required"),
        ({"despite": ["irony"]}, "no scope irony"),
        ({"trait": "fix"}, "either a relation or a trait"),
        ({"implied": "earlier"}, "unknown field implied"),
    ],
)
def test_a_malformed_row_fails_at_load(change, complaint):
    assert rulebook.load(BOOK.lexicon, [{"rule": [ROW]}]).rules
    with pytest.raises(RuleError, match=f"row undoes: .*{complaint}"):
        rulebook.load(BOOK.lexicon, [{"rule": [ROW | change]}])


def test_two_rows_cannot_share_a_name():
    with pytest.raises(RuleError, match="two rows"):
        rulebook.load(BOOK.lexicon, [{"rule": [ROW, ROW]}])
