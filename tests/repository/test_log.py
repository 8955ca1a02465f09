from changegraph.repository import log
from changegraph.repository.git import Repository


def test_a_history_read_in_stretches_is_the_same(clone, monkeypatch):
    hashes = [clone.commit(f"Oil gear {number} (#{number})") for number in range(1, 8)]
    repository = Repository(clone.path)
    whole = list(log.read_log(repository, hashes, files=True))
    monkeypatch.setattr(log, "STRETCH", 2)
    assert list(log.read_log(repository, hashes, files=True)) == whole
    assert [commit.hash for commit in whole] == hashes
