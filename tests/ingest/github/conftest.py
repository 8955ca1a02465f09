"""A loopback server that behaves as GitHub's documentation says, for the invented repository acme/mill."""

import base64
import hashlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from changegraph import KnowledgeBase
from changegraph.ingest.github import client

HOME = "https://forge.example/acme/mill"  # only ever text: nothing connects to it
TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


@dataclass
class Request:
    path: str
    headers: dict
    status: int = 0


class GitHub:
    home = HOME

    def __init__(self):
        self.name = "acme/mill"
        self.items = {"pulls": {}, "issues": {}, "releases": {}}
        self.requests = []
        self.page_size = 100  # the most that it gives, whatever is asked
        self.last_page = 100  # that can be asked for by number
        self.links_to = None  # another server's address
        self._faults = []
        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/api/v3"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def pull(self, number, title, body="", *, state="merged", day="2026-03-02", labels=(), **fields):
        at = f"{day}T12:00:00Z"
        item = self._item(number, title, body, "pull", "open" if state == "open" else "closed", at, labels)
        # An unmerged pull request has a hash too: that of a test merge.
        item |= {"merged_at": at if state == "merged" else None, "merge_commit_sha": self.hash_of(number)}
        self.items["pulls"][number] = item = item | fields
        return item

    def issue(self, number, title, body="", *, state="open", day="2026-03-01", labels=()):
        self.items["issues"][number] = self._item(
            number, title, body, "issues", state, f"{day}T12:00:00Z", labels
        )
        return self.items["issues"][number]

    def release(self, tag, body, *, day="2026-03-05", **fields):
        page = f"https://forge.example/{self.name}/releases/tag/{tag}"
        item = {"tag_name": tag, "name": tag, "body": body, "draft": False, "html_url": page, "assets": []}
        self.items["releases"][tag] = item | {"published_at": f"{day}T09:00:00Z"} | fields
        return self.items["releases"][tag]

    @staticmethod
    def hash_of(number):
        return hashlib.sha1(str(number).encode()).hexdigest()

    def _item(self, number, title, body, page, state, at, labels):
        return {
            "number": number,
            "html_url": f"https://forge.example/{self.name}/{page}/{number}",
            "title": title,
            "body": body,
            "state": state,
            "user": {"login": "miller", "email": "miller@example.org"},
            "labels": [{"name": name, "color": "204060"} for name in labels],
            "milestone": {"number": 7, "title": "Harvest", "state": "open"},
            "created_at": "2026-01-05T08:00:00Z",
            "updated_at": at,
            "closed_at": None if state == "open" else at,
        }

    def fail(self, where, status, message="", headers=None, *, after=0, times=1):
        """Answer so to paths that hold `where`, once `after` have passed. Status 0 drops the connection."""
        self._faults.append([where, after, times, (status, headers or {}, {"message": message})])

    def mend(self):
        self._faults.clear()
        self.requests.clear()

    def asked(self, where):
        return [request for request in self.requests if where in request.path]

    def answer(self, target, headers):
        for fault in self._faults:
            if fault[0] in target:
                fault[1] -= 1
                if -fault[2] <= fault[1] < 0:
                    status, extra, content = fault[3]
                    if status != 200:
                        return status, extra, content
                    status, usual, content = self._route(target, headers)
                    return status, usual | extra, content
        return self._route(target, headers)

    def _route(self, target, headers):
        parts = urlsplit(target)
        path = parts.path.removeprefix("/api/v3").replace("/repositories/7", f"/repos/{self.name}")
        if not parts.path.startswith("/api/v3/"):
            return 404, {}, {"message": "Not Found"}
        if path == f"/repos/{self.name}":
            return 200, {}, {"full_name": self.name, "html_url": f"https://forge.example/{self.name}"}
        if path.startswith(f"/repos/{self.name}/"):
            return self._page(path.rpartition("/")[2], dict(parse_qsl(parts.query)), headers)
        if path == "/repos/acme/mill":
            return 301, {"Location": f"{self.url}/repositories/7"}, {"message": "Moved Permanently"}
        return 404, {}, {"message": "Not Found"}

    def listed(self, kind, query=None):
        query = query or {"state": "all"}
        items = list(self.items[kind].values())
        if kind == "releases":
            return sorted(items, key=lambda item: item["published_at"] or "9", reverse=True)
        if kind == "issues":
            items += [
                {name: value for name, value in pull.items() if not name.startswith("merge")}
                | {"pull_request": {"merged_at": pull["merged_at"]}}
                for pull in self.items["pulls"].values()
            ]
        items = [item for item in items if query.get("state", "open") in ("all", item["state"])]
        order = f"{query.get('sort', 'created')}_at"
        return sorted(
            items, key=lambda item: (item[order], item["number"]), reverse=query.get("direction") != "asc"
        )

    def _page(self, kind, query, headers):
        """Issues are paged by cursor, and the rest by number."""
        items, size = self.listed(kind, query), min(int(query.get("per_page", 30)), self.page_size)
        number = int(query.get("page", 1))
        if "after" in query:
            passed = tuple(json.loads(base64.b64decode(query["after"])))
            items = [item for item in items if (item["updated_at"], item["number"]) < passed]
        elif number > self.last_page:
            return 422, {}, {"message": "This list cannot be paged so far by number"}
        else:
            items = items[(number - 1) * size :]
        page = items[:size]
        if headers.get("x-github-api-version") != "2022-11-28":
            page = [
                {name: value for name, value in item.items() if name != "merge_commit_sha"} for item in page
            ]
        reply = {"ETag": f'W/"{hashlib.sha1(json.dumps(page).encode()).hexdigest()}"'}
        if headers.get("if-none-match") == reply["ETag"]:
            return 304, reply, None
        if len(items) > size:
            following = query | {"page": number + 1}
            if kind == "issues":
                cursor = json.dumps([page[-1]["updated_at"], page[-1]["number"]])
                following["after"] = base64.b64encode(cursor.encode()).decode()
            address = f"{self.links_to or self.url}/repositories/7/{kind}"
            reply["Link"] = f'<{address}>; rel="first", <{address}?{urlencode(following)}>; rel="next"'
        return 200, reply, page


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github = self.server.github
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()})
        github.requests.append(request)
        request.status, headers, content = github.answer(self.path, request.headers)
        if not request.status:
            return
        body = b"" if content is None else json.dumps(content).encode()
        self.send_response_only(request.status)
        usual = {"Date": "Thu, 01 Jan 1970 01:00:00 GMT", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(autouse=True)
def no_tokens_or_proxies(monkeypatch):
    for name in TOKEN_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(autouse=True)
def slept(monkeypatch):
    """The seconds that this process would have waited."""
    seconds = []
    monkeypatch.setattr(client, "sleep", seconds.append)
    return seconds


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.stop()


@pytest.fixture
def elsewhere(github):
    """A second server with the same items, on another port."""
    server = GitHub()
    server.items, server.page_size = github.items, 2
    yield server
    server.stop()


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / ".changegraph"


@pytest.fixture
def knowledge(workspace):
    return KnowledgeBase(workspace)


@pytest.fixture
def fetch(github, workspace):
    def ingest(*, into=workspace, progress=None, **options):
        base = KnowledgeBase(into, progress=progress)
        return base.ingest("github:acme/mill", github_url=github.url, embed=False, **options)

    return ingest


@pytest.fixture
def busy(github):
    """Seven pull requests and five issues, two to a page."""
    github.page_size = 2
    for number in range(1, 8):
        github.pull(number, f"Grind batch {number}", day=f"2026-03-{number:02}")
    for number in range(11, 16):
        github.issue(number, f"Sack {number} leaks", day=f"2026-02-{number}")
    github.release("v1.0.0", "- Start the mill (#1)")
    return github


@pytest.fixture
def numbers(knowledge):
    def of_type(node_type):
        return sorted(int(node.key.partition("#")[2]) for node in knowledge.list(types=[node_type]).nodes)

    return of_type


@pytest.fixture
def stored_bytes(workspace):
    return lambda: b"".join(path.read_bytes() for path in workspace.rglob("*") if path.is_file())


@pytest.fixture
def edges(knowledge):
    return lambda: {(edge.subject, str(edge.relation), edge.object) for edge in knowledge.edges().edges}
