"""Runs a query in a child process, because Oxigraph has no timeout and ignores Ctrl-C."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from changegraph.errors import ChangegraphError, FormatError, QueryError, QueryTimeoutError, WorkspaceError
from changegraph.ontology.results import QueryResult

MOST_BYTES = 256 * 1024 * 1024

_LONGEST_WAIT = 7 * 24 * 3600  # operating systems refuse much longer ones
_GLANCE_SECONDS = 0.1
_ERRORS = {error.__name__: error for error in (FormatError, QueryError, WorkspaceError)}
# -P keeps the user's current folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", "changegraph.graph.sparql.worker")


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
        "folder": str(store_folder),
        "query": query,
        "format": format,
        "timeout": timeout,
        "most_bytes": most_bytes,
        "most_memory": most_memory,
    }
    child = _run_worker(json.dumps(request).encode(), timeout, stop or threading.Event())
    if child.returncode:
        if b"memory allocation" in child.stderr or b"MemoryError" in child.stderr:
            raise QueryError(
                "The query needs too much memory. Join its patterns on a variable, or sort fewer rows."
            )
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        raise ChangegraphError(
            f"The query engine stopped ({last_words or f'status {child.returncode}'}). Narrow the query."
        )
    first_line, _, text = child.stdout.partition(b"\n")
    header = json.loads(first_line)
    if "error" in header:
        raise _ERRORS[header["error"]](header["message"])
    return QueryResult(**header, text=text.decode())


def _run_worker(request: bytes, timeout: float, stop: threading.Event) -> subprocess.CompletedProcess[bytes]:
    deadline = time.monotonic() + timeout
    # A file, because `communicate` forgets unsent input when it is called again.
    with tempfile.TemporaryFile() as given:
        given.write(request)
        given.seek(0)
        child = subprocess.Popen(_COMMAND, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    with child:
        try:
            while not stop.is_set() and (left := deadline - time.monotonic()) > 0:
                with suppress(subprocess.TimeoutExpired):
                    output, complaints = child.communicate(timeout=min(left, _GLANCE_SECONDS))
                    return subprocess.CompletedProcess(_COMMAND, child.returncode, output, complaints)
        finally:
            child.kill()  # on Ctrl-C too
    if stop.is_set():
        raise QueryTimeoutError("The query was stopped on request.")
    raise QueryTimeoutError(
        f"The query was stopped after {timeout:g} seconds. Narrow it, or raise --timeout."
    )
