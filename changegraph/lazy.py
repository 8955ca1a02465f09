"""Names that a module hands out without importing them until they are asked for."""

from collections.abc import Collection, Iterable
from importlib import import_module
from typing import Any


def exported(module: str, name: str, names: Collection[str], homes: Iterable[str]) -> Any:
    """For a module's `__getattr__`. The `homes` load in their order, until one has the name."""
    if name not in names:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    loaded = (import_module(f"changegraph.{home}") for home in homes)
    return next(getattr(home, name) for home in loaded if hasattr(home, name))
