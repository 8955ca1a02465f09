"""The docs are true: their examples run, their links lead somewhere, and they leave nothing out."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from changegraph import Relation
from changegraph.cli.main import create_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = ("ontology", "ingest", "graph", "embeddings", "answers", "workspace", "cli", "server")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "console") for line in block.splitlines())
    return [shlex.split(line)[2:] for line in lines if line.startswith("$ changegraph ")]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "tests/mill", tmp_path / "mill")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
@pytest.mark.slow
def test_the_commands_of_a_page_run_in_order(page, command, folder):
    for arguments in commands(page):
        done = command(*arguments, cwd=folder)
        assert done.returncode == 0, (arguments, done.stderr)


def test_the_library_example_runs(folder):
    (program,) = blocks(ROOT / "docs/library.md", "python")
    done = subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, text=True)
    assert "mill.rinse" in done.stdout, done.stderr
    assert done.returncode == 0


def test_every_command_has_an_example():
    """Those that need a clone or a store stand in `sh` blocks, which the tests of their parts run."""
    examples = "".join(block for page in PAGES for kind in ("console", "sh") for block in blocks(page, kind))
    shown = set(re.findall(r"^(?:\$ )?changegraph (\w+)", examples, re.M))
    assert set(typer.main.get_command(create_app()).commands) - shown == set()


def test_every_relation_is_explained():
    page = (ROOT / "docs/ontology.md").read_text(encoding="utf-8")
    terms = {re.sub(r"-(\w)", lambda part: part[1].upper(), relation) for relation in Relation}
    assert {term for term in terms if f"`cg:{term}`" not in page} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]+`", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")


def test_docstring_examples_hold():
    tried = 0
    for name in PACKAGES:
        package = importlib.import_module(f"changegraph.{name}")
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ">>>" in Path(importlib.util.find_spec(found.name).origin).read_text(encoding="utf-8"):
                result = doctest.testmod(importlib.import_module(found.name))
                assert result.failed == 0, found.name
                tried += result.attempted
    assert tried > 0
