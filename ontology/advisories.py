"""The ids of security advisories."""

import re

# Sphinx's roles write :cve:`2026-1234`.
ID = re.compile(
    r"\b(?:(?P<dated>CVE|PYSEC|RUSTSEC)(?:-|:`)(?P<number>\d{4}-\d{1,8})"
    r"|GHSA(?:-|:`)(?P<letters>[a-z0-9]{4}-[a-z0-9]{4}-[a-z0-9]{4}))(?!\w|-\d)",
    re.IGNORECASE,
)
_DATABASES = ("CVE", "GHSA", "PYSEC", "RUSTSEC")


def database(name: str) -> int:
    """The place of an id's database. Of an advisory's ids, the lowest gives its key."""
    return _DATABASES.index(name.partition("-")[0])


def spelling(match: re.Match[str]) -> str:
    """As the advisory's own database writes it."""
    if match["dated"]:
        return f"{match['dated'].upper()}-{match['number']}"
    return f"GHSA-{match['letters'].lower()}"


def named_in(text: str) -> list[str]:
    """
    >>> named_in("See :cve:`2026-1234`, alias ghsa-AB12-cd34-ef56")
    ['CVE-2026-1234', 'GHSA-ab12-cd34-ef56']
    """
    return list(dict.fromkeys(map(spelling, ID.finditer(text))))
