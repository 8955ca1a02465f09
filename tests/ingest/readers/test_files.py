import subprocess

import pytest

from changegraph.errors import SourceError
from changegraph.ingest.files import collect, from_bytes
from changegraph.ingest.readers import limits, read_document


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def git(folder, *arguments):
    subprocess.run(["git", "-C", str(folder), *arguments], check=True, capture_output=True)


def test_a_repository_gives_only_its_notes(tmp_path):
    root = tmp_path / "clone"
    names = ["NEWS", "docs/releases/1.0.md", "docs/guide.md", "LICENSE", "requirements.txt", "pyproject.toml"]
    write(root, dict.fromkeys([*names, "mill.py", "out/CHANGES.md", ".cache/NEWS"], b"- Oil it\n"))
    write(root, {".gitignore": b"out/\n", "changes.txt": b"\0\1\2\3"})
    git(root, "init")
    git(root, "remote", "add", "origin", "git@example.org:acme/mill.git")
    collected = collect(root, tmp_path, None)
    assert [(source.name, source.home) for source in collected.sources] == [
        ("clone/NEWS", "acme/mill"),
        ("clone/docs/releases/1.0.md", "acme/mill"),
    ]
    warnings = "\n".join(collected.warnings)
    for named in (
        "ignored by git: out",
        "hidden: .cache",
        "LICENSE",
        "docs/guide.md",
        "mill.py",
        "changes.txt",
    ):
        assert named in warnings
    assert [source.name for source in collect(root / "out", root, None).sources] == ["out/CHANGES.md"]


def test_a_repository_cannot_make_git_run_its_monitor(tmp_path):
    write(tmp_path, {"NEWS": b"- Oil it\n"})
    git(tmp_path, "init")
    git(tmp_path, "add", "NEWS")
    git(tmp_path, "config", "core.fsmonitor", f"touch '{tmp_path / 'ran'}'")
    assert collect(tmp_path, tmp_path, None).sources
    assert not (tmp_path / "ran").exists()


def test_a_folder_of_notes_is_taken_whole(tmp_path):
    write(tmp_path, {"Zoë/docs/CHANGELOG.md": b"a", "Zoë/docs/week-3.txt": b"b", "Zoë/docs/cards.ttl": b"c"})
    sources = collect(tmp_path / "Zoë/docs", tmp_path / "work", "mill").sources
    assert [(source.name, source.kind, source.home) for source in sources] == [
        ("../Zoë/docs/CHANGELOG.md", "document", "Zoë"),
        ("../Zoë/docs/cards.ttl", "taxonomy", None),
        ("../Zoë/docs/week-3.txt", "document", None),
    ]
    assert sources[0].project == "mill"


def test_news_fragments(tmp_path):
    fragments = {
        "+zlib-1.3.7.bugfix": b"Use zlib 1.3.7.",
        "640.feature": b"Add :func:`sift`.\n\nIt shakes.",
        "7.misc": b"",
    }
    write(tmp_path / "mill/news", fragments)
    documents = map(read_document, collect(tmp_path / "mill/news", tmp_path, None).sources)
    assert [
        (p.role, p.credits, p.kinds, p.release, p.text) for document in documents for p in document.passages
    ] == [
        ("entry", (), ("fix",), None, "Use zlib 1.3.7."),
        ("entry", ("mill#640",), ("feature",), None, "Add sift.\nIt shakes."),
        ("entry", ("mill#7",), ("maintenance",), None, ""),
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.md", "does not exist"),
        ("empty.md", "is empty"),
        ("scan.md", "not a text file"),
        ("zeros.md", "not a text file"),
        ("code", "no readable document.*mill.py"),
    ],
)
def test_bad_input_names_the_cause(tmp_path, name, message):
    write(
        tmp_path, {"empty.md": b" \n", "scan.md": b"%PDF-1.7", "zeros.md": bytes(64), "code/mill.py": b"pass"}
    )
    with pytest.raises(SourceError, match=message):
        collect(tmp_path / name, tmp_path, None)


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(SourceError, match="Split it"):
        from_bytes("notes", b"a" * 11, None)


def test_a_file_in_a_fork_belongs_where_its_history_does(tmp_path):
    write(tmp_path, {"NEWS": b"- Oil it (#1)\n"})
    git(tmp_path, "init")
    git(tmp_path, "remote", "add", "origin", "git@example.org:miller/mill.git")
    git(tmp_path, "remote", "add", "upstream", "https://example.org/acme/mill")
    assert [source.home for source in collect(tmp_path / "NEWS", tmp_path, None).sources] == ["acme/mill"]
