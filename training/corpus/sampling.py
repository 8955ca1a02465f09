"""Which passages get labelled: some at random, and more where a rare relation is likely.

The words below only choose what to read. They are much wider than any rule, and no label depends on them.
"""

import random
import re
from collections.abc import Iterable, Sequence

from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType
from training.corpus.texts import CHANGELOGS, COMMITS, PROSE, Text

_NUMBER = r"(?:#\d|\b[0-9a-f]{7,40}\b|/(?:pull|issues|commit)/|(?:PR|GH)[ -]\d)"
_VERSION = r"\bv?\d+\.\d+"
_STRATA = {
    "blame": rf"(?:regress|introduc|since|broke|caused|accident|mistak|inadvert|bug|after|restor).{{0,60}}"
    rf"(?:{_NUMBER}|{_VERSION})|{_VERSION}.{{0,40}}(?:regress|broke|introduc|caus)",
    "lineage": r"revert|back.?port|cherry|follow.?up|re-?land|re-?appl|re-?introduc|supersed|rolled back|"
    r"back(?:ed)? out|continuation|amend|resubmi",
    "retiring": r"deprecat|remov|drop|delet|no longer|obsolet|gone|discourag|retire|private",
    "replacing": r"renam|replac|instead|favou?r|supersed|moved|migrat|->|→|now called|prefer",
    "needs": r"requir|minimum|msrv|at least|or (?:later|newer|higher)|only (?:on|avail|supp)|drop\w* supp",
    "conduct": r"default|now (?:rais|return|throw|reject|error)|behaviou?r|breaking|CVE|security|vulnerab",
    "closing": rf"(?:fix|clos|resolv|address)\w*:? .{{0,20}}{_NUMBER}",
    "cites": rf"{_NUMBER}(?s:.){{12,}}{_NUMBER}|commit [0-9a-f]{{40}}",
    "any": r"",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _STRATA.items()}
# How many of each stratum a project gives in one round.
_SHARES = {
    CHANGELOGS: {"blame": 6, "lineage": 3, "hardware": 16, "replacing": 8, "retiring": 10, "needs": 2}
    | {"conduct": 3, "closing": 1, "any": 6},
    COMMITS: {"lineage": 7, "cites": 18, "blame": 4, "hardware": 3, "replacing": 1, "retiring": 2, "any": 3},
    PROSE: {"lineage": 3, "blame": 3, "hardware": 4, "replacing": 4, "retiring": 4, "needs": 1, "closing": 1}
    | {"cites": 2, "any": 2},
}
_LONGEST = {CHANGELOGS: 700, COMMITS: 1000, PROSE: 800}  # characters
_SHORTEST = 8


def choose(texts: Iterable[Text], genre: str, taxonomy: Taxonomy, scale: float, seed: int) -> list[Text]:
    """From one project's texts."""
    fitting = [t for t in texts if t.genre == genre and _SHORTEST <= len(t.passage.text) <= _LONGEST[genre]]
    pool = list({text.place: text for text in fitting}.values())
    random.Random(seed).shuffle(pool)
    chosen: dict[str, Text] = {}
    for stratum, share in _SHARES[genre].items():
        _take(pool, stratum, round(share * scale), chosen, taxonomy)
    return list(chosen.values())


def _take(
    pool: Sequence[Text], stratum: str, count: int, chosen: dict[str, Text], taxonomy: Taxonomy
) -> None:
    for text in pool:
        if count <= 0:
            return
        # Passages that differ only in their numbers teach nothing new.
        wording = re.sub(r"[0-9a-f]{7,}|[\W\d]+", "", text.passage.text.lower())[:60]
        if wording not in chosen and _is_in(text, stratum, taxonomy):
            chosen[wording] = text
            count -= 1


def _is_in(text: Text, stratum: str, taxonomy: Taxonomy) -> bool:
    passage = text.passage
    if stratum == "hardware":
        return any(term.concept.type is NodeType.HARDWARE for term in taxonomy.scan(passage.text))
    heading = passage.headings[-1] if passage.headings and stratum == "retiring" else ""
    return bool(_PATTERNS[stratum].search(f"{heading} {passage.text}"))
