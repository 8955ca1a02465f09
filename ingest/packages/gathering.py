"""From `pypi:NAME`, `npm:NAME` or an archive on disk to the sources of a package."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from changegraph.errors import SourceError
from changegraph.ingest.gathered import Gathered, Progress
from changegraph.ingest.packages.contents import Contents
from changegraph.ingest.packages.naming import Names
from changegraph.ingest.packages.shelf import Shelf
from changegraph.ingest.packages.trimming import PAGE_VERSION
from changegraph.language.phrases import some
from changegraph.ontology import keys, packages, versions
from changegraph.ontology.differences import differences
from changegraph.ontology.packages import Code, Ecosystem, Listing, Notes, Package, Published
from changegraph.ontology.sources import Source


def gather_published(
    named: str, stored: Mapping[str, Source], project: str | None, progress: Progress
) -> Gathered:
    ecosystem, _, rest = named.partition(":")
    package, typed = Package.requested(Ecosystem(ecosystem), rest)
    progress(f"Fetching {package.at(typed) if typed else package}", 0, 0)
    with closing(Shelf(Path.cwd())) as shelf:
        listing, version = shelf.version(package, typed)
        gathered = _added(
            listing, shelf.code(package, version), shelf.notes(package, version), stored, project
        )
    return replace(gathered, warnings=(*shelf.warnings, *gathered.warnings))


def gather_archive(file: Path, stored: Mapping[str, Source], project: str | None) -> Gathered:
    contents = Contents(file)
    earlier = stored.get(str(contents.package))
    listing = Listing.from_text(earlier.text) if earlier else Listing(*contents.package)
    return _added(listing, contents.code(), contents.notes(), stored, project)


def package_sources(
    listing: Listing, codes: list[Code], notes: Iterable[Notes], project: str
) -> list[Source]:
    """`codes` come oldest first. Of each document, the newest version's copy is kept."""
    package, names = listing.package, Names(code.interface for code in codes)
    newest = {each.path: each for each in sorted(notes, key=lambda each: versions.order(each.version))}
    texts = {
        f"{package}/{path}": replace(
            each, names=names.table(each.text), is_background=_is_before(path, codes)
        )
        for path, each in newest.items()
    }
    unlisted = [Published(code.version) for code in codes if not listing.get(code.version)]
    listing = replace(
        listing,
        published=sorted([*listing.published, *unlisted], key=lambda each: versions.order(each.version)),
        read=[code.version for code in codes],
        repository=next((code.repository for code in reversed(codes) if code.repository), None),
        notes=sorted(texts),
    )
    held = [
        (str(package), listing.as_text(), packages.LISTING),
        *((package.at(code.version), code.as_text(), packages.CODE) for code in codes),
        *((name, each.as_text(), packages.NOTES) for name, each in texts.items()),
    ]
    return [Source(*each, project, origin=str(package)) for each in held]


def _is_before(path: str, codes: list[Code]) -> bool:
    page = PAGE_VERSION.search(path)
    return bool(page and codes[1:] and versions.numbers(page[0])[:2] < versions.numbers(codes[0].version)[:2])


def _added(
    listing: Listing, code: Code, notes: list[Notes], stored: Mapping[str, Source], project: str | None
) -> Gathered:
    """The package's sources, with one more version."""
    package, head = listing.package, stored.get(str(listing.package))
    project = keys.project_name(project or (head and head.project) or package.project)
    for rival in (Package(ecosystem, package.name) for ecosystem in Ecosystem):
        if rival != package and (other := stored.get(str(rival))) and other.project == project:
            raise SourceError(
                f"{rival} already goes by '{project}'. Give {package} another name with --project."
            )
    earlier = Listing.from_text(head.text) if head else Listing(*package)
    others = [each for each in earlier.read if versions.order(each) != versions.order(code.version)]
    codes = [code, *(Code.from_text(stored[package.at(version)].text) for version in others)]
    codes.sort(key=lambda each: versions.order(each.version))
    notes = [*(Notes.from_text(stored[name].text) for name in earlier.notes), *notes]
    sources = [*package_sources(listing, codes, notes, project), *_differences(package, codes, project)]
    before = {
        *map(package.at, earlier.read),
        *(package.at("..".join(pair)) for pair in pairwise(earlier.read)),
    }
    warnings = [] if notes else [listing.package.without_notes(code.repository)]
    if code.unread:
        warnings.append(
            f"{package.at(code.version)}: this Python cannot parse {some(code.unread, 3)}, "
            "so the names in there are unknown."
        )
    return Gathered(tuple(sources), tuple(sorted(before - {each.name for each in sources})), tuple(warnings))


def _differences(package: Package, codes: list[Code], project: str) -> Iterator[Source]:
    for old, new in pairwise(codes):
        found = sorted(set(differences(old.interface, new.interface)))
        text = json.dumps({"from": old.version, "to": new.version, "differences": found})
        name = package.at(f"{old.version}..{new.version}")
        yield Source(name, text, packages.DIFFERENCE, project, origin=str(package))
