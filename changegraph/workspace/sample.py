"""The bundled sample, built once in the user's cache."""

from collections.abc import Callable

from changegraph.errors import WorkspaceError
from changegraph.workspace import stages
from changegraph.workspace.gathering import gather_sample, sample_files
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout


def prepare_sample(layout: Layout, progress: Callable[[str, int, int], None], *, vectors: bool) -> None:
    """Only a command that searches waits for the vectors. A damaged copy is built again."""
    if _is_ready(layout, vectors=vectors):
        return
    from changegraph.workspace.editing import Edit
    from changegraph.workspace.publishing import writing
    from changegraph.workspace.reading import Reading

    with writing(layout, lambda: progress("Waiting for another writer", 0, 0), disposable=True):
        edit = Edit(layout, progress)
        edit.add(gather_sample(edit.sources))
        edit.commit(embed=vectors, reading=Reading.COMPLETE)


def _is_ready(layout: Layout, *, vectors: bool) -> bool:
    try:
        generation = Generation.newest(layout)
    except WorkspaceError:
        return False
    manifest = generation.manifest
    is_current = manifest.stages == stages.current() and not (
        vectors and (manifest.pending or manifest.rules_only)
    )
    if not is_current or generation.damage():
        return False
    stored = {source.name: source.text for source in generation.sources.of_kind("sample")}
    return stored == {name: file.read_text(encoding="utf-8") for name, file in sample_files().items()}
