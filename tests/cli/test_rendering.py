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
