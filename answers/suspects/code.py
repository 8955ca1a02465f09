"""Telling code from what cannot hold a defect: comments, layout, tests, docs and news."""

import re
from pathlib import PurePosixPath

_STRING = r'"(?:\\.|[^"\\\n])*+"?'
_CHARACTER = r"'(?:\\.|[^'\\\n])'"
_SINGLE_QUOTED = r"'(?:\\.|[^'\\\n])*+'?"
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"(?<!\S)#[^\n]*"
_TRIPLE_QUOTED = r'""".*?(?:"""|\Z)'
_DOCSTRING = rf"(?:(?<=:\n)|\A)[ \t]*+r?{_TRIPLE_QUOTED}"


def _syntax(comment: str, *literals: str) -> re.Pattern[str]:
    return re.compile("|".join([f"(?P<comment>{comment})", *literals]), re.DOTALL)


_SYNTAX_BY_ENDING = {
    ending: syntax
    for endings, syntax in (
        (
            "c h cc cpp cxx hh hpp hxx inc inl cu cuh hip cl metal m mm cs java kt scala swift go rs zig "
            "proto wgsl glsl hlsl",
            _syntax(_SLASHES, _STRING, _CHARACTER),
        ),
        ("js jsx mjs cjs ts tsx dart php groovy gradle css scss", _syntax(_SLASHES, _STRING, _SINGLE_QUOTED)),
        ("py pyi pyx pxd bzl", _syntax(f"{_HASH}|{_DOCSTRING}", _TRIPLE_QUOTED, _STRING, _SINGLE_QUOTED)),
        (
            "sh bash zsh rb pl pm r jl ex exs nix cmake cmakelists.txt mk am ac m4 makefile dockerfile "
            "yml yaml toml cfg",
            _syntax(_HASH, _STRING, _SINGLE_QUOTED),
        ),
        ("sql lua hs", _syntax(r"--[^\n]*", _STRING, _SINGLE_QUOTED)),
    )
    for ending in endings.split()
}

_NAME = re.compile(r"\b[^\W\d]\w{2,}")
_PATH_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_TEST_WORDS = frozenset({"test", "tests", "testsuite", "testdata", "unittest", "unittests", "fixtures"})
_DOC_FOLDERS = frozenset({"doc", "docs", "documentation", "man", "examples"})
_DOC_ENDINGS = frozenset({".md", ".mdx", ".rst", ".adoc", ".txt", ".pod", ".man", ".1", ".3", ".8", ".snap"})
_NEWS_NAMES = ("news", "changelog", "changes", "history", "release", "authors", "contributors", "thanks")
_NEWS_FOLDERS = frozenset({"changelog", "changelog.d", ".changeset", "newsfragments", "releasenotes"})
_BUILD_TEXTS = ("cmakelists", "requirements", "constraints")

CODE, SUPPORT, NEWS = range(3)


def tier(path: str) -> int:
    """How far a file is from the product: `CODE`, then tests and docs as `SUPPORT`, then `NEWS`."""
    file = PurePosixPath(path.lower())
    folders = set(file.parts[:-1])
    is_prose = file.suffix in _DOC_ENDINGS and not file.name.startswith(_BUILD_TEXTS)
    if (is_prose or not file.suffix) and (file.name.startswith(_NEWS_NAMES) or folders & _NEWS_FOLDERS):
        return NEWS
    if file.suffix == ".lock" or file.stem.endswith("-lock"):
        return NEWS
    is_test = ".spec." in file.name or _TEST_WORDS & {word.lower() for word in _PATH_WORD.findall(path)}
    return SUPPORT if is_test or is_prose or folders & _DOC_FOLDERS else CODE


def bare_lines(path: str, lines: list[str]) -> list[str]:
    """A whole file's lines without their comments, and with whitespace folded."""
    name = PurePosixPath(path).name.lower().removesuffix(".in")
    text = "\n".join(lines)
    if syntax := _SYNTAX_BY_ENDING.get(name) or _SYNTAX_BY_ENDING.get(name.rpartition(".")[2]):
        text = syntax.sub(lambda match: "\n" * match[0].count("\n") if match["comment"] else match[0], text)
    return [" ".join(line.split()) for line in text.split("\n")] if lines else []


def squeezed(text: str) -> str:
    return "".join(text.split())


def names_in(text: str) -> set[str]:
    return set(_NAME.findall(text))
