"""An executor on a Dask cluster. Its scheduler and workers need this release of changegraph."""

import gc
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from itertools import islice
from typing import Any
from uuid import uuid4

from changegraph.errors import ChangegraphError, ClusterError, InputError, MissingExtraError, SourceError
from changegraph.workspace import stages
from changegraph.workspace.executors import BATCHES_AHEAD, Batch, Done, Executors

CONNECTING_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60

_GLANCE_SECONDS = 5
_KEPT = "What was finished is kept"


@contextmanager
def connected(address: str) -> Iterator[Executors]:
    """Raises `ClusterError` at once if the cluster cannot do the work."""
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError("--scheduler", "cluster") from None
    # Dask deadlocks if a client that failed earlier is collected while a new one starts.
    gc.collect()
    try:
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"'{address}' is no scheduler's address ({error}). Write it as tcp://HOST:8786."
        ) from None
    except OSError as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Run `dask scheduler`, or correct --scheduler."
        ) from error
    with client:
        cluster = _Cluster(client, address)
        cluster.check_workers()
        yield Executors(cluster.run, cluster.run)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address

    def check_workers(self) -> None:
        self._wait_for_a_worker()
        with self._explained():
            found = self._client.run(release, on_error="return")
        for worker, theirs in sorted(found.items()):
            if theirs != release():
                raise _mismatch(
                    f"The worker {worker}", theirs if isinstance(theirs, str) else "another release"
                )

    def run(self, work: Callable[[Batch], Done], batches: Iterable[Batch]) -> Generator[Done, None, None]:
        """Dask gives the batches of a worker that dies to another."""
        unsent, task = iter(batches), partial(_checked, release(), work)
        sent: deque[Any] = deque()
        while True:
            with self._explained():
                room = BATCHES_AHEAD * max(sum(self._client.nthreads().values()), 1) - len(sent)
            for batch in islice(unsent, max(room, 0)):
                with self._explained():  # inside a function, Dask does not search the batch for its own kinds
                    sent.append(self._client.submit(partial(task, batch), key=f"changegraph-{uuid4()}"))
            if not sent:
                return
            done, is_input, fault = self._result(sent.popleft())
            if fault:
                raise SourceError(fault) if is_input else ClusterError(f"On a worker: {fault}")
            yield done

    def _result(self, future: Any) -> Any:
        while True:
            with self._explained(), suppress(TimeoutError):
                return future.result(timeout=_GLANCE_SECONDS)
            self._wait_for_a_worker()

    def _wait_for_a_worker(self) -> None:
        with self._explained():
            try:
                self._client.wait_for_workers(1, timeout=SECONDS_WITHOUT_WORKERS)
            except TimeoutError:
                raise ClusterError(
                    f"The scheduler at {self._address} had no worker for {SECONDS_WITHOUT_WORKERS} seconds. "
                    f"Start one with `dask worker {self._address}`, and run the command again."
                ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker as error:
            raise ClusterError(
                f"One batch killed every worker that tried it. {_KEPT}; "
                "give the workers more memory, and run the command again."
            ) from error
        except (OSError, CancelledError, ClosedClientError) as error:
            raise ClusterError(
                f"The scheduler at {self._address} was lost. {_KEPT}; run the command again."
            ) from error
        except (ImportError, AttributeError, RuntimeError) as error:  # how Dask fails to unpickle our work
            raise _mismatch("The scheduler or a worker", f"another release, or none ({error})") from error


@cache
def release() -> str:
    """What must be equal on both sides for the result to equal a local one."""
    extraction, graph = stages.current()
    return f"changegraph {version('changegraph')} (extraction {extraction}, graph {graph})"


def _checked(wanted: str, work: Callable[[Batch], Done], batch: Batch) -> tuple[Done | None, bool, str]:
    """Runs on a worker, which may have joined late. Our errors travel as text: not all can be pickled."""
    try:
        if release() != wanted:
            return (
                None,
                False,
                f"it has {release()}, and the command {wanted}. Install the same release on both.",
            )
        return work(batch), False, ""
    except ChangegraphError as error:
        return None, isinstance(error, SourceError), str(error)


def _mismatch(who: str, theirs: str) -> ClusterError:
    return ClusterError(
        f"{who} has {theirs}, and this is {release()}. Install the same release on all of them."
    )
