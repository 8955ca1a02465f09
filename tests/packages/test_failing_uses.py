import pytest

from changegraph import Basis


@pytest.fixture
def report_on(compared, tmp_path):
    def run(code, name="app.py", project="mill", **others):
        for file, text in {name: code, **{f"{stem}.py": text for stem, text in others.items()}}.items():
            (tmp_path / file).write_text(text)
        return compared.upgrade(project, "1.0", "2.0", uses=[tmp_path])

    return run


def outcome(report):
    """The worst that any use comes to."""
    uses = [use for change in report.changes for use in change.uses]
    words = {"fails" if use.fails else "guarded" if use.guarded else use.certainty for use in uses}
    assert report.breaks_code == ("fails" in words)
    return next((word for word in ("fails", "guarded", "certain", "possible") if word in words), "")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("mill.soak(a)", "fails"),
        ("mill.wet.soak(a)", ""),
        ("from mill.core import _husk", "fails"),
        ("from mill.core import COARSE", "fails"),
        ("from mill.core import FINE", ""),
        ("import mill.legacy", "fails"),
        ("from mill import glaze", "fails"),
        ("from mill import dust", ""),
        ("mill.never_was", ""),
        ("core = mill.core\ncore._husk(a)", "fails"),
        ("mill.glaze = print", ""),
        ("mill.Sack(1).tie_up()", "fails"),
        ("mill.Sack(1).fill(a)", ""),
        ("sack.tie_up()", "possible"),
        ("mill.Sack(1, lining=2)", "fails"),
        ("sack = mill.Sack(1)\nsack(1, lining=2)", ""),
        ("mill.oven.bake(a, use_steam=True)", "fails"),
        ("mill.oven.bake(a, 1, True)", "fails"),
        ("mill.oven.bake(a, 1)", ""),
        ("mill.oven.cool(a)", "fails"),
        ("mill.oven.cool(a, b); mill.oven.cool(*a); mill.oven.cool(a, **b)", ""),
        ("mill.weigh(a, 'g')", "certain"),
        ("mill.core.weigh(a)", "certain"),
        ("mill.weigh(a, 'g', False)", ""),
        ("from mill.lazy import kept", ""),
        ("from mill.lazy import lost", "fails"),
        ("from mill.murky import told", "fails"),
        ("from mill.murky import untold", "possible"),
        ("from mill.native import listed", ""),
        ("from mill.native import unlisted", "fails"),
    ],
)
def test_a_use_fails_where_the_code_says_so(report_on, code, expected):
    assert outcome(report_on(f"import mill\n{code}")) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("try:\n from mill import soak\nexcept ImportError:\n soak = None\nsoak(a)", "guarded"),
        ("try:\n from mill import soak\nexcept ModuleNotFoundError:\n pass", "fails"),
        ("try:\n import mill.legacy\nexcept ModuleNotFoundError:\n pass", "guarded"),
        ("try:\n from mill import soak\nexcept ImportError:\n raise Stop", "fails"),
        ("try:\n mill.soak()\nexcept ImportError:\n pass", "fails"),
        ("try:\n mill.soak()\nexcept (KeyError, AttributeError):\n pass", "guarded"),
        ("try:\n def f(): mill.soak()\nexcept Exception:\n pass", "fails"),
        ("try:\n from mill.wet import soak\nexcept ImportError:\n from mill import soak", "guarded"),
        ("try:\n from mill import glaze\nexcept ImportError:\n from mill import soak", "fails"),
        ("with suppress(ImportError):\n from mill import soak", "guarded"),
        ("if hasattr(mill, 'soak'):\n mill.soak()", "guarded"),
        ("if hasattr(mill, 'rinse'):\n mill.soak()", "fails"),
        ("if hasattr(sack, 'size'):\n mill.soak()", "fails"),
        ("f = mill.wet.soak if hasattr(mill, 'wet') else mill.soak", "guarded"),
        ("if Version(mill.__version__) < Version('2'):\n mill.soak()", "guarded"),
        ("if Version(mill.__version__) >= Version('1.1'):\n mill.soak()", "fails"),
        ("NEW = mill.__version__.startswith('2.')\ndef f():\n if NEW:\n  return\n mill.soak()", "guarded"),
        ("from .flags import MILL_V2\nif not MILL_V2:\n mill.soak()", "guarded"),
        ("def f(wet):\n if not wet:\n  return\n mill.soak()", "fails"),
        ("import sys\nif sys.version_info < (3, 0):\n mill.soak()", "guarded"),
        (
            "try:\n import mill\nexcept ImportError:\n mill = None\nif mill is not None:\n mill.soak()",
            "fails",
        ),
        (
            "try:\n import mill.wet\n OLD = False\nexcept ImportError:\n OLD = True\nOLD and mill.soak()",
            "guarded",
        ),
        ("from .flags import HAS_MILL\nif HAS_MILL:\n mill.soak()", "fails"),
        ("def main(args):\n if args.version:\n  return\n mill.soak()", "fails"),
        ("if TYPE_CHECKING:\n from mill import soak", "guarded"),
    ],
)
def test_only_a_guard_that_catches_it_counts(report_on, code, expected):
    assert outcome(report_on(f"import mill\n{code}")) == expected


def test_the_user_s_own_re_export_is_followed(report_on):
    report = report_on("from .compat import ovens\novens.cool(a)", compat="from mill import oven as ovens")
    assert [(use.line, use.fails) for change in report.changes for use in change.uses] == [(2, True)]


def test_the_notes_and_the_code_give_one_result(report_on):
    (change,) = report_on("from mill import soak").changes
    assert (change.keys, change.replacements[0].new) == (("mill#20",), "mill.wet.soak")
    assert change.evidence[-1].rule == "code-comparison"
    (change,) = report_on("from mill import glaze").changes
    assert (change.basis, change.uses[0].name) == (Basis.OBSERVED, "mill.glaze")


def test_a_deprecation_before_the_range_explains_what_went(report_on):
    (change,) = report_on("from mill import stir").changes
    assert (change.keys, change.section, change.releases) == (("mill#10",), "breaking", ("mill@v2.0.0",))
    assert any("previously deprecated" in evidence.quote for evidence in change.evidence)


def test_a_change_to_a_called_function_is_shown(report_on):
    assert [change.keys for change in report_on("import mill\nmill.rinse(a)").changes] == [("mill#24",)]


def test_python_names_do_not_match_in_javascript(report_on):
    assert report_on("import mill from 'mill';\nmill.soak(); sack.tie_up();", "app.js").changes == ()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import { sift, Frame } from '@'", ""),
        ("import { shake as s } from '@'", "fails"),
        ("import type { Mesh } from '@'", "fails"),
        ("export { shake } from '@'", "fails"),
        ("import all from '@'", "fails"),
        ("import '@/fine'", "fails"),
        ("import * as s from '@'; s.shake()", "fails"),
        ("import * as s from '@'; function f(s) { s.shake() }", "possible"),
        ("import * as s from '@'; if (s.shake) { s.shake() }", "guarded"),
        ("const { shake } = require('@')", "fails"),
        ("const s = require('@'); s.shake()", "fails"),
        ("const { shake } = await import('@')", "fails"),
        ("try { require('@/fine') } catch {}", "guarded"),
        ("import { shake } from 'other'; // shake from '@'", ""),
    ],
)
def test_scripts(report_on, code, expected):
    assert outcome(report_on(code.replace("'@", "'@mill/sieve"), "app.ts", "@mill/sieve")) == expected


def test_a_version_that_was_not_read_is_named(compared):
    report = compared.upgrade("mill", "1.1", "latest")
    assert (report.to_version, report.code_compared) == ("2.0.0", False)
    assert "changegraph ingest pypi:mill==1.1" in report.missing[0]
