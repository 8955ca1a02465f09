"""The child process of `run_query`. For each line of JSON it writes a line of JSON, then the result."""

import faulthandler
import json
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

from changegraph.errors import QueryError, WorkspaceError
from changegraph.graph.records import QueryResult
from changegraph.graph.sparql import formats
from changegraph.graph.sparql.children import IDLE_SECONDS
from changegraph.graph.sparql.guard import check_query, normalised, review_query, syntax_error
from changegraph.graph.store import damaged, open_store
from changegraph.ontology.terms import PREFIXES

_GRACE_SECONDS = 5
_PARSER_DEPTH = 20_000  # rdflib's parser takes a dozen frames for each triple pattern


def answer(folder: Path, query: str, format: str | list[str | None] | None, most_bytes: int) -> QueryResult:
    query = normalised(query)
    form, warnings = review_query(query)
    name, media_type = formats.choose(form, format)
    store = open_store(folder)
    try:
        text = formats.write(store.query(query, prefixes=PREFIXES), media_type, most_bytes)
    except SyntaxError as error:
        raise syntax_error(query, error) from error
    except (OSError, RuntimeError) as error:
        if isinstance(error, OSError) or "corruption" in str(error).lower():
            raise damaged(error) from error
        raise QueryError(f"The query cannot be run: {' '.join(str(error).split())}. Mend it.") from error
    return QueryResult(form, name, media_type, text, warnings)


def _limit_memory(most_memory: int | None) -> None:
    """Sorting a cross product takes hundreds of megabytes a second, so the timeout would come too late."""
    if sys.platform == "linux":
        import resource

        wanted = most_memory or os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        present, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or wanted < present:
            resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Oxigraph aborts when it gets no more


def _reply_to(request: dict[str, Any]) -> None:
    # For a parent that hangs. The watchdog is a C thread, so it needs no GIL.
    faulthandler.dump_traceback_later(request["timeout"] + _GRACE_SECONDS, exit=True)
    _limit_memory(request["most_memory"])
    header: dict[str, object]
    try:
        result = answer(Path(request["folder"]), request["query"], request["format"], request["most_bytes"])
    except (QueryError, WorkspaceError) as error:
        header, text = {"error": type(error).__name__, "message": str(error)}, b""
    else:
        header = {"form": result.form, "format": result.format, "media_type": result.media_type}
        header["warnings"] = result.warnings
        text = result.text.encode()
    sys.stdout.buffer.writelines((json.dumps(header | {"bytes": len(text)}).encode(), b"\n", text))
    sys.stdout.buffer.flush()


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent ends, even by SIGKILL, and a running query then ends too."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def main() -> None:
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    sys.setrecursionlimit(_PARSER_DEPTH)
    check_query("ASK {}")  # a spare child loads the parser before it is needed
    while True:
        faulthandler.dump_traceback_later(IDLE_SECONDS, exit=True)
        _reply_to(json.loads(requests.get()))


if __name__ == "__main__":
    main()
