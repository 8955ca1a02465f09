"""Whether one reference in code is a use of one target, and how sure that is."""

from dataclasses import replace

from changegraph.answers.records.upgrades import Certainty
from changegraph.answers.upgrade.uses.library import Library
from changegraph.answers.upgrade.uses.records import Name, Origin, Reference, Target

CERTAIN, POSSIBLE = Certainty.CERTAIN, Certainty.POSSIBLE


def match(
    target: Target, reference: Reference, library: Library, *, imports_project: bool
) -> tuple[Certainty, int] | None:
    """The certainty and the line. `imports_project` speaks of the file that the reference is in."""
    first, packages = reference.name[0], library.roots
    if library.owns(first) and (first not in packages or reference.name[1:2] == ("default",)):
        # Notes write `mill.soak` for a member of the default export too.
        packages |= {first}
        reference = replace(reference, name=tuple(part for part in reference.name if part != "default"))
    if any(
        len(new) > 1 and _starts(reference.name, new) and not _starts(target.name, new)
        for new in target.spared
    ):
        return None
    if reference.origin in Origin.resolved():
        by_name = _imported(target, reference, packages)
    elif reference.origin is Origin.ATTRIBUTE:
        by_name = _attribute(target, reference, packages, imports_project=imports_project)
        if by_name and library.comparison and len(target.name) == 1 and not _is_distinctive(target.name[0]):
            return None  # the real API would have given it an owner
    elif reference.origin is Origin.TOKEN:
        by_name = _token(target, reference.name)
    else:
        is_same = reference.name == target.name and _is_distinctive(target.name[0])
        by_name = (CERTAIN if reference.origin is Origin.ENVIRONMENT else POSSIBLE) if is_same else None
    by_call = _call(target, reference, library) if by_name else None
    if not by_call:
        return None
    is_certain = (
        by_name is by_call[0] is CERTAIN and target.is_sure and reference.origin is not Origin.GUESSED
    )
    return CERTAIN if is_certain else POSSIBLE, by_call[1]


def _imported(target: Target, reference: Reference, packages: frozenset[str]) -> Certainty | None:
    wanted, name = target.name, reference.name
    if name[-2:] == wanted[-1:] * 2 != wanted[-2:]:  # `sift.sift`, which the notes call `sift`
        name = name[:-1]
    takes_members = target.is_retired and target.keyword is None
    is_same = _starts(name, wanted) if takes_members else name == wanted
    if wanted and is_same and (wanted[0] in packages or (target.is_retired and len(wanted) > 1)):
        # Importing what still exists does no harm; the calls are what count.
        return CERTAIN if target.is_retired or not reference.is_import else None
    if name[0] not in packages or (reference.is_import and not target.is_retired):
        return None
    if not wanted:
        return CERTAIN if _is_distinctive(target.keyword or "") else POSSIBLE
    if wanted[0] in packages:
        is_inside = _starts(name, wanted[:-1]) and name[-1] == wanted[-1]
        return (
            POSSIBLE
            if is_inside and (target.is_method or not target.is_retired) and len(wanted) > 2
            else None
        )
    if name[-len(wanted) :] == wanted or (takes_members and _holds(name, wanted)):
        is_plain = len(wanted) == 1 and not _is_distinctive(wanted[0]) and target.keyword is None
        return POSSIBLE if is_plain else CERTAIN
    # A member of a subclass, or of a value that the project made.
    is_member = _names_member(wanted) and name[-1] == wanted[-1] and _names_member(name)
    return POSSIBLE if is_member and not reference.is_import else None


def _attribute(
    target: Target, reference: Reference, packages: frozenset[str], *, imports_project: bool
) -> Certainty | None:
    wanted = target.name
    if not wanted:
        return POSSIBLE if imports_project and _is_distinctive(target.keyword or "") else None
    if wanted[-1] not in (reference.name if target.is_retired else reference.name[-1:]):
        return None
    if _names_member(wanted) or (target.is_method and wanted[0] in packages and _is_distinctive(wanted[-1])):
        return POSSIBLE
    return POSSIBLE if len(wanted) == 1 and (imports_project or _is_distinctive(wanted[0])) else None


def _token(target: Target, name: Name) -> Certainty | None:
    wanted = target.name
    if target.keyword and not target.is_default:
        return POSSIBLE if name[-1] == target.keyword and _is_distinctive(target.keyword) else None
    if len(wanted) == 1:
        return POSSIBLE if wanted[0] in name and (len(name) > 1 or _is_distinctive(wanted[0])) else None
    is_shortened = wanted[-len(name) :] == name and (len(name) > 1 or _is_distinctive(name[0]))
    return POSSIBLE if _holds(name, wanted) or is_shortened else None


def _call(target: Target, reference: Reference, library: Library) -> tuple[Certainty, int] | None:
    """What the arguments add, where the change concerns one of them."""
    call, here = reference.call, reference.line
    if target.keyword is None or reference.origin is Origin.TOKEN:
        return CERTAIN, here
    if call is None:
        return None
    passed = call.keywords.get(target.keyword)
    comparison = library.comparison
    is_placed = comparison.passes_by_position(reference, target.keyword) if comparison else None
    if target.is_default:
        may_pass = call.is_open or call.is_spread or (is_placed is None and len(call.positional) > 1)
        is_passed = passed or is_placed or (is_placed is None and target.keyword in call.positional)
        return None if is_passed else (POSSIBLE if may_pass else CERTAIN, here)
    if is_placed and target.value is None:
        return CERTAIN, here
    if target.is_positional:
        return (POSSIBLE, here) if len(call.positional) > 1 and not passed else None
    if passed:
        value, line = passed
        if target.value is None or value == target.value:
            return CERTAIN, line
        return (POSSIBLE, line) if value is None else None
    return (POSSIBLE, here) if target.name and (call.is_open or target.keyword in call.positional) else None


def _starts(name: Name, start: Name) -> bool:
    return name[: len(start)] == start


def _holds(name: Name, part: Name) -> bool:
    return any(name[index : index + len(part)] == part for index in range(len(name)))


def _names_member(name: Name) -> bool:
    return len(name) > 1 and name[-2].lstrip("_")[:1].isupper()


def _is_distinctive(word: str) -> bool:
    """Made of several words, and so unlikely to name something else too."""
    return (
        "_" in word.strip("_")
        or word.startswith("--")
        or (not word.isupper() and word[1:] != word[1:].lower())
    )
