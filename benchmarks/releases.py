"""The releases that the readers find in the corpus's changelogs, against the same repositories' tags.

    python -m benchmarks.releases --clones FOLDER [--split test] [--errors]

It needs no labels. A file has a heading for a tagged version if a short line opens with that version, or
with a few words and then it, and is marked as a title, or is dated, or stands alone at the margin. That
test shares no code with the readers. A version counts as found if the file's releases include it.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from changegraph.errors import SourceError
from changegraph.ingest.files import from_bytes
from changegraph.ingest.git.changelogs import is_changelog
from changegraph.ingest.pipeline import read_source
from changegraph.ontology import keys, versions
from changegraph.repository.files import list_files, read_blobs
from changegraph.repository.git import Repository
from changegraph.repository.tags import list_tags
from training.corpus.projects import DEV, TEST, TRAIN, Project, listed

_VERSION = re.compile(
    r"(?<![\d.])\d+(?:\.\d+)+"
    r"(?:[-. ]?(?:alpha|beta|pre|rc|dev|post|next|canary|[abm](?=\d))[-. ]?\d*|[a-z]\b)?"
    r"(?!\.?[\dx])",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"\]\([^)]*\)|<[^>]*>")
_TITLE = re.compile(r"#{1,6} ?[^#\s]|={1,4} ?\w|h\d\. ")
_UNDERLINE = re.compile(r"([-=~^*+#\"])\1{2,}")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# A title with one of these before its version is about that release, and does not open it.
_ABOUT = re.compile(
    r"\b(?:since|from|to|than|before|after|and|with|on|of)\b|migrat|upgrad|[<>]", re.IGNORECASE
)
_MOST_WORDS = 4
_LONGEST = 100


class Checked(NamedTuple):
    path: str
    headed: int
    missed: list[tuple[int, str]]  # lines, with their numbers
    is_warned: bool


def headings(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, the text and the version of each line that looks like a release's heading."""
    lines = ["", *text.split("\n"), ""]
    is_code = False
    fences_pair = sum(line.lstrip().startswith("```") for line in lines) % 2 == 0
    for number, written in enumerate(lines[1:-1], 1):
        is_code ^= fences_pair and written.lstrip().startswith("```")
        line = _MARKUP.sub("", written[:1000]).rstrip()
        if is_code or len(line) > _LONGEST or not (version := _VERSION.search(line)):
            continue
        before, after = line[: version.start()], line[version.end() :]
        if len(re.findall(r"[^\W_]{2,}", before)) > _MOST_WORDS or _ABOUT.search(before):
            continue
        is_titled = _TITLE.match(line) or _UNDERLINE.fullmatch(lines[number + 1].strip())
        is_apart = not lines[number - 1].strip() and not re.match(r"\s|[-+|] |\.\. |\[.*\]:", written)
        is_bare = not re.search(r"[^\W\d]", after) and not line.startswith("* ")
        is_dated = _YEAR.search(_VERSION.sub("", line)) and len(after.split()) <= 7
        if is_titled or (is_apart and (is_bare or is_dated) and not line.endswith((".", ","))):
            yield number, line, version[0].replace(" ", "")


def check(project: Project, clones: Path) -> Iterator[Checked]:
    repository = Repository(project.clone(clones))
    names = (line.partition(" ")[0].replace("_", ".") for line in list_tags(repository).splitlines())
    tagged = {
        versions.order(found[0]) for name in names if (found := _VERSION.search(re.sub(r"^\D+", "", name)))
    }
    files = {path: blob for path, blob in list_files(repository, project.commit) if is_changelog(path)}
    for path, content in zip(files, read_blobs(repository, list(files.values())), strict=True):
        try:
            source = from_bytes(path, content or b"", None, project.repository)
            lines = list(headings(source.text))[::-1]
            headed = {order: line[:2] for line in lines if (order := versions.order(line[2])) in tagged}
            if not headed:
                continue
            document = read_source(source)
        except SourceError:
            continue
        found = {versions.order(keys.parts_of(release.key).name) for release in document.releases}
        # "2.0.0-1" and "2.0.0-beta.1.2" are more exact readings of the line than this test's.
        at = {release.line for release in document.releases}
        missed = sorted(line for order, line in headed.items() if order not in found and line[0] not in at)
        is_warned = any("release" in warning for warning in document.warnings)
        yield Checked(path, len(headed), missed, is_warned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True, help="where the corpus's clones are, or go")
    parser.add_argument("--split", action="append", choices=(TRAIN, DEV, TEST), help="default: all")
    parser.add_argument(
        "--errors", action="store_true", help="list the missed headings, but never the test's"
    )
    given = parser.parse_args()
    print(
        "| Split | Files | Tagged versions with a heading | Found | Files that lose one | Without a warning |"
    )
    print("|---|---|---|---|---|---|")
    for split in given.split or (TRAIN, DEV, TEST):
        total: Counter[str] = Counter()
        for project in (each for each in listed() if each.split == split):
            for path, headed, missed, is_warned in check(project, given.clones):
                total.update(files=1, headed=headed, missed=len(missed), losing=bool(missed))
                total.update(silent=bool(missed) and not is_warned)
                if missed and given.errors and split != TEST:
                    print(project.name, path, len(missed), "warned" if is_warned else "SILENT", missed[:3])
        found = 1 - total["missed"] / total["headed"]
        figures = (total["files"], f"{total['headed']:,}", f"{found:.1%}", total["losing"], total["silent"])
        print(f"| {split} | {' | '.join(map(str, figures))} |", flush=True)


if __name__ == "__main__":
    main()
