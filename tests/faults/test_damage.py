"""Files that are cut short, zeroed in place or deleted, and a workspace of a newer release."""

import json
import os
import shutil

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError, WorkspaceError
from changegraph.workspace import gathering, sample
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout

QUESTION = "the final sheet of the ledger is missing"


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def zero(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes((path.stat().st_size + 1) // 2))


def rot(path):
    """As a disk does it: the file's time stays."""
    status = path.stat()
    zero(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def newest(folder):
    return Layout(folder / ".changegraph").published()[0]


def opened(folder):
    return KnowledgeBase(folder / ".changegraph")


@pytest.mark.parametrize("harm", [cut, zero, os.unlink])
def test_damage_to_any_one_file_is_named_and_never_answered_from(folder, harm, tmp_path):
    layout, home = Layout(folder / ".changegraph"), newest(folder)
    parts = {"manifest.json": "manifest", "sources.sqlite": "sources", "catalog.sqlite": "catalog"}
    parts |= {"keywords.sqlite": "index", "vectors.faiss": "index"}
    files = [path for path in home.rglob("*") if path.is_file() and path.read_bytes()[-4096:].strip(b"\0")]
    files = [path for path in files if not path.parent.name.startswith("rdf")]
    assert len(files) > 6
    for path in files:
        name = path.relative_to(home).as_posix()
        shutil.copy2(path, tmp_path / "whole")
        harm(path)
        if part := parts.get(name.partition("/")[0]):
            with pytest.raises(WorkspaceError, match=f"{name} .*changegraph rebuild"):
                getattr(Generation.newest(layout), part)
        else:  # only writers need it
            assert name in opened(folder).validate().problems[0]
        shutil.copy2(tmp_path / "whole", path)


@pytest.mark.parametrize("harm", [cut, rot, os.unlink])
@pytest.mark.parametrize("spared", ["own", "spare"])
def test_rebuild_mends_all_files_at_once_from_one_whole_copy(folder, snapshot, after, harm, spared):
    opened(folder).ingest(folder / "news.md", embed=False)
    for document in folder.glob("*.md"):
        document.unlink()
    home = newest(folder) / ("spare" if spared == "spare" else "")
    for path in list(newest(folder).rglob("*")):
        if path.is_file() and path not in (home / "manifest.json", home / "sources.sqlite"):
            harm(path)
    knowledge = opened(folder)
    assert knowledge.rebuild(embed=False).warnings == ()
    assert snapshot(knowledge) == after
    assert Generation.newest(Layout(folder / ".changegraph")).damage(thorough=True) == []


@pytest.mark.parametrize("harm", [cut, zero, os.unlink])
def test_the_triple_store_is_built_when_first_needed_and_again_if_damaged(folder, harm):
    assert not list(newest(folder).glob("rdf*"))
    whole = len(opened(folder).to_rdflib())
    harm(max(newest(folder).glob("rdf*/*.sst"), key=lambda path: path.stat().st_size))
    assert len(opened(folder).to_rdflib()) == whole == opened(folder).stats().triples


def test_the_spare_is_no_link_to_the_sources(own_mill, snapshot, mill):
    zero(newest(own_mill) / "sources.sqlite")
    opened(own_mill).rebuild(embed=False)
    assert snapshot(opened(own_mill)) == snapshot(mill)


def test_an_ingest_that_changes_nothing_still_mends(folder):
    cut(newest(folder) / "vectors.faiss")
    opened(folder).ingest(folder / "review.md")
    assert opened(folder).ask(QUESTION).results[0].keys == ("mill#415",)


def test_with_no_whole_copy_of_the_sources_no_writer_touches_the_remains(folder, snapshot, before, after):
    opened(folder).ingest(folder / "news.md", embed=False)
    for path in newest(folder).rglob("sources.sqlite"):
        rot(path)
    files = sorted((folder / ".changegraph/generations").rglob("*"))
    for write in (opened(folder).rebuild, lambda: opened(folder).ingest(folder / "review.md")):
        with pytest.raises(WorkspaceError, match=r"both damaged.*go back to generation"):
            write()
    assert sorted((folder / ".changegraph/generations").rglob("*")) == files
    assert snapshot(opened(folder)) == after

    shutil.move(newest(folder), folder / "remains")
    assert snapshot(opened(folder)) == before


@pytest.mark.parametrize("lost", [["manifest.json"], ["manifest.json", "spare/manifest.json"]])
def test_a_damaged_manifest_does_not_lose_the_model(folder, snapshot, before, lost):
    for path in (folder / ".changegraph").rglob("manifest.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"model": "mill/encoder"}))
    for name in lost:
        zero(newest(folder) / name)
    update = opened(folder).rebuild(embed=False)
    assert (update.stats.model, len(update.warnings)) == ("mill/encoder", len(lost) - 1)
    assert snapshot(opened(folder)) == before


@pytest.mark.parametrize("harm", [cut, zero, os.unlink])
def test_a_damaged_vector_cache_costs_only_embedding(folder, mill, harm):
    harm(folder / ".changegraph/vector-cache.sqlite")
    assert opened(folder).ask(QUESTION).results[0].keys == ("mill#415",)
    stats = opened(folder).rebuild().stats
    assert (stats.pending, stats.vectors >= mill.stats().vectors) == (0, True)


def test_a_newer_format_is_refused_and_left_alone(folder):
    manifest = newest(folder) / "manifest.json"
    manifest.write_text('{"format": 99}')
    (folder / ".changegraph/generations/draft-of-a-newer-release").mkdir()
    files = sorted((folder / ".changegraph/generations").rglob("*"))
    knowledge = opened(folder)
    for action in (knowledge.list, knowledge.rebuild, lambda: knowledge.ingest(folder / "news.md")):
        with pytest.raises(WorkspaceError, match=r"format 99.*Upgrade changegraph"):
            action()
    assert sorted((folder / ".changegraph/generations").rglob("*")) == files


@pytest.mark.parametrize("pattern", ["catalog.sqlite", "*.*"])
def test_a_damaged_sample_mends_itself(tmp_path, monkeypatch, pattern):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shortest = dict([min(gathering.sample_files().items(), key=lambda named: len(named[1].read_bytes()))])
    for module in (gathering, sample):  # the whole takes long to read
        monkeypatch.setattr(module, "sample_files", lambda: shortest)
    listed = KnowledgeBase().list().nodes
    for path in (KnowledgeBase().location / "generations").rglob(pattern):
        cut(path)
    assert KnowledgeBase().list().nodes == listed != ()


def test_damaged_corrections_are_named_and_not_written_over(folder):
    path = folder / ".changegraph/corrections.txt"
    zero(path)
    remains = path.read_bytes()
    with pytest.raises(InputError, match=r"corrections\.txt is damaged"):
        opened(folder).link("437", "follows-up", "433", reason="same scales")
    assert path.read_bytes() == remains
