import pytest
from markdown_it import MarkdownIt

from changegraph.cli.rendering.upgrade_markdown import as_markdown


@pytest.fixture
def code(tmp_path):
    (tmp_path / "old.py").write_text("import mill as m\nm.soak(grain)\n")
    (tmp_path / "new.py").write_text("import mill as m\nm.rinse(grain)\n")
    return tmp_path


def test_the_report_opens_with_what_is_missing_and_fails_the_check(command, code):
    done = command(
        "upgrade", "mill", "3.0", "3.3", "--uses", code / "new.py", "--uses", code / "old.py", "--check"
    )
    assert done.returncode == 1
    assert done.stdout.splitlines()[1] == "! Incomplete: No notes for mill 3.2."
    assert "mill.soak → mill.rinse" in done.stdout
    assert "old.py:2  m.soak(grain)" in done.stdout


def test_a_deprecation_passes_the_check(command, code):
    done = command("upgrade", "mill", "3.0", "3.1", "--uses", code, "--check", "--json")
    assert done.returncode == 0
    (change,) = done.json["changes"]
    assert {"keys", "title", "evidence", "via", "section", "replacements", "uses"} <= change.keys()
    assert (change["section"], change["uses"][0]["line"]) == ("deprecated", 2)


@pytest.mark.parametrize("options", [["--check"], ["--json", "--markdown"], ["--backend", "steam"]])
def test_bad_usage_exits_2(command, options):
    done = command("upgrade", "mill", "3.0", "3.3", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")


def test_no_model_is_loaded(command):
    done = command("upgrade", "mill", "3.0", "3.3", "--markdown", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout.startswith("# Upgrading mill from 3.0 to 3.3")
    assert not any(name in done.stderr for name in ("onnxruntime", "faiss", "rdflib"))


def test_source_text_is_no_markup_in_markdown(graph_of):
    notes = (
        "# mill changelog\n\nSee https://github.com/example/mill.\n\n## 2.0.0\n\n### Breaking changes\n\n"
        "- Remove `a<b>` and <img src=x> ![i](http://example.org/i) __bold__ \x1b[2J, thanks @miller (#1)\n\n"
        "  ````\n  ```\n  # not a heading\n  ````\n"
    )
    report = graph_of({"CHANGELOG.md": notes}).upgrade("mill", "1.9", "2.0")
    html = MarkdownIt("commonmark").render(as_markdown(report, whole=True))
    assert not any(markup in html for markup in ("<img", "<b>", "<strong>bold", "\x1b", "<h1>not"))
    assert "<code>@miller</code>" in html
    assert "```\n# not a heading" in html


def test_an_entry_of_one_sentence_is_not_printed_twice(command, graph_of, tmp_path):
    graph_of({"a.md": "# mill 1.1.0\n\n## Removed\n\n- Remove `mill.soak` for good (#1)\n"})
    printed = command("upgrade", "mill", "1.0", "1.1", cwd=tmp_path).stdout
    assert (printed.count("for good"), "for good  a.md:5" in printed) == (1, True)
