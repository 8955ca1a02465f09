"""Walks over GitHub's lists. Each yields a page's records with the state after it, so it can stop there."""

from collections.abc import Iterator
from dataclasses import replace
from http import HTTPStatus

from changegraph.ingest.github.client import Client, FetchError, Reply
from changegraph.ingest.github.records import Fields, Record, reduce, timestamp
from changegraph.ingest.github.state import Gap, Listing, ReleasePage, State
from changegraph.ontology.vocabulary import NodeType

Step = tuple[list[Record], State]

# The issues' list holds the pull requests too, but without their merge commits.
TRACKERS = {"pull requests": ("pulls", NodeType.PULL_REQUEST), "issues": ("issues", NodeType.ISSUE)}

_PAGE_SIZE = 100  # the most that GitHub gives
_BAD_PAGE = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


def walk_releases(client: Client, state: State, since: str | None) -> Iterator[Step]:
    """Releases have no order by update, so each page is asked whether it changed."""
    if since and (since < state.releases_since or not _has_all_releases(state)):
        unchecked = tuple(replace(page, etag="") for page in state.release_pages)
        state = replace(state, releases_since=since, release_pages=unchecked)
    known = {page.url: page for page in state.release_pages}
    walked: dict[str, ReleasePage] = {}
    url = f"{state.api}/repos/{state.repository}/releases?per_page={_PAGE_SIZE}"
    while url:
        if url in walked:
            raise FetchError("the pages lead in a circle")
        reply = client.get(url, known[url].etag if url in known else "")
        records: list[Record] = []
        if reply.content is None:
            walked[url] = known[url]
        else:
            listed = _records(_items(reply), NodeType.RELEASE)
            records = [record for record in listed if record.date >= state.releases_since]
            tags = {record.tag: bool(record.body) for record in records}
            is_past_window = bool(listed) and not records
            walked[url] = ReleasePage(url, reply.etag, "" if is_past_window else reply.next_url, tags)
        url = walked[url].next_url
        yield records, replace(state, release_pages=tuple((known | walked if url else walked).values()))


def walk_tracker(client: Client, state: State, name: str, since: str | None) -> Iterator[Step]:
    """Read from the latest update back to what is held, and then whatever an earlier fetch left out.

    An item that changes meanwhile moves to the front, where the next fetch finds it. That only pushes the
    others back, so a page's address stays good for resuming.
    """
    path, node_type = TRACKERS[name]
    query = f"state=all&sort=updated&direction=desc&per_page={_PAGE_SIZE}"
    first = f"{state.api}/repos/{state.repository}/{path}?{query}"
    listing = _with_window(state.listings.get(name) or Listing(state.releases_since), since, first)

    def step(items: list[Fields]) -> Step:
        records = [record for record in _records(items, node_type) if record.updated >= listing.since]
        return records, replace(state, listings=state.listings | {name: listing})

    reply = client.get(first, listing.etag)
    items = [] if reply.content is None else _items(reply)
    gaps = (*_rest(Gap(first, listing.until), listing, reply, items), *listing.gaps)
    until = max([listing.until, *map(_updated, items)])
    listing = replace(listing, until=until, etag=reply.etag, gaps=gaps)
    yield step(items)

    visited: set[Gap] = set()
    while listing.gaps:
        gap, *later = listing.gaps
        if gap in visited:
            raise FetchError("the pages lead in a circle")
        visited.add(gap)
        try:
            reply = client.get(gap.url)
        except FetchError as error:
            if error.status in _BAD_PAGE:  # a cursor can expire, so the next fetch takes a new run-up
                floor = min(each.floor for each in listing.gaps)
                listing = replace(listing, gaps=(Gap(first, floor),))
                yield step([])
            raise
        items = _items(reply)
        listing = replace(listing, gaps=(*_rest(gap, listing, reply, items), *later))
        yield step(items)


def _has_all_releases(state: State) -> bool:
    return any(not page.next_url for page in state.release_pages)


def _with_window(listing: Listing, since: str | None, first: str) -> Listing:
    """An earlier day widens the window. A later one only narrows a first fetch that is unfinished."""
    is_unfinished = not listing.until or any(not gap.floor for gap in listing.gaps)
    if since and is_unfinished:
        return replace(listing, since=since)
    if since and since < listing.since:
        return replace(listing, since=since, gaps=(Gap(first),))
    return listing


def _rest(gap: Gap, listing: Listing, reply: Reply, items: list[Fields]) -> tuple[Gap, ...]:
    """What remains of a gap after its first page."""
    is_past = bool(items) and _updated(items[-1]) < max(gap.floor, listing.since)
    return (Gap(reply.next_url, gap.floor),) if reply.next_url and not is_past else ()


def _items(reply: Reply) -> list[Fields]:
    if not isinstance(reply.content, list):
        raise FetchError("the reply is not a list", HTTPStatus.OK)
    return [item for item in reply.content if isinstance(item, dict)]


def _records(items: list[Fields], node_type: NodeType) -> list[Record]:
    return [record for record in map(reduce, items) if record and record.url and record.type is node_type]


def _updated(item: Fields) -> str:
    return timestamp(item, "updated_at")
