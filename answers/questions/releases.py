"""The releases that a question names, told apart from the versions of other software."""

from collections.abc import Sequence

from changegraph.answers.coverage import covered_releases
from changegraph.answers.questions.conditions import Condition, Field
from changegraph.answers.questions.wording import Token, find_cues, positions
from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys, versions
from changegraph.ontology.vocabulary import NodeType


def find_releases(
    catalog: Catalog, tokens: Sequence[Token], projects: Sequence[Condition]
) -> list[Condition]:
    """Values are written as `Filters.releases` takes them."""
    named = [project.values[0] for project in projects] or catalog.projects
    cues = find_cues("release", tokens)
    found = list(_by_description(catalog, tokens, projects, named))
    own = _own_versions(catalog, tokens, projects, named)
    project_start = {project.span.stop: project.span.start for project in projects}
    sides = {cue.span.stop: cue.name for cue in cues}
    side = [sides.get(project_start.get(position, position)) for position in own]
    typed = [tokens[position].word.lstrip("v").removesuffix(".x") for position in own]
    if len(own) == 2 and (side[0] == "after" or side[1] == "before" or own[1] == own[0] + 1):
        # "From 2.1 to 2.4" takes in 2.1, except for someone who is moving from it.
        is_move = any(cue.name == "move" for cue in cues)
        start = typed[0] if is_move else _before(catalog, named, typed[0]) or ""
        return [Condition(Field.RELEASE, (f"{start}..{typed[1]}",), range(own[0], own[1] + 1))]
    for position, version, end in zip(own, typed, side, strict=True):
        introducer = tokens[project_start.get(position, position) - 1].word
        if end == "after" and introducer != "from":
            version = f"{version}.."
        elif end == "before" and introducer in ("before", "than"):
            version = f"..{_before(catalog, named, version) or 0}"
        elif end == "before" and introducer != "to":
            version = f"..{version}"
        span = range(position, position + 1)
        found.append(Condition(Field.RELEASE, (version,), span, is_firm=introducer == "in"))
    return found


def _own_versions(
    catalog: Catalog, tokens: Sequence[Token], projects: Sequence[Condition], named: Sequence[str]
) -> list[int]:
    after_project = {project.span.stop for project in projects}
    plain = {-1} | positions(find_cues("filler", tokens)) | positions(find_cues("release", tokens))
    plain |= {
        position for position, token in enumerate(tokens) if token.word in ("release", "version", "new")
    }
    own: list[int] = []
    for position, token in enumerate(tokens):
        is_major = token.word.isdecimal() and len(token.word) <= 2 and position in after_project
        if token.shape != "version" and not is_major:
            continue
        majors = {
            release_order(key)[0][0]
            for project in named
            for key in catalog.keys_of_type(NodeType.RELEASE, project)
        }
        is_measure = position + 1 in positions(find_cues("release", tokens, "unit"))
        is_foreign = position > 0 and catalog.taxonomy.lookup(tokens[position - 1].text, NodeType.PLATFORM)
        fits = versions.is_prerelease(token.word) or versions.order(token.word)[0][0] in majors
        is_known = position - 1 in plain or position - 1 in own or tokens[position - 1].text.islower()
        if (position in after_project and not is_major) or (
            fits and not is_measure and not is_foreign and (is_known or is_major)
        ):
            own.append(position)
    return own


def _before(catalog: Catalog, projects: Sequence[str], version: str) -> str | None:
    known = (key for project in projects for key in catalog.keys_of_type(NodeType.RELEASE, project))
    earlier = [key for key in known if release_order(key) < versions.order(version)]
    return keys.parts_of(max(earlier, key=release_order)).name if earlier else None


def _by_description(
    catalog: Catalog, tokens: Sequence[Token], projects: Sequence[Condition], named: Sequence[str]
) -> list[Condition]:
    """ "The latest mill release", "unreleased"."""
    skipped = {position for project in projects for position in project.span}
    kept = [position for position in range(len(tokens)) if position not in skipped]
    found = []
    for cue in find_cues("release", [tokens[position] for position in kept], "latest", "unreleased"):
        newest = tuple(key for project in named for key in covered_releases(catalog, project)[-1:])
        if values := newest if cue.name == "latest" else (cue.name,):
            found.append(Condition(Field.RELEASE, values, range(kept[cue.span[0]], kept[cue.span[-1]] + 1)))
    return found
