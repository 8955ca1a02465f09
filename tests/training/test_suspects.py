"""The fitting script, on small real histories."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from changegraph.answers.suspects.traits import Traits

SOAK = "def soak(grain, hours):\n    return steep(grain, hours + {})\n"


@pytest.fixture
def train(tmp_path):
    def run(*projects):
        (tmp_path / "list.txt").write_text("\n".join(projects))
        options = (
            "--clones",
            tmp_path,
            "--repositories",
            tmp_path / "list.txt",
            "--output",
            tmp_path / "out",
        )
        command = [sys.executable, "-m", "training.suspects", *options]
        return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    return run


def test_weights_are_fitted_to_named_culprits(new_clone, train, tmp_path):
    for name, blame in (("acme+mill", "Fixes: {}"), ("acme+kiln", "A regression from #7.")):
        clone = new_clone(name)
        clone.commit("Start", {"soak.py": SOAK.format(0)})
        culprit = clone.commit("Soak longer (#7)", {"soak.py": SOAK.format(9)})
        clone.commit(f"Stop on time\n\n{blame.format(culprit)}", {"soak.py": SOAK.format(1)})
    assert "2 fixes of 2 projects; the culprit is a candidate in 2" in train("acme/mill", "acme/kiln").stdout
    assert Traits(**json.loads((tmp_path / "out").read_text())["weights"]).changed > 0


@pytest.mark.parametrize(("project", "words"), [("openvswitch/ovs", "held out"), ("acme/oven", "git clone")])
def test_a_bad_list_is_refused(train, project, words):
    done = train(project)
    assert (done.returncode, words in done.stderr) == (2, True)
