"""The library that is being upgraded, as the user's code meets it."""

from dataclasses import dataclass

from changegraph.answers.upgrade.uses.comparison import Comparison
from changegraph.ontology.packages import Code, Ecosystem, Package

# Some wheels ship these by mistake, and users have their own.
_STRAYS = {"tests", "test", "docs", "examples", "scripts", "benchmarks"}


@dataclass(frozen=True, slots=True)
class Library:
    name: str
    roots: frozenset[str]  # the names that it is imported by
    version: str  # the one to go to
    ecosystem: Ecosystem | None = None  # unknown if only its notes were read
    comparison: Comparison | None = None

    @classmethod
    def of(cls, package: Package, code: Code | None, version: str) -> "Library":
        """`code` is that of the version in use."""
        is_python = package.ecosystem is Ecosystem.PYPI
        roots = code.interface.roots - _STRAYS if code and is_python else frozenset()
        own = package.name.replace("-", "_") if is_python else package.name
        return cls(package.name, roots or frozenset([own]), version, package.ecosystem)

    def owns(self, module: str) -> bool:
        """`mill/sieve` is an entry point of the npm package `mill`."""
        return module in self.roots or ("/" in module and any(module.startswith(f"{r}/") for r in self.roots))
