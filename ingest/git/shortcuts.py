"""Most of a history states no edge, or states it in the same few words. The rules need not read all that."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from changegraph.ingest import extraction
from changegraph.ingest.git.message import Part, Use
from changegraph.ingest.git.records import Commit
from changegraph.ingest.git.wording import Wording
from changegraph.ontology import keys
from changegraph.ontology.claims import Claim, Extraction, Facts
from changegraph.ontology.records import Coverage, Evidence
from changegraph.ontology.sources import Document, Passage
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType, Relation, Role

_REFERENCE = re.compile(r"[#!]\d|[0-9a-f]{7}|D\d{6}|/(?:pull|issues|merge_requests)/|(?:GH-|gh-|PR |ssue )\d")
_TELLING = re.compile(
    r"eprecat|BREAKING|reaking change|egress|enamed? `|\[\d{1,2}\]|(?:ince|ed in) v?\d+\.\d"
)
_CHANGES_API = re.compile(r"(?:add|remove|drop|introduce)\w{0,2} (?:the |an? |new ){0,2}`", re.IGNORECASE)
_CODE_OR_VERSION = re.compile(r"[`_=\"(]|::|--|\w\.\w|[a-z][A-Z]|[A-Z]{2}[a-z]{3}")
_FORMULA = re.compile(
    r"\n(?P<words>[A-Za-z :(\[-]{1,40}?)"
    r"(?:commit (?P<hash>[0-9a-f]{40})|#(?P<number>[1-9]\d{0,8}))[.)\] ]{0,3}\n"
)
_PROJECT, _HASH, _NUMBER = "project", "a1" * 20, "1"


def subject_may_state(subject: str, taxonomy: Taxonomy) -> bool:
    return bool(_CODE_OR_VERSION.search(subject) or _has_telling_words(subject) or taxonomy.scan(subject))


def telling_parts(message: str, parts: Iterable[Part], taxonomy: Taxonomy) -> Iterator[Part]:
    """A body mostly explains code, and its names are no APIs that the commit changes.

    What was wrong with a cited change is often told in the next paragraph.
    """
    follows_citation = False
    for part in parts:
        text, is_prose = message[part.start : part.end], part.use is Use.PROSE
        names_hardware = (not match.concept.ambiguous for match in taxonomy.scan(text))
        if (follows_citation and is_prose) or _has_telling_words(text) or any(names_hardware):
            yield part
        follows_citation = is_prose and bool(_REFERENCE.search(text))


def _has_telling_words(text: str) -> bool:
    return bool(_REFERENCE.search(text) or _TELLING.search(text) or _CHANGES_API.match(text))


def read_formula(
    commit: Commit, source: str, names: Sequence[str], trailer: Part, taxonomy: Taxonomy
) -> Extraction | None:
    """What a trailer such as "Fixes #12" states, or None if it is no formula that the rules know.

    `names` are the commit's own keys, its hash last.
    """
    message, wording = commit.logged.message, Wording(commit)
    wording.add([(trailer.start, trailer.end)])
    if not (formula := _FORMULA.fullmatch(wording.text)):
        return None
    digits, project = formula["hash"], names[-1].rpartition("@")[0]
    target = keys.commit(project, digits) if digits else keys.numbered(project, formula["number"])
    if target in names:
        return Extraction(Coverage(source, ""))
    stated, types = _meaning(formula["words"], bool(digits), taxonomy)
    if digits and all(relation is Relation.REFERENCES for relation, _ in stated):
        return None
    line, quote = message.count("\n", 0, trailer.start) + 1, message[trailer.start : trailer.end]
    place = (source, line, line + quote.count("\n"), " ".join(quote.split()))
    return Extraction(
        Coverage(source, ""),
        tuple(Facts(target, source, line, type=node_type) for node_type in types),
        tuple(Claim(names[-1], relation, target, Evidence(*place, rule)) for relation, rule in stated),
    )


@lru_cache(maxsize=1024)
def _meaning(
    words: str, is_hash: bool, taxonomy: Taxonomy
) -> tuple[tuple[tuple[Relation, str], ...], tuple[NodeType, ...]]:
    """The rules read each wording once, with a made-up name in it."""
    text = f"…\n{words}{f'commit {_HASH}' if is_hash else f'#{_NUMBER}'}"
    own = keys.commit(_PROJECT, "b2" * 20)
    target = keys.commit(_PROJECT, _HASH) if is_hash else keys.numbered(_PROJECT, _NUMBER)
    passage = Passage("", 1, 2, Role.ENTRY, _PROJECT, text, text, title="…", credits=(own,), key=own)
    found = extraction.extract(Document((passage,), Coverage("", "")), taxonomy, None)
    return (
        tuple((claim.relation, claim.evidence.rule) for claim in found.claims if claim.object == target),
        tuple(facts.type for facts in found.facts if facts.key == target and facts.type),
    )
