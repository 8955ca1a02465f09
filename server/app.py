"""The web application: the JSON API, the SPARQL endpoint and the explorer, behind one gate."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from changegraph.knowledge_base import KnowledgeBase
from changegraph.server import protocol, routes
from changegraph.server.explorer import library_file
from changegraph.server.gate import Gate
from changegraph.server.problems import Failure, report_problems
from changegraph.server.service import Service
from changegraph.server.settings import Access, Limits

EXPLORER = Path(__file__).with_name("explorer")


def create_app(knowledge: KnowledgeBase, access: Access | None = None, limits: Limits | None = None) -> Gate:
    """An ASGI application. `access` must name the address that it will listen on."""
    service = Service(knowledge, limits or Limits())
    app = create_api()
    app.state.service = service
    report_problems(app, service.privacy)
    mimetypes.add_type("text/javascript", ".js")  # some systems' tables say text/plain, which is never run
    app.add_api_route("/", _front_page, methods=["GET", "HEAD"], include_in_schema=False)
    app.add_api_route("/explorer/cytoscape.js", _graph_library, include_in_schema=False)
    app.mount("/explorer", StaticFiles(directory=EXPLORER))
    return Gate(app, access or Access(), service.limits)


def create_api() -> FastAPI:
    """The routes alone, from which the OpenAPI description is made."""
    app = FastAPI(
        title="changegraph",
        version=version("changegraph"),
        summary="A knowledge graph of software change. Every claim shows its sentence.",
        docs_url=None,  # both of FastAPI's pages load their scripts from another site
        redoc_url=None,
        responses={"default": {"model": Failure, "description": "The request failed."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(routes.router)
    app.include_router(protocol.router)
    return app


async def _front_page() -> FileResponse:
    return FileResponse(EXPLORER / "index.html")


async def _graph_library() -> FileResponse:
    return FileResponse(library_file())
