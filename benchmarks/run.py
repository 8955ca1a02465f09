"""Every benchmark, each in a process of its own, as Markdown.

    python -m benchmarks.run [PART...] [--documents FOLDER] [--questions FILE] [--clone PATH]

Run it from the repository's root, on an idle Linux or macOS machine. The first run installs the peers into
an environment of their own, in the user's cache folder. `python -m benchmarks.PART --help` gives a method.
"""

import argparse
import os
import platform
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from benchmarks.harness.processes import environment

# Each part, with the options that it is handed.
PARTS = {
    "commands": ("documents", "questions", "rounds"),
    "growth": ("documents", "rounds"),
    "warm": ("documents", "questions", "keep"),
    "history": ("clone",),
    "store": ("rounds",),
    "uses": (),
    "packages": (),
    "serving": (),
    "crashes": (),
    "stages": (),
}


def arguments_for(part: str, given: argparse.Namespace) -> list[str]:
    if part == "uses":
        return [str(given.code)]
    if part == "stages":
        return [str(given.labelled)]
    return [f"--{name}={value}" for name in PARTS[part] if (value := getattr(given, name))]


def parsed(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--documents", type=Path, help="a folder of documents; default: the bundled sample")
    parser.add_argument("--questions", type=Path, help='JSON lines, each with a "question" on the documents')
    parser.add_argument("--clone", type=Path, help="a git repository, for `history`")
    parser.add_argument("--rounds", type=int, help="of the slow timings in `commands` and `growth`")
    parser.add_argument("--keep", type=Path, help="where `warm` builds its large workspace, or finds it")
    parser.add_argument("--labelled", type=Path, help="the labelled sets; `stages` runs only with them")
    parser.add_argument(
        "--code",
        type=Path,
        default=Path(sysconfig.get_path("purelib")) / "networkx",
        help="a folder of Python code, for `uses`; default: the installed NetworkX",
    )
    given = parser.parse_args(arguments)
    if unknown := [part for part in given.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    if "stages" in given.parts and not given.labelled:
        parser.error("stages needs --labelled")
    given.parts = given.parts or [part for part in PARTS if part != "stages" or given.labelled]
    return given


def main() -> int:
    given = parsed(sys.argv[1:])
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}; load {os.getloadavg()[0]:.1f} at the start.")
    failed = False
    for part in given.parts:
        print(f"\n## {part}\n", flush=True)
        start = time.monotonic()
        command = [sys.executable, "-m", f"benchmarks.{part}", *arguments_for(part, given)]
        code = subprocess.run(command, env=environment(), check=False).returncode
        print(f"\n{'**Failed** after' if code else 'Took'} {time.monotonic() - start:.0f} s.")
        failed |= bool(code)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
