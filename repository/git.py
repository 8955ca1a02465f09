"""The `git` program, run so that no setting changes its answers and nothing in a repository is executed."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from changegraph.errors import SourceError
from changegraph.repository.deadline import killed_at_deadline

_CHUNK = 1 << 18
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # for a git too old to know the line above
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
# The repository's own settings cannot be switched off, only outranked.
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.warnAmbiguousRefs=false",
    "color.ui=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    "log.mailmap=false",
    "log.decorate=false",
    "log.date=default",
    "format.pretty=medium",
    "grep.patternType=basic",
    f"diff.orderFile={os.devnull}",
    "diff.algorithm=myers",
    "diff.indentHeuristic=true",
    "diff.context=3",
    "diff.interHunkContext=0",
    "diff.renames=true",
    "diff.noprefix=false",
    "diff.mnemonicPrefix=false",
    "diff.srcPrefix=a/",
    "diff.dstPrefix=b/",
    "diff.relative=false",
    "diff.submodule=short",
    "diff.suppressBlankEmpty=false",
    "blame.showRoot=false",
)
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")
_OPTIONS = {
    **dict.fromkeys(("diff", "diff-tree"), _PLAIN_DIFF),
    **dict.fromkeys(("log", "show"), (*_PLAIN_DIFF, "--no-notes")),
    "blame": ("--no-textconv", "--no-ignore-revs-file"),
}
_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://)?(?:[^/@\s]+@)?(?P<host>[\w.-]{2,})(?::\d+/|[:/])"
    r"(?:\S+/)?(?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
_LONGEST_URL = 500


class GitError(SourceError):
    """Git is not installed, or cannot read what was asked of it."""


class Repository:
    """An ordinary, bare or shallow clone, or a linked work tree. Only its history is read.

    Pass what a user typed through `resolve` or `find`, and only their full hashes to other commands.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._git_dir = self.path / ".git" if (self.path / ".git").exists() else self.path

    def run(self, command: str, *arguments: str, lines: Iterable[str] = (), accepted: int = 0) -> bytes:
        """What a git command prints. `lines` are its input, and `accepted` an exit code that is an answer."""
        return b"".join(self._chunks(command, arguments, lines, accepted))

    def text(self, command: str, *arguments: str, lines: Iterable[str] = ()) -> str:
        return decode(self.run(command, *arguments, lines=lines))

    def stream(
        self, command: str, *arguments: str, lines: Iterable[str] = (), separator: bytes = b"\n"
    ) -> Iterator[bytes]:
        """What a git command prints, piece by piece. Git is stopped if the rest is not wanted."""
        unfinished: list[bytes] = []
        for chunk in self._chunks(command, arguments, lines):
            *pieces, rest = chunk.split(separator)
            if pieces:
                pieces[0] = b"".join((*unfinished, pieces[0]))
                unfinished.clear()
                yield from pieces
            unfinished.append(rest)
        if last := b"".join(unfinished):
            yield last

    def find(self, revs: Iterable[str]) -> dict[str, str]:
        """The full hash of the commit that each name stands for. Unknown and ambiguous ones are left out."""
        asked = [rev for rev in dict.fromkeys(revs) if rev and rev.isprintable()]
        if not asked:
            return {}
        # On standard input, no name can be taken for an option.
        answers = self.text("cat-file", "--batch-check", lines=(f"{rev}^{{commit}}" for rev in asked))
        fields = (answer.split(" ") for answer in answers.splitlines())
        return {
            rev: found[0]
            for rev, found in zip(asked, fields, strict=True)
            if found[1:2] == ["commit"] and found[-1].isdigit()
        }

    def resolve(self, rev: str) -> str:
        """The full hash of the commit that a branch, tag or hash names."""
        if found := self.find([rev]):
            return found[rev]
        remedy = "run `git fetch --unshallow`" if self.shallow_boundary else "fetch it"
        raise GitError(f"{self.path} has no commit '{rev}'. Give a branch, a tag or a hash, or {remedy}.")

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        """The commits whose parents were not cloned. Each seems to add every file, so blame ends there."""
        listing = os.fsdecode(self.run("rev-parse", "--git-path", "shallow")).removesuffix("\n")
        try:
            return frozenset((self.path / listing).read_text().split())
        except FileNotFoundError:
            return frozenset()

    def _chunks(
        self, command: str, arguments: Sequence[str], lines: Iterable[str], accepted: int = 0
    ) -> Iterator[bytes]:
        settings = (word for setting in _SETTINGS for word in ("-c", setting))
        git = ["git", "--no-pager", f"--git-dir={self._git_dir}", *settings]
        # Files, unlike pipes, never fill up while the other end is busy.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as complaints:
            given.writelines(os.fsencode(f"{line}\n") for line in lines)
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [*git, command, *_OPTIONS.get(command, ()), *arguments],
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=complaints,
                    # Away from the work tree, whose uncommitted files must not matter.
                    cwd=self._git_dir if self._git_dir.is_dir() else self.path,
                    env=inherited_environment() | _ENVIRONMENT,
                )
            except OSError as error:
                raise self._cannot_start(error) from error
            with process, killed_at_deadline(process):
                assert process.stdout
                try:
                    while chunk := process.stdout.read(_CHUNK):
                        yield chunk
                    process.wait()
                finally:
                    process.kill()
            if process.returncode not in (0, accepted):
                complaints.seek(0)
                said = decode(complaints.read()).strip().rpartition("\n")[2].removeprefix("fatal: ")
                raise GitError(
                    f"git {command} failed in {self.path}: {said.rstrip('.') or 'no reason given'}. "
                    "Check that the clone is whole (`git fsck`), or clone it again without --filter."
                )

    def _cannot_start(self, error: OSError) -> GitError:
        if not self.path.is_dir():
            return GitError(f"{self.path} does not exist. Check the path.")
        if isinstance(error, FileNotFoundError):
            return GitError("Reading a repository needs the `git` program. Install it and put it on PATH.")
        return GitError(f"git cannot be run in {self.path}: {error.strerror}. Check the permissions.")


def read_remote(repository: Repository) -> str | None:
    """`host/owner/repo`, never a user or a password. A fork's `upstream` is where its numbers belong."""
    settings = _settings(repository)
    for name in ("upstream", "origin"):
        url = settings.get(f"remote.{name}.url", "")
        is_remote = ":" in url and len(url) < _LONGEST_URL and not url.startswith("file:")
        if is_remote and (match := _REMOTE.fullmatch(url)):
            return f"{match['host']}/{match['repository']}".lower()
    return None


def partial_filter(repository: Repository) -> str:
    """What a partial clone left out, as `--filter` was given; empty for a whole one."""
    settings = _settings(repository)
    return next((settings[name] for name in settings if name.endswith(".partialclonefilter")), "")


def _settings(repository: Repository) -> dict[str, str]:
    entries = repository.text("config", "--list", "-z", "--no-includes").split("\0")
    return {name: value for name, _, value in (entry.partition("\n") for entry in entries)}


def inherited_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}


def is_repository(path: Path) -> bool:
    return (path / ".git").exists() or ((path / "HEAD").is_file() and (path / "objects").is_dir())


def decode(output: bytes) -> str:
    """Git stores bytes: most are UTF-8, and old ones Latin-1."""
    try:
        return output.decode()
    except UnicodeDecodeError:
        return output.decode("latin-1")
