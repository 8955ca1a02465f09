import numpy as np
import pytest

from changegraph.embeddings import vectors
from changegraph.embeddings.neighbours import MOST_EXACT, MOST_SCANNED, VectorIndex, layout, write_index
from changegraph.embeddings.vectors import Embedding, VectorCounts, write_vectors
from changegraph.embeddings.windows import MOST_WINDOWS, windows


def test_no_text_is_embedded_twice(tmp_path, excerpts, excerpt, request):
    cache = tmp_path / "cache.sqlite"
    twice = [*excerpts, (1, excerpt("Sieves use half as much memory (#99)"))]
    assert write_vectors(tmp_path, twice, None, cache) == VectorCounts(0, 0, 4)
    assert write_vectors(tmp_path, twice, None, cache, Embedding()) == VectorCounts(5, 4, 0)
    request.getfixturevalue("no_model")
    assert write_vectors(tmp_path, twice, None, cache, Embedding()) == VectorCounts(5, 0, 0)


def test_models_never_share_vectors(tmp_path, excerpts):
    write_vectors(tmp_path, excerpts, None, tmp_path / "cache.sqlite", Embedding())
    assert write_vectors(tmp_path, excerpts, "mill/model", tmp_path / "cache.sqlite").pending == 4


def test_an_interrupted_run_resumes(tmp_path, excerpts, monkeypatch):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(vectors, "TEXTS_PER_COMMIT", 3)
    with pytest.raises(KeyboardInterrupt):
        write_vectors(tmp_path, excerpts, None, tmp_path / "cache.sqlite", Embedding(interrupt))
    assert write_vectors(tmp_path, excerpts, None, tmp_path / "cache.sqlite", Embedding()).embedded == 1


def test_the_newest_come_first(tmp_path, excerpt):
    def noting(embed, batches):
        seen.extend(batches)
        yield from map(embed, batches)

    dated = [(year, excerpt(f"Harvest of {year}", date=f"{year}-01-01")) for year in (2020, 2026, 2023)]
    seen = []
    write_vectors(tmp_path, dated, None, tmp_path / "cache.sqlite", Embedding(executor=noting))
    assert seen == [["Harvest of 2026", "Harvest of 2023", "Harvest of 2020"]]


@pytest.mark.parametrize("start", [0, 13_500], ids=["header", "vector"])
def test_a_damaged_cache_is_filled_again(tmp_path, excerpts, start):
    cache = tmp_path / "cache.sqlite"
    write_vectors(tmp_path, excerpts, None, cache, Embedding())
    sound = (tmp_path / vectors.VECTORS_FILE).read_bytes()
    with cache.open("r+b") as stream:
        stream.seek(start)
        stream.write(bytes(400))
    assert write_vectors(tmp_path, excerpts, None, cache, Embedding()).embedded > 0
    assert len((tmp_path / vectors.VECTORS_FILE).read_bytes()) == len(sound)


def test_windows_are_short_and_carry_no_numbers(excerpt):
    entry = excerpt("Oil the wheel (#12, #13) in 1a2b3c4d", headings=("1.0", "Water"))
    assert windows(entry) == ["Oil the wheel in"]
    long = excerpt(" ".join(f"Sack {number} is now weighed before it is sewn." for number in range(900)))
    assert len(windows(long)) == MOST_WINDOWS


def test_the_layout_follows_the_size():
    assert [layout(count)[:9] for count in (9, MOST_EXACT + 1, MOST_SCANNED + 1)] == [
        "IDMap,Fla",
        "IDMap,SQ8",
        "IVF632,SQ",
    ]


@pytest.mark.parametrize("factory", ["IDMap,Flat", "IDMap,SQ8", "IVF64,SQ8"])
def test_every_layout_finds_the_exact_neighbours(tmp_path, factory):
    random = np.random.default_rng(0)
    points = random.normal(size=(40, 32))[random.integers(40, size=4000)] + random.normal(size=(4000, 32)) / 2
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    write_index(tmp_path / "index", [(row, point.tobytes()) for row, point in enumerate(points)], factory)
    index = VectorIndex(tmp_path / "index")
    shared = [
        len(set(np.argsort(-points @ point)[:10]) & set(index.nearest(point, 10))) for point in points[:50]
    ]
    assert np.mean(shared) >= 9.5
    assert set(index.nearest(points[0], 10, {7, 1234, 3999})) == {7, 1234, 3999}
