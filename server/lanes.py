"""Runs blocking work in threads. Each kind has a lane of its own, so that a slow kind holds up no other."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from changegraph.errors import ChangegraphError
from changegraph.server.settings import Limits

T = TypeVar("T")

_DOWNLOAD_SECONDS = 600
_GRACE_SECONDS = 5  # a query or git is stopped at the time limit, and says more than we could


class BusyError(ChangegraphError):
    """Too many requests of one kind are running or waiting."""


class OverdueError(ChangegraphError):
    """A request ran past its time limit."""


class Lane:
    def __init__(self, width: int, most_waiting: int, seconds: float) -> None:
        self._places = asyncio.Semaphore(width)
        self._waiting = 0
        self._most_waiting = most_waiting
        self._seconds = seconds

    async def run(self, work: Callable[[], T]) -> T:
        """A thread cannot be stopped, so overdue work keeps its place until it ends."""
        await self._enter()
        outcome: Future[T] = Future()
        finished = asyncio.wrap_future(outcome)
        finished.add_done_callback(self._leave)
        # Unlike a pool's threads, a daemon does not hold up Ctrl-C.
        threading.Thread(target=_settle, args=(outcome, work), daemon=True).start()
        await asyncio.wait([finished], timeout=self._seconds)
        if not finished.done():
            raise OverdueError(
                f"There was no answer in {self._seconds:g} seconds. Ask for less, or use the command line."
            )
        return finished.result()

    async def _enter(self) -> None:
        busy = BusyError("The server is busy with other requests of this kind. Try again shortly.")
        if self._places.locked() and self._waiting >= self._most_waiting:
            raise busy
        self._waiting += 1
        try:
            async with asyncio.timeout(self._seconds):
                await self._places.acquire()
        except TimeoutError:
            raise busy from None
        finally:
            self._waiting -= 1

    def _leave(self, finished: asyncio.Future[T]) -> None:
        self._places.release()
        finished.exception()  # asyncio would log the error of work that nobody waits for any more


class Lanes:
    def __init__(self, limits: Limits) -> None:
        self.lookups = Lane(limits.lookups, limits.waiting, limits.seconds)
        self.histories = Lane(limits.histories, limits.waiting, limits.seconds + _GRACE_SECONDS)
        self.checks = Lane(1, limits.waiting, max(limits.seconds, _DOWNLOAD_SECONDS))
        self.queries = Lane(limits.queries, limits.waiting, limits.seconds + _GRACE_SECONDS)


def _settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:  # noqa: BLE001 - it is raised again in the task that waits
        outcome.set_exception(error)
