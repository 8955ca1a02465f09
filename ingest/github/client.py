"""Requests to GitHub's REST API, one at a time, with its redirects, rate limits and passing faults."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from time import sleep
from typing import Any

import httpx2

from changegraph.errors import ChangegraphError
from changegraph.ingest.gathered import Progress
from changegraph.ingest.github.endpoint import Endpoint

_HEADERS = {
    "Accept": "application/vnd.github+json",
    "User-Agent": "changegraph",
    "X-GitHub-Api-Version": "2022-11-28",  # the next version drops a pull request's merge commit
}
_TIMEOUT = 60  # seconds, as are all the waits
_PAUSES = (1, 2, 4)  # after a lost connection or a server's fault
_UNTOLD_WAITS = (60, 120, 240, 480, 900)  # at a rate limit that names no time; one request waits no oftener
_LONGEST_WAIT = 3700  # the hourly limit's, and a little
_MOST_REDIRECTS = 10
_LONGEST_MESSAGE = 200


class FetchError(ChangegraphError):
    """A request failed for good. `status` is set where the server refused this one request."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True, slots=True)
class Reply:
    content: Any  # None where the ETag still holds
    etag: str
    next_url: str


class Client:
    def __init__(self, endpoint: Endpoint, progress: Progress) -> None:
        self._endpoint, self._progress = endpoint, progress
        self._wait_due = 0
        try:
            # Redirects are followed here, so that one rule decides where the token goes.
            self._http = httpx2.Client(headers=_HEADERS, timeout=_TIMEOUT, follow_redirects=False)
        except (ImportError, ValueError, OSError) as error:
            raise FetchError(
                f"No connection can be set up ({type(error).__name__}). Check HTTPS_PROXY and SSL_CERT_FILE."
            ) from None

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, etag: str = "") -> Reply:
        for _ in range(_MOST_REDIRECTS):
            response = self._patiently(url, etag)
            if response.next_request is None:
                return self._reply(response, etag)
            url = str(response.next_request.url)
        raise FetchError("the server redirects without end")

    def _patiently(self, url: str, etag: str) -> httpx2.Response:
        pauses, untold_waits = iter(_PAUSES), iter(_UNTOLD_WAITS)
        while True:
            self._wait_for_rate_limit()
            try:
                response = self._send(url, etag)
            except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
                raise FetchError("the server named an address that cannot be followed") from None
            except httpx2.RequestError as error:
                fault = f"the connection failed ({self._quoted(str(error) or type(error).__name__)})"
            else:
                self._wait_due = _told_wait(response)
                if _is_rate_limited(response):
                    if (untold := next(untold_waits, None)) is None:
                        raise FetchError("the rate limit did not lift")
                    self._wait_due = self._wait_due or untold
                    continue
                if not response.is_server_error:
                    return response
                fault = self._refusal(response)
            if (pause := next(pauses, None)) is None:
                raise FetchError(fault)
            self._count_down("Waiting to try GitHub again", pause)

    def _send(self, url: str, etag: str) -> httpx2.Response:
        headers = {"If-None-Match": etag} if etag else {}
        address = httpx2.URL(url)
        if token := self._endpoint.token_for(str(address)):
            headers["Authorization"] = f"Bearer {token}"
        return self._http.get(address, headers=headers)

    def _reply(self, response: httpx2.Response, etag: str) -> Reply:
        if etag and response.status_code == HTTPStatus.NOT_MODIFIED:
            return Reply(None, etag, "")
        if not response.is_success:
            raise FetchError(self._refusal(response), response.status_code)
        content = _json(response)
        if content is None:
            raise FetchError("the reply is not JSON", response.status_code)
        try:
            following = response.links.get("next", {}).get("url")
            next_url = str(response.url.join(following)) if following else ""
        except (httpx2.InvalidURL, ValueError):
            raise FetchError("the server named an address that cannot be followed") from None
        new_etag = response.headers.get("etag", "")
        return Reply(content, new_etag if new_etag.isascii() else "", next_url)

    def _wait_for_rate_limit(self) -> None:
        seconds, self._wait_due = self._wait_due, 0
        if seconds > _LONGEST_WAIT:
            raise FetchError(f"the rate limit lifts only in {seconds // 60} minutes")
        hint = "" if self._endpoint.token else f" (a token in {self._endpoint.variable} raises it)"
        if seconds:
            self._count_down(f"Waiting for GitHub's rate limit{hint}", seconds)

    def _count_down(self, stage: str, seconds: int) -> None:
        for waited in range(seconds):
            self._progress(stage, waited, seconds)
            sleep(1)
        self._progress(stage, seconds, seconds)

    def _refusal(self, response: httpx2.Response) -> str:
        said = self._quoted(_message(response) or response.reason_phrase)
        return f"the server answered {response.status_code} ({said})"

    def _quoted(self, text: str) -> str:
        return " ".join(self._endpoint.redacted(text).split())[:_LONGEST_MESSAGE]


def _is_rate_limited(response: httpx2.Response) -> bool:
    """403 also means that a token lacks a permission, which no wait mends."""
    if response.status_code == HTTPStatus.FORBIDDEN:
        return bool(_told_wait(response)) or "rate limit" in _message(response).lower()
    return response.status_code == HTTPStatus.TOO_MANY_REQUESTS


def _told_wait(response: httpx2.Response) -> int:
    """The seconds until the next request is welcome. A reply that succeeds can use up the last one."""
    headers, now = response.headers, time.time()
    with suppress(ValueError):  # the server's clock counts, where it tells the time
        now = parsedate_to_datetime(headers.get("date", "")).timestamp()
    with suppress(ValueError, OverflowError):
        if after := headers.get("retry-after"):
            seconds = int(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - now
            return max(1, math.ceil(seconds))
        if headers.get("x-ratelimit-remaining") == "0":
            return max(0, math.ceil(int(headers.get("x-ratelimit-reset", "")) - now)) + 1
    return 0


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        return None


def _message(response: httpx2.Response) -> str:
    content = _json(response)
    return str(content.get("message") or "") if isinstance(content, dict) else ""
