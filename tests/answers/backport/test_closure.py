"""From documents alone, with no clone."""

import pytest

from changegraph.errors import InputError, UnknownKeyError

HEAD = "# mill changelog\n\nThe code of mill is at https://github.com/example/mill.\n\n"


def keys_of(picks):
    return [pick.keys[0] for pick in picks]


def linked(graph_of, statuses, *edges):
    rows = "".join(
        f"| #{number} | {status} | Work on stone {number} |\n" for number, status in statuses.items()
    )
    knowledge = graph_of({"review.md": f"{HEAD}| PR | Status | Summary |\n|---|---|---|\n{rows}"})
    for subject, relation, target in edges:
        knowledge.link(f"mill#{subject}", relation, f"mill#{target}", reason="a test")
    return knowledge


def test_a_fix_travels_with_its_cause(mill):
    plan = mill.backport("450")
    assert keys_of(plan.required) == ["mill#452"]
    assert plan.command == "git cherry-pick -x 1a2b3c4d5e 6f7a8b9c0d"
    assert "regression" in plan.required[0].via[0].evidence[0].quote


def test_fixes_of_fixes_come_in_order_and_missing_commits_are_said(mill):
    plan = mill.backport("398")
    assert keys_of(plan.required) == ["mill#415", "mill#418"]
    assert plan.command is None
    assert plan.unpicked == ("mill#398", "mill#415", "mill#418")
    assert any("No commit is known for mill#418" in note for note in plan.notes)


def test_silence_is_dated_and_never_safe(mill):
    plan = mill.backport("452")
    assert any("none recorded up to 2026-05-" in note for note in plan.notes)
    assert "safe" not in " ".join(plan.notes).lower()
    assert [(pick.keys, pick.basis) for pick in plan.prerequisites] == [(("mill#450",), "inferred")]


def test_unmerged_and_superseded_changes_are_warned_of(mill):
    plan = mill.backport("444")
    assert plan.command is None
    assert "superseded by mill#450" in plan.warnings[0]
    assert "never merged" in plan.warnings[1]
    assert keys_of(plan.optional) == ["mill#450"]
    assert "still open" in mill.backport("460").warnings[0]


def test_an_issue_stands_for_its_fix(mill):
    assert keys_of(mill.backport("451").requested) == ["mill#452"]


def test_a_cycle_ends(graph_of):
    fixes = "fixes-regression-of"
    knowledge = linked(
        graph_of, dict.fromkeys((1, 2, 3), "merged"), (2, fixes, 1), (3, fixes, 2), (1, fixes, 3)
    )
    plan = knowledge.backport("1")
    assert keys_of(plan.required) == ["mill#2", "mill#3"]
    assert {pick.basis for pick in plan.required} == {"manual"}


def test_an_open_fix_is_required_and_an_abandoned_one_gives_way(graph_of):
    statuses = {1: "merged", 2: "open", 3: "closed", 4: "merged", 5: "merged"}
    fixes = "fixes-regression-of"
    edges = (2, fixes, 1), (3, fixes, 1), (4, "supersedes", 3), (5, "follows-up", 1)
    plan = linked(graph_of, statuses, *edges).backport("1")
    assert set(keys_of(plan.required)) == {"mill#2", "mill#4"}
    assert set(keys_of(plan.optional)) == {"mill#3", "mill#5"}
    assert any("mill#2 is still open" in warning for warning in plan.warnings)


def test_the_other_pull_requests_of_an_entry_are_offered(graph_of):
    knowledge = graph_of({"CHANGELOG.md": f"{HEAD}## 1.0.0\n\n- Add a second sieve (#7, #8)\n"})
    assert keys_of(knowledge.backport("7").optional) == ["mill#8"]


@pytest.mark.parametrize(
    ("typed", "options", "error", "words"),
    [
        ((), {}, InputError, "Give the changes"),
        (("9999",), {}, UnknownKeyError, "Nothing is known"),
        (("450", "9999"), {}, UnknownKeyError, "9999"),
        (("mill.soak",), {}, InputError, "is no change"),
        (("450",), {"onto": "stable"}, InputError, "No clone of mill"),
        (("450",), {"project": "kiln"}, InputError, "Try: mill"),
    ],
)
def test_bad_input_names_its_remedy(mill, typed, options, error, words):
    with pytest.raises(error, match=words):
        mill.backport(*typed, **options)


def test_the_command_prints_the_contract_and_loads_no_model(command):
    done = command("backport", "450", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert {"required", "optional", "prerequisites", "notes"} <= done.json.keys()
    assert {"keys", "title", "evidence", "via"} <= done.json["required"][0].keys()
    assert "sqlite3" in done.stderr
    assert not any(name in done.stderr for name in ("onnxruntime", "faiss", "tokenizers"))
    assert "DO NOT TAKE ALONE\n  mill#452" in command("backport", "450").stdout
    assert command("audit", "stable").returncode == 2


@pytest.mark.parametrize(
    ("elsewhere", "likely"), [("oven/heat.c", ["mill#1"]), ("oven/mesh.c", [])], ids=["alone", "namesake"]
)
def test_an_earlier_change_whose_text_names_the_same_file_is_a_prerequisite(graph_of, elsewhere, likely):
    rows = "".join(f"| #{day} | 2026-05-0{day} | Work of day {day} |\n" for day in (1, 2, 3, 4))
    prose = (
        f"#1 moved the shaking into mesh.c.\n\n#2 tidied {elsewhere}.\n\n"
        "#3 sped up the loop in sieve/mesh.c.\n\n#4 renamed a field of sieve/mesh.c.\n"
    )
    knowledge = graph_of({"review.md": f"{HEAD}{prose}\n| PR | Merged | Summary |\n|---|---|---|\n{rows}"})
    assert keys_of(knowledge.backport("3").prerequisites) == likely
