"""What `check` returns."""

from dataclasses import dataclass

from changegraph.answers.records.upgrades import Upgrade, UpgradeChange, Use
from changegraph.ontology.vocabulary import Term


class Verdict(Term):
    """The worst first."""

    BREAKS = "breaks"
    UNKNOWN = "unknown"
    REVIEW = "review"
    CLEAR = "clear"


@dataclass(frozen=True, slots=True)
class Ignored:
    reason: str
    use: Use | None = None  # None where the whole package is ignored


@dataclass(frozen=True, slots=True)
class PackageCheck:
    name: str
    from_: str | None  # "from" in JSON; None where the lock file gives no version
    to: str | None
    verdict: Verdict
    highest_safe: str | None = None  # the highest version, up to `to`, at which no use fails
    report: Upgrade | None = None
    reasons: tuple[str, ...] = ()  # for the verdict, the weightiest first
    ecosystem: str = ""
    lock_file: str = ""
    regressions: tuple[UpgradeChange, ...] = ()  # of `to`, each as the later change that fixes it
    yanked: str | None = None  # the index's reason, which may be empty
    unmet_runtime: str | None = None  # the Python or Node.js that `to` needs, if the project allows an older
    advisories: tuple[str, ...] = ()
    ignored: tuple[Ignored, ...] = ()

    @property
    def is_doubtful(self) -> bool:
        """What `--strict` fails on."""
        return self.verdict is not Verdict.CLEAR and not any(each.use is None for each in self.ignored)


@dataclass(frozen=True, slots=True)
class Check:
    packages: tuple[PackageCheck, ...] = ()  # the worst first
    notes: tuple[str, ...] = ()
    base: str | None = None  # the commit that the lock files were compared with

    @property
    def breaks(self) -> bool:
        return any(package.verdict is Verdict.BREAKS for package in self.packages)
