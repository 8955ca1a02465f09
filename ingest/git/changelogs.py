"""The changelogs, release notes and news fragments that a commit's tree holds."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from changegraph.decoding import EmptyFileError
from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes, is_structured_notes
from changegraph.ingest.gathered import Gathered
from changegraph.ingest.git.records import State
from changegraph.ingest.readers import read_document
from changegraph.ingest.readers.formats import RELEASED_IN
from changegraph.ingest.readers.fragments import fragment_named
from changegraph.ingest.readers.limits import check_size
from changegraph.ingest.readers.projects import home_within
from changegraph.ontology import versions
from changegraph.repository.files import list_files, read_blobs
from changegraph.repository.git import Repository
from changegraph.repository.log import without_addresses
from changegraph.repository.packages import Packages
from changegraph.repository.tags import Tag

_NOTES = (
    r"(?:change[-_]?logs?|changes|news|history|release[-_ ]?notes|relnotes|releases|what.?s.?new|upgrading)"
)
_TEXT = r"\.(?:md|markdown|mdx|rst|txt|adoc|asciidoc|rdoc|org|pod|textile|rd)"
_FILE = re.compile(
    rf"{_NOTES}(?:[-_.]v?\d[\w.]{{0,20}}{_TEXT}|[-_.](?:v?\d[\d.]{{0,20}}|old|archive))?(?:{_TEXT})?"
)
_FOLDER = re.compile(rf"{_NOTES}(?:\.d)?|newsfragments|upcoming_changes")
_VERSIONED = re.compile(rf"[a-z_-]{{0,30}}\d[\w.-]{{0,30}}{_TEXT}")
_NOT_OURS = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|3rdparty|extern(?:al)?|deps|node_modules|contrib|debian|"
    r"tests?|testing|testdata|_{0,2}fixtures_{0,2}|examples?|\.\w+)/"
)
# Further down, these are an essay, a policy or a script.
_ONLY_AT_THE_TOP = re.compile(r"(?:history|releases)(?:\.\w+)?|changes|news|upgrading")
_GUIDE = re.compile(
    rf"(?:.*/)?(?:(?:migrat(?:e|ing|ion)|upgrad(?:e|es|ing)|porting)(?:[-_]?guides?)?/[^/]*\d[^/]*"
    rf"|[^/]*(?:migrat(?!ions|or)|upgrad|(?<![a-z])porting|breaking[-_]changes)[^/]*){_TEXT}"
)
_TRANSLATED = re.compile(
    r"(?:^|/)(?:i18n|locales?|(?:de|es|fr|it|ja|ko|pl|pt|ru|tr|uk|zh)(?:[-_][a-z]{2,4})?)/"
)
_RENO_NOTE = re.compile(r"release[-_]?notes/notes/.*\.ya?ml$")
_TELLING = re.compile(r"change|news|history|rel|what|upgrad")


def read_changelogs(
    repository: Repository, state: State, origin: str, packages: Packages, tags: Sequence[Tag]
) -> Gathered:
    """They are named as the files of a work tree would be, so that none is read twice."""
    blobs = {
        path: blob
        for path, blob in list_files(repository, state.request.tips[0])
        if is_changelog(path) or _may_be_guide(path)
    }
    notes = _releases_of_notes(repository, tags, [path for path in blobs if _RENO_NOTE.search(path)])
    sources, warnings = [], []
    for path, content in zip(blobs, read_blobs(repository, list(blobs.values())), strict=True):
        name = posixpath.normpath(posixpath.join(origin, path))
        if content is None:
            warnings.append(f"Skipped {name}: the clone lacks its content. Clone again without --filter.")
            continue
        try:
            check_size(name, len(content))
            home = home_within(state.home or state.project, packages.owner(path))
            source = from_bytes(name, content, state.request.project, home)
            # A page on migrating a database, or from another library, names no release.
            if not (is_changelog(path) or read_document(source).releases):
                continue
        except EmptyFileError:
            continue
        except SourceError as error:
            warnings.append(f"Skipped: {error}")
        else:
            text = without_addresses(source.text) + (f"{RELEASED_IN}{notes[path]}" if path in notes else "")
            sources.append(replace(source, text=text, origin=origin))
    return Gathered(tuple(sources), warnings=tuple(warnings))


def _releases_of_notes(repository: Repository, tags: Sequence[Tag], paths: Sequence[str]) -> dict[str, str]:
    """reno's notes stay for ever. Each is in the first release that has it, under whatever name."""
    folders = sorted({path.rpartition("/notes/")[0] for path in paths})
    final = (tag for tag in tags if folders and not versions.is_prerelease(tag.version))
    first: dict[str, str] = {}
    for tag in sorted(final, key=lambda tag: versions.order(tag.version)):
        held = repository.text(
            "ls-tree", "-r", "-z", "--name-only", "--full-tree", tag.commit, "--", *folders
        )
        for path in held.split("\0"):
            first.setdefault(_note_id(path), tag.version)
    return {path: first[_note_id(path)] for path in paths if _note_id(path) in first}


def _note_id(path: str) -> str:
    return re.sub(r".*-(?=[0-9a-f]{16}\.)", "", path.rpartition("/")[2])


def _may_be_guide(path: str) -> bool:
    path = path.lower()
    is_named = any(word in path for word in ("migrat", "upgrad", "porting", "breaking"))
    return (
        is_named and bool(_GUIDE.fullmatch(path)) and not (_NOT_OURS.search(path) or _TRANSLATED.search(path))
    )


def is_changelog(path: str) -> bool:
    path = path.lower()
    if not _TELLING.search(path) or _NOT_OURS.search(path):
        return False
    *folders, name = path.split("/")
    if is_structured_notes(path):
        return True
    if any(map(_FOLDER.fullmatch, folders)) and (_VERSIONED.fullmatch(name) or fragment_named(path)):
        return True
    return bool(_FILE.fullmatch(name)) and not (folders and _ONLY_AT_THE_TOP.fullmatch(name))
