"""The releases that a question names, told apart from the versions of other software."""

from collections.abc import Iterator, Sequence

from changegraph.answers.coverage import covered_releases
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.wording import Wording
from changegraph.graph.catalog import Catalog, release_order
from changegraph.language.cues import positions
from changegraph.ontology import keys, versions
from changegraph.ontology.vocabulary import NodeType

LONGEST_MAJOR = 2  # digits, as in "mill 3"


def find_releases(catalog: Catalog, wording: Wording, projects: Sequence[Condition]) -> list[Condition]:
    """Values are written as `Filters.releases` takes them. A version of one project alone names it too."""
    tokens = wording.tokens
    named = [project.values[0] for project in projects] or catalog.projects
    found = list(_by_description(catalog, wording, projects, named))
    after_project = {project.span.stop: project.span.start for project in projects}
    numbers = [
        position
        for position, token in enumerate(tokens)
        if token.shape == "version"
        or (position in after_project and token.word.isdecimal() and len(token.word) <= LONGEST_MAJOR)
    ]
    if not numbers:
        return found
    known = [key for project in named for key in catalog.keys_of_type(NodeType.RELEASE, project)]
    own = _own_versions(catalog, wording, numbers, after_project, known)
    found += _by_number(wording, own, after_project, known)
    wanted = {versions.order(tokens[position].word) for position in own}
    owners = {keys.parts_of(key).project or "" for key in known if release_order(key) in wanted}
    if len(owners) == 1 and len(named) > 1 and not projects:
        found.append(Condition(Field.PROJECT, tuple(owners), range(0), is_firm=True))
    return found


def _own_versions(
    catalog: Catalog,
    wording: Wording,
    numbers: Sequence[int],
    after_project: dict[int, int],
    known: Sequence[str],
) -> list[int]:
    majors = {release_order(key)[0][:1] for key in known}
    tokens, units = wording.tokens, positions(wording.cues["release.unit"])
    own: list[int] = []
    for position in numbers:
        token = tokens[position]
        before = tokens[position - 1].text if position else ""
        fits = versions.is_prerelease(token.word) or versions.order(token.word)[0][:1] in majors
        if position in after_project:
            is_own = fits or token.shape == "version"
        else:
            # After a name, as in "Python 3.1", it is the version of that.
            is_named = position > 1 and before[0].isupper()
            is_foreign = is_named or (before and catalog.taxonomy.lookup(before, NodeType.PLATFORM))
            is_own = fits and not is_foreign and position + 1 not in units
        if is_own:
            own.append(position)
    return own


def _by_number(
    wording: Wording, own: Sequence[int], after_project: dict[int, int], known: Sequence[str]
) -> Iterator[Condition]:
    tokens, cues = wording.tokens, wording.cues["release"]
    sides = {cue.span.stop: cue.name for cue in cues}
    starts = [after_project.get(position, position) for position in own]
    typed = [tokens[position].word.lstrip("v").removesuffix(".x") for position in own]
    if len(own) == 2 and (
        sides.get(starts[0]) == "after" or sides.get(starts[1]) == "before" or own[1] == own[0] + 1
    ):
        # "From 2.1 to 2.4" takes in 2.1, except for someone who is moving from it.
        first = typed[0] if any(cue.name == "move" for cue in cues) else _before(known, typed[0]) or ""
        yield Condition(Field.RELEASE, (f"{first}..{typed[1]}",), range(own[0], own[1] + 1))
        return
    for position, start, version in zip(own, starts, typed, strict=True):
        introducer = tokens[start - 1].word if start else ""
        if sides.get(start) == "after" and introducer != "from":
            version = f"{version}.."
        elif sides.get(start) == "before" and introducer in ("before", "than"):
            version = f"..{_before(known, version) or 0}"
        elif sides.get(start) == "before" and introducer != "to":
            version = f"..{version}"
        yield Condition(Field.RELEASE, (version,), range(position, position + 1), is_firm=introducer == "in")


def _before(known: Sequence[str], version: str) -> str | None:
    earlier = [key for key in known if release_order(key) < versions.order(version)]
    return keys.parts_of(max(earlier, key=release_order)).name if earlier else None


def _by_description(
    catalog: Catalog, wording: Wording, projects: Sequence[Condition], named: Sequence[str]
) -> Iterator[Condition]:
    """As in "the latest mill release" and "unreleased"."""
    of_projects = {position for project in projects for position in project.span}
    for cue in (*wording.cues["named-release.latest"], *wording.cues["named-release.unreleased"]):
        newest = tuple(key for project in named for key in covered_releases(catalog, project)[-1:])
        if cue.skipped <= of_projects and (values := newest if cue.name == "latest" else (cue.name,)):
            yield Condition(Field.RELEASE, values, cue.span)
