"""The benchmarks are not installed. Only their folder is made importable, not the root with its others."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_SPEC = spec_from_file_location("benchmarks", Path(__file__).parents[2] / "benchmarks" / "__init__.py")
sys.modules["benchmarks"] = module_from_spec(_SPEC)
