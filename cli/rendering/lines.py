"""The pieces that all renderers share: a key, an edge, a quote, a result."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from rich.style import Style
from rich.text import Text

from changegraph import wording
from changegraph.cli.terminal import console, harmless
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Evidence
from changegraph.ontology.vocabulary import Basis, NodeType, Relation
from changegraph.records import Fates, Result

KEY, RELATION, INFERRED, WARNING, FAINT = "bold cyan", "magenta", "italic yellow", "yellow", "dim"

_PASSIVE = {
    Relation.FIXES_REGRESSION_OF: "its regression was fixed by",
    Relation.SUPERSEDES: "superseded by",
    Relation.FOLLOWS_UP: "followed up by",
    Relation.REVERTS: "reverted by",
    Relation.RELANDS: "relanded by",
    Relation.BACKPORTS: "backported by",
    Relation.PART_OF: "brought in",
    Relation.CLOSES: "closed by",
    Relation.REFERENCES: "cited by",
}
_NAMED = (
    NodeType.API,
    NodeType.HARDWARE,
    NodeType.BACKEND,
    NodeType.PLATFORM,
    NodeType.COMPONENT,
    NodeType.ADVISORY,
)
_SAFE_URL = re.compile(r"https?://[!-~]+")
_NO_WORDS = re.compile(r"#\d+|[\W_]")
_LONGEST_QUOTE = 320
_LONG_TITLE = 80
_AROUND_A_TITLE = 50  # characters, for its prefix and its numbers
_MOST_KEYS = 4


def text(words: str, style: str = "") -> Text:
    return Text(harmless(words), style)


def say(*pieces: Text | str, indent: str = "", hanging: str | None = None) -> None:
    """One line. On a terminal it wraps under `hanging`; piped, it stays whole for grep."""
    out = console()
    line = Text.assemble(*(text(piece) if isinstance(piece, str) else piece for piece in pieces))
    if not out.is_terminal:
        out.file.write((indent + line.plain).rstrip() + "\n")
        return
    hanging = " " * len(indent) if hanging is None else hanging
    for number, part in enumerate(line.wrap(out, max(out.width - max(len(indent), len(hanging)), 20))):
        part.rstrip()
        out.print(Text.assemble((hanging if number else indent, FAINT), part), soft_wrap=True)


def short(key: str) -> str:
    """An API or a card goes by its name alone."""
    parts = keys.parse(key)
    if parts and parts.type is NodeType.SOURCE:
        return keys.source(_near(parts.name))
    return parts.name if parts and parts.type in _NAMED else key


def _near(source: str) -> str:
    """Far from the workspace, the whole path would drown the line."""
    return PurePosixPath(source).name if source.startswith("../") else source


def is_web_address(url: str) -> bool:
    return bool(_SAFE_URL.fullmatch(url))


def key_text(key: str, url: str | None = None) -> Text:
    shown = text(key, KEY)
    if url and is_web_address(url):
        shown.stylize(Style(link=url))
    return shown


def keys_text(result: Result) -> Text:
    first, *others = result.keys
    project = first.partition("#")[0]
    rest = [key.removeprefix(project) if "#" in first else key for key in others[: _MOST_KEYS - 1]]
    more = f" and {len(result.keys) - _MOST_KEYS} more" if len(result.keys) > _MOST_KEYS else ""
    return (
        key_text(short(first), result.url)
        + text("".join(f", {key}" for key in rest), KEY)
        + text(more, FAINT)
    )


def edge_text(edge: Edge, *, seen_from: Sequence[str] = (), fates: Fates = ()) -> Text:
    """In words; the end that is in `seen_from` is left out."""
    phrase = wording.verb(edge.relation)
    subject = text(short(edge.subject), KEY) + _fate_text(edge.subject, fates)
    target = text(short(edge.object) + wording.bound(edge), KEY) + _fate_text(edge.object, fates)
    if edge.subject in seen_from:
        line = text(f"{phrase} ", RELATION) + target
    elif edge.object in seen_from and edge.relation in _PASSIVE:
        line = text(f"{_PASSIVE[edge.relation]} ", RELATION) + subject
    else:
        line = subject + text(f" {phrase} ", RELATION) + target
    grounds = edge.evidence[:1] if edge.basis is Basis.INFERRED else ()
    return line + basis_text(
        edge.basis, edge.confidence, [ground.rule.replace("-", " ") for ground in grounds]
    )


def _fate_text(key: str, fates: Fates) -> Text:
    return text("".join(f" ({words})" for unshipped, words in fates if unshipped == key), WARNING)


def basis_text(basis: Basis | None, confidence: float | None, why: Sequence[str] = ()) -> Text:
    if basis in (None, Basis.STATED):
        return Text()
    details = [str(basis), *([f"{confidence:.2f}"] if confidence is not None else []), *why]
    return text(f" ({', '.join(details)})", INFERRED)


def place(evidence: Evidence) -> str:
    source = _near(evidence.source)
    return source if evidence.is_record else f"{source}:{evidence.line}"


def shortened(quote: str, longest: int) -> str:
    return quote if len(quote) <= longest else quote[:longest].rpartition(" ")[0] + " …"


def say_quote(evidence: Evidence, indent: str, *, whole: bool = False) -> None:
    quote = wording.without_links(evidence.quote)
    quote = quote if whole else shortened(quote, _LONGEST_QUOTE)
    rows = [text(row, "italic") for row in f"“{quote}”".split("\n")]
    rows[-1] = Text.assemble(rows[-1], text(f"  {place(evidence)}", FAINT))
    for number, row in enumerate(rows):
        say(row, indent=indent + " " if number else indent, hanging=indent + " ")


def fate(result: Result) -> str:
    return wording.fate(result.status, result.type)


def standing(result: Result) -> Text:
    """When it shipped, or that it did not."""
    if fate(result):
        return text(f"  {fate(result)}", WARNING)
    releases = [keys.parts_of(key).name for key in result.releases[:3]]
    return text("  " + ", ".join(releases) if releases else f"  {result.date}" if result.date else "", FAINT)


def title_of(result: Result, above: Evidence | None = None) -> str:
    """Nothing where the key says it all, or the quote that it stands `above` does."""
    if above and _only_repeats(above.quote, result.title):
        return ""
    return title_beside(result.keys[0], result.title)


def title_beside(key: str, title: str) -> str:
    return "" if title in ("", key) or key.endswith((f"@v{title}", f":{title}")) else f"  {title}"


def says_no_more(quote: str, title: str) -> bool:
    """Whether a quote is just the title, with markup and the numbers that it credits."""
    return _NO_WORDS.sub("", wording.without_links(quote)) == _NO_WORDS.sub("", title)


def _only_repeats(quote: str, title: str) -> bool:
    """A short title is still a help above a long passage, or above a table's row."""
    opening = wording.without_links(quote)[:_LONGEST_QUOTE].replace("`", "").partition("\n")[0]
    is_help = len(title) < _LONG_TITLE and len(opening) > len(title) + _AROUND_A_TITLE
    return not (is_help or quote.startswith("|")) and title.replace("`", "").removesuffix("…") in opening


def say_edges(
    edges: Iterable[Edge],
    seen_from: Sequence[str],
    indent: str,
    quoted: set[str],
    fates: Fates = (),
) -> None:
    """Edges that rest on one sentence share a line. `quoted` holds the sentences already shown."""
    by_sentence: dict[Evidence | None, list[Edge]] = {}
    places: dict[tuple[str, int, str], Evidence] = {}
    for edge in edges:
        first = edge.evidence[0] if edge.evidence else None
        sentence = first and places.setdefault((first.source, first.line, first.quote), first)
        by_sentence.setdefault(sentence, []).append(edge)
    for sentence, sharing in by_sentence.items():
        # After an edge between two others, one without its subject would read as theirs.
        is_own = all(edge.subject in seen_from or edge.object in seen_from for edge in sharing)
        worded = (edge_text(edge, seen_from=seen_from if is_own else (), fates=fates) for edge in sharing)
        said = {words.plain: words for words in worded}
        say(text(" · ", FAINT).join(said.values()), indent=indent, hanging=indent)
        if sentence and not any(sentence.quote in shown for shown in quoted):
            say_quote(sentence, indent + "  ")
            quoted.add(sentence.quote[:_LONGEST_QUOTE])


def say_notes(notes: Sequence[str]) -> None:
    if notes:
        say()
    for note in notes:
        say(text(note, WARNING), indent="! ")
