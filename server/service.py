"""What every route and tool shares: the knowledge base, and the bounds on using it."""

import threading

from changegraph.errors import QueryTimeoutError
from changegraph.knowledge_base import KnowledgeBase
from changegraph.records import QueryResult
from changegraph.server.lanes import Lanes
from changegraph.server.privacy import Privacy
from changegraph.server.settings import Limits


class Service:
    def __init__(self, knowledge: KnowledgeBase, limits: Limits) -> None:
        self.knowledge = knowledge
        self.limits = limits
        self.lanes = Lanes(limits)
        self.privacy = Privacy(knowledge.location)

    async def query(
        self, text: str, format: tuple[str | None, str | None], seconds: float | None = None
    ) -> QueryResult:
        """Cancelling this stops the query."""
        limits, stop = self.limits, threading.Event()
        timeout = min(seconds or limits.seconds, limits.seconds)
        try:
            return await self.lanes.queries.run(
                lambda: self.knowledge.sparql(
                    text,
                    format=format,
                    timeout=timeout,
                    most_bytes=limits.result_bytes,
                    most_memory=limits.query_memory,
                    stop=stop,
                )
            )
        except QueryTimeoutError:  # its own remedy is an option that a client does not have
            raise QueryTimeoutError(f"The query was stopped after {timeout:g} seconds. Narrow it.") from None
        finally:
            stop.set()
