"""A commit's facts and claims: what the rules found in its message, checked against what git knows."""

from collections.abc import Iterator, Sequence

from changegraph.ingest.extraction import deciding, entries, rulebook
from changegraph.ingest.git.descriptions import is_routine_merge
from changegraph.ingest.git.records import Cited, Commit, source_name
from changegraph.ingest.git.wording import LONGEST_HASH
from changegraph.ontology import keys
from changegraph.ontology.claims import Authority, Claim, Facts
from changegraph.ontology.records import Evidence
from changegraph.ontology.sources import Passage
from changegraph.ontology.vocabulary import LINEAGE, Basis, Kind, NodeType, Relation, Status
from changegraph.repository import conventions
from changegraph.repository.log import day_of

_CITING = LINEAGE | {Relation.REFERENCES}
_API_CHANGES = (Relation.INTRODUCES, Relation.DEPRECATES, Relation.REMOVES)


def claims(commit: Commit, passage: Passage, found: Sequence[Claim]) -> Iterator[Claim]:
    key, project = passage.credits[-1], passage.project
    citing = {claim.evidence.quote for claim in found if claim.relation in _CITING}
    drafts = {cited.hash[:LONGEST_HASH] for cited in commit.cited.values() if not cited.landed}
    copied = conventions.quotation(passage.title or "") and conventions.squash_number(passage.title or "")
    for claim in found:
        # A number after the quoted subject is that of this same revert, on another branch.
        if copied and claim.relation is Relation.REVERTS and claim.object.endswith(f"#{copied['number']}"):
            continue
        if _is_foreign(claim.subject, commit, passage) or _is_untagged(claim.object, commit):
            continue
        # A squashed pull request also lists the reverts of its own drafts.
        if claim.relation is Relation.REVERTS and claim.object.rpartition("@")[2] in drafts:
            continue
        # A sentence of the body that cites a change tells what that one did to an API.
        is_cued = claim.relation in _API_CHANGES and claim.confidence is None
        if is_cued and claim.evidence.line > 1 and claim.evidence.quote in citing:
            continue
        if not _is_foreign(claim.object, commit, passage):
            yield claim
        elif keys.parts_of(claim.object).project != project:
            # What another project did is no part of this one's lineage.
            cited = Claim(claim.subject, Relation.REFERENCES, claim.object, claim.evidence)
            yield cited if claim.relation in LINEAGE else claim
        elif commit.shallow and claim.relation in LINEAGE:
            yield claim
    if commit.merge:
        evidence = Evidence(source_name(project, commit.merge.hash), 1, 1, commit.merge.subject, "merged-by")
        yield Claim(key, Relation.PART_OF, keys.commit(project, commit.merge.hash), evidence)
    yield from _copied_number(commit, passage)
    yield from _undone(commit, passage)
    for suspect in commit.suspects or ():
        evidence = Evidence(passage.source, 1, 1, " ".join(suspect.reason.split()), "blame")
        culprit = keys.commit(project, suspect.hash)
        yield Claim(key, Relation.FIXES_REGRESSION_OF, culprit, evidence, Basis.INFERRED, suspect.confidence)


def facts(
    commit: Commit, passage: Passage, found: Sequence[Facts], stated: Sequence[Claim]
) -> Iterator[Facts]:
    *names, key = passage.credits
    objects = {claim.object for claim in stated}
    title = entries.read_title(passage.title or "", (), rulebook.bundled().lexicon)
    kinds = list(title.kinds)
    for each in found:
        if each.key == key:
            kinds += each.kinds
        elif each.key in objects and each.type in (NodeType.ISSUE, NodeType.PULL_REQUEST):
            yield Facts(each.key, each.source, each.line, type=each.type)
    if any(claim.relation is Relation.FIXES_REGRESSION_OF and not _is_doubtful(claim) for claim in stated):
        kinds.append(Kind.FIX)
    yield Facts(
        key,
        passage.source,
        1,
        Authority.RECORD,
        title=title.text,
        status=Status.MERGED,
        date=passage.date,
        kinds=tuple(dict.fromkeys(kinds)),
        releases=commit.releases,
        components=title.components,
        files=() if is_routine_merge(commit) else commit.logged.files,
        same_as=tuple(names),
        author=None if commit.logged.is_merge else commit.logged.author,  # who merges has seldom written it
    )
    yield from (each for each in found if keys.parts_of(each.key).type is NodeType.ADVISORY)
    for claim in stated:
        closes = claim.relation is Relation.CLOSES and not _is_doubtful(claim)
        if closes and keys.parts_of(claim.object).type is NodeType.PULL_REQUEST:
            yield Facts(claim.object, passage.source, claim.evidence.line, type=NodeType.ISSUE)
    named = {keys.parts_of(each).name for claim in stated for each in (claim.subject, claim.object)}
    for cited in dict.fromkeys(commit.cited.values()):
        if cited.time is not None and not named.isdisjoint(
            (cited.hash, cited.hash[:LONGEST_HASH], str(cited.number))
        ):
            yield _unread(cited, cited.time, passage)


def _is_doubtful(claim: Claim) -> bool:
    return claim.basis is Basis.INFERRED and claim.evidence.rule == deciding.RULE


def _is_foreign(key: str, commit: Commit, passage: Passage) -> bool:
    """Another project's change, or a hash that this history does not hold."""
    parts = keys.parts_of(key)
    if key in passage.credits or parts.type not in (NodeType.COMMIT, NodeType.PULL_REQUEST):
        return False
    if parts.project != passage.project:
        return True
    is_hash = parts.type is NodeType.COMMIT and not parts.name.startswith("D")
    return is_hash and not any(cited.hash.startswith(parts.name) for cited in commit.cited.values())


def _is_untagged(key: str, commit: Commit) -> bool:
    parts = keys.parts_of(key)
    return parts.type is NodeType.RELEASE and parts.name in commit.untagged


def _copied_number(commit: Commit, passage: Passage) -> Iterator[Claim]:
    """A backport, reland or revert may keep its original's number at the end of its subject."""
    title, picked = passage.title or "", conventions.picked_from(commit.logged.message)
    if picked in commit.cited or not (number := conventions.squash_number(title)):
        return
    relation = Relation.BACKPORTS if picked else conventions.relation_to_original(title)
    # Otherwise the number may be this change's own, or that of its issue.
    is_copied = picked or (commit.number and not conventions.quotation(title))
    if relation and is_copied:
        evidence = Evidence(passage.source, 1, 1, title, "copied-number")
        original = keys.numbered(passage.project, number["number"])
        yield Claim(passage.credits[-1], relation, original, evidence)


def _undone(commit: Commit, passage: Passage) -> Iterator[Claim]:
    subject = conventions.subject_of(commit.logged.message)
    undone = [keys.commit(passage.project, digits) for digits in commit.undoes]
    quoted = conventions.quotation(subject)
    number = conventions.squash_number(quoted.revert or "") if quoted else None
    if number and not undone and not conventions.reverted_hash(commit.logged.message):
        undone = [keys.numbered(passage.project, number["number"])]
    evidence = Evidence(passage.source, 1, 1, " ".join(subject.split()), "undone-with")
    yield from (Claim(passage.credits[-1], Relation.REVERTS, key, evidence) for key in undone)


def _unread(cited: Cited, time: int, passage: Passage) -> Facts:
    """A commit outside the window has no source of its own, so the one that cites it speaks for it."""
    return Facts(
        keys.commit(passage.project, cited.hash),
        passage.source,
        1,
        Authority.PROSE,
        title=conventions.bare_subject(cited.subject),
        status=Status.MERGED if cited.landed else None,
        date=day_of(time),
        releases=cited.releases,
        same_as=(keys.numbered(passage.project, cited.number),) if cited.number else (),
    )
