"""Examples from labelled sets in the scorer's form, whose labels go by keys and cover whole documents."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from changegraph.ingest.extraction.analysis import Analysis
from changegraph.ingest.extraction.reader import runs_of
from changegraph.ingest.extraction.reader.candidates import Candidate, propose
from changegraph.ingest.files import from_bytes
from changegraph.ingest.pipeline import read_source
from changegraph.language.records import Sort
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Relation, Role
from training.reader.examples import UNKNOWN, Example, Truth, examples_of
from training.reader.truths import analysed, credits_of, tokenizer

Row = dict[str, Any]

_VALUES = {"required": 1, "allowed": UNKNOWN, "forbidden": 0}
_UNTELLING_WEIGHT = 0.25
_TELLING_WEIGHT = 3
_REACH = 3  # lines between a label and its passage


def examples_in(folder: Path) -> Iterator[Example]:
    exhaustive = json.loads((folder / "set.json").read_text(encoding="utf-8"))["exhaustive"]
    rows = _rows(folder / "edges.jsonl")
    for listed in _rows(folder / "manifest.jsonl"):
        name = listed["name"]
        source = from_bytes(name, (folder / "docs" / name).read_bytes(), listed.get("project"))
        analyses = [each for each in map(analysed, read_source(source).passages) if each.sentences]
        own = [row for row in rows if row["file"] == name]
        for run in runs_of(analyses):
            truth = _truth(run, own, exhaustive)
            for example in examples_of([propose(each) for each in run], truth, None, 1, tokenizer()):
                yield example.weighted(_TELLING_WEIGHT if (example.edges == 1).any() else _UNTELLING_WEIGHT)


def _rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def _truth(run: Sequence[Analysis], rows: Sequence[Row], exhaustive: Sequence[str]) -> Truth:
    credits = [credits_of(analysis) for analysis in run]

    def truth(number: int, subject: Candidate | None, relation: Relation, target: Candidate) -> int:
        passage = run[number].passage
        lines = range(passage.line, passage.end_line + 1)
        own = {*map(_folded, credits[number]), *(f"{passage.source}:{line}" for line in lines)}
        if subject and _folded(subject.mentions[0].key) in own:
            return 0
        fitting = [r for r in rows if relation in (r["relation"], r.get("or")) and _is(target, r["object"])]
        met = [
            r for r in fitting if (_is(subject, r["subject"]) if subject else own.intersection(r["subject"]))
        ]
        near = [r for r in met if passage.line - _REACH <= r["line"] <= passage.end_line + _REACH]
        if near:
            return max((_VALUES[row["verdict"]] for row in near), key=[0, UNKNOWN, 1].index)
        # It is stated elsewhere, or its subject may be a change that this paragraph does not name.
        is_open = met or (
            not subject and passage.role is Role.PROSE and fitting and not _names_a_change(run[number])
        )
        return UNKNOWN if is_open or relation not in exhaustive else 0

    return truth


def _names_a_change(analysis: Analysis) -> bool:
    return any(mention.sort is Sort.CHANGE for mention in analysis.mentions)


def _is(candidate: Candidate, names: Sequence[str]) -> bool:
    spellings = {
        key for each in candidate.mentions for key in (each.key, each.argument, *each.same_as) if key
    }
    return any(
        _folded(key) == _folded(name, True) or _ends_in(key, name) for key in spellings for name in names
    )


def _folded(key: str, is_label: bool = False) -> str:
    if key.startswith("api:"):
        return key.removesuffix("()") if is_label else f"api:{key.split(':', 2)[2]}"
    key = key.rpartition("/")[2]  # labels leave out the owner
    if keys.is_commit(key):
        return key[: key.index("@") + 1 + keys.SHORTEST_HASH]
    return key.lower().replace("_", "").removesuffix(".0") if "@v" in key or "hw:" in key else key


def _ends_in(key: str, name: str) -> bool:
    return (
        name.startswith("api:") and key.startswith("api:") and key.endswith((f".{name[4:]}", f"::{name[4:]}"))
    )
