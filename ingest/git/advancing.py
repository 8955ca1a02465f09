"""A branch that only gained a few commits: place those, and show that the stored ones stand as they were."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace

from changegraph.ingest.git.identity import identify, linked_repositories
from changegraph.ingest.git.placing import Placing
from changegraph.ingest.git.records import COMMIT, Commit, Request, State, source_name
from changegraph.ingest.git.releases import Releases
from changegraph.ingest.git.searching import Messages
from changegraph.ontology import keys
from changegraph.ontology.sources import Source
from changegraph.repository import conventions
from changegraph.repository import tags as tagging
from changegraph.repository.git import Repository
from changegraph.repository.history import History
from changegraph.repository.log import Logged, day_of, read_log, start_of
from changegraph.repository.packages import find_packages

Survey = Future[tuple[list[tagging.Tag], History]]

MOST_NEW = 200  # each costs a few searches of all messages; beyond this, placing all again is quicker


def advance(
    repository: Repository, request: Request, survey: Survey, earlier: State, ours: Mapping[str, Source]
) -> tuple[State, list[Commit]] | None:
    """The new state and the new commits, as a full reading gives them. None if more may have changed."""
    same_but_for_tip = replace(earlier.request, tips=request.tips) == request and len(request.tips) == 1
    if not (same_but_for_tip and earlier.closings and earlier.oldest in ours) or request.blame:
        return None
    found = repository.find(earlier.loose)
    tags, history = survey.result()
    (tip,) = earlier.request.tips
    if history.merges.get(tip, tip):  # the old tip is gone, or no longer on the trunk
        return None
    old = history.first_to_reach([(tip, tip)])
    gained = [digits for digits in history.merges if digits not in old]
    oldest = Commit.of(ours[earlier.oldest or ""]).logged.time
    start = start_of(request.since) if request.since else None
    if len(gained) > MOST_NEW or any(history.times[digits] <= max(oldest, start or 0) for digits in gained):
        return None
    new = {commit.hash: commit for commit in read_log(repository, gained, files=True)}
    window = _Window(history.window(start), new, ours, earlier.project)
    packages = find_packages(repository, tags, request.tips[0], earlier.project)
    if not window.is_whole or packages != find_packages(repository, tags, tip, earlier.project):
        return None

    links = Counter(earlier.links) + linked_repositories(commit.message for commit in new.values())
    state = identify(request, repository.path, links)
    habit = conventions.Closings(*earlier.closings)
    closings = conventions.count_closings(new.values(), habit)
    same_names = (state.project, state.home) == (earlier.project, earlier.home)
    if not same_names or closings.name_pull_requests != habit.name_pull_requests:
        return None
    if any(found.get(name, "") != digits or digits in new for name, digits in earlier.loose.items()):
        return None

    state = replace(state, closings=list(closings))
    releases = Releases(tags, state.project, packages, history)
    placing = Placing(repository, history, releases, state, window)
    # An older commit can have cited a new one only by its hash, or by a name that it bears.
    names = {digits[: keys.SHORTEST_HASH] for digits in new}
    names.update(name for commit in new.values() for name in placing.numbering.names(commit))
    messages = window.messages()
    chosen = _with_merges({*new, *messages.holding(names)}, history, window)
    placed = placing.place(chosen, {}, messages.holding)
    commits = [commit for commit in placed if commit.logged.hash in new]
    if not new.keys().isdisjoint(releases.empty.values()):
        return None
    if any(commit.releases for commit in commits) or any(
        commit != window.stored(commit.logged.hash) for commit in placed if commit.logged.hash not in new
    ):
        return None
    cited = {release for commit in commits for other in commit.cited.values() for release in other.releases}
    return replace(
        state,
        releases=earlier.releases | {key: releases.dates[key] for key in cited},
        tags=earlier.tags | {key: releases.tags[key] for key in cited},
        covered=earlier.covered,
        known_until=day_of(history.times[request.tips[0]]),
        oldest=earlier.oldest,
        loose=earlier.loose | placing.loose,
    ), commits


class _Window(Mapping[str, Logged]):
    """The commits that are read. A stored one is decoded only when it is asked for."""

    def __init__(
        self, hashes: list[str], new: Mapping[str, Logged], ours: Mapping[str, Source], project: str
    ) -> None:
        self._new = new
        self._hashes = dict.fromkeys(hashes)
        prefix = source_name(project, "")
        named = (
            (digits, ours.get(prefix + digits[: keys.KEY_HASH])) for digits in hashes if digits not in new
        )
        self._stored = {digits: source for digits, source in named if source}
        held = sum(source.kind == COMMIT for source in ours.values())
        self.is_whole = held == len(self._stored) == len(hashes) - len(new)

    def stored(self, digits: str) -> Commit:
        return Commit.of(self._stored[digits])

    def messages(self) -> Messages:
        stored = {digits: source.text.rpartition("\n")[0] for digits, source in self._stored.items()}
        return Messages(stored | {digits: commit.message for digits, commit in self._new.items()})

    def __getitem__(self, digits: str) -> Logged:
        return self._new.get(digits) or self.stored(digits).logged

    def __contains__(self, digits: object) -> bool:
        return digits in self._hashes

    def __iter__(self) -> Iterator[str]:
        return iter(self._hashes)

    def __len__(self) -> int:
        return len(self._hashes)


def _with_merges(hashes: Iterable[str], history: History, window: Mapping[str, Logged]) -> list[str]:
    """These and the merges that brought them in, in the window's order."""
    chosen: set[str | None] = {None}
    for digits in hashes:
        step: str | None = digits
        while step and step not in chosen:
            chosen.add(step)
            step = history.merges[step]
    return [digits for digits in window if digits in chosen]
