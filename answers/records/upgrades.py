"""What `upgrade` returns."""

from dataclasses import dataclass

from changegraph.answers.records.results import Result
from changegraph.ontology.records import CodeSample, Evidence
from changegraph.ontology.vocabulary import Basis, Term


class Impact(Term):
    """The sections of a report, in their order."""

    BREAKING = "breaking"
    BEHAVIOUR = "behaviour"
    DEPRECATED = "deprecated"
    REQUIREMENT = "requirement"
    OPEN_REGRESSION = "open-regression"
    FIXED_REGRESSION = "fixed-regression"


class Certainty(Term):
    CERTAIN = "certain"
    POSSIBLE = "possible"


@dataclass(frozen=True, slots=True)
class Replacement:
    old: str
    new: str
    through: tuple[str, ...] = ()  # the names that it had in between
    evidence: tuple[Evidence, ...] = ()  # one for each step
    after_target: bool = False  # only a change later than the target release says so
    basis: Basis = Basis.STATED  # inferred if any step is
    confidence: float | None = None


@dataclass(frozen=True, slots=True, order=True)
class Use:
    """A place in the user's code that names what a change affects."""

    file: str
    cell: int | None  # in a notebook, counted from 1; `line` then counts within the cell
    line: int
    certainty: Certainty
    name: str
    code: str
    fails: bool = False  # the line cannot work in the target release
    guarded: bool = False  # it would fail, but is not reached there or has its error caught


@dataclass(frozen=True, slots=True)
class UpgradeChange(Result):
    """For an open regression this is the fix that the target lacks, and `via` names the cause."""

    section: Impact = Impact.BREAKING
    replacements: tuple[Replacement, ...] = ()
    uses: tuple[Use, ...] = ()
    apis: tuple[str, ...] = ()  # what `uses` looks for
    checkable: bool = False  # whether finding none of them in code says anything
    code: tuple[CodeSample, ...] = ()
    deadline: str | None = None


@dataclass(frozen=True, slots=True)
class SkippedFile:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class Upgrade:
    project: str
    from_version: str
    to_version: str
    changes: tuple[UpgradeChange, ...] = ()  # by section, then oldest first
    notes: tuple[str, ...] = ()  # begins with `missing`
    missing: tuple[str, ...] = ()  # what the sources lack for this range
    reverted: tuple[Result, ...] = ()  # undone within the range, so not in effect
    unchecked: tuple[UpgradeChange, ...] = ()  # with `uses`: those that name no API to look for
    hidden: int = 0  # with `uses`: how many name only APIs that the code does not
    files_read: int | None = None  # None without `uses`
    skipped: tuple[SkippedFile, ...] = ()
    breaks_code: bool = (
        False  # a use fails; from notes alone, also if a breaking change certainly touches one
    )
    code_compared: bool = False  # both versions were ingested as packages
    imported: bool = False  # with `uses`: whether the code imports the project at all
    confirmed: int = 0  # how many of the names that the code uses are seen to be there in the target
    unconfirmed: tuple[str, ...] = ()  # those that neither version's code shows, nor rules out
    advisories: tuple[str, ...] = ()  # the ids of those that the range closes
    left_out: tuple[UpgradeChange, ...] = ()  # as being for other backends or hardware
