"""Which server is asked, and which token it may be shown."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from changegraph.errors import InputError

PUBLIC_API = "https://api.github.com"

# As gh has it: a token for github.com never goes to an Enterprise server, nor the other way round.
_CLOUD_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_TOKEN = re.compile(r"[!-~]+")
_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    variable: str  # that holds the token, or would
    token: str = field(default="", repr=False)

    def token_for(self, url: str) -> str:
        """Nothing for another scheme, host or port."""
        return self.token if _server(url) == _server(self.url) else ""

    def redacted(self, text: str) -> str:
        return text.replace(self.token, "…") if self.token else text


def endpoint_at(url: str | None, environment: Mapping[str, str]) -> Endpoint:
    url = (url or PUBLIC_API).strip().rstrip("/")
    server = _server(url)
    if not server or any(sign in url for sign in "@?# "):
        # The address is not repeated, since it may hold a password.
        raise InputError(
            "--github-url takes an address such as https://HOST/api/v3, with no user name or query."
        )
    scheme, host, _ = server
    if host in ("github.com", "www.github.com"):
        return endpoint_at(PUBLIC_API, environment)
    is_cloud = host == "api.github.com" or host.endswith(".ghe.com")
    variables = _CLOUD_VARIABLES if is_cloud else _SERVER_VARIABLES
    variable = next((name for name in variables if environment.get(name, "").strip()), variables[0])
    token = environment.get(variable, "").strip()
    if token and not _TOKEN.fullmatch(token):
        raise InputError(f"{variable} holds characters that no token has. Set it again, or unset it.")
    if token and scheme == "http" and not _is_loopback(host):
        raise InputError(f"{url} is not encrypted, so {variable} is not sent to it. Use https, or unset it.")
    return Endpoint(url, variable, token)


def repository_named(typed: str) -> str:
    name = typed.strip().strip("/").removesuffix(".git")
    if not _REPOSITORY.fullmatch(name):
        raise InputError("Name a repository on GitHub as github:OWNER/REPO.")
    return name.lower()


def _server(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname:
            return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
