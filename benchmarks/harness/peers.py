"""The programs that we are timed beside, in an environment of their own."""

import subprocess
import sys
from pathlib import Path

from benchmarks.harness.processes import CACHE

# torch goes first and alone, or txtai would choose another version of it.
INSTALLS = (("torch==2.13.0",), ("txtai>=9.14,<10", "pydriller>=2,<3"))
CONTENDERS = Path(__file__).parent.parent / "contenders"


def peers_python() -> Path:
    """The interpreter that has txtai and PyDriller. The first call installs them."""
    folder = CACHE / "peers"
    python, receipt = folder / "bin" / "python", folder / "installed"
    if not receipt.exists() or receipt.read_text() != repr(INSTALLS):
        print(f"Installing the peers into {folder}…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for requirements in INSTALLS:
            install = [python, "-m", "pip", "install", "--quiet", "--no-compile", *requirements]
            subprocess.run(install, check=True, stdout=sys.stderr)
        receipt.write_text(repr(INSTALLS))
    return python
