"""`ingest` says what it understood."""

NOTES = "## 1.10.0\n\n- Oil it\n- Dry it\n\n## 1.9.0\n\n- Soak it\n"


def test_a_clone_and_its_changelog_each_have_a_line(clone, command, tmp_path):
    clone.commit("Start", {"CHANGELOG.md": NOTES})
    clone.git("tag", "v1.10.0")
    printed = command("ingest", "mill", "--no-embed", "--rules-only", cwd=tmp_path).stdout
    assert "mill  mill: 1 release (1.10.0), 1 commit\n" in printed
    assert "mill/CHANGELOG.md  mill: 2 releases (1.9.0 to 1.10.0), 3 entries\n" in printed


def test_a_file_without_releases_is_told_in_json_too(command, tmp_path):
    (tmp_path / "NEWS").write_text("- Oil it\n")
    done = command("ingest", "NEWS", "--no-embed", "--rules-only", "--json", cwd=tmp_path)
    assert [(each["name"], each["releases"], each["entries"]) for each in done.json["read"]] == [
        ("NEWS", [], 1)
    ]
    assert "NEWS:1: no release was found" in done.stderr
