"""The bundled sample, built once in the user's cache."""

from collections.abc import Callable

from changegraph.errors import WorkspaceError
from changegraph.workspace.gathering import gather_sample
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout
from changegraph.workspace.manifest import pipeline_fingerprint


def prepare_sample(layout: Layout, progress: Callable[[str, int, int], None], *, vectors: bool) -> None:
    """Only a command that searches waits for the model."""
    if not _is_ready(layout, vectors=vectors):
        from changegraph.workspace.editing import editing

        with editing(layout, progress) as edit:
            edit.add(gather_sample(edit.sources))
            edit.commit(embed=vectors)


def _is_ready(layout: Layout, *, vectors: bool) -> bool:
    try:
        manifest = Generation.newest(layout).manifest
    except WorkspaceError:
        return False
    return manifest.pipeline == pipeline_fingerprint() and not (vectors and manifest.pending)
