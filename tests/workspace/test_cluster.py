"""Ingest on a real Dask cluster, on loopback."""

import socket

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import ClusterError, InputError
from changegraph.workspace import cluster, extracting

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def workers():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.setattr(extracting, "BATCH_CHARACTERS", 1)
    (tmp_path / "notes").mkdir()
    for n in range(1, 9):
        text = f"# mill 1.{n}.0\n\n- Fix `mill.sack_{n}`, broken since #{n} (#{n + 1})\n"
        (tmp_path / f"notes/{n}.md").write_text(text)
    return tmp_path / "notes"


def test_the_result_equals_a_local_one_though_a_worker_dies(workers, notes, tmp_path, snapshot, monkeypatch):
    def kill_one(stage, done, total):
        if (stage, done) == ("Reading", 1):
            killed.append(next(iter(workers.workers.values())).process.process)
            killed[0]._process.kill()

    here, there, killed = (
        KnowledgeBase(tmp_path / "here"),
        KnowledgeBase(tmp_path / "there", progress=kill_one),
        [],
    )
    here.ingest(notes, rules_only=True)
    monkeypatch.setattr(extracting, "extract_pieces", None)
    monkeypatch.setattr("changegraph.embeddings.vectors.load_encoder", None)
    there.ingest(notes, rules_only=True, scheduler=workers.scheduler_address)
    assert killed and snapshot(there) == snapshot(here)
    first, second = ((each._generation().folder / "vectors.faiss").read_bytes() for each in (here, there))
    assert first == second


def test_workers_of_another_release_are_refused_before_and_during_the_work(
    workers, notes, tmp_path, monkeypatch
):
    def ingest():
        KnowledgeBase(tmp_path / "space").ingest(notes, embed=False, scheduler=workers.scheduler_address)

    monkeypatch.setattr(cluster, "version", lambda name: "0.0.1")
    for _ in range(2):
        cluster.release.cache_clear()
        with pytest.raises(ClusterError, match=r"changegraph 0\.0\.1.*Install the same release"):
            ingest()
        monkeypatch.setattr(cluster._Cluster, "check_workers", lambda self: None)
    cluster.release.cache_clear()
    assert not (tmp_path / "space").exists()


def test_an_unreachable_scheduler_is_named(notes, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING_SECONDS", 0.2)
    knowledge = KnowledgeBase(tmp_path / "space")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="No Dask scheduler answers"):
            knowledge.ingest(notes, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    with pytest.raises(InputError, match="tcp://HOST"):
        knowledge.ingest(notes, scheduler="mill://")
    assert not (tmp_path / "space").exists()


@pytest.mark.parametrize(("is_lost", "said"), [(False, "no worker"), (True, "was lost")])
def test_a_scheduler_that_has_no_worker_or_goes_away_is_named(notes, tmp_path, monkeypatch, is_lost, said):
    def close(stage, done, total):
        if (stage, done) == ("Reading", 1):
            started.close()

    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.5)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp", "silence_logs": 50}
    with (
        distributed.LocalCluster(
            n_workers=int(is_lost), threads_per_worker=1, processes=False, **options
        ) as started,
        pytest.raises(ClusterError, match=said),
    ):
        knowledge = KnowledgeBase(tmp_path / "space", progress=close)
        knowledge.ingest(notes, embed=False, rules_only=True, scheduler=started.scheduler_address)
