"""The errors that changegraph raises. Each message names its remedy."""

from collections.abc import Sequence


class ChangegraphError(Exception):
    """The root of all errors. `exit_code` is what the command line exits with."""

    exit_code = 3


class InputError(ChangegraphError):
    """A source, an option or a query cannot be used as given."""

    exit_code = 2


class UndecodableError(InputError):
    """What was typed holds bytes that are not UTF-8."""

    def __init__(self, typed: str) -> None:
        super().__init__(
            f"{typed[:200]!a} is not valid UTF-8. Check the terminal's encoding, and type it again."
        )


class SourceError(InputError):
    """A source is missing or cannot be read."""


class QueryError(InputError):
    """A SPARQL query is malformed or not allowed."""


class FormatError(QueryError):
    """The result of a SPARQL query cannot be written in the format asked for."""


class AmbiguousKeyError(InputError):
    """What was typed names several nodes."""

    def __init__(self, typed: str, candidates: Sequence[str]) -> None:
        self.candidates = tuple(candidates)
        shown = ", ".join(self.candidates[:10]) + (", …" if len(self.candidates) > 10 else "")
        super().__init__(f"'{typed}' names {len(self.candidates)} nodes; give one of: {shown}")


class UnknownKeyError(ChangegraphError):
    """What was typed names no node."""

    exit_code = 1

    def __init__(self, typed: str, suggestions: Sequence[str] = ()) -> None:
        self.suggestions = tuple(suggestions)
        remedy = (
            f"Did you mean {' or '.join(self.suggestions)}?"
            if self.suggestions
            else "Search with `changegraph ask`, or see the keys with `changegraph list`."
        )
        super().__init__(f"Nothing is known as '{typed}'. {remedy}")


class WorkspaceError(ChangegraphError):
    """The workspace is damaged, busy, unwritable or from a newer release."""


class MissingWorkspaceError(WorkspaceError):
    """The named workspace does not exist."""

    exit_code = 2


class ModelError(ChangegraphError):
    """An embedding model cannot be loaded."""


class MissingExtraError(InputError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the extra '{extra}'. In a clone of changegraph, run: pip install '.[{extra}]'"
        )


class GitTimeoutError(ChangegraphError):
    """Reading a clone ran past its time limit."""


class QueryTimeoutError(ChangegraphError):
    """A SPARQL query ran past its time limit."""


class ClusterError(ChangegraphError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class IndexUnreachableError(ChangegraphError):
    """A package index cannot be reached, or refuses a request."""


class RemoteStoreError(ChangegraphError):
    """A triple store at a URL cannot be reached, or refuses a request."""
