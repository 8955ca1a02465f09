"""A workspace grown to any size with synthetic passages, whose vectors need no model."""

import random
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness.corpus import catalog_of
from changegraph.embeddings.cache import VectorCache, digest
from changegraph.embeddings.encoders import DEFAULT_MODEL
from changegraph.embeddings.encoders.base import Vectors
from changegraph.embeddings.windows import windows
from changegraph.workspace.location import Layout

PROJECT = "filler"
HALF_WORDS = 7
ENTRIES_PER_SECTION = 250
ENTRIES_PER_FILE = 5_000
SECTIONS = ("Added", "Changed", "Fixed", "Performance")
FOLLOWING_SHARE = 0.05
NOISE = 0.3  # the length of the random part, beside a mean of two unit vectors
_CREDIT = re.compile(r"\(#(?P<number>\d+)\)$")
_WORD = re.compile(r"[^\W_]+(?:[._-][^\W_]+)*")


class Entry(NamedTuple):
    text: str
    parents: tuple[str, str]  # the real windows that its halves come from


def spliced(real: Sequence[str], count: int, seed: int = 0) -> list[Entry]:
    """Entries of two halves, so that words are as common as in the real text. Entry n is change n + 1."""
    chance = random.Random(seed)
    words = {text: found for text in real if len(found := _WORD.findall(text)) >= HALF_WORDS}
    usable = list(words)
    entries = []
    for number in range(1, count + 1):
        first, second = chance.choices(usable, k=2)
        start = chance.randrange(len(words[second]) - HALF_WORDS + 1)
        text = " ".join(words[first][:HALF_WORDS] + words[second][start : start + HALF_WORDS])
        if number > 1 and chance.random() < FOLLOWING_SHARE:
            text += f". Follow-up to #{chance.randrange(max(1, number - 100), number)}"
        entries.append(Entry(f"{text} (#{number})", (first, second)))
    return entries


def write_changelogs(folder: Path, entries: Sequence[Entry]) -> None:
    folder.mkdir()
    for start in range(0, len(entries), ENTRIES_PER_FILE):
        lines = _changelog(entries[start : start + ENTRIES_PER_FILE], start)
        (folder / f"{start}.md").write_text("\n".join(lines), encoding="utf-8")


def _changelog(entries: Sequence[Entry], start: int) -> Iterator[str]:
    yield f"# {PROJECT} changelog"
    for place, entry in enumerate(entries, start):
        if place % ENTRIES_PER_SECTION == 0:
            release, section = divmod(place // ENTRIES_PER_SECTION, len(SECTIONS))
            if section == 0:
                yield f"\n## 100.{release}.0"
            yield f"\n### {SECTIONS[section]}\n"
        yield f"- {entry.text}"


def cached_vectors(workspace: Path) -> dict[bytes, Vectors]:
    with closing(sqlite3.connect(Layout(workspace).vector_cache)) as cache:
        stored = cache.execute("SELECT digest, vector FROM vectors")
        return {key: np.frombuffer(vector, dtype=np.float32) for key, vector in stored}


def invent_vectors(workspace: Path, entries: Sequence[Entry]) -> None:
    """Put a vector for each filler passage into the cache: the mean of its parents', and noise."""
    known = cached_vectors(workspace)
    noise = np.random.default_rng(0)
    invented = {}
    for excerpt in catalog_of(workspace).excerpts().values():
        if excerpt.project == PROJECT and (credit := _CREDIT.search(excerpt.text)):
            parents = entries[int(credit["number"]) - 1].parents
            mean = sum(known[digest(parent)] for parent in parents) / 2
            for key in {digest(text) for text in windows(excerpt)} - known.keys():
                vector = mean + noise.normal(scale=NOISE / mean.size**0.5, size=mean.size)
                invented[key] = (vector / np.linalg.norm(vector)).astype(np.float32).tobytes()
    with closing(VectorCache(Layout(workspace).vector_cache, DEFAULT_MODEL)) as cache:
        cache.add(invented.items())
