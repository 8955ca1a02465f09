"""Asking PyPI's Simple API and npm's registry API what they have, and downloading it."""

import base64
import hashlib
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import urljoin

import httpx2
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from unearth.auth import MultiDomainBasicAuth
from unearth.collector import IndexPage, parse_html_page, parse_json_response
from unearth.fetchers import PyPIClient
from unearth.link import Link

from changegraph.errors import IndexUnreachableError, SourceError
from changegraph.ingest.packages import ARCHIVE_SUFFIXES, archives
from changegraph.ingest.packages.settings import NpmSettings, PipSettings, without_login
from changegraph.ontology import versions
from changegraph.ontology.packages import VERSION, Listing, Package, Published

_TIMEOUT = httpx2.Timeout(120, connect=15)
_SIMPLE = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01"
_HASHES = ("sha512", "sha384", "sha256", "sha224", "sha1", "md5")
_MAX_AGE = re.compile(r"max-age=(?P<seconds>\d{1,9})")


class File(NamedTuple):
    suffix: str
    url: str  # it may hold a login, so it is never stored or shown
    hashes: dict[str, str]


class Offer(NamedTuple):
    listing: Listing
    files: dict[str, list[File]]  # by version: first the one with the code, last the one with the notes
    seconds: int  # how long the index lets this be kept


class _Index:
    def __init__(self, authority: str | None, proxy: str | None, certificate: str | None = None, **more: Any):
        try:
            trust = ssl.create_default_context(cafile=authority) if authority else httpx2.create_ssl_context()
            if certificate:
                trust.load_cert_chain(certificate)
            self.client = PyPIClient(
                verify=trust, proxy=proxy, timeout=_TIMEOUT, follow_redirects=True, **more
            )
        except (OSError, ValueError, ImportError) as error:
            raise IndexUnreachableError(
                f"No connection can be set up ({type(error).__name__}). Check the proxy and the certificates."
            ) from None

    def headers(self, url: str) -> dict[str, str]:
        return {}

    def download(self, file: File, shown: str, target: IO[bytes]) -> None:
        """Raises unless the bytes have the hash that the index gave."""
        algorithm = next((name for name in _HASHES if name in file.hashes), None)
        digest = hashlib.new(algorithm or "sha256")
        with self._get(file.url, {"Accept-Encoding": "identity"}) as response:
            if response.is_error:
                raise IndexUnreachableError(f"The index lists {shown}, but lacks its file. Try again later.")
            for chunk in response.iter_raw():
                digest.update(chunk)
                target.write(chunk)
                if target.tell() > archives.MOST_BYTES:
                    raise SourceError(
                        f"{shown} is refused: it is larger than {archives.MOST_BYTES // 10**9} GB."
                    )
        if algorithm and digest.hexdigest() != file.hashes[algorithm].lower():
            raise SourceError(
                f"The download of {shown} does not have the {algorithm} hash that the index gives, "
                "and was discarded. Try again, or tell the index's keeper."
            )

    @contextmanager
    def _get(self, url: str, headers: dict[str, str]) -> Iterator[httpx2.Response]:
        """A page that is not there is the caller's to judge."""
        host = "/".join(without_login(url).split("/")[:3])
        try:
            with self.client.stream("GET", url, headers=headers | self.headers(url)) as response:
                if response.is_error and response.status_code not in (404, 410):
                    remedy = "Check its login" if response.status_code in (401, 403) else "Try again later"
                    raise IndexUnreachableError(
                        f"The index at {host} answers {response.status_code}. {remedy}."
                    )
                yield response
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:  # whose message may hold the login
            raise IndexUnreachableError(
                f"The index at {host} cannot be reached ({type(error).__name__}). "
                "Check the network, and the index that pip or npm is set to use."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise IndexUnreachableError(
                f"{host} does not answer as a package index. Check the address that pip or npm is set to use."
            ) from None


class PythonIndex(_Index):
    def __init__(self, settings: PipSettings) -> None:
        login = MultiDomainBasicAuth(prompting=False, index_urls=settings.indexes)
        hosts = settings.trusted_hosts
        super().__init__(
            settings.authority, settings.proxy, settings.certificate, auth=login, trusted_hosts=hosts
        )
        self._settings = settings
        self._tags = {tag: rank for rank, tag in enumerate(sys_tags())}

    def offer(self, package: Package) -> Offer:
        pages = [f"{index.rstrip('/')}/{package.name}/" for index in self._settings.indexes]
        found = [self._links(page) for page in (*pages, *self._settings.folders)]
        by_version: dict[Version, list[Link]] = {}
        for link in (link for links, _ in found for link in links):
            if version := _version_of(package, link.filename):
                by_version.setdefault(version, []).append(link)
        published = [_published(version, by_version[version]) for version in sorted(by_version)]
        ranked = sorted(
            published, key=lambda each: (each.yanked is None, not Version(each.version).is_prerelease)
        )
        listing = Listing(*package, published, ranked[-1].version if ranked else None)
        files = {str(version): self._chosen(links) for version, links in by_version.items()}
        return Offer(listing, files, min((age for _, age in found if age is not None), default=0))

    def _links(self, page: str) -> tuple[list[Link], int | None]:
        link = Link(page) if "://" in page else Link.from_path(Path(page).expanduser().resolve())
        is_local = page.startswith("file:") or "://" not in page
        if is_local and link.file_path.is_dir():
            if not (link.file_path / "index.html").is_file():
                return [Link.from_path(file) for file in sorted(link.file_path.iterdir())], None
            link = Link.from_path(link.file_path / "index.html")
        with self._get(link.url, {"Accept": _SIMPLE}) as response:
            if response.is_error:
                return [], None
            kind = response.headers.get("Content-Type", "")
            parse = parse_json_response if "json" in kind else parse_html_page
            links = parse(IndexPage(Link(str(response.url)), response.read(), response.encoding, kind))
            # A server must not be able to name a file of this machine.
            return [each for each in links if is_local or each.url.startswith("http")], (
                None if is_local else _seconds(response)
            )

    def _chosen(self, links: list[Link]) -> list[File]:
        """The wheel that fits this machine best, and the sdist."""
        wheels = [link for link in links if link.filename.endswith(".whl")]
        sdists = [link for link in links if link not in wheels]
        best = [min(wheels, key=self._rank)] if wheels else []
        return [
            File(
                next(suffix for suffix in ARCHIVE_SUFFIXES if link.filename.endswith(suffix)),
                link.url_without_fragment,
                link.hashes or ({link.hash_name: link.hash} if link.hash_name and link.hash else {}),
            )
            for link in (*best, *sdists[:1])
        ]

    def _rank(self, wheel: Link) -> tuple[int, bool, bool]:
        name, ranks = wheel.filename, [len(self._tags)]
        with suppress(ValueError):
            ranks += [self._tags[tag] for tag in parse_wheel_filename(name)[3] if tag in self._tags]
        return min(ranks), "-cp2" in name or "-py2-" in name, "manylinux" not in name


class NpmIndex(_Index):
    def __init__(self, settings: NpmSettings) -> None:
        super().__init__(settings.authority, settings.proxy)
        self._settings = settings

    def headers(self, url: str) -> dict[str, str]:
        return self._settings.authorization(url)

    def offer(self, package: Package) -> Offer:
        url = f"{self._settings.registry(package.name)}/{package.name.replace('/', '%2f')}"
        with self._get(url, {"Accept": "application/json"}) as response:
            if response.is_error:
                return Offer(Listing(*package), {}, 0)
            response.read()
            document = response.json()
            times, published, files = document.get("time", {}), [], {}
            for version in sorted(
                filter(VERSION.fullmatch, document.get("versions", ())), key=versions.order
            ):
                details = document["versions"][version]
                warning = str(details["deprecated"]) if details.get("deprecated") else None
                published.append(Published(version, times.get(version, "")[:10] or None, warning))
                tarball = urljoin(url, details["dist"]["tarball"])
                if tarball.startswith("http"):
                    files[version] = [File(".tgz", tarball, _npm_hashes(details["dist"]))]
            latest = document.get("dist-tags", {}).get("latest") or (
                published[-1].version if published else None
            )
            return Offer(Listing(*package, published, latest), files, _seconds(response))


def _seconds(response: httpx2.Response) -> int:
    found = _MAX_AGE.search(response.headers.get("Cache-Control", ""))
    return int(found["seconds"]) if found else 0


def _version_of(package: Package, filename: str) -> Version | None:
    suffix = next((suffix for suffix in ARCHIVE_SUFFIXES if filename.endswith(suffix)), "")
    stem = filename.removesuffix(suffix)
    name, version = [*stem.split("-"), ""][:2] if suffix == ".whl" else stem.rpartition("-")[::2]
    with suppress(ValueError):
        return Version(version) if suffix and Package.named(package.ecosystem, name) == package else None
    return None


def _published(version: Version, links: list[Link]) -> Published:
    day = min((link.upload_time.date().isoformat() for link in links if link.upload_time), default=None)
    reasons = [link.yank_reason for link in links]
    reason = next((each for each in reasons if isinstance(each, str)), "")  # JSON has `true` for no reason
    return Published(str(version), day, None if None in reasons else reason)


def _npm_hashes(dist: dict[str, str]) -> dict[str, str]:
    pairs = (each.partition("-")[::2] for each in dist.get("integrity", "").split())
    hashes = {algorithm: base64.b64decode(digits).hex() for algorithm, digits in pairs}
    return hashes or ({"sha1": dist["shasum"]} if "shasum" in dist else {})
