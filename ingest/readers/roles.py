"""Sphinx and MyST roles, such as :func:`mill.soak` and {pr}`12`."""

import re

from changegraph.ingest.readers.words import Draft

_TITLED = re.compile(r"(?P<title>[^<]*[^<\s])\s+<(?P<target>.+)>", re.DOTALL)
_NUMBER = re.compile(r"(?:(?P<repository>[\w.-]+(?:/[\w.-]+)?)?#|gh-|GH-)?(?P<number>\d{1,9})")
_PULL_ROLES = frozenset({"pr", "pull", "ghpull", "ghpr", "mr", "pullrequest", "request"})
_ISSUE_ROLES = frozenset({"issue", "issues", "gh", "ghissue", "bug", "ticket", "github"})
_WORD_ROLES = frozenset(
    {"ref", "doc", "term", "abbr", "emphasis", "strong", "guilabel", "menuselection", "dfn", "download"}
    | {"numref", "sub", "sup", "math", "commit", "pypi", "title", "badge", "bpo"}
)
_PREFIXES = {
    "pep": "PEP ",
    "rfc": "RFC ",
    "cve": "CVE-",
    "cwe": "CWE-",
    "ghsa": "GHSA-",
    "pysec": "PYSEC-",
    "rustsec": "RUSTSEC-",
    "user": "@",
    "ghuser": "@",
}


def add_role(draft: Draft, role: str, content: str) -> None:
    """Add what a role shows. A role that is not known here names something in code."""
    name = re.split(r"[:_-]", role.lower())[-1]  # projects prefix their own: "py:func", "mill-issue"
    titled = _TITLED.fullmatch(content)
    title, target = (titled["title"], titled["target"]) if titled else (None, content)
    if name == "release":
        draft.add(f"Release {title} ({target})" if title else f"Release {target}")
    elif name in _PULL_ROLES or name in _ISSUE_ROLES or (name in ("feature", "support") and target.isdigit()):
        _add_numbers(draft, "pull" if name in _PULL_ROLES else "issue", target, title)
    elif name in _PREFIXES:
        draft.add(title or _PREFIXES[name] + re.sub(f"(?i)^{_PREFIXES[name]}", "", target))
    elif name in _WORD_ROLES:
        draft.add(title or target)
    else:
        full_name = target.lstrip("~!.")
        draft.add(title or full_name, code=True, target=full_name.removesuffix("()"))


def _add_numbers(draft: Draft, kind: str, listed: str, title: str | None) -> None:
    for index, written in enumerate(part.strip() for part in listed.split(",")):
        draft.add(", " if index else "")
        number = _NUMBER.fullmatch(written)
        if number and not number["repository"]:
            shown = f"#{number['number']}"
            draft.add(title or shown, target=f"{kind}:{number['number']}")
        else:
            draft.add(written)
