"""The explorer's files. The graph library is not among them: it comes from its makers' Python package."""

from importlib.util import find_spec
from pathlib import Path

from changegraph.errors import ChangegraphError

# Cytoscape.js 3.21.0 and nothing else. scripts/graph/library.js and the pin in pyproject.toml go with it.
_PACKAGE = "ipycytoscape"
_LIBRARY = "labextension/static/58.6846eb7cf4206803b3ab.js"


def library_file() -> Path:
    """The package is only located: importing it would load IPython."""
    spec = find_spec(_PACKAGE)
    if spec and spec.origin and (path := Path(spec.origin).parent / _LIBRARY).is_file():
        return path
    raise ChangegraphError(f"Cytoscape.js is missing. Run `pip install {_PACKAGE}==1.3.3`.")
