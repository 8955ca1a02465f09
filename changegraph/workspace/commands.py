"""The commands that write. Each either publishes a generation or leaves the workspace as it was."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from changegraph.embeddings.encoders import load_encoder
from changegraph.errors import InputError, UndecodableError, UnknownKeyError
from changegraph.graph.catalog import Catalog
from changegraph.graph.lookup import find, find_one
from changegraph.graph.selection import checked_date
from changegraph.ingest.gathered import Options, Progress
from changegraph.ontology import keys
from changegraph.ontology.claims import Correction
from changegraph.ontology.vocabulary import NodeType, Relation, can_relate
from changegraph.workspace.editing import editing
from changegraph.workspace.executors import Executors
from changegraph.workspace.gathering import gather, gather_sample, matching_names
from changegraph.workspace.generation import Generation, require_workspace
from changegraph.workspace.location import Layout
from changegraph.workspace.reading import Reading
from changegraph.workspace.reports import Update
from changegraph.workspace.stored_sources import listed_name


def ingest(
    layout: Layout,
    named: Sequence[str],
    options: Options,
    progress: Progress,
    *,
    embed: bool,
    model: str | None,
    sample: bool,
    rules_only: bool,
    scheduler: str | None = None,
) -> Update:
    if not named and not sample:
        raise InputError("Name a file or folder to ingest, or try `changegraph ingest --sample`.")
    if options.project is not None and not options.project.strip():
        raise InputError("The project's name is empty. Give one, or leave out --project.")
    _check_decoded(options.project or "", *options.revs)
    options = replace(options, since=options.since and checked_date(options.since))
    model = _usable_model(model)
    with _executors(scheduler) as executors, editing(layout, progress) as edit:
        if sample:
            edit.add(gather_sample(edit.sources))
        for name in named:
            edit.add(gather(name, layout, edit.sources, options, progress))
        return edit.commit(
            embed=embed,
            reading=Reading.asked(embed=embed, rules_only=rules_only),
            model=model,
            executors=executors,
        )


def forget(layout: Layout, named: Sequence[str], progress: Progress) -> Update:
    require_workspace(layout)
    with editing(layout, progress) as edit:
        known = sorted(set(map(listed_name, edit.sources.values())))
        forgotten = {name for typed in named for name in matching_names(typed, layout.base, known)}
        edit.remove([name for name, source in edit.sources.items() if listed_name(source) in forgotten])
        return edit.commit(embed=False)


def rebuild(
    layout: Layout, progress: Progress, *, embed: bool, model: str | None, rules_only: bool
) -> Update:
    require_workspace(layout)
    model = _usable_model(model)
    with editing(layout, progress) as edit:
        reading = Reading.asked(embed=embed, rules_only=rules_only)
        return edit.commit(embed=embed, reading=reading, model=model, force=True)


def correct(
    layout: Layout, typed: tuple[str, str, str], reason: str, progress: Progress, *, denies: bool
) -> Update:
    if not reason.strip():
        raise InputError("The reason is empty. Say why, so that the edge has something to show.")
    _check_decoded(*typed, reason)
    generation = Generation.newest(layout)
    catalog, relation = generation.catalog, Relation.named(typed[1])
    (subject, subject_type), (target, target_type) = _end(catalog, typed[0]), _end(catalog, typed[2])
    if subject == target or not can_relate(subject_type, relation, target_type):
        raise InputError(
            f"{subject} ({subject_type}) cannot have the relation {relation} to {target} ({target_type}). "
            "The subject is the newer or acting change."
        )
    if denies and all(edge.object != target for edge in catalog.edges_from([subject], [relation])):
        raise InputError(
            f"There is no edge {subject} {relation} {target}. `changegraph show` lists a node's edges."
        )
    with editing(layout, progress) as edit:
        edit.correct(Correction(denies, subject, relation, target, reason))
        return edit.commit(embed=False)


def _executors(scheduler: str | None) -> AbstractContextManager[Executors]:
    if scheduler is None:
        return nullcontext(Executors())
    if not scheduler.strip():
        raise InputError("The scheduler's address is empty. Give one, or leave out --scheduler.")
    from changegraph.workspace.cluster import connected

    return connected(scheduler)


def _check_decoded(*typed: str) -> None:
    for words in typed:
        try:
            words.encode()
        except UnicodeEncodeError:
            raise UndecodableError(words) from None


def _end(catalog: Catalog, typed: str) -> tuple[str, NodeType]:
    """A full key may name a node that no source mentions."""
    if not find(catalog, typed) and (parts := keys.parse(typed)):
        return typed, parts.type
    try:
        key = find_one(catalog, typed)
    except UnknownKeyError as error:
        raise InputError(str(error)) from error
    node = catalog.get(key)
    return key, node.type if node else keys.parts_of(key).type


def _usable_model(model: str | None) -> str | None:
    """A model that the user names must load before the workspace takes it on."""
    if model is None:
        return None
    folder = Path(model).expanduser()
    model = str(folder.resolve()) if folder.is_dir() else model
    load_encoder(model)
    return model
