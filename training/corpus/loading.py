"""The labelled passages, read again from the clones, and our own written ones."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from changegraph.ingest.files import from_bytes
from changegraph.ingest.pipeline import read_source
from changegraph.ontology.sources import Passage
from training.corpus import labels, projects, texts
from training.corpus.labels import Label
from training.corpus.texts import Text

Labelled = tuple[Text, list[Label]]
WRITTEN = Path(__file__).with_name("written")

_SAMPLE = re.compile(
    r"^@ (?P<role>prose|entry) \|(?P<heading>.*)\n(?P<text>(?:[^=@\n].*\n)+)= (?P<labels>.*)", re.M
)
_LABEL = re.compile(rf"(?P<subject>.+?) (?P<word>(?:{'|'.join(labels.RELATIONS)})\??) (?P<object>.+)")
_LINK = re.compile(r"[`*]")


@dataclass(frozen=True)
class Written:
    """A model-written sample. Its labels name their ends as the text spells them."""

    passages: tuple[Passage, ...]
    labels: tuple[tuple[str, str, str], ...]


def labelled(clones: Path) -> Iterator[Labelled]:
    found = labels.read(labels.FIRST)
    paths: dict[str, set[str]] = defaultdict(set)
    for repository, path, _ in found:
        paths[repository].add(path)
    for project in projects.listed():
        documents = paths[project.repository].intersection(texts.document_paths(project, clones))
        read = [text for path in sorted(documents) for text in texts.in_document(project, clones, path)]
        if documents != paths[project.repository]:
            read += texts.in_history(project, clones)
        by_place = {text.place: text for text in read}
        yield from ((text, found.pop(place)) for place, text in by_place.items() if place in found)
    if found:
        print(f"{len(found)} labelled passages are no longer read as such, and are left out", file=sys.stderr)


def written(paths: Iterable[Path] = ()) -> Iterator[Written]:
    """Those of these files, or of all."""
    for path in sorted(paths or WRITTEN.glob("*.txt")):
        for sample in _SAMPLE.finditer(path.read_text(encoding="utf-8")):
            heading = f"## {sample['heading']}\n\n" if sample["heading"].strip() else ""
            body = (
                f"- {sample['text']}" if sample["role"] == "entry" else sample["text"].replace("\n", "\n\n")
            )
            document = read_source(from_bytes("notes.md", (heading + body).encode(), "project"))
            parts = [_LABEL.fullmatch(_LINK.sub("", part).strip()) for part in sample["labels"].split(";")]
            yield Written(
                document.passages, tuple((p["subject"], p["word"], p["object"]) for p in parts if p)
            )
