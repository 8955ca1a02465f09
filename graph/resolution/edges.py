"""Claims about the same two nodes become one edge; the user's corrections have the last word."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from changegraph.graph.catalog.texts import wording
from changegraph.graph.resolution.identities import Identities
from changegraph.graph.resolution.nodes import in_version_order
from changegraph.ontology.claims import Claim, Correction, Extraction
from changegraph.ontology.records import Edge, Evidence
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, can_relate

Triple = tuple[str, Relation, str]

_FIRMEST_FIRST = (Basis.STATED, Basis.OBSERVED, Basis.MANUAL, Basis.INFERRED)
_VAGUE = (Relation.REFERENCES, Relation.MENTIONS)


def resolve_edges(
    extractions: Sequence[Extraction],
    corrections: Sequence[Correction],
    identities: Identities,
    date_of: Callable[[str], str | None],
) -> tuple[list[Edge], list[str]]:
    """The edges in a fixed order, and a warning for each correction that has nothing to act on."""
    support: dict[Triple, list[Claim]] = defaultdict(list)
    for extraction in extractions:
        for claim in (*extraction.claims, *_closed_issues(extraction, identities)):
            for triple in _triples(claim, identities):
                support[triple].append(claim)
    specific = {
        (subject, target)
        for (subject, relation, target), claims in support.items()
        if relation not in _VAGUE and any(claim.basis is not Basis.INFERRED for claim in claims)
    }
    for subject, relation, target in list(support):
        if relation in _VAGUE and (subject, target) in specific:
            del support[subject, relation, target]
    warnings = _correct(support, corrections, identities)
    return [_merge(triple, support[triple], identities, date_of) for triple in sorted(support)], warnings


def claim_of(correction: Correction) -> Claim:
    evidence = Evidence(correction.source, correction.line, correction.line, correction.reason, "manual")
    return Claim(correction.subject, correction.relation, correction.object, evidence, Basis.MANUAL)


def _triples(claim: Claim, identities: Identities) -> Iterator[Triple]:
    subjects = identities.nodes(claim.subject)
    for target in identities.nodes(claim.object):
        if target in subjects:
            continue
        target_type = identities.type_of(target)
        for subject in subjects:
            if can_relate(identities.type_of(subject), claim.relation, target_type):
                yield subject, claim.relation, target
            elif target_type is NodeType.ISSUE and identities.type_of(subject) is not NodeType.API:
                yield subject, Relation.REFERENCES, target


def _closed_issues(extraction: Extraction, identities: Identities) -> Iterator[Claim]:
    described = {key: excerpt for excerpt in extraction.excerpts for key in excerpt.keys}
    for facts in extraction.facts:
        if (facts.credits or facts.same_as) and facts.key in described:
            for issue in identities.credited_issues(facts):
                entry = described[facts.key]
                evidence = replace(entry.evidence, rule="credited-issue")
                yield Claim(
                    facts.key, Relation.CLOSES, issue, evidence, release=entry.release, date=entry.date
                )


def _correct(
    support: dict[Triple, list[Claim]], corrections: Sequence[Correction], identities: Identities
) -> list[str]:
    warnings = []
    for correction in corrections:
        claim = claim_of(correction)
        triples = [triple for triple in _triples(claim, identities) if triple[1] is correction.relation]
        if not triples:
            warnings.append(
                f"{correction.source}:{correction.line}: {correction.subject} cannot have the relation "
                f"{correction.relation} to {correction.object}; change or remove the line."
            )
        for triple in triples:
            if correction.denies:
                support.pop(triple, None)
            else:
                support[triple].append(claim)
    return warnings


def _merge(
    triple: Triple, claims: list[Claim], identities: Identities, date_of: Callable[[str], str | None]
) -> Edge:
    if len(claims) == 1 and not claims[0].release:
        (claim,) = claims
        return Edge(*triple, claim.basis, claim.confidence, claim.bound, (claim.evidence,), (), claim.date)
    basis = min((claim.basis for claim in claims), key=_FIRMEST_FIRST.index)
    if basis is not Basis.INFERRED:
        claims = [claim for claim in claims if claim.basis is not Basis.INFERRED]
    claims.sort(key=lambda claim: claim.basis is not basis)
    quotes: dict[tuple[str, int, str], Evidence] = {}
    for claim in claims:
        at = claim.evidence
        quotes.setdefault((at.source, at.line, wording(at.quote)), at)
    # One claim that needs no confidence, such as a trailer, settles the edge.
    confidences = [claim.confidence for claim in claims if claim.confidence is not None]
    confidence = max(confidences) if len(confidences) == len(claims) else None
    bound = next((claim.bound for claim in claims if claim.bound), None)
    releases = in_version_order({identities.spell(c.release) for c in claims if c.release}, identities)
    dates = (c.date or (c.release and date_of(identities.spell(c.release))) for c in claims)
    date = min(filter(None, dates), default=None)
    return Edge(*triple, basis, confidence, bound, tuple(quotes.values()), releases, date)
