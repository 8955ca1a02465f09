"""Runs a query in a child process, because Oxigraph has no timeout and ignores Ctrl-C."""

import threading
import time
from pathlib import Path

from changegraph.errors import ChangegraphError, FormatError, QueryError, QueryTimeoutError, WorkspaceError
from changegraph.graph.records import QueryResult
from changegraph.graph.sparql.children import borrowed

MOST_BYTES = 256 * 1024 * 1024

_LONGEST_WAIT = 7 * 24 * 3600  # operating systems refuse much longer ones
_ERRORS = {error.__name__: error for error in (FormatError, QueryError, WorkspaceError)}


def run_query(
    store_folder: Path,
    query: str,
    *,
    format: str | tuple[str | None, str | None] | None = None,
    timeout: float = 30.0,
    most_bytes: int = MOST_BYTES,
    most_memory: int | None = None,
    stop: threading.Event | None = None,
) -> QueryResult:
    """Check and run a query. It is safe to call from several threads.

    Without a format, SELECT and ASK give json, and CONSTRUCT and DESCRIBE turtle. Raises `QueryError` for a
    query that is malformed, not allowed or too large in its result, and `QueryTimeoutError` after `timeout`
    seconds, which cover the check too. On Linux the child gets `most_memory` bytes, or half the machine's.
    Setting `stop` ends the query as the timeout does.
    """
    if not timeout > 0:
        raise QueryError(f"The timeout is {timeout:g}. Give a number of seconds above 0.")
    timeout = min(timeout, _LONGEST_WAIT)
    request = {
        "folder": str(store_folder.absolute()),
        "query": query,
        "format": format,
        "timeout": timeout,
        "most_bytes": most_bytes,
        "most_memory": most_memory,
    }
    deadline, stop = time.monotonic() + timeout, stop or threading.Event()
    with borrowed(most_memory) as child:
        if not (reply := child.ask(request, deadline, stop)):
            if stop.is_set():
                raise QueryTimeoutError("The query was stopped on request.")
            if time.monotonic() >= deadline:
                raise QueryTimeoutError(
                    f"The query was stopped after {timeout:g} seconds. Narrow it, or raise --timeout."
                )
            raise _crash(child.last_words())
    header, text = reply
    if "error" in header:
        raise _ERRORS[header["error"]](header["message"])
    warnings = tuple(header.pop("warnings"))
    return QueryResult(**header, text=text.decode(), warnings=warnings)


def _crash(complaints: str) -> ChangegraphError:
    if "memory allocation" in complaints or "MemoryError" in complaints:
        return QueryError(
            "The query needs too much memory. Join its patterns on a variable, or sort fewer rows."
        )
    last_line = complaints.rpartition("\n")[2][:200]
    return ChangegraphError(f"The query engine stopped ({last_line}). Narrow the query.")
