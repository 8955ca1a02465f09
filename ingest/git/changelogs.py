"""The changelogs, release notes and news fragments that a commit's tree holds."""

import posixpath
import re
from dataclasses import replace

from changegraph.decoding import EmptyFileError
from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes
from changegraph.ingest.gathered import Gathered
from changegraph.ingest.git.records import State
from changegraph.ingest.readers.fragments import fragment_named
from changegraph.ingest.readers.limits import check_size
from changegraph.repository.files import list_files, read_blobs
from changegraph.repository.git import Repository
from changegraph.repository.log import without_addresses

_NOTES = (
    r"(?:change[-_]?logs?|changes|news|history|release[-_ ]?notes|relnotes|releases|what.?s.?new|upgrading)"
)
_TEXT = r"\.(?:md|markdown|mdx|rst|txt)"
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
_TELLING = re.compile(r"change|news|history|rel|what|upgrading")


def read_changelogs(repository: Repository, state: State, origin: str) -> Gathered:
    """They are named as the files of a work tree would be, so that none is read twice."""
    blobs = {
        path: blob for path, blob in list_files(repository, state.request.tips[0]) if _is_changelog(path)
    }
    sources, warnings = [], []
    for path, content in zip(blobs, read_blobs(repository, list(blobs.values())), strict=True):
        name = posixpath.normpath(posixpath.join(origin, path))
        if content is None:
            warnings.append(f"Skipped {name}: the clone lacks its content. Clone again without --filter.")
            continue
        try:
            check_size(name, len(content))
            source = from_bytes(name, content, state.request.project, state.home or state.project)
        except EmptyFileError:
            continue
        except SourceError as error:
            warnings.append(f"Skipped: {error}")
        else:
            sources.append(replace(source, text=without_addresses(source.text), origin=origin))
    return Gathered(tuple(sources), warnings=tuple(warnings))


def _is_changelog(path: str) -> bool:
    path = path.lower()
    if not _TELLING.search(path) or _NOT_OURS.search(path):
        return False
    *folders, name = path.split("/")
    if any(map(_FOLDER.fullmatch, folders)) and (_VERSIONED.fullmatch(name) or fragment_named(path)):
        return True
    return bool(_FILE.fullmatch(name)) and not (folders and _ONLY_AT_THE_TOP.fullmatch(name))
