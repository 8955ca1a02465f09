"""A history that is read step by step is stored as one that is read at once."""

import random

import pytest

from changegraph.answers.suspects.culprits import confident_culprit
from changegraph.ingest.gathered import Options
from changegraph.ingest.git import gather_repository, gathering


@pytest.fixture
def advances(monkeypatch):
    """Whether each reading after the first took the short way."""
    taken, advance = [], gathering.advance

    def noting(*arguments):
        taken.append(bool(advanced := advance(*arguments)))
        return advanced

    monkeypatch.setattr(gathering, "advance", noting)
    return taken


@pytest.fixture
def check(clone, tmp_path):
    stored = {}

    def read(into, options):
        gathered = gather_repository(clone.path, tmp_path, into, options, lambda *_: None, confident_culprit)
        for name in gathered.gone:
            del into[name]
        into.update((source.name, source) for source in gathered.sources)
        return into

    def again(**options):
        assert read(stored, Options(**options)) == read({}, Options(**options))

    return again


@pytest.mark.parametrize(("seed", "since"), [(0, None), (1, "2026-01-04")])
def test_random_growth(seed, since, clone, check, advances):
    dice, hashes = random.Random(seed), [clone.commit("Start")]

    def commit():
        subject = f"Turn stone {dice.randint(1, 6)}"
        subject = dice.choice([subject, f'Revert "{subject}"', f"Merge pull request #{dice.randint(1, 9)}"])
        cited = dice.choice([f"#{dice.randint(1, 9)}", dice.choice(hashes)[:9], "facade1", "D10001"])
        trailer = dice.choice(["", "Differential Revision: D10001", f"Closes #{dice.randint(20, 30)}"])
        hashes.append(clone.commit(f"{subject}\n\nSee {cited}.\n{trailer}"))

    for _ in range(4):
        commit()
    clone.git("tag", "v1.0.0", hashes[1])
    for step in range(10):
        if dice.random() < 0.3:
            clone.git("checkout", "-b", f"topic{step}", "HEAD~1")
            commit()
            clone.git("checkout", "main")
            clone.merge(f"topic{step}", f"Merge pull request #{40 + step} from acme/topic")
        commit()
        check(since=since)
    assert sum(advances) >= 7


def test_a_new_commit_that_an_old_one_cites_has_all_placed_again(clone, check, advances):
    clone.commit("Start", on="2026-01-01")
    clone.git("checkout", "-b", "topic")
    waiting = clone.commit("Grind finer")
    clone.git("checkout", "main")
    clone.commit(f"Prepare for {waiting[:10]}")
    clone.commit('Revert "Sift the flour"', on="2026-03-01")
    check()
    clone.merge("topic", "Merge branch 'topic'")
    check()
    clone.commit("Sift the flour", on="2026-02-01")
    check()
    clone.commit("Sweep the floor", on="2026-03-05")
    check()
    assert advances == [False, False, True]


def test_a_new_habit_or_a_first_link_has_all_placed_again(clone, check, advances):
    clone.commit("Start\n\nCloses #1")
    check()
    clone.commit("Mend\n\nFixes #2\nCloses #3")
    check()
    clone.commit("Go on\n\nSee https://github.com/acme/mill/pull/1")
    check()
    assert advances == [False, False]
