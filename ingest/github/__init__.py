"""Releases, pull requests and issues, from GitHub's API or from files that gh saved. See docs/github.md."""

from collections.abc import Mapping
from pathlib import Path

from changegraph.ingest.gathered import Gathered, Options, Progress
from changegraph.ontology.sources import Source

__all__ = ["gather_github"]


def gather_github(
    repository: str, stored: Mapping[str, Source], options: Options, downloads: Path, progress: Progress
) -> Gathered:
    """Fetch what is new in `OWNER/REPO`. A fault after the first reply gives a partial result and a warning.

    Each page is kept in `downloads` as it arrives, so that an interrupted fetch resumes.
    """
    from changegraph.ingest.github.fetching import fetch

    return fetch(repository, stored, options, downloads, progress)
