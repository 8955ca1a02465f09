import base64
import zipfile

import pytest

from changegraph import Basis, KnowledgeBase
from changegraph.errors import IndexUnreachableError, InputError, SourceError
from changegraph.ingest.packages import archives
from changegraph.ingest.packages.gathering import package_sources
from changegraph.ontology.packages import NOTES, Code, Listing, Notes

CODE = {"quern/__init__.py": "def turn(): ..."}


def test_what_the_code_shows_is_observed_on_the_node_that_the_notes_name(compared):
    edges = compared.show("api:mill:mill.Sack.tie_up").edges
    assert {(edge.relation, edge.basis) for edge in edges} == {("removes", "stated"), ("removes", "observed")}
    observed = {
        (e.relation, e.object.rpartition(":")[2]) for e in compared.edges().edges if e.basis is Basis.OBSERVED
    }
    assert {
        ("removes", "mill.legacy"),
        ("removes", "mill.oven.bake.use_steam"),
        ("modifies", "mill.oven.cool.rack"),
        ("introduces", "mill.core.Bag"),
        ("removes", "@mill/sieve/fine"),
        ("requires-platform", "python"),
    } <= observed
    assert not {"mill.lazy.kept", "mill.murky.untold", "mill.Sack.fill", "mill.oven.bake"} & {
        n for _, n in observed
    }
    assert compared.validate().problems == ()


def test_the_order_of_versions_changes_nothing(mill_index, ingest, knowledge, snapshot, tmp_path):
    for version in ("2.1.0", "1.0.0", "2.0.0"):
        ingest(f"pypi:mill=={version}")
    fresh = KnowledgeBase(tmp_path / "fresh")
    fresh.ingest("pypi:mill==1.0", "pypi:Mill==2.0", "pypi:mill", embed=False, rules_only=True)
    assert snapshot(knowledge) == snapshot(fresh)
    assert knowledge.forget("pypi:mill").stats.sources == 0


def test_the_latest_is_neither_yanked_nor_a_pre_release(index, ingest, knowledge):
    link = "Project-URL: Source, https://github.com/example/quern\n"
    index.python("quern", "1.0", CODE, metadata=link, **{"upload-time": "2026-03-02T10:00:00Z"})
    index.python("quern", "1.1", {}, yanked=True)
    index.python("quern", "2.0rc1", {})
    (warning,) = ingest("pypi:quern").warnings
    assert "ships no release notes" in warning
    assert "github:example/quern" in warning
    assert knowledge.show("quern@v1.0").node.date == "2026-03-02"
    assert knowledge.show("quern@v1.1").node.title == "1.1 (yanked)"


def test_a_second_run_works_offline(mill_index, ingest, tmp_path):
    ingest("pypi:mill==2.0", "npm:@mill/sieve@2")
    mill_index.stop()
    again = KnowledgeBase(tmp_path / "again").ingest(
        "pypi:mill==2.0", "npm:@mill/sieve@2", embed=False, rules_only=True
    )
    assert again.added == ("npm:@mill/sieve", "pypi:mill")
    with pytest.raises(IndexUnreachableError, match="cannot be reached"):
        ingest("pypi:mill==1.0")


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        ("pypi:nowhere", "Check the name"),
        ("npm:nowhere", "Check the name"),
        ("pypi:mill==1.7", "It has 1.1.0, 1.0.0"),
        ("npm:@mill/sieve@9", "It has 2.0.0"),
        ("pypi:../mill", "Write pypi:NAME==VERSION"),
        ("pypi:mill>=1", "Write pypi:NAME==VERSION"),
    ],
)
def test_a_bad_name_leaves_the_workspace_as_it_was(mill_index, ingest, knowledge, source, remedy):
    before = ingest("pypi:mill==1.0").stats
    with pytest.raises(InputError, match=remedy):
        ingest("pypi:mill==2.0", source)
    assert knowledge.stats() == before


@pytest.mark.parametrize("source", ["pypi:mill==1.0.0", "npm:@mill/sieve@1.0.0"])
def test_a_download_with_another_hash_is_discarded(mill_index, ingest, tmp_path, source):
    mill_index.files = {path: data + b"\0" for path, data in mill_index.files.items()}
    with pytest.raises(SourceError, match="hash"):
        ingest(source)
    assert [file.name for file in (tmp_path / "cache").rglob("*.*") if file.is_file()] == ["listing.json"]


def test_logins_are_used_and_never_kept_or_shown(mill_index, ingest, monkeypatch, tmp_path):
    mill_index.login = f"Basic {base64.b64encode(b'miller:sesame').decode()}"
    settings = tmp_path / "pip.conf"
    monkeypatch.delenv("PIP_INDEX_URL")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(settings))
    settings.write_text(f"[global]\nindex-url = {mill_index.url.replace('//', '//miller:barley@')}/simple")
    with pytest.raises(IndexUnreachableError, match="401") as refusal:
        ingest("pypi:mill")
    assert "barley" not in str(refusal.value)
    settings.write_text(settings.read_text().replace("barley", "sesame"))
    ingest("pypi:mill")
    mill_index.login = "Bearer sesame"
    monkeypatch.setenv("MILL_TOKEN", "sesame")
    (tmp_path / ".npmrc").write_text(f"{mill_index.url.removeprefix('http:')}/:_authToken=${{MILL_TOKEN}}\n")
    assert ingest("npm:@mill/sieve").added == ("npm:@mill/sieve",)
    kept = (file for file in tmp_path.rglob("*") if file.is_file() and file != settings)
    assert [file for file in kept if b"sesame" in file.read_bytes()] == []


def test_archives_on_disk_are_read_and_never_run(index, ingest, knowledge, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    index.python(
        "quern", "1.0", {"src/quern/__init__.py": f"{trap}def turn(): ...", "setup.py": trap}, wheel=False
    )
    index.python("quern", "2.0", {"quern/__init__.py": trap, "quern/bad.py": "def ("})
    files = [tmp_path / name for name in ("quern-1.0.tar.gz", "quern-2.0-py3-none-any.whl")]
    for file in files:
        file.write_bytes(index.files[f"/{file.name}"])
    assert any("cannot parse quern/bad.py" in warning for warning in ingest(*files).warnings)
    assert [change.apis for change in knowledge.upgrade("quern", "1.0", "latest").changes] == [
        ("quern.turn",)
    ]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"../outside.py": ""}, "leads out"),
        ({"/outside.py": ""}, "leads out"),
        ({"a\\..\\..\\outside.py": ""}, "leads out"),
        ({"quern/big.py": "#" * 2000}, "larger than"),
        ({"readme.txt": "Hello"}, "names no package"),
        (None, "no readable archive"),
    ],
)
def test_a_bad_archive_is_refused(ingest, monkeypatch, tmp_path, files, reason):
    monkeypatch.setattr(archives, "LARGEST_FILE", 1000)
    wheel = tmp_path / "quern-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in (files or {}).items():
            archive.writestr(name, text)
    if files is None:
        wheel.write_bytes(b"PK cut")
    with pytest.raises(SourceError, match=reason):
        ingest(wheel)


def test_one_name_in_both_indexes_needs_two_projects(mill_index, ingest):
    mill_index.npm("mill", "1.0.0", {"index.js": "exports.turn = 1;"})
    with pytest.raises(SourceError, match="--project"):
        ingest("pypi:mill", "npm:mill")
    assert ingest("npm:mill", project="mill-js").added == ("npm:mill",)


def test_the_pages_of_older_releases_are_left_to_the_rules():
    pages = [Notes("2.0", f"docs/releases/{version}.md", "") for version in ("0.9", "1.0", "2.0")]

    def background(*read):
        sources = package_sources(Listing("pypi", "quern"), [Code(each) for each in read], pages, "quern")
        return [
            each.name for each in sources if each.kind == NOTES and Notes.from_text(each.text).is_background
        ]

    assert background("1.0.3", "2.0") == ["pypi:quern/docs/releases/0.9.md"]
    assert background("2.0") == []
