import json

import pytest

from changegraph import KnowledgeBase
from changegraph.errors import InputError

NOTES = """# mill changelog

See https://github.com/example/mill.

## 2.0.0

### Breaking changes

- Remove `mill.soak` and `Sack.soak`; use `mill.wet.soak` instead (#1)
- Remove the `use_steam` argument from `mill.oven.bake` (#2)
- `mill.Sieve` no longer accepts `mesh="coarse"` (#3)
- Remove the `mill.legacy` module (#4)
- Remove the `MILL_FAST_PATH` environment variable (#5)
- Remove `Hopper::fill_up` (#6)
- `strict=True` is now the default in `mill.weigh` (#7)
- Ledgers are stored in a new layout (#8)
- Remove the `grain_source` argument from `Feeder` (#9)
- Remove `Chute` from `mill.core` (#10)

### Deprecations

- Deprecate `mill.stir` (#11)
"""


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "CHANGELOG.md").write_text(NOTES)
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "CHANGELOG.md", embed=False)
    return knowledge


@pytest.fixture
def report_on(knowledge, tmp_path):
    def run(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return knowledge.upgrade("mill", "1.0", "2.0", uses=[tmp_path], **options)

    return run


def found(report):
    """As "1" for a certain use of #1, and "1?" for a possible one."""
    marks = {"certain": "", "possible": "?"}
    return " ".join(
        sorted({c.keys[0].partition("#")[2] + marks[use.certainty] for c in report.changes for use in c.uses})
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import mill as m; m.soak(a)", "1"),
        ("from mill import soak as wet", "1"),
        ("from mill import *\nsoak(a)", "1"),
        ("def f():\n    return m.soak(a)\nimport mill as m", "1"),
        ("try:\n    import mill\nexcept ImportError:\n    mill = None\nmill.soak(a)", "1"),
        ("if x:\n    import mill as m\nelse:\n    import farm as m\nm.soak(a)", "1?"),
        ("import mill as m\nimport farm as m\nm.soak(a)", ""),
        ("import mill\nmill.wet.soak(a)", ""),
        ("import farm\nfarm.soak(a); farm.wet.soak(a)", ""),
        ("from . import mill\nmill.soak(a)", ""),
        ("import mill  # mill.soak(a)\nprint('mill.soak(a)')", ""),
        ("import mill\nf'{mill.soak(a)}'", "1"),
        ("def soak(a): ...\nsoak(a)", ""),
        ("sack.soak()", "1?"),
        ("import mill as m\ndef f(m):\n    m.soak()", "1?"),
        ("import mill\ndef f(sack: mill.Sack):\n    sack.soak()", "1"),
        ("from mill import Sack\nsack = Sack()\nsack.soak()", "1"),
        ("from mill.oven import bake\nbake(use_steam=True)", "2"),
        ("from mill import oven\nrun = oven.bake\nrun(**{'use_steam': 1})", "2"),
        ("from mill.oven import bake\nbake(**options)", "2?"),
        ("from mill.oven import bake\nbake(heat=3)\nother(use_steam=True)", ""),
        ("import mill\nmill.Sieve(mesh='coarse')", "3"),
        ("import mill\nMESH = 'coarse'\ndef f():\n    mill.Sieve(mesh=MESH)", "3"),
        ("import mill\nmill.Sieve(mesh=chosen)", "3?"),
        ("import mill\nmill.Sieve(mesh='fine'); mill.Sieve()", ""),
        ("from mill.legacy.tools import crank", "4"),
        ("import os\nos.environ['MILL_FAST_PATH'] = '1'", "5"),
        ("from os import getenv\ngetenv('MILL_FAST_PATH')", "5"),
        ("import mill\nmill.weigh(a)", "7"),
        ("from mill import weigh\nweigh(a, strict=False)", ""),
        ("from mill.feed import Feeder\nclass A(Feeder):\n def f(s): super().__init__(grain_source=1)", "9"),
        ("from mill import Feeder\nFeeder(grain_source)", "9?"),
        ("import mill\nw = mill.weigh\nclass A:\n def f(s):\n  def g(): w(a)", "7"),
        ("from mill.core import Chute", "10"),
        ("from mill.extend import Chute", ""),
        ("a = a.soak\nb = c\nc = b\nb.stir()", "1?"),
    ],
)
def test_python(report_on, code, expected):
    assert found(report_on({"app.py": code})) == expected


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.rs", "let h = mill::Hopper::fill_up(3);", "6?"),
        ("a.rs", "fn f<'a>(h: &'a H) { h.fill_up(); }", "6?"),
        ("a.rs", "use mill::{wet, legacy::Crank};", "4?"),
        ("a.rs", '// Hopper::fill_up\n/* mill::soak */ let s = "\\" mill::soak";', ""),
        ("a.cpp", "hopper->fill_up(); Barrel::fill_up();", "6?"),
        ("a.cpp", "Barrel::fill_up();", ""),
        ("run.sh", "export MILL_FAST_PATH=1", "5?"),
        ("run.sh", "# MILL_FAST_PATH=1", ""),
    ],
)
def test_other_languages_are_only_ever_possible(report_on, name, code, expected):
    assert found(report_on({name: code})) == expected


def test_a_use_is_on_the_line_of_its_keyword(report_on, tmp_path):
    (change,) = report_on({"app.py": "import mill.oven\n\nmill.oven.bake(\n    use_steam=True,\n)\n"}).changes
    assert [(use.file, use.line, use.code) for use in change.uses] == [
        (str(tmp_path / "app.py"), 4, "use_steam=True,")
    ]


def test_a_notebook_is_one_module_and_survives_magics_and_a_bad_cell(report_on):
    sources = ["%pip install mill\nimport mill as m", "def (", "%%bash\nm.stir", "!ls\n%time m.soak(a)"]
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    report = report_on(
        {"a.ipynb": json.dumps({"cells": [*cells, {"cell_type": "markdown", "source": "m.stir"}]})}
    )
    assert [(use.cell, use.line) for change in report.changes for use in change.uses] == [(4, 2)]
    assert [skipped.reason[:6] for skipped in report.skipped] == ["cell 2"]


def test_files_that_do_not_parse_are_named(report_on):
    bad = {
        "a.py": "def (",
        "b.py": b"\xff\xfe\x00",
        "c.ipynb": "[]",
        "d.py": "(" * 500,
        "e.py": "a" + ".b" * 9999,
    }
    report = report_on(bad | {"f.py": "# coding: latin-1\nimport mill\nmill.soak('é')".encode("latin-1")})
    assert found(report) == "1"
    assert all(any(f"{name}: " in note for note in report.notes) for name in list(bad)[:4])


def test_code_is_never_run_and_environments_are_passed_over(report_on, tmp_path):
    use = "import mill; mill.soak()"
    files = {"env/pyvenv.cfg": "", "env/a.py": use, ".tox/a.py": use, "a.py": f"open(r'{tmp_path}/ran', 'w')"}
    report = report_on(files)
    assert (report.changes, report.files_read) == ((), 1)
    assert not (tmp_path / "ran").exists()


def test_every_change_is_shown_hidden_or_unchecked(knowledge, report_on):
    files = {"app.py": "import mill; mill.stir(); sack.soak()"}
    report, total = report_on(files), len(knowledge.upgrade("mill", "1.0", "2.0").changes)
    assert [change.keys for change in report.unchecked] == [("mill#8",)]
    assert len(report.changes) + report.hidden + len(report.unchecked) == total
    assert len(report_on(files, everything=True).changes) == total
    assert not report.breaks_code


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_path_without_code_is_an_error(knowledge, tmp_path, name):
    with pytest.raises(InputError, match="--uses"):
        knowledge.upgrade("mill", "1.0", "2.0", uses=[tmp_path / name])
