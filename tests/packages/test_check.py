import asyncio
import json

import pytest
from mcp import Client

from changegraph import KnowledgeBase
from changegraph.answers.check.locks import read_pins
from changegraph.errors import InputError
from changegraph.server.assistant.host import create_server


@pytest.fixture
def project(mill_index, new_clone):
    clone = new_clone("bakery")
    clone.commit("Start", {"requirements.txt": "mill==1.0.0\n", "app.py": "import mill\n\nmill.soak(1)\n"})
    return clone


def write(project, files):
    for name, text in files.items():
        (project.path / name).write_text(text)


def checked(project, **options):
    return KnowledgeBase().check(project.path, **options)


def test_a_moved_package_gets_its_verdict_and_its_story(project):
    write(
        project, {"requirements.txt": "mill==2.0.0\n", "pyproject.toml": "project.requires-python = '>=3.10'"}
    )
    (mill,) = checked(project).packages
    assert (mill.from_, mill.to, mill.verdict, mill.highest_safe) == ("1.0.0", "2.0.0", "breaks", "1.1.0")
    assert [fix.keys for fix in mill.regressions] == [("mill#30",)]
    assert mill.advisories == ("CVE-2026-1234",)
    assert ">=3.11" in mill.unmet_runtime
    assert not (project.path / ".changegraph").exists()


def test_a_committed_move_is_compared_with_the_merge_base(project):
    assert checked(project).packages == ()
    project.git("switch", "--create", "bump")
    project.commit("Bump", {"requirements.txt": "mill==1.1.0\nquern==1.0\n"})
    project.commit("Tidy")
    result = checked(project)
    assert [(each.verdict, each.highest_safe) for each in result.packages] == [("clear", "1.1.0")]
    assert "quern" in result.notes[0]
    assert checked(project, base="HEAD~1").packages == ()


def test_what_cannot_be_checked_is_unknown(project, mill_index):
    pins = "mill=={0}.0.0\nquern @ git+https://miller:sesame@example.org/quern@v{0}\nhusk=={0}.0\nbran>={0}\n"
    project.commit("Pin", {"requirements.txt": pins.format(1)})
    write(project, {"requirements.txt": pins.format(2)})
    mill_index.files.clear()
    result = checked(project)
    assert {each.name: each.verdict for each in result.packages} == dict.fromkeys(
        ("mill", "quern", "husk", "bran"), "unknown"
    )
    assert "sesame" not in repr(result)


def test_import_names_yanks_and_steps_back(project, mill_index):
    mill_index.python("flour-tools", "1.0", {"FT/__init__.py": "def dust(): ..."})
    mill_index.python(
        "flour-tools", "1.1", {"FT/__init__.py": "def dust(): ...\ndef sift(): ..."}, yanked="Lumps"
    )
    write(project, {"requirements.txt": "Flour_Tools==1.0", "app.py": "from FT import dust"})
    (tools,) = checked(project, to="flour-tools==1.1").packages
    assert (tools.verdict, tools.yanked, tools.report.imported) == ("review", "Lumps", True)
    write(project, {"requirements.txt": "Flour_Tools==1.1", "app.py": "from FT import sift"})
    assert checked(project, to="flour-tools==1.0").breaks


def test_npm(project):
    lock = {"packages": {"node_modules/@mill/sieve": {"version": "1.0.0"}}}
    files = {"package-lock.json": json.dumps(lock), "package.json": '{"engines": {"node": "^20 || >=22"}}'}
    write(project, files | {"a.mjs": "import { sift } from '@mill/sieve';"})
    (sieve,) = checked(project, to=["@mill/sieve@2"]).packages
    assert (sieve.to, sieve.verdict) == ("2.0.0", "review")
    assert "Node.js >=22" in sieve.unmet_runtime


def test_the_ignore_list_needs_reasons_and_keeps_what_it_ignored(project):
    entry = '[[tool.changegraph.ignore]]\npackage = "mill"\nname = "mill.soak"\n'
    write(project, {"pyproject.toml": entry})
    with pytest.raises(InputError, match="reason"):
        checked(project, to=["mill==2.1.0"])
    idle = '[[ignore]]\npackage = "mill"\nfile = "old/*"\nreason = "Gone"'
    write(project, {"pyproject.toml": f'{entry}reason = "Never reached"', "changegraph-ignore.toml": idle})
    result = checked(project, to=["mill==2.1.0"])
    assert not result.breaks
    assert [(each.reason, each.use.line) for each in result.packages[0].ignored] == [("Never reached", 3)]
    assert "matches nothing" in result.notes[0]


def test_the_command_and_its_forms(project, mill_index, command, shell_example):
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    write(project, {"requirements.txt": "mill==2.0.0\n"})
    plain, _, markdown, sarif, _ = (
        command(*words, cwd=project.path) for words in shell_example("check.md", "check")
    )
    assert (plain.returncode, plain.stdout.split()[:2]) == (1, ["breaks", "mill"])
    assert "| **breaks** | mill 1.0.0 → 2.0.0 |" in markdown.stdout
    (result,) = sarif.json["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "error",
        "app.py",
        3,
    )
    mill_index.stop()
    write(project, {"app.py": "import mill"})
    lenient, strict = (command("check", "--json", *more, cwd=project.path) for more in ((), ["--strict"]))
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert {"name": "mill", "from": "1.0.0", "verdict": "review"}.items() <= lenient.json["packages"][
        0
    ].items()


@pytest.mark.parametrize(
    ("files", "options", "remedy"),
    [
        ({}, {"to": ["quern==1"]}, "for one that it pins"),
        ({}, {"base": "nowhere"}, "no commit"),
        ({}, {"base": "HEAD", "to": ["mill"]}, "not both"),
        ({"uv.lock": "<<<<<<< ours"}, {}, "Resolve any conflict"),
    ],
)
def test_bad_input_names_its_remedy(project, files, options, remedy):
    write(project, files)
    with pytest.raises(InputError, match=remedy):
        checked(project, **options)


LOCKS = {
    "requirements.txt": "-r requirements/base.txt\n-e .\n--index-url x\n-e git+https://example.org/q#egg=quern",
    "uv.lock": """package = [
        {name = "mill", version = "1.10", source = {registry = "x"}},
        {name = "quern", version = "1", source = {git = "x"}},
        {name = "bakery", version = "1", source = {editable = "."}}]""",
    "poetry.lock": """package = [
        {name = "Mill", version = "1.10", source = {type = "legacy"}},
        {name = "quern", version = "1", source = {type = "directory"}}]""",
    "pylock.toml": 'packages = [{name = "mill", version = "1.10"}, {name = "quern", vcs = {url = "x"}}]',
    "package-lock.json": """{"packages": {"": {}, "node_modules/mill": {"version": "1.10"},
        "node_modules/quern": {"version": "1", "resolved": "git+ssh://example.org/q#1"},
        "node_modules/quern/node_modules/mill": {"version": "0.1"}}}""",
    "pnpm-lock.yaml": """importers:
  .:
    dependencies:
      mill: {specifier: ^1, version: 1.10(husk@2.0.0)}
      quern: {specifier: 'link:../q', version: 'link:../q'}
packages:
  mill@0.1: {}
""",
}


@pytest.mark.parametrize("name", LOCKS)
def test_lock_files(name):
    included = {"requirements/base.txt": "Mill[fast]==1.10 ; os_name != 'nt' \\\n  --hash=sha256:0  # via x"}
    pins = read_pins(name, (LOCKS | included).get)
    assert {(pin.package.name, not pin.obstacle and pin.version) for pin in pins} == {
        ("mill", "1.10"),
        ("quern", False),
    }


def test_the_assistant_s_tool(project, monkeypatch):
    monkeypatch.chdir(project.path)

    async def call():
        async with Client(create_server(KnowledgeBase())) as client:
            return (await client.call_tool("check", {"to": ["mill==2.0.0"]})).content[0].text

    reply = asyncio.run(call())
    assert reply.startswith("BREAKS mill 1.0.0 to 2.0.0")
    assert 'FAILS app.py:3 "mill.soak(1)"' in reply


def test_the_html_report_shows_the_failing_line_as_text(project, command):
    write(project, {"app.py": "import mill\n\nmill.soak('<script>')\n"})
    done = command("check", "--to", "mill==2.0.0", "--html", cwd=project.path)
    assert done.returncode == 1, done.stderr
    assert "Fails</strong> at <code>app.py:3</code><pre>mill.soak(&#x27;&lt;script&gt;" in done.stdout
    assert "nothing fails up to 1.1.0" in done.stdout
    assert "<script" not in done.stdout
