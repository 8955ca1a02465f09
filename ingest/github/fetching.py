"""One fetch: from what is stored, and what was left unfinished, to the sources as they are now."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path

from changegraph.errors import InputError, SourceError
from changegraph.ingest.gathered import Gathered, Options, Progress
from changegraph.ingest.github.client import Client, FetchError
from changegraph.ingest.github.endpoint import PUBLIC_API, Endpoint, endpoint_at, repository_named
from changegraph.ingest.github.journal import Journal
from changegraph.ingest.github.listings import TRACKERS, Step, walk_releases, walk_tracker
from changegraph.ingest.github.records import KIND, Record, as_text
from changegraph.ingest.github.state import RELEASES, State, origin_of
from changegraph.ontology.sources import Source


def fetch(
    typed: str, stored: Mapping[str, Source], options: Options, downloads: Path, progress: Progress
) -> Gathered:
    named = repository_named(typed)
    if options.revs or options.blame:
        raise InputError(
            "--rev and --blame need a git repository. Ingest a clone with them, and GitHub without."
        )
    endpoint = endpoint_at(options.github_url, os.environ)
    _check_server(_state_source(stored, named), endpoint)
    with closing(Client(endpoint, progress)) as client:
        state = _look_up(client, endpoint, named)
        earlier = _state_source(stored, state.repository)
        _check_server(earlier, endpoint)
        if earlier and earlier.name == state.home:
            state = _state_in(earlier)
        journal = Journal(downloads, f"{state.api} {state.repository}", earlier.text if earlier else "")
        run = _Run(client, journal, state, progress)
        warnings = run.walk([RELEASES] if options.releases_only else [RELEASES, *TRACKERS], options.since)

    previous = earlier or _state_source(stored, named)
    project = options.project or (previous.project if previous else None)
    origins = (state.origin, origin_of(named))
    held = {name: source for name, source in stored.items() if source.origin in origins}
    sources = _sources(run, held, project)
    if earlier and _only_etags_differ(sources, held, earlier, run.state):
        sources = held
    if named != state.repository:
        warnings.append(f"{origin_of(named)} has moved, and is stored as {state.origin}.")
    gone = tuple(sorted(held.keys() - sources.keys()))
    return Gathered(tuple(sources.values()), gone, tuple(warnings), spent=(journal.path,))


class _Run:
    def __init__(self, client: Client, journal: Journal, state: State, progress: Progress) -> None:
        self._client, self._journal, self._progress = client, journal, progress
        self.state = state
        self.records: dict[str, Record] = {}
        for step in journal.replay():
            self._take(step)

    def walk(self, names: list[str], since: str | None) -> list[str]:
        """Fetch these listings, and return a warning for each fault."""
        unfinished, warnings = {*self.state.incomplete, *names}, []
        for position, name in enumerate(names):
            try:
                self._follow(name, self._steps(name, since))
                unfinished.remove(name)
            except FetchError as error:
                # A refusal concerns one listing; any other fault would meet the rest too.
                lost = [name] if error.status else names[position:]
                warnings.append(
                    f"The fetch of {self.state.origin} is partial: {error}. Incomplete: {', '.join(lost)}. "
                    f"What arrived is kept. {_remedy(error)}"
                )
                if not error.status:
                    break
        self.state = replace(self.state, incomplete=tuple(sorted(unfinished)))
        return warnings

    def _steps(self, name: str, since: str | None) -> Iterator[Step]:
        try:
            if name == RELEASES:
                yield from walk_releases(self._client, self.state, since)
            else:
                yield from walk_tracker(self._client, self.state, name, since)
        except FetchError as error:
            if error.status != HTTPStatus.GONE:  # the repository has switched this feature off
                raise

    def _follow(self, name: str, steps: Iterator[Step]) -> None:
        stage, count = f"Fetching {name}", 0
        self._progress(stage, 0, 0)
        for records, state in steps:
            if records or state != self.state:
                self._journal.append(records, state)
                self._take((records, state))
            if records:
                count += len(records)
                self._progress(stage, count, 0)
        if count:
            self._progress(stage, count, count)

    def _take(self, step: Step) -> None:
        records, self.state = step
        self.records |= {record.url: record for record in records}


def _remedy(error: FetchError) -> str:
    if error.status == HTTPStatus.UNPROCESSABLE_ENTITY:
        return "Run the command again; if GitHub lists no further back, give a later --since."
    if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return "Check that the token may read them, then run the command again."
    return "Run the command again to resume."


def _look_up(client: Client, endpoint: Endpoint, named: str) -> State:
    """A blank state, under the name that the repository has now."""
    unknown = f"Check the name; a private repository needs a token in {endpoint.variable}."
    if endpoint.url != PUBLIC_API:
        unknown += " On an Enterprise server, --github-url ends in /api/v3."
    try:
        about = client.get(f"{endpoint.url}/repos/{named}").content
    except FetchError as error:
        failure = f"{origin_of(named)} cannot be read from {endpoint.url}: {error}."
        if error.status is None:
            raise FetchError(f"{failure} Check the address and the network, then try again.") from None
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise SourceError(f"{failure} Set {endpoint.variable} to a token that may read it.") from None
        raise SourceError(f"{failure} {unknown}") from None
    if not isinstance(about, dict) or not all(
        isinstance(about.get(f), str) for f in ("full_name", "html_url")
    ):
        raise SourceError(f"{endpoint.url} does not describe {named} as GitHub would. {unknown}")
    return State(endpoint.url, repository_named(about["full_name"]), about["html_url"])


def _state_source(stored: Mapping[str, Source], repository: str) -> Source | None:
    """It is named for the repository's page, with which the names of its records begin."""
    own = (source for source in stored.values() if source.origin == origin_of(repository))
    return min(own, key=lambda source: len(source.name), default=None)


def _state_in(source: Source) -> State:
    return State.restored(json.loads(source.text)["fetch"])


def _check_server(earlier: Source | None, endpoint: Endpoint) -> None:
    """The stored address is never used unasked: a workspace from elsewhere must not steer a token."""
    if earlier and (api := _state_in(earlier).api) != endpoint.url:
        raise InputError(
            f"{earlier.origin} was read from {api}. Give that with --github-url, "
            f"or first run `changegraph forget {earlier.origin}`."
        )


def _sources(run: _Run, held: Mapping[str, Source], project: str | None) -> dict[str, Source]:
    """All that the workspace is to hold of the repository."""
    state = run.state
    texts = {name: source.text for name, source in held.items() if name.startswith(f"{state.home}/")}
    texts |= {url: as_text({"records": [record.stored()]}) for url, record in run.records.items()}
    if RELEASES not in state.incomplete:
        listed = state.tags
        for name in [name for name in texts if name.startswith(f"{state.home}/releases/")]:
            release = Record.restored(json.loads(texts[name])["records"][0])
            if release.tag not in listed and release.date >= state.releases_since:
                del texts[name]
    texts[state.home] = as_text({"fetch": state.stored()})
    return {
        name: Source(name, text, KIND, project, state.repository, state.origin)
        for name, text in texts.items()
    }


def _only_etags_differ(
    sources: dict[str, Source], held: dict[str, Source], earlier: Source, state: State
) -> bool:
    if _state_in(earlier).without_etags() != state.without_etags():
        return False
    return sources | {earlier.name: replace(sources[earlier.name], text=earlier.text)} == held
