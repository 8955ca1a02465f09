"""The training scripts are not installed. Only their folder is made importable, not the whole root."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_SPEC = spec_from_file_location("training", Path(__file__).parents[2] / "training" / "__init__.py")
sys.modules["training"] = module_from_spec(_SPEC)
