"""A made-up history of any length, the same for one seed."""

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

FILES = 2_000
COMMITS_A_RELEASE = 500

_START = 1_000_000_000
_SECONDS_APART = 7_200
_PARTS = ("hopper", "sieve", "wheel", "ledger", "sluice", "granary", "scales", "chute", "cli", "docs")
_VERBS = ("fix", "simplify", "speed up", "check", "document", "split", "test", "tidy", "widen", "log")
_THINGS = ("buffer", "timeout", "last row", "retry", "queue", "lock", "header", "counter", "cache", "path")
_WHEN = ("on shutdown", "after a restart", "for empty sacks", "under load", "on a full disk", "at start")
_SENTENCES = (
    "The {thing} was read before the {part} had filled it, so callers saw stale values {when}.",
    "Keep the {thing} in the {part} until its owner is done with it, and free it in one place.",
    "Nothing else depends on the order, and the {part} no longer waits for the {thing} {when}.",
    "A test now covers the {thing} {when}.",
)
# With the share of the commits that have each.
_LINKS = (
    ("Fixes #{issue}", 0.15),
    ("Follow-up to #{earlier}", 0.08),
    ("This was broken by #{earlier}, which dropped the {thing}.", 0.04),
    ("Deprecate `mill.{part}_{count}`; use `mill.{part}` instead.", 0.01),
    ("The fast path requires an H100.", 0.01),
)


def generate(folder: Path, commits: int, seed: int = 0) -> None:
    """A bare repository of squashed pull requests, with a tag for each release."""
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    stream = "".join(_commands(commits, random.Random(seed))).encode()
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)


def _commands(commits: int, dice: random.Random) -> Iterator[str]:
    for number in range(1, commits + 1):
        moment = _START + number * _SECONDS_APART
        yield f"commit refs/heads/main\nmark :{number}\n"
        yield f"committer Miller <miller@example.org> {moment} +0000\n"
        yield _data(_message(number, dice))
        for file in dice.sample(range(FILES), dice.choice((1, 1, 1, 2, 2, 3, 4, 8))):
            yield f"M 100644 inline src/{_PARTS[file % len(_PARTS)]}/{file // 200}/file{file}.c\n"
            yield _data(f"int version = {number};\n")
        release, rest = divmod(number + COMMITS_A_RELEASE // 2, COMMITS_A_RELEASE)
        if not rest:
            yield f"reset refs/tags/v{release // 10}.{release % 10}.0\nfrom :{number}\n"


def _message(number: int, dice: random.Random) -> str:
    """Pull requests have even numbers, and issues odd ones."""

    def filled(form: str) -> str:
        earlier = 2 * dice.randint(max(1, number - 300), number)
        words = {"part": dice.choice(_PARTS), "thing": dice.choice(_THINGS), "when": dice.choice(_WHEN)}
        return form.format(earlier=earlier, issue=earlier + 1, count=dice.randrange(50), **words)

    subject = filled(f"{{part}}: {dice.choice(_VERBS)} the {{thing}} {{when}} (#{2 * number})")
    prose = " ".join(map(filled, dice.sample(_SENTENCES, dice.randint(0, 3))))
    links = [filled(form) for form, share in _LINKS if dice.random() < share]
    return "\n\n".join(filter(None, (subject, prose, *links)))


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"
