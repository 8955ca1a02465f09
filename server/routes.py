"""The JSON API: one route for each reading command, which replies what its `--json` prints."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from changegraph.ontology.claims import Explanation
from changegraph.records import (
    Answer,
    Backport,
    EdgeList,
    Example,
    Neighbourhood,
    NodeList,
    Overview,
    ReleaseHistory,
    SourceSummary,
    Stats,
    Suspects,
    Trace,
    Upgrade,
)
from changegraph.server import parameters
from changegraph.server.lanes import Lane
from changegraph.server.service import Service

router = APIRouter(prefix="/api")


@dataclass(frozen=True, slots=True)
class SourceList:
    total: int
    sources: tuple[SourceSummary, ...]
    rules_only: bool


@dataclass(frozen=True, slots=True)
class ExplanationList:
    passages: tuple[Explanation, ...]


@dataclass(frozen=True, slots=True)
class ExampleList:
    examples: tuple[Example, ...]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


async def _reply(service: Service, work: Callable[[], object], lane: Lane | None = None) -> Response:
    """A large record is slow to write out, so that is done in the lane too."""
    text = await (lane or service.lanes.lookups).run(lambda: json.dumps(service.privacy.record(work())))
    return Response(text, media_type="application/json")


@router.get("/ask", response_model=Answer)
async def ask(given: Annotated[parameters.Asking, Query()], service: Served) -> Response:
    """Answer a question in words, with quotes. `results` is empty when the sources hold no answer."""
    return await _reply(
        service,
        lambda: service.knowledge.ask(
            given.question, filters=given.filters(), limit=given.limit, as_of=given.as_of
        ),
    )


@router.get("/trace", response_model=Trace)
async def trace(given: Annotated[parameters.Tracing, Query()], service: Served) -> Response:
    """Follow a fix chain or a thread of work, oldest first."""
    return await _reply(
        service, lambda: service.knowledge.trace(given.topic, depth=given.depth, as_of=given.as_of)
    )


@router.get("/show", response_model=Overview)
async def show(given: Annotated[parameters.Showing, Query()], service: Served) -> Response:
    """A change, an API's timeline, what bears on a card, or a release."""
    return await _reply(service, lambda: service.knowledge.show(given.key, as_of=given.as_of))


@router.get("/releases", response_model=ReleaseHistory)
async def releases(given: Annotated[parameters.ListingReleases, Query()], service: Served) -> Response:
    """A project's releases, with their breaking changes, their regressions and what fixed those."""
    return await _reply(service, lambda: service.knowledge.releases(given.project, as_of=given.as_of))


@router.get("/neighbourhood", response_model=Neighbourhood)
async def neighbourhood(given: Annotated[parameters.Surrounding, Query()], service: Served) -> Response:
    """The nodes around some keys, and the edges among them."""
    return await _reply(
        service,
        lambda: service.knowledge.neighbourhood(
            *given.key, depth=given.depth, limit=given.limit, fan=given.fan, as_of=given.as_of
        ),
    )


@router.get("/list", response_model=NodeList, name="list")
async def list_nodes(given: Annotated[parameters.ListingNodes, Query()], service: Served) -> Response:
    """Nodes, of every type unless filtered."""
    return await _reply(
        service,
        lambda: service.knowledge.list(
            types=given.type, filters=given.filters(), limit=given.limit, as_of=given.as_of
        ),
    )


@router.get("/edges", response_model=EdgeList)
async def edges(given: Annotated[parameters.ListingEdges, Query()], service: Served) -> Response:
    """Edges, each with its sentence."""
    return await _reply(
        service,
        lambda: service.knowledge.edges(relations=given.relation, limit=given.limit, as_of=given.as_of),
    )


@router.get("/upgrade", response_model=Upgrade)
async def upgrade(given: Annotated[parameters.Upgrading, Query()], service: Served) -> Response:
    """What breaks, changes or is deprecated between two versions. The server reads nobody's code."""
    return await _reply(
        service,
        lambda: service.knowledge.upgrade(
            given.project,
            given.from_version,
            given.to_version,
            backends=given.backend,
            hardware=given.hardware,
        ),
    )


@router.get("/backport", response_model=Backport)
async def backport(given: Annotated[parameters.Backporting, Query()], service: Served) -> Response:
    """What must travel with some changes to another branch."""
    return await _reply(
        service,
        lambda: service.knowledge.backport(
            *given.key,
            onto=given.onto,
            as_of=given.as_of,
            project=given.project,
            limit=given.limit,
            timeout=service.limits.seconds,
        ),
        service.lanes.histories,
    )


@router.get("/audit", response_model=Backport)
async def audit(given: Annotated[parameters.Auditing, Query()], service: Served) -> Response:
    """The known fixes that a branch lacks, under `required`. It needs the clone."""
    return await _reply(
        service,
        lambda: service.knowledge.audit(given.rev, project=given.project, timeout=service.limits.seconds),
        service.lanes.histories,
    )


@router.get("/suspects", response_model=Suspects)
async def suspects(given: Annotated[parameters.Suspecting, Query()], service: Served) -> Response:
    """The changes that probably introduced what a fix repairs. It needs the clone."""
    return await _reply(
        service,
        lambda: service.knowledge.suspects(given.key, limit=given.limit, timeout=service.limits.seconds),
        service.lanes.histories,
    )


@router.get("/explain", response_model=ExplanationList)
async def explain(given: Annotated[parameters.Explaining, Query()], service: Served) -> Response:
    """How the passage at a line was read."""
    return await _reply(service, lambda: ExplanationList(service.knowledge.explain(given.source, given.line)))


@router.get("/sources", response_model=SourceList)
async def sources(service: Served) -> Response:
    """The sources, and what each covers."""

    def listing() -> SourceList:
        found = service.knowledge.sources()
        return SourceList(len(found), found, service.knowledge.stats().rules_only)

    return await _reply(service, listing)


@router.get("/stats", response_model=Stats)
async def stats(service: Served) -> Response:
    """The generation's number and its counts."""
    return await _reply(service, service.knowledge.stats)


@router.get("/examples", response_model=ExampleList)
async def examples(service: Served) -> Response:
    """The named SPARQL queries."""
    return await _reply(service, lambda: ExampleList(tuple(service.knowledge.sparql_examples().values())))
