"""The query parameters of the JSON API. They are named as the commands' arguments and options."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from changegraph.ontology.vocabulary import Kind, NodeType, Relation, Status
from changegraph.records import Filters
from changegraph.server.values import MOST_VALUES, Name, Words

MOST_NODES = 500

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Names = Annotated[list[Name], Field(max_length=MOST_VALUES)]

_LIMIT = "At most this many; 0 gives all."


class Parameters(BaseModel):
    # A misspelt filter must not pass for one that was applied.
    model_config = ConfigDict(extra="forbid")


class Dated(Parameters):
    as_of: Name | None = Field(None, description="Answer from what was known on this day (YYYY-MM-DD).")


class Filtered(Dated):
    project: Names = []
    release: Names = Field([], description="2.14, a range 2.9..2.14, or 'unreleased'.")
    kind: list[Kind] = []
    backend: Names = []
    hardware: Names = Field([], description="A card or an architecture.")
    component: Names = []
    status: list[Status] = []
    since: Name | None = Field(None, description="From this day on (YYYY-MM-DD).")
    until: Name | None = Field(None, description="Up to this day (YYYY-MM-DD).")

    def filters(self) -> Filters:
        return Filters(
            projects=tuple(self.project),
            releases=tuple(self.release),
            kinds=tuple(self.kind),
            backends=tuple(self.backend),
            hardware=tuple(self.hardware),
            components=tuple(self.component),
            statuses=tuple(self.status),
            since=self.since,
            until=self.until,
        )


class Asking(Filtered):
    question: Words = Field(description="A question, a name or a pasted error.")
    limit: Count | None = Field(None, description=f"{_LIMIT} Default: ten, or a whole set.")


class Tracing(Dated):
    topic: Words = Field(description="A few words, or a PR, commit or API.")
    depth: Count | None = Field(None, description="Follow at most this many edges from the start.")


class Showing(Dated):
    key: Name = Field(description="A key, number, hash, URL, release, API or card.")


class ListingReleases(Dated):
    project: Name = Field(description="A project, or one package of a monorepo.")


class Surrounding(Dated):
    key: Names = Field(min_length=1, description="Where to start; anything that `show` takes.")
    depth: int = Field(1, ge=0, le=5, description="Follow at most this many edges.")
    limit: int = Field(100, ge=1, le=MOST_NODES, description="At most this many nodes.")
    fan: int = Field(25, ge=1, le=MOST_NODES, description="At most this many neighbours of one node.")


class ListingNodes(Filtered):
    type: list[NodeType] = []
    limit: Count = Field(50, description=_LIMIT)


class ListingEdges(Dated):
    relation: list[Relation] = []
    limit: Count = Field(50, description=_LIMIT)


class Explaining(Parameters):
    # No absolute path: the reply would tell whether the workspace lies there.
    source: Name = Field(pattern=r"^[^/\\~\x00][^\x00]*$", description="As an edge's evidence names it.")
    line: Count


class Suspecting(Parameters):
    key: Name = Field(description="A fix: its PR, hash or URL, or the issue that it closes.")
    limit: Count = Field(5, description=_LIMIT)


class Upgrading(Parameters):
    project: Name
    from_version: Name = Field(alias="from", description="The version that you have.")
    to_version: Name = Field(alias="to", description="The version to go to, or 'unreleased'.")
    backend: Names = Field([], description="Leave out what is only for other backends.")
    hardware: Names = Field([], description="Leave out what is only for other hardware.")


class Backporting(Dated):
    key: Names = Field(min_length=1, description="PRs, hashes, URLs, or the issues that they close.")
    onto: Name | None = Field(None, description="Leave out what this branch or tag already has.")
    project: Name | None = None
    limit: Count = Field(10, description="At most this many prerequisites; 0 gives all.")


class Auditing(Parameters):
    rev: Name = Field(description="A branch, tag or hash of an ingested clone.")
    project: Name | None = None
