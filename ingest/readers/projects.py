"""Which project a document is about."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from changegraph.ingest.readers import sections
from changegraph.ingest.readers.blocks import Heading, Page, Paragraph, all_words
from changegraph.ingest.readers.dates import MONTH
from changegraph.ingest.readers.guides import is_guide
from changegraph.ingest.readers.releases import ReleaseTitle, parse_title
from changegraph.ingest.readers.shapes import is_name
from changegraph.ontology import keys
from changegraph.ontology.sources import Source

_SLUG = r"(?P<repository>[A-Za-z0-9][\w.-]{0,60}/[\w.-]{0,99}\w)"
_LINK = re.compile(
    rf"https?://[\w.-]{{1,100}}/{_SLUG}/(?:-/)?(?P<page>pulls?|issues|commits?|compare|releases|merge_requests)/"
)
_QUALIFIED = re.compile(rf"(?<![\w./-]){_SLUG}#\d")
_DECLARED = re.compile(
    rf"\brepo(?:sitory)?(?: (?:reviewed|covered|under review))?(?: is|:) "
    rf"(?:https://[\w.]{{1,60}}/)?{_SLUG}(?![\w/])",
    re.IGNORECASE,
)
_GENRE = (
    r"(?:change ?logs?|changes|release (?:notes|history)|releases?|news(?:letter)?|history|what's new|"
    r"(?:(?:engineering|technical|monthly|weekly|quarterly|development|project|incident) )*"
    r"(?:review|report|update|digest|notes|summary|post-?mortem)|weekly|monthly|announcement)"
)
_NAME = r"(?P<name>[\w@][\w@./+-]*(?: [\w.+-]+){0,2}?)"
_TITLES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:this (?:week|month) in|what's new in|{_GENRE} (?:for|of|in)) (?:the )?"
        rf"{_NAME}(?:[,:(]| [-–—#(\d]|$)",
        rf"(?:the )?{_NAME}(?:'s|:| [-–—])? {_GENRE}\b",
        rf"{_GENRE}(?::| [-–—|]) (?P<name>[\w.+-]+)$",
    )
)
_NO_NAME = re.compile(
    rf"(?:{_GENRE}|{MONTH}|v?[\d.x]+|q\d|the|an?|this|all|my|our|project|version|full|notable|recent|api|"
    r"engineering|technical|incident|draft|final|export(?:ed)?|latest|change|log|readme|index|stdin|copy|"
    r"breaking|other|unreleased|user-visible|revision|and|of|package|migration|guide|upgrad(?:e|ing))",
    re.IGNORECASE,
)
_SCOPED_PACKAGE = re.compile(r"@(?P<scope>[\w.-]+)/(?P<package>[\w.-]+)")
_WITHIN = "//"  # which no path or repository holds
_CONVINCING = 3  # links
_OPENING_BLOCKS = 6


@dataclass(frozen=True, slots=True)
class Identity:
    project: str
    repository: str | None = None
    package: str | None = None  # where the whole document is about one package of a monorepo
    has_packages: bool = False  # its release headings name several
    is_guess: bool = False
    namesakes: frozenset[str] = frozenset()  # of packages that only their scopes tell apart

    def release(self, title: ReleaseTitle) -> str | None:
        if title.version is None:
            return None
        package = self.package
        if title.name and (self.has_packages or (title.is_tag and not package)):
            name = title.name.rpartition("/")[2]
            name = title.name.lstrip("@") if name in self.namesakes else name
            package = None if _squeezed(name) == _squeezed(self.project.rpartition("/")[2]) else name
        return keys.release(self.project, title.version, package)

    def warning(self, source: str) -> str:
        return f"{source} names no project, so it is filed under '{self.project}'. Set one with --project."


def home_within(repository: str, package: str | None) -> str:
    """The `home` of a file, which in a monorepo also names the package whose folder holds it."""
    return f"{repository}{_WITHIN}{package}" if package else repository


def identify(source: Source, page: Page, titles: Sequence[ReleaseTitle]) -> Identity:
    home, _, held_by = (source.home or "").partition(_WITHIN)
    if held_by:
        repository = home.lower() if "/" in home else None
        return Identity(keys.project_name(source.project or home), repository, held_by)
    names = Counter(title.name for title in titles if title.name)
    has_packages = len({_squeezed(name) for name in names}) > 1
    title = None if source.home and is_guide(source.name) else _title_name(page)
    scoped = _SCOPED_PACKAGE.fullmatch(title or next(iter(names), ""))
    if scoped:
        name: str | None = scoped["scope"]
    else:
        named_by_releases = names and not has_packages and not (source.home and titles[0].is_tag)
        name = next(iter(names)) if named_by_releases else title
    repository = _repository(source, page, source.project or name)
    told = source.project or repository or name or source.home
    project = keys.project_name(told or name_in_file(source.name) or PurePosixPath(source.name).stem)
    package = scoped["package"] if scoped and title else None
    return Identity(project, repository, package, has_packages, not told, namesakes(names))


def namesakes(packages: Iterable[str]) -> frozenset[str]:
    counts = Counter(name.rpartition("/")[2] for name in set(packages) if name.startswith("@"))
    return frozenset(name for name, count in counts.items() if count > 1)


def name_in_file(path: str) -> str | None:
    """What a file's name says beyond its genre: "mill" for mill-CHANGELOG.md, nothing for NEWS."""
    words = re.findall(r"[^\W_]+", re.sub(r"\.[A-Za-z]{1,8}$", "", PurePosixPath(path).name))
    return "-".join(word for word in words if not _NO_NAME.fullmatch(word)) or None


def _title_name(page: Page) -> str | None:
    for block in page.blocks[:_OPENING_BLOCKS]:
        if not isinstance(block, Heading | Paragraph) or not is_name(block.words.text, 12):
            continue
        text = re.sub(r"^[^\w@]+", "", block.words.text)
        if parse_title(text):
            return None
        if _SCOPED_PACKAGE.fullmatch(text):
            return text
        for pattern in _TITLES:
            found = None if sections.is_section(text) else pattern.match(text)
            if found and (words := [word for word in found["name"].split() if not _NO_NAME.fullmatch(word)]):
                return " ".join(words)
    return None


def _repository(source: Source, page: Page, name: str | None) -> str | None:
    """The repository that the document declares, that bears its name, or that it links to most."""
    opening = " ".join(words.text for words in all_words(page.blocks[:_OPENING_BLOCKS]))
    if declared := _DECLARED.search(opening):
        return declared["repository"].lower()
    if name and re.fullmatch(_SLUG, name):
        return name.lower()
    links: Counter[str] = Counter()
    for link in _LINK.finditer(source.text):
        links[link["repository"].lower()] += _CONVINCING if link["page"] == "compare" else 1
    home = source.home.lower() if source.home and "/" in source.home else None
    candidates = [*(repository for repository, _ in links.most_common()), *filter(None, [home])]
    candidates += [found["repository"].lower() for found in _QUALIFIED.finditer(source.text)]
    wanted = _squeezed((name or source.home or name_in_file(source.name) or "").rpartition("/")[2])
    most_links = max(links.values(), default=0)
    for candidate in candidates:
        is_plausible = name or max(links[candidate], 1) * _CONVINCING > most_links
        if is_plausible and _squeezed(candidate.rpartition("/")[2]) == wanted:
            return candidate
    for repository, count in links.most_common(1):
        bare_numbers = len(re.findall(r"(?<![\w\[`>])#\d", source.text))
        is_dominant = count >= _CONVINCING and count > links.total() / 2 and count >= bare_numbers
        if is_dominant or not (name or home or bare_numbers > count):
            return repository
    return None if name else home


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
