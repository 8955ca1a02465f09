"""What people read."""

import pytest

HOSTILE = '# mill 1.0.0\n\n- Add [bold red]x[/] \x9b2J \u202e "a\\" --> `<b>` (#1)\n- Revert #1 (#2)\n'


def test_a_trace_is_a_tree_with_its_sentences(command):
    lines = command("trace", "398").stdout.splitlines()
    assert lines[0].startswith("2026-01-12  mill#398  Split the ledger into pages")
    assert lines[1].startswith("2026-03-09  └─ mill#415")
    assert "fixes a regression of mill#398" in lines[2]
    assert "“Keep the last page of the ledger, lost since #398 (#415)”  CHANGELOG.md:41" in lines[3]


def test_an_answer_warns_of_what_happened_later(command):
    assert "its regression was fixed by mill#452" in command("ask", "#450").stdout


def test_inferred_steps_look_different_in_every_form(command):
    assert "(inferred, " in command("trace", "440").stdout
    assert "stroke-dasharray" in command("trace", "440", "--format", "mermaid").stdout
    assert "style=dashed" in command("trace", "440", "--format", "dot").stdout


def test_a_terminal_gets_colour_and_links_and_a_pipe_gets_neither(command):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm-256color"}
    assert ";https://github.com/example/mill/pull/415\x1b\\" in command("show", "415", env=terminal).stdout
    assert "\x1b" not in command("show", "415").stdout


@pytest.mark.parametrize("arguments", [["show", "1"], ["list"], ["trace", "1"], ["ask", "#1"]])
def test_source_text_stays_text(command, graph_of, tmp_path, arguments):
    graph_of({"a.md": HOSTILE})
    printed = command(*arguments, cwd=tmp_path, env={"FORCE_COLOR": "1", "COLUMNS": "200"}).stdout
    assert "[bold red]x[/]" in printed
    assert not {"\x9b", "\u202e"} & set(printed)


def test_diagram_labels_are_escaped(command, graph_of, tmp_path):
    graph_of({"a.md": HOSTILE})
    mermaid = command("trace", "1", "--format", "mermaid", cwd=tmp_path).stdout
    assert (mermaid.count('"'), mermaid.count("-->"), "<b>" in mermaid) == (4, 1, False)
    assert '\\"a' in command("trace", "1", "--format", "dot", cwd=tmp_path).stdout


def test_a_cut_or_an_empty_answer_says_so_once(command):
    cut = command("ask", "all fixes", "--limit", "2").stdout
    assert (cut.count("2 of "), cut.count("--limit 0")) == (1, 1)
    silent = command("ask", "which features came in 3.2?").stdout
    assert silent.count("answer to this") == 1


UNFINISHED = """# mill review

The repository reviewed is example/mill.

#8 fixes a regression introduced by #7.

| PR | Status | Summary |
|---|---|---|
| #7 | merged | feat(stones): spin faster |
| #8 | open | fix(stones): stop the wobble |
"""


@pytest.mark.parametrize("arguments", [["show", "7"], ["ask", "spin faster"], ["show", "stones"]])
def test_a_fix_that_is_still_open_does_not_read_as_shipped(command, graph_of, tmp_path, arguments):
    graph_of({"review.md": UNFINISHED})
    assert "fixed by mill#8 (still open)" in command(*arguments, cwd=tmp_path).stdout


@pytest.mark.parametrize("arguments", [["ask", "#436"], ["show", "gfx942"]])
def test_a_title_is_not_printed_above_the_same_words(command, arguments):
    assert command(*arguments).stdout.count("Fix a crash of the feed queue") == 1


def test_a_step_that_is_only_cited_borrows_no_place(command, graph_of, tmp_path):
    graph_of({"a.md": "# mill 1.0.0\n\n- Keep the last page, lost since #3 (#9)\n"})
    cited, fix, *_ = command("trace", "9", cwd=tmp_path).stdout.splitlines()
    assert (cited, fix.endswith("a.md:3")) == ("mill#3", True)


def test_a_very_long_passage_is_cut_and_says_so(command, graph_of, tmp_path):
    graph_of({"a.md": f"# mill 1.0.0\n\n- Grind finer (#1). {'Then sift again. ' * 100}Bag it.\n"})
    cut, whole = (command("show", "1", *more, cwd=tmp_path).stdout for more in ([], ["--limit", "0"]))
    assert ("Bag it." in cut, "--limit 0" in cut) == (False, True)
    assert ("Bag it." in whole, "--limit 0" in whole) == (True, False)


def test_an_inferred_edge_gives_its_ground_and_no_quote_that_does_not_say_it(command, graph_of, tmp_path):
    rows = "".join(f"| #{day} | 2026-05-0{day} | fix(sieve): shake the mesh |\n" for day in (1, 3))
    graph_of({"a.md": f"| PR | Merged | Summary |\n|---|---|---|\n{rows}"}, project="mill")
    printed = command("trace", "shaking the mesh", cwd=tmp_path).stdout
    assert "follows up mill#1 (inferred, 0.40, same component)" in printed
    assert "“" not in printed


def test_a_passage_from_a_far_file_goes_by_the_name_of_the_file(command, graph_of, tmp_path):
    graph_of({"a.md": "# mill review\n\nThe office moves to the granary.\n"}, workspace="far/.changegraph")
    assert " 1. source:a.md" in command("ask", "office granary", cwd=tmp_path / "far").stdout
    assert command("show", "source:a.md", cwd=tmp_path / "far").returncode == 0


def test_a_paragraph_on_several_changes_is_quoted_once(command, graph_of, tmp_path):
    graph_of({"a.md": "# mill review\n\n#1 and #2 rebuilt the water wheel with oak paddles.\n"})
    printed = command("ask", "oak paddles on a wheel", cwd=tmp_path).stdout
    assert (printed.count("“"), printed.count("quoted above  a.md:3")) == (1, 1)


def test_an_edge_after_another_change_s_names_its_subject(command, graph_of, tmp_path):
    graph_of({"a.md": "# mill 1.0.0\n\n- Remove `mill.soak`; use `mill.rinse` instead (#1)\n"})
    printed = command("ask", "what replaced mill.soak?", cwd=tmp_path).stdout
    assert "mill#1 removes mill.soak · mill.rinse supersedes mill.soak" in printed
