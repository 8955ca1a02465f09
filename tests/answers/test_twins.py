"""A change, its merge, its backports and its changelog entry are one result."""

import pytest

from changegraph import KnowledgeBase


@pytest.fixture
def read(clone, tmp_path):
    def ingest(*revs):
        knowledge = KnowledgeBase(tmp_path / "workspace")
        knowledge.ingest(clone.path, project="mill", revs=revs, embed=False, rules_only=True)
        return knowledge

    clone.commit("Start", {"wheel.py": "0"})
    return ingest


def merged(clone, subjects):
    clone.git("checkout", "-b", "work")
    for number, subject in enumerate(subjects):
        clone.commit(subject, {f"part{number}.py": "1"})
    clone.git("checkout", "main")
    clone.merge("work", "Merge pull request #7 from ann/work\n\nQuieten the water wheel")


@pytest.mark.parametrize("question", ["axle grease", "quieten wheel", "quieten axle"])
def test_a_commit_and_its_merge_are_found_by_the_words_of_either(clone, read, question):
    merged(clone, ["Grease the axle"])
    (result,) = read().ask(question).results
    assert len(result.keys) == 2
    assert "mill#7" in result.keys


def test_the_commits_of_a_large_merge_stay_apart(clone, read):
    merged(clone, [f"Grease the {part}" for part in ("axle", "cog", "hinge", "pulley", "winch")])
    assert len(read().ask("axle grease").results[0].keys) == 1


def test_a_backport_joins_its_original_unless_it_is_asked_for(clone, read):
    clone.git("branch", "stable")
    fix = clone.commit("Stop the hopper from jamming (#5)", {"hopper.py": "1"})
    clone.git("checkout", "stable")
    clone.commit(f"Unjam it (#6)\n\n(cherry picked from commit {fix})", {"hopper.py": "1"})
    knowledge = read("main", "stable")
    assert [result.keys for result in knowledge.ask("hopper jams").results] == [("mill#5", "mill#6")]
    assert knowledge.ask("was the hopper jamming fix backported?").results[0].keys == ("mill#6",)


def test_an_entry_joins_the_commit_that_closed_its_issue(clone, read):
    notes = "# Changelog\n\n## 1.0.0\n\n- Flour is no longer damp (#3)\n"
    clone.commit("Seal the roof\n\nFixes #3.", {"roof.py": "1", "CHANGELOG.md": notes})
    (result,) = read().ask("damp flour").results
    assert [quote.quote[:5] for quote in result.evidence] == ["Flour", "Seal "]


def test_a_reland_is_no_copy(clone, read):
    first = clone.commit("Grind the sacks in parallel", {"grind.py": "1"})
    clone.commit(f'Revert "Grind the sacks in parallel"\n\nThis reverts commit {first}.', {"grind.py": "0"})
    clone.commit("Grind the sacks in parallel", {"grind.py": "2"})
    assert [len(result.keys) for result in read().ask("parallel sacks").results] == [1, 1, 1]
