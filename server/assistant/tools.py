"""The tools. An assistant reads each method's docstring and the descriptions of its arguments."""

import os
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from changegraph.errors import InputError
from changegraph.ontology.vocabulary import Kind, Status
from changegraph.records import Filters, Impact
from changegraph.server.assistant import checks, replies
from changegraph.server.lanes import Lane
from changegraph.server.service import Service
from changegraph.server.values import MOST_VALUES, Name, Words

T = TypeVar("T")
Tool = Callable[..., Awaitable[str]]

Limit = Annotated[int, Field(ge=1, le=200, description="At most this many in each list.")]
Names = Annotated[Sequence[Name], Field(max_length=MOST_VALUES)]
Backends = Annotated[Names, Field(description="Such as cuda or rocm.")]
Hardware = Annotated[Names, Field(description="Cards or architectures, such as H100 or gfx942.")]
Day = Annotated[Name | None, Field(description="YYYY-MM-DD")]
AsOf = Annotated[Name | None, Field(description="Answer from what was known on this day, YYYY-MM-DD.")]
Project = Annotated[Name | None, Field(description="Needed only where a name fits several projects.")]

_SAMPLE_NOTE = "No workspace was found, so this comes from the bundled sample."
_SPARQL_NOTE = "A plain triple is a stated or manual edge; inferred ones exist only as cg:Claim nodes."
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Tools:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._knowledge = service.knowledge

    def listed(self) -> list[Tool]:
        return [
            self.ask,
            self.trace,
            self.show,
            self.upgrade,
            self.check,
            self.backport,
            self.audit,
            self.suspects,
            self.sparql,
            self.sources,
        ]

    async def ask(
        self,
        question: Annotated[Words, Field(description="A question, an API's name or a pasted error.")],
        project: Names = (),
        release: Annotated[Names, Field(description="2.14, a range 2.9..2.14, or unreleased.")] = (),
        kind: Sequence[Kind] = (),
        backend: Backends = (),
        hardware: Hardware = (),
        component: Names = (),
        status: Sequence[Status] = (),
        since: Day = None,
        until: Day = None,
        as_of: AsOf = None,
        limit: Limit = 10,
    ) -> str:
        """Answer a question on what changed in a library, from its release notes and history, with quotes.

        For example: what replaced an API, which fix matches an error, what needs a certain GPU.
        """
        filters = Filters(
            projects=tuple(project),
            releases=tuple(release),
            kinds=tuple(kind),
            backends=tuple(backend),
            hardware=tuple(hardware),
            components=tuple(component),
            statuses=tuple(status),
            since=since,
            until=until,
        )
        return await self._reply(
            lambda: self._knowledge.ask(question, filters=filters, limit=limit, as_of=as_of), replies.answer
        )

    async def trace(
        self,
        topic: Annotated[Words, Field(description="A few words, or a PR, commit or API.")],
        depth: Annotated[int | None, Field(ge=0, description="Follow at most this many edges.")] = None,
        limit: Limit = 30,
        as_of: AsOf = None,
    ) -> str:
        """Follow a fix chain or a thread of work, oldest first: what broke, and what fixed or reverted it."""
        return await self._reply(
            lambda: self._knowledge.trace(topic, depth=depth, as_of=as_of),
            lambda thread: replies.trace(thread, limit),
        )

    async def show(
        self,
        key: Annotated[Name, Field(description="A key, PR number, hash, URL, version, API or card.")],
        limit: Limit = 10,
        as_of: AsOf = None,
    ) -> str:
        """Show one change with its edges, an API's timeline and replacement, a release, or a card."""
        return await self._reply(
            lambda: self._knowledge.show(key, as_of=as_of), lambda found: replies.overview(found, limit)
        )

    async def upgrade(
        self,
        project: Name,
        from_version: Name,
        to_version: Annotated[Name, Field(description="A version, latest or unreleased.")],
        backend: Backends = (),
        hardware: Hardware = (),
        section: Annotated[Sequence[Impact], Field(description="Only these parts of the report.")] = (),
        limit: Limit = 10,
    ) -> str:
        """List what breaks, behaves differently or is deprecated between two versions, with replacements."""
        return await self._reply(
            lambda: self._knowledge.upgrade(
                project, from_version, to_version, backends=backend, hardware=hardware
            ),
            lambda report: replies.upgrade(report, section, limit),
        )

    async def check(
        self,
        path: Annotated[Name, Field(description="A project or lock file within the server's folder.")] = ".",
        base: Annotated[Name | None, Field(description="The commit to compare the lock file with.")] = None,
        to: Annotated[Names, Field(description="Upgrades to try instead, each as NAME==VERSION.")] = (),
        limit: Limit = 10,
    ) -> str:
        """Check the project's code against each package that moved in its lock file, and name what fails.

        It downloads the packages from the index that pip or npm uses, and runs none of them.
        """
        if not Path(path).resolve().is_relative_to(Path.cwd().resolve()):
            raise InputError("The path lies outside the server's folder. Start the server in the project.")
        result = await self._service.lanes.checks.run(
            lambda: self._knowledge.check(os.path.relpath(path), base=base, to=to)
        )
        notes = (f"! {self._service.privacy.text(note)}" for note in result.notes)
        return _joined(*notes, *checks.check(result, limit, self._service.privacy))

    async def backport(
        self,
        keys: Annotated[Names, Field(min_length=1, description="PRs, hashes, URLs or closed issues.")],
        onto: Annotated[Name | None, Field(description="Try the picks on this branch or tag.")] = None,
        project: Project = None,
        limit: Limit = 5,
        as_of: AsOf = None,
    ) -> str:
        """List the fixes that must travel with a change to another branch, and the cherry-pick command."""
        return await self._reply(
            lambda: self._knowledge.backport(
                *keys,
                onto=onto,
                project=project,
                limit=limit,
                as_of=as_of,
                timeout=self._service.limits.seconds,
            ),
            lambda plan: replies.backport(plan, limit),
            self._service.lanes.histories,
        )

    async def audit(
        self,
        rev: Annotated[Name, Field(description="A branch, tag or hash of an ingested clone.")],
        project: Project = None,
        limit: Limit = 20,
    ) -> str:
        """List the known fixes that a branch lacks for the commits that it has."""
        return await self._reply(
            lambda: self._knowledge.audit(rev, project=project, timeout=self._service.limits.seconds),
            lambda findings: replies.audit(findings, limit),
            self._service.lanes.histories,
        )

    async def suspects(
        self, key: Annotated[Name, Field(description="A fix's PR, hash or URL.")], limit: Limit = 5
    ) -> str:
        """Rank the changes that probably introduced what a fix repairs. It needs an ingested clone."""
        return await self._reply(
            lambda: self._knowledge.suspects(key, limit=limit, timeout=self._service.limits.seconds),
            replies.suspects,
            self._service.lanes.histories,
        )

    async def sparql(self, query: Annotated[str, Field(max_length=64_000)], limit: Limit = 50) -> str:
        """Run a read-only SPARQL query, to count or join. cg: and the usual prefixes are predeclared.

        Every node has cg:key and rdfs:label. Classes: cg:Change, cg:PullRequest, cg:Api, cg:Hardware,
        cg:Backend. A change has cg:kind, cg:status, cg:date and cg:releasedIn. A relation goes by its
        camel-case name: fixes-regression-of is cg:fixesRegressionOf. An edge's sentence:
        ?claim rdf:subject ?a ; rdf:predicate ?p ; rdf:object ?b ; cg:basis ?basis ; cg:evidence/cg:quote ?q.
        Example: SELECT ?k ?api { ?c cg:removes/rdfs:label ?api ; cg:key ?k }
        """
        result = await self._service.query(query, ("tsv", "tsv"))
        return self._text([*result.warnings, _SPARQL_NOTE], replies.rows(result, limit))

    async def sources(self, limit: Limit = 50) -> str:
        """List which projects, releases and dates the graph covers."""
        return await self._reply(self._knowledge.sources, lambda found: replies.sources(found, limit))

    async def _reply(
        self, work: Callable[[], T], lines: Callable[[T], Iterable[str]], lane: Lane | None = None
    ) -> str:
        record = await (lane or self._service.lanes.lookups).run(work)
        return self._text(getattr(record, "notes", ()), lines(record))

    def _text(self, notes: Iterable[str], lines: Iterable[str]) -> str:
        """The notes come first, where a host that cuts a long reply leaves them."""
        notes = [*[_SAMPLE_NOTE] * self._knowledge.uses_sample, *map(self._service.privacy.text, notes)]
        return _joined(*(f"! {note}" for note in notes), *lines)


def _joined(*lines: str) -> str:
    return "\n".join(_CONTROL.sub(" ", line) for line in lines)
