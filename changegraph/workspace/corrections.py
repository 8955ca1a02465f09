"""The corrections file: one `link` or `unlink` a line, which people may edit and commit.

link mill#415 fixes-regression-of mill#398 found by bisecting
"""

import re
import zlib
from pathlib import Path

from changegraph.decoding import BinaryFileError, decode
from changegraph.errors import InputError
from changegraph.ontology import keys
from changegraph.ontology.claims import Correction
from changegraph.ontology.vocabulary import Relation

_HEADER = "# link or unlink, subject, relation, object, reason. After an edit, run `changegraph rebuild`.\n"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_KEY = r'"(?:[^"]|"")+"|\S+'
_LINE = re.compile(
    rf"(?P<verb>link|unlink)\s+(?P<subject>{_KEY})\s+(?P<relation>\S+)\s+(?P<object>{_KEY})(?P<reason>\s.*)?",
    re.IGNORECASE,
)


def read_text(path: Path) -> str:
    try:
        return decode(path.name, path.read_bytes()) if path.exists() else ""
    except BinaryFileError:
        raise InputError(f"{path} is damaged: it is not text. Restore it, or mend it in an editor.") from None


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def parse(text: str, name: str) -> list[Correction]:
    return [
        _parse_line(line.strip(), name, number)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]


def with_correction(text: str, correction: Correction, name: str) -> str:
    """The file's text with this correction in place of any earlier one on the same edge."""
    if _CONTROL.search(correction.subject + correction.object + correction.reason):
        raise InputError("The correction holds a control character. Type it again without.")
    edge = (correction.subject, correction.relation, correction.object)
    outdated = {old.line for old in parse(text, name) if (old.subject, old.relation, old.object) == edge}
    kept = [line for number, line in enumerate((text or _HEADER).split("\n"), 1) if number not in outdated]
    verb = "unlink" if correction.denies else "link"
    words = (verb, _quoted(correction.subject), correction.relation, _quoted(correction.object))
    return "\n".join(kept).rstrip("\n") + "\n" + " ".join((*words, *correction.reason.split())) + "\n"


def _parse_line(line: str, name: str, number: int) -> Correction:
    if not (match := _LINE.fullmatch(line)):
        raise InputError(
            f"{name}:{number}: write it as `link SUBJECT RELATION OBJECT REASON`, or with `unlink`."
        )
    subject, target = _unquoted(match["subject"]), _unquoted(match["object"])
    for key in (subject, target):
        if not keys.parse(key):
            raise InputError(
                f"{name}:{number}: '{key}' is no key. Write it in full, as `changegraph list` does."
            )
    try:
        relation = Relation.named(match["relation"])
    except InputError as error:
        raise InputError(f"{name}:{number}: {error}") from None
    reason = " ".join((match["reason"] or line).split())
    return Correction(match["verb"].lower() == "unlink", subject, relation, target, reason, name, number)


def _quoted(key: str) -> str:
    return '"' + key.replace('"', '""') + '"' if len(key.split()) > 1 else key


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if word.startswith('"') else word
