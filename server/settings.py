"""Who may use a server, and how much of it."""

import ipaddress
import socket
from dataclasses import dataclass, field

from changegraph.errors import InputError

TOKEN_VARIABLE = "CHANGEGRAPH_TOKEN"
_SHORTEST_TOKEN = 16
_MEBIBYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    seconds: float = 30.0  # for one request's work, and again for its wait
    queries: int = 4  # SPARQL queries at once
    lookups: int = 8
    histories: int = 2  # requests that run git
    waiting: int = 64  # for each of those three
    request_bytes: int = 64 * 1024
    result_bytes: int = 32 * _MEBIBYTE  # of a SPARQL query
    query_memory: int = 1024 * _MEBIBYTE


@dataclass(frozen=True)
class Access:
    """Raises `InputError` for an address that other machines reach, unless there is a token."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()  # further values of the Host header

    def __post_init__(self) -> None:
        remedy = f"Set {TOKEN_VARIABLE} to a secret, such as the output of `openssl rand -hex 24`."
        if self.token is None and not _is_loopback(self.host):
            raise InputError(f"Other machines can reach '{self.host}', so it needs a token. {remedy}")
        if self.token is not None and len(self.token) < _SHORTEST_TOKEN:
            raise InputError(f"The token is shorter than {_SHORTEST_TOKEN} characters. {remedy}")

    def answers_to(self, name: str) -> bool:
        """A stranger's page can point its own domain at this address, but cannot make it one of these."""
        name = name.lower().removesuffix(".")
        if _is_loopback(name) or name in map(str.lower, self.names):
            return True
        if _is_loopback(self.host):
            return False
        return _address(name) is not None or name in (self.host.lower(), socket.gethostname().lower())


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
