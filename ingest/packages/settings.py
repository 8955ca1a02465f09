"""The indexes that pip and npm are set to use, from their own files and variables."""

import base64
import configparser
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from changegraph.errors import SourceError

_PYPI = "https://pypi.org/simple"
_NPM = "https://registry.npmjs.org/"
_VARIABLE = re.compile(r"\$\{(?P<name>\w+)\??\}")


class PipSettings:
    def __init__(self) -> None:
        parser = configparser.RawConfigParser(strict=False)
        for file in _pip_files():
            try:
                parser.read(file, encoding="utf-8-sig")
            except (configparser.Error, UnicodeDecodeError):  # whose message quotes the line
                raise SourceError(f"{file} cannot be parsed. Check it with `pip config list`.") from None
        given = [item for name in ("global", "install") if name in parser for item in parser.items(name)]
        given += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_")]
        values = {name.lower().replace("_", "-"): value for name, value in given if value}
        has_index = values.get("no-index", "").lower() not in ("1", "true", "yes", "on")
        self.indexes = [
            values.get("index-url", _PYPI),
            *values.get("extra-index-url", "").split(),
        ] * has_index
        self.folders = values.get("find-links", "").split()
        self.trusted_hosts = values.get("trusted-host", "").split()
        self.authority, self.certificate = values.get("cert"), values.get("client-cert")
        self.proxy = values.get("proxy")


class NpmSettings:
    def __init__(self, folder: Path) -> None:
        given = {
            name[11:].lower(): value
            for name, value in os.environ.items()
            if name.lower().startswith("npm_config_")
        }
        project = next(
            (each for each in (folder, *folder.parents) if (each / "package.json").is_file()), folder
        )
        named = filter(None, (given.get("globalconfig"), given.get("userconfig", "~/.npmrc")))
        files = [*(Path(name).expanduser() for name in named), project / ".npmrc"]
        self._values = dict(item for file in files for item in _npmrc(file)) | given
        self.authority = self._values.get("cafile")
        self.proxy = self._values.get("https-proxy") or self._values.get("https_proxy")

    def registry(self, name: str) -> str:
        scoped = self._values.get(f"{name.partition('/')[0]}:registry")
        return (scoped or self._values.get("registry") or _NPM).rstrip("/")

    def authorization(self, url: str) -> dict[str, str]:
        """As npm does, a login goes only to the host and path that it is set for."""
        parts = urlsplit(without_login(url))
        place = f"//{parts.netloc}{parts.path}"
        while len(place) > 1:
            for prefix in (f"{place}/:", f"{place}:"):
                token, pair, user, password = (
                    self._values.get(prefix + key) for key in ("_authToken", "_auth", "username", "_password")
                )
                if user and password:
                    pair = base64.b64encode(f"{user}:".encode() + base64.b64decode(password)).decode()
                if token or pair:
                    return {"Authorization": f"Bearer {token}" if token else f"Basic {pair}"}
            place = place.rpartition("/")[0]
        return {}


def without_login(url: str) -> str:
    """
    >>> without_login("https://miller:p@ss/word@example.org/simple?token=1")
    'https://example.org/simple'
    """
    return re.sub(r"(?<=://).*[^/]@", "", url).partition("?")[0]


def _pip_files() -> list[Path]:
    """The weakest first."""
    name, chosen = "pip.ini" if os.name == "nt" else "pip.conf", os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    shared = [*platformdirs.site_config_dir("pip", False, multipath=True).split(os.pathsep), "/etc"]
    own: list[str | Path] = [
        Path.home() / ".pip",
        Path.home() / ".config/pip",
        platformdirs.user_config_dir("pip", False, roaming=True),
    ]
    folders: list[str | Path] = [*shared, *([] if chosen else own), os.environ.get("VIRTUAL_ENV", sys.prefix)]
    return [*(Path(folder, name) for folder in folders), *([Path(chosen)] if chosen else [])]


def _npmrc(file: Path) -> Iterator[tuple[str, str]]:
    text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    for line in _VARIABLE.sub(lambda found: os.environ.get(found["name"], ""), text).splitlines():
        key, is_setting, value = line.strip().partition("=")
        if is_setting and not key.startswith(("#", ";")):
            yield key.strip(), value.strip().strip("\"'")
