"""The documents that a part works on, and what it asks of them."""

import argparse
import json
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from benchmarks.harness.processes import CHANGEGRAPH, Cost, timed
from changegraph import KnowledgeBase, Relation
from changegraph.graph.catalog import Catalog
from changegraph.ontology.records import Excerpt
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout

MADE_QUESTIONS = 60
_WORDINGS = ("{}", "is there a problem with {}?", "what followed the change to {}?")
_THREADS = (Relation.FIXES_REGRESSION_OF, Relation.FOLLOWS_UP, Relation.SUPERSEDES, Relation.REVERTS)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=Path, help="a folder of documents; default: the bundled sample")
    parser.add_argument(
        "--questions", type=Path, help='JSON lines, each with a "question"; default: made from the passages'
    )
    return parser


def ingest(documents: Path, workspace: Path, *options: str) -> Cost:
    """From nothing: no workspace, and so no cached vector."""
    shutil.rmtree(workspace, ignore_errors=True)
    return timed([*CHANGEGRAPH, "ingest", documents, "--workspace", workspace, *options])


def catalog_of(workspace: Path) -> Catalog:
    return Generation.newest(Layout(workspace)).catalog


@dataclass
class Corpus:
    scratch: Path
    documents: Path
    question_file: Path | None

    @cached_property
    def workspace(self) -> Path:
        ingest(self.documents, self.scratch / "workspace")
        return self.scratch / "workspace"

    @cached_property
    def passages(self) -> list[Excerpt]:
        return sorted(catalog_of(self.workspace).excerpts().values(), key=lambda excerpt: excerpt.evidence)

    @cached_property
    def questions(self) -> list[str]:
        if self.question_file:
            return [json.loads(line)["question"] for line in self.question_file.read_text().splitlines()]
        chance = random.Random(0)
        return [chance.choice(_WORDINGS).format(words) for words in self.phrases(MADE_QUESTIONS, 5)]

    def phrases(self, count: int, length: int) -> list[str]:
        """Plain words of one passage each, out of order so that no exact look-up answers them."""
        chance = random.Random(length)
        words = ([word for word in p.text.split() if word.isalpha() and len(word) > 3] for p in self.passages)
        enough = [some for some in words if len(some) >= length]
        return [" ".join(chance.sample(some, length)) for some in chance.choices(enough, k=count)]

    @cached_property
    def keys(self) -> list[str]:
        """The changes that stand in a thread, the best connected first; without any thread, all."""
        edges = KnowledgeBase(self.workspace).edges(relations=_THREADS).edges
        ends = Counter(end for edge in edges for end in (edge.subject, edge.object))
        return [key for key, _ in ends.most_common()] or [key for p in self.passages for key in p.keys]


@contextmanager
def opened(given: argparse.Namespace) -> Iterator[Corpus]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        documents = scratch / "documents"
        if given.documents:
            shutil.copytree(given.documents, documents)
        else:
            others = shutil.ignore_patterns("README.md", "__*")
            shutil.copytree(str(files("changegraph.data")), documents, ignore=others)
        yield Corpus(scratch, documents, given.questions)
