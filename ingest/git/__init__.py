"""A git repository becomes sources: one for each commit, and one for the repository itself."""

from changegraph.ingest.git.gathering import gather_repository

__all__ = ["gather_repository"]
