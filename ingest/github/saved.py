"""Files that hold what `gh api`, or another command of gh's with `--json`, printed."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from changegraph.errors import SourceError
from changegraph.ingest.github.records import KIND, Fields, Record, as_text, reduce
from changegraph.ontology.sources import Source

SUFFIXES = (".json", ".jsonl", ".ndjson")

_OPENING = re.compile(r'[\s\[]{0,1000}\{\s{0,1000}"|\s{0,1000}\[[\s\[\]]{0,1000}\Z')
_BETWEEN_OBJECTS = re.compile(r"[\s\[\],]*")
_CONSOLE_CODE_PAGES = ("cp437", "cp850")
_DEFAULT_LIMIT = 30  # of gh's lists, and of one page of the API
_CONVINCING = 5  # pull requests
_LONGEST_MESSAGE = 200


class ForeignJsonError(SourceError):
    """The JSON holds no release, pull request or issue."""


@dataclass
class _Contents:
    records: dict[tuple[str, int, str], Record] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # why it is not whole
    has_more: bool = False


def saved_source(name: str, data: bytes, text: str, project: str | None, home: str | None) -> Source | None:
    """The source that a file makes if it is GitHub's JSON, with only the fields that we use."""
    is_named_json = name.lower().endswith(SUFFIXES)
    if not is_named_json and not _OPENING.match(text):
        return None
    contents = _contents(_repaired(text) if data.startswith(codecs.BOM_UTF16_LE) else text)
    if not contents.records:
        if not is_named_json and not _is_json(text):
            return None
        fault = f" ({contents.faults[0]})" if contents.faults else ""
        raise ForeignJsonError(
            f"{name} holds no release, pull request or issue{fault}. Save some with, for example: "
            "gh pr list --state all --json number,title,body,state,url,mergedAt,mergeCommit"
        )
    faults = [*contents.faults[:1], *(["a further page was not saved"] if contents.has_more else [])]
    stored = {
        "records": [record.stored() for record in _with_trunks(list(contents.records.values()))],
        "faults": faults,
        "at_limit": len(contents.records) == _DEFAULT_LIMIT,
    }
    return Source(name, as_text(stored), KIND, project, home)


def _with_trunks(records: list[Record]) -> list[Record]:
    """gh does not name the default branch. If none has a usual name, it is the one that most go into."""
    based = [record for record in records if record.base]
    if len(based) < _CONVINCING or any(record.closes_issues and not record.trunk for record in based):
        return records
    ((trunk, _),) = Counter(record.trunk or record.base for record in based).most_common(1)
    return [replace(record, trunk=record.trunk or trunk) if record.base else record for record in records]


def _contents(text: str) -> _Contents:
    """Object by object, so that arrays run together, JSON lines and a file cut short all read alike."""
    contents, decoder = _Contents(), json.JSONDecoder(strict=False)
    position = depth = 0
    while between := _BETWEEN_OBJECTS.match(text, position):
        depth += between[0].count("[") - between[0].count("]")
        if between.end() == len(text) and not depth:
            break
        try:
            value, position = decoder.raw_decode(text, between.end())
        except (ValueError, RecursionError):
            line = text.count("\n", 0, between.end()) + 1
            contents.faults.append(f"its JSON breaks off after line {line}")
            break
        for record in _records(value, contents):
            # The issues' list repeats pull requests, and pages overlap when an item moves.
            key = (record.repository or "", record.number, record.tag)
            contents.records[key] = max(record, contents.records.get(key, record), key=_freshness)
    return contents


def _records(value: Any, contents: _Contents) -> Iterator[Record]:
    """Search results, GraphQL and PowerShell each wrap the items in objects of their own."""
    if isinstance(value, dict):
        contents.faults += _reported_faults(value)
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if record := reduce(value):
                yield record
            elif "number" not in value:
                if isinstance(page := value.get("pageInfo"), dict):
                    contents.has_more = page.get("hasNextPage") is True
                pending += reversed(value.values())
            elif "title" in value and type(value["number"]) is not int:
                contents.faults.append(f"the number {value['number']!a:.40} is no integer")


def _reported_faults(reply: Fields) -> list[str]:
    """GraphQL reports a rate limit, or data that it left out, in a reply that succeeds."""
    errors = reply.get("errors")
    reports = [reply] if "documentation_url" in reply else errors if isinstance(errors, list) else []
    messages = [
        ascii(report.get("message"))[:_LONGEST_MESSAGE] for report in reports if isinstance(report, dict)
    ]
    timed_out = ["GitHub's search ran out of time"] if reply.get("incomplete_results") is True else []
    return [*(f"GitHub answered {message}" for message in messages), *timed_out]


def _freshness(record: Record) -> tuple[str, bool, bool]:
    return record.updated, bool(record.commit), bool(record.body)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _repaired(text: str) -> str:
    """Windows PowerShell reads gh's UTF-8 in the console's code page before it saves that as UTF-16."""
    for code_page in _CONSOLE_CODE_PAGES:
        with suppress(UnicodeError):
            return text.encode(code_page).decode("utf-8")
    return text
