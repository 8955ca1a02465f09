"""Where to keep what can be made again."""

import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    """changegraph's folder in the user's cache."""
    if chosen := os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA"):
        cache = Path(chosen)
    else:
        cache = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return cache / "changegraph"
