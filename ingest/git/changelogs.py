"""The changelogs, release notes and news fragments that a commit's tree holds."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from changegraph.decoding import EmptyFileError
from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes
from changegraph.ingest.gathered import Gathered
from changegraph.ingest.git.log import without_addresses
from changegraph.ingest.git.records import State
from changegraph.ingest.git.repository import Repository, decode
from changegraph.ingest.readers.fragments import fragment_named
from changegraph.ingest.readers.limits import check_size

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
_FILE_MODES = (b"100644", b"100755")


def read_changelogs(repository: Repository, state: State, origin: str) -> Gathered:
    """They are named as the files of a work tree would be, so that none is read twice."""
    blobs = dict(_listed(repository, state.request.tips[0]))
    sources, warnings = [], []
    for path, content in zip(blobs, _contents(repository, list(blobs.values())), strict=True):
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


def _listed(repository: Repository, tip: str) -> Iterator[tuple[str, str]]:
    for entry in repository.stream("ls-tree", "-r", "-z", "--full-tree", tip, separator=b"\0"):
        details, _, written = entry.partition(b"\t")
        if details.startswith(_FILE_MODES) and _is_changelog(path := decode(written)):
            yield path, details.rpartition(b" ")[2].decode()


def _is_changelog(path: str) -> bool:
    path = path.lower()
    if not _TELLING.search(path) or _NOT_OURS.search(path):
        return False
    *folders, name = path.split("/")
    if any(map(_FOLDER.fullmatch, folders)) and (_VERSIONED.fullmatch(name) or fragment_named(path)):
        return True
    return bool(_FILE.fullmatch(name)) and not (folders and _ONLY_AT_THE_TOP.fullmatch(name))


def _contents(repository: Repository, blobs: list[str]) -> Iterator[bytes | None]:
    """None for a blob that a partial clone left out: asking for one would end the whole batch."""
    if not blobs:
        return
    options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    present = set(repository.text("rev-list", *options, lines=blobs).split())
    output, start = repository.run("cat-file", "--batch", lines=(b for b in blobs if b in present)), 0
    for blob in blobs:
        if blob not in present:
            yield None
            continue
        body = output.index(b"\n", start) + 1
        end = body + int(output[start:body].split()[2])
        yield output[body:end]
        start = end + 1
