"""From a clone to the sources that differ from the stored ones."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from changegraph.ingest.gathered import Gathered, Options, Progress
from changegraph.ingest.git.advancing import Survey, advance
from changegraph.ingest.git.blaming import Accuse, blame_fixes
from changegraph.ingest.git.identity import identify, linked_repositories
from changegraph.ingest.git.placing import Placing
from changegraph.ingest.git.records import COMMIT, REPOSITORY, Commit, Request, State, source_name
from changegraph.ingest.git.releases import Releases, tag_warnings
from changegraph.ontology.sources import Source
from changegraph.repository import conventions
from changegraph.repository import tags as tagging
from changegraph.repository.git import GitError, Repository, decode, partial_filter, read_remote
from changegraph.repository.history import History
from changegraph.repository.log import Logged, day_of, read_log, start_of
from changegraph.repository.packages import find_packages

_HEAD = "HEAD"
_PROGRESS_STEP = 200
_TAG_READING = "3"  # raise it when tags or commits are read differently, so that stored ones are read again


def gather_repository(
    path: Path, base: Path, stored: Mapping[str, Source], options: Options, progress: Progress, accuse: Accuse
) -> Gathered:
    """The repository's own source, and those of its commits and changelogs that are new or changed."""
    repository = Repository(path)
    try:
        return _gather(repository, base, stored, options, progress, accuse)
    except GitError as error:
        if "--filter" not in str(error) or "tree:" not in (omitted := partial_filter(repository)):
            raise
        raise GitError(
            f"{repository.path} was cloned with --filter={omitted}, so it cannot tell which files a commit "
            "touched. Clone it again with --filter=blob:none, or with no filter."
        ) from error


def _gather(
    repository: Repository,
    base: Path,
    stored: Mapping[str, Source],
    options: Options,
    progress: Progress,
    accuse: Accuse,
) -> Gathered:
    origin = decode(os.fsencode(Path(os.path.relpath(repository.path, base.resolve())).as_posix()))
    saved = stored.get(origin)
    earlier = State.of(saved) if saved and saved.kind == REPOSITORY else None
    tags = tagging.list_tags(repository)
    request, warnings = _request(repository, options, earlier.request if earlier else Request(), tags)
    # Forgetting another clone of the project takes the commits that the two share.
    if saved and earlier and earlier.request == request and (not earlier.oldest or earlier.oldest in stored):
        return Gathered((saved,), warnings=tuple(warnings))

    progress("Reading history", 0, 0)
    with ThreadPoolExecutor(1) as beside:  # git walks the history while the sources and the readers load
        survey = beside.submit(_survey, repository, request.tips, tags)
        ours = {name: source for name, source in stored.items() if source.origin == origin}
        from changegraph.ingest.git.changelogs import read_changelogs

        advanced = earlier and advance(repository, request, survey, earlier, ours)
    if advanced:
        state, changed = advanced
        current = {name for name, source in ours.items() if source.kind == COMMIT}
    else:
        before = {c.logged.hash: c for c in (Commit.of(s) for s in ours.values() if s.kind == COMMIT)}
        # Deepening a clone gives files to its old boundary, and lets blame go further.
        reusable = before if earlier and earlier.request.boundary == request.boundary else {}
        state, commits = _read(repository, request, survey, reusable, progress, accuse)
        same_names = earlier and (earlier.project, earlier.home) == (state.project, state.home)
        changed = [commit for commit in commits if not same_names or before.get(commit.logged.hash) != commit]
        current = {source_name(state.project, commit.logged.hash) for commit in commits}
        warnings += _losses(repository, request, commits, before)
    sources = [state.source(origin), *(commit.source(state, origin) for commit in changed)]
    current.add(origin)
    versioned, _ = survey.result()
    packages = find_packages(repository, versioned, request.tips[0], state.project)
    if not earlier or earlier.request.tags != request.tags:
        warnings += tag_warnings(origin, tags, versioned, packages)
    if request.docs:
        own_tags = [tag for tag in versioned if packages.names.get(tag.prefix, "") is None]
        changelogs = read_changelogs(repository, state, origin, packages, own_tags)
        current.update(source.name for source in changelogs.sources)
        # A file that the user named stays as the user gave it.
        sources += (s for s in changelogs.sources if s.name not in stored or ours.get(s.name, s) != s)
        warnings += changelogs.warnings
    if repository.shallow_boundary:
        warnings.append(
            f"{repository.path} is a shallow clone: older commits are known only by their hashes, and "
            "releases may be missing. Run `git fetch --unshallow` there, and ingest it again."
        )
    gone = [name for name in ours if name not in current] + _left_behind(stored, state, origin, base)
    return Gathered(tuple(sources), tuple(gone), tuple(warnings))


def _request(
    repository: Repository, options: Options, earlier: Request, tags: str
) -> tuple[Request, list[str]]:
    """An option holds until it is given again."""
    revs = sorted(set(options.revs), key=lambda rev: (rev != _HEAD, rev)) or earlier.revs
    found = repository.find([*revs, _HEAD])
    for rev in options.revs:
        found[rev] = found.get(rev) or repository.resolve(rev)
    warnings = [
        f"{repository.path} has no '{rev}' any more; it is no longer read."
        for rev in revs
        if rev not in found
    ]
    revs = [rev for rev in revs if rev in found] or [_HEAD]
    if revs[0] not in found:
        raise GitError(
            f"{repository.path} has no commit at HEAD. Give a branch with --rev, or name the files to read."
        )
    request = Request(
        options.project or earlier.project,
        options.since or earlier.since,
        options.docs and earlier.docs,
        options.blame or earlier.blame,
        revs,
        [found[rev] for rev in revs],
        read_remote(repository),
        _digest(_TAG_READING + tags),
        _digest(" ".join(sorted(repository.shallow_boundary))),
    )
    return request, warnings


def _survey(
    repository: Repository, tips: Sequence[str], tag_listing: str
) -> tuple[list[tagging.Tag], History]:
    tags = tagging.version_tags(repository, tag_listing)
    return tags, History(repository, tips, (tag.commit for tag in tags))


def _read(
    repository: Repository,
    request: Request,
    survey: Survey,
    before: Mapping[str, Commit],
    progress: Progress,
    accuse: Accuse,
) -> tuple[State, list[Commit]]:
    """Only new commits are fetched, but all are placed again: a tag or a merge can move any of them."""
    tags, history = survey.result()
    hashes = history.window(start_of(request.since) if request.since else None)
    lacking = [digits for digits in hashes if digits not in before or before[digits].logged.author is None]
    fetched = _fetch(repository, lacking, progress)
    window = {digits: fetched.get(digits) or before[digits].logged for digits in hashes}

    links = linked_repositories(commit.message for commit in window.values())
    closings = conventions.count_closings(window.values(), conventions.Closings())
    state = replace(identify(request, repository.path, links), closings=list(closings))
    packages = find_packages(repository, tags, request.tips[0], state.project)
    releases = Releases(tags, state.project, packages, history)
    suspects = blame_fixes(repository, window, before, progress, accuse) if request.blame else {}
    placing = Placing(repository, history, releases, state, window)
    commits = placing.place(hashes, suspects, lambda _: window)

    held = {release for commit in commits for release in commit.releases}
    cited = {release for commit in commits for other in commit.cited.values() for release in other.releases}
    cited |= {key for key, digits in releases.empty.items() if digits in window}
    unread = (history.merges.keys() - window.keys()) | repository.shallow_boundary
    oldest = min(window.values(), key=lambda commit: commit.time, default=None)
    return replace(
        state,
        releases={key: releases.dates[key] for key in held | cited},
        tags={key: releases.tags[key] for key in held | cited},
        covered=sorted(held - releases.holding(unread)),
        known_until=day_of(max(history.times[tip] for tip in request.tips)),
        oldest=source_name(state.project, oldest.hash) if oldest else None,
        loose=placing.loose,
    ), commits


def _fetch(repository: Repository, hashes: Sequence[str], progress: Progress) -> dict[str, Logged]:
    fetched: dict[str, Logged] = {}
    with closing(read_log(repository, hashes, files=True)) as commits:
        for commit in commits:
            if len(fetched) % _PROGRESS_STEP == 0:
                progress("Reading history", len(fetched), len(hashes))
            fetched[commit.hash] = commit
    progress("Reading history", len(hashes), len(hashes))
    return fetched


def _losses(
    repository: Repository, request: Request, commits: Sequence[Commit], before: Mapping[str, Commit]
) -> list[str]:
    warnings = []
    if not commits:
        warnings.append(f"{repository.path} has no commit since {request.since}. Give an earlier --since.")
    if dropped := len(before.keys() - {commit.logged.hash for commit in commits}):
        warnings.append(
            f"Dropped {dropped:,} of the commits of {repository.path}: they were rewritten, or lie outside "
            f"--rev {' '.join(request.revs)}{f' --since {request.since}' if request.since else ''}."
        )
    return warnings


def _left_behind(stored: Mapping[str, Source], state: State, origin: str, base: Path) -> list[str]:
    """What was read from this project's clone before it moved."""
    moved = {
        name
        for name, source in stored.items()
        if source.kind == REPOSITORY and source.project == state.project and name != origin
        if not (base / name).exists()
    }
    return [name for name, source in stored.items() if source.origin in moved] if moved else []


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
