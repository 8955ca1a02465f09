import shutil

import pytest

from changegraph.errors import WorkspaceError
from changegraph.graph.store import open_store, to_rdflib


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_store_is_whole_and_holds_no_path(tmp_path, mill_graph, write_store):
    count = write_store(tmp_path / "rdf", *mill_graph)
    files = contents(tmp_path / "rdf")
    assert not [name for name, data in files.items() if name.startswith("LOG") or bytes(tmp_path) in data]
    moved = (tmp_path / "rdf").rename(tmp_path / "moved")
    assert count == len(to_rdflib(moved)) == len(open_store(moved))
    assert open_store(moved).query("ASK { <urn:changegraph:term:Change> ?p ?o }")


def test_many_readers_of_a_read_only_folder_change_nothing(tmp_path, mill_store):
    folder = shutil.copytree(mill_store, tmp_path / "rdf")
    before = contents(folder)
    for path in folder.iterdir():
        path.chmod(0o444)
    folder.chmod(0o555)
    readers = [open_store(folder) for _ in range(4)]
    assert all(len(reader) > 1000 for reader in readers)
    del readers
    folder.chmod(0o755)
    assert contents(folder) == before


@pytest.mark.parametrize("pattern", ["CURRENT", "MANIFEST-*", "*.sst"])
def test_a_damaged_store_names_the_remedy(tmp_path, mill_store, pattern):
    folder = shutil.copytree(mill_store, tmp_path / "rdf")
    for path in folder.glob(pattern):
        path.write_bytes(b"chaff")
    with pytest.raises(WorkspaceError, match="rebuild"):
        to_rdflib(folder)


def test_batches_make_one_store(tmp_path, mill_graph, monkeypatch, write_store):
    whole = write_store(tmp_path / "whole", *mill_graph)
    monkeypatch.setattr("changegraph.graph.store.BATCH_CHARACTERS", whole * 40)
    assert write_store(tmp_path / "batched", *mill_graph) == whole == len(open_store(tmp_path / "batched"))
