"""Most of a history states no edge, or states it in the same few words. The rules need not read all that."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from changegraph.ingest import extraction
from changegraph.ingest.git.message import Part
from changegraph.ingest.git.records import Commit
from changegraph.ingest.git.wording import Wording
from changegraph.ontology import keys
from changegraph.ontology.claims import Claim, Extraction, Facts
from changegraph.ontology.records import Coverage, Evidence
from changegraph.ontology.sources import Document, Passage
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType, Relation, Role

_REFERENCE = re.compile(r"[#!]\d|[0-9a-f]{7}|D\d{6}|/(?:pull|issues|merge_requests)/|(?:GH-|gh-|PR |ssue )\d")
_TELLING = re.compile(r"eprecat|BREAKING|reaking change|egress|enamed? `|\[\d{1,2}\]")
_CHANGES_API = re.compile(r"(?:add|remove|drop|introduce)\w{0,2} (?:the |an? |new ){0,2}`", re.IGNORECASE)
_CODE_OR_VERSION = re.compile(r"[`_=\"(]|::|--|\w\.\w|[a-z][A-Z]|[A-Z]{2}[a-z]{3}")
_FORMULA = re.compile(
    r"\n(?P<words>[A-Za-z :(\[-]{1,40}?)"
    r"(?:commit (?P<hash>[0-9a-f]{40})|#(?P<number>[1-9]\d{0,8}))[.)\] ]{0,3}\n"
)
_PROJECT, _HASH, _NUMBER = "project", "a1" * 20, "1"


def subject_may_state(subject: str, taxonomy: Taxonomy) -> bool:
    return bool(_CODE_OR_VERSION.search(subject) or _has_telling_words(subject) or taxonomy.scan(subject))


def paragraph_may_state(text: str, taxonomy: Taxonomy) -> bool:
    """A body mostly explains code, and its names are no APIs that the commit changes."""
    return _has_telling_words(text) or any(not match.concept.ambiguous for match in taxonomy.scan(text))


def _has_telling_words(text: str) -> bool:
    return bool(_REFERENCE.search(text) or _TELLING.search(text) or _CHANGES_API.match(text))


def read_formulas(
    commit: Commit, source: str, names: Sequence[str], trailers: Iterable[Part], taxonomy: Taxonomy
) -> Extraction | None:
    """What trailers such as "Fixes #12" state, or None if one of them is more than a formula.

    `names` are the commit's own keys, its hash last.
    """
    message = commit.logged.message
    facts: list[Facts] = []
    claims: list[Claim] = []
    for part in trailers:
        wording = Wording(commit)
        wording.add([(part.start, part.end)])
        if not (formula := _FORMULA.fullmatch(wording.text)):
            return None
        digits, project = formula["hash"], names[-1].rpartition("@")[0]
        target = keys.commit(project, digits) if digits else keys.numbered(project, formula["number"])
        if target in names:
            continue
        line, quote = message.count("\n", 0, part.start) + 1, message[part.start : part.end]
        stated, types = _meaning(formula["words"], bool(digits), taxonomy)
        for relation, rule in stated:
            evidence = Evidence(source, line, line + quote.count("\n"), " ".join(quote.split()), rule)
            claims.append(Claim(names[-1], relation, target, evidence))
        facts += (Facts(target, source, line, type=node_type) for node_type in types)
    return Extraction(Coverage(source, ""), tuple(facts), tuple(claims))


@lru_cache(maxsize=1024)
def _meaning(
    words: str, is_hash: bool, taxonomy: Taxonomy
) -> tuple[tuple[tuple[Relation, str], ...], tuple[NodeType, ...]]:
    """The rules read each wording once, with a made-up name in it."""
    text = f"…\n{words}{f'commit {_HASH}' if is_hash else f'#{_NUMBER}'}"
    own = keys.commit(_PROJECT, "b2" * 20)
    target = keys.commit(_PROJECT, _HASH) if is_hash else keys.numbered(_PROJECT, _NUMBER)
    passage = Passage("", 1, 2, Role.ENTRY, _PROJECT, text, text, title="…", credits=(own,), key=own)
    found = extraction.extract(Document((passage,), Coverage("", "")), taxonomy)
    return (
        tuple((claim.relation, claim.evidence.rule) for claim in found.claims if claim.object == target),
        tuple(facts.type for facts in found.facts if facts.key == target and facts.type),
    )
