"""What the stored sources of a package state and show."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from changegraph.ingest import extraction
from changegraph.ingest.extraction.readings import Reader
from changegraph.ingest.readers import read_document
from changegraph.language.phrases import some
from changegraph.ontology import keys, packages
from changegraph.ontology.claims import Authority, Claim, Extraction, Facts
from changegraph.ontology.differences import Difference, Shift
from changegraph.ontology.packages import Code, Ecosystem, Listing, Notes
from changegraph.ontology.records import Coverage, Evidence, Excerpt
from changegraph.ontology.sources import Document, Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Role, Status

_SHIFTS = {
    Shift.GONE: (Relation.REMOVES, "Gone from {}"),
    Shift.NEW: (Relation.INTRODUCES, "New in {}"),
    Shift.ARGUMENT_GONE: (Relation.REMOVES, "No longer taken by {}"),
    Shift.ARGUMENT_REQUIRED: (Relation.MODIFIES, "Now required by {}"),
}
_RUNTIMES = {Ecosystem.PYPI: ("Python", "platform:python"), Ecosystem.NPM: ("Node.js", "platform:nodejs")}
_NAMES_IN_A_TITLE = 4
_NAMES_IN_AN_EXCERPT = 100


def read(source: Source) -> Document:
    if source.kind != packages.NOTES:
        return Document((), _coverage(source))
    return read_document(replace(source, text=Notes.from_text(source.text).text, kind="document"))


def extract(source: Source, taxonomy: Taxonomy, reader: Reader | None) -> Extraction:
    if source.kind == packages.NOTES:
        notes = Notes.from_text(source.text)
        found = extraction.extract(read(source), taxonomy, None if notes.is_background else reader)
        names = notes.names
        claims = (
            replace(claim, subject=_in_full(claim.subject, names), object=_in_full(claim.object, names))
            for claim in found.claims
        )
        return replace(found, claims=tuple(dict.fromkeys(claims)))
    if source.kind == packages.DIFFERENCE:
        return _observed(source)
    if source.kind == packages.CODE:
        return _requirements(source)
    return Extraction(_coverage(source), tuple(_releases(source)))


def _coverage(source: Source) -> Coverage:
    return Coverage(source.origin or source.name, packages.LISTING, (source.project or "",))


def _in_full(key: str, names: dict[str, str]) -> str:
    """An argument goes with its function."""
    parts = keys.parts_of(key)
    if parts.type is not NodeType.API:
        return key
    owner, _, leaf = parts.name.rpartition(".")
    name = names.get(parts.name) or (f"{names[owner]}.{leaf}" if owner in names else parts.name)
    return keys.api(parts.project or "", name)


def _releases(source: Source) -> Iterator[Facts]:
    listing, project = Listing.from_text(source.text), source.project or ""
    yield Facts(keys.project(project), source.name, 1, url=listing.repository)
    for version, date, yanked in listing.published:
        title = None if yanked is None else f"{version} (yanked)"
        # A day in the notes wins: a mirror may give the day on which it copied the file.
        yield Facts(keys.release(project, version), source.name, 1, Authority.ENTRY, title=title, date=date)


def _requirements(source: Source) -> Extraction:
    code, project = Code.from_text(source.text), source.project or ""
    runtime, platform = _RUNTIMES[Ecosystem(source.name.partition(":")[0])]
    needs = [f"{runtime} {code.runtime}"] * bool(code.runtime) + code.required
    if not needs:
        return Extraction(_coverage(source))
    key, release = keys.entry(project, source.name), keys.release(project, code.version)
    text, title = (f"Version {code.version} requires {some(needs, most)}" for most in (len(needs), 1))
    evidence = Evidence(source.name, 1, 1, text, "metadata")
    facts = Facts(key, source.name, 1, Authority.RECORD, None, title, Status.MERGED, releases=(release,))
    claim = Claim(
        key, Relation.REQUIRES_PLATFORM, platform, evidence, Basis.OBSERVED, None, code.runtime, release
    )
    excerpt = Excerpt(evidence, text, Role.ENTRY, project, (key,), release=release)
    return Extraction(_coverage(source), (facts,), (claim,) * bool(code.runtime), (excerpt,))


def _observed(source: Source) -> Extraction:
    """One entry for each module, class or function, and each way in which it changed."""
    stored, project = json.loads(source.text), source.project or ""
    release, span = keys.release(project, stored["to"]), f"between {stored['from']} and {stored['to']}"
    found = [Difference(Shift(shift), owner, name) for shift, owner, name in stored["differences"]]
    facts, claims, excerpts = [], [], []
    for line, ((shift, owner), group) in enumerate(groupby(found, lambda each: each[:2]), 1):
        members = list(group)
        relation, heading = _SHIFTS[members[0].shift]
        opening, names = heading.format(owner or "the package"), [each.name for each in members]
        key = keys.entry(project, source.name, shift, owner.encode().hex())
        text = f"{opening} {span}: {some(names, _NAMES_IN_AN_EXCERPT)}"
        evidence = Evidence(source.name, line, line, text, "code-comparison")
        kinds = (Kind.FEATURE,) if shift is Shift.NEW else (Kind.BREAKING,)
        title = f"{opening}: {some(names, _NAMES_IN_A_TITLE)}"
        facts.append(
            Facts(
                key, source.name, line, Authority.RECORD, None, title, Status.MERGED, None, kinds, (release,)
            )
        )
        excerpts.append(Excerpt(evidence, text, Role.ENTRY, project, (key,), release=release))
        for each in members:
            shown = replace(evidence, quote=f"{opening} {span}: {each.name}")
            claims.append(
                Claim(
                    key, relation, keys.api(project, each.full_name), shown, Basis.OBSERVED, release=release
                )
            )
    return Extraction(_coverage(source), tuple(facts), tuple(claims), tuple(excerpts))
