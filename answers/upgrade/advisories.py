"""The security advisories that the changes of a span close."""

import re

from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.span import Span

_ADVISORY = re.compile(
    r"(?P<scheme>CVE|GHSA|PYSEC|RUSTSEC)(?:-|:`)(?P<id>\d{4}-\d{1,8}(?![\w-])|\w{4}-\w{4}-\w{4})",
    re.IGNORECASE,
)


def advisories(span: Span, history: History) -> tuple[str, ...]:
    excerpts = span.catalog.excerpts(span.catalog.excerpt_ids(filter(history.in_effect, span.members)))
    found = (match for excerpt in excerpts.values() for match in _ADVISORY.finditer(excerpt.evidence.quote))
    return tuple(sorted({f"{match['scheme'].upper()}-{match['id'].lower()}" for match in found}))
