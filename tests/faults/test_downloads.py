"""A model download that breaks off, against a hub of our own."""

import signal
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from changegraph import KnowledgeBase
from changegraph.language.hub import obtain
from changegraph.language.minilm import TOKENIZER, WEIGHTS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


class Hub(BaseHTTPRequestHandler):
    """Serves the default model. While `server.fault` is set, the weights stall or break off half way."""

    def do_HEAD(self):
        self.file = next((file for file in (TOKENIZER, WEIGHTS) if self.path.endswith(file.name)), None)
        if not self.file or self.server.gone:
            self.file = None
            return self.send_error(404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.file.revision)
        self.send_header("ETag", f'"{self.file.sha256}"')
        self.send_header("Content-Length", str(self.file.size))
        return self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if not self.file:
            return
        content = self.server.paths[self.file].read_bytes()
        if self.file is TOKENIZER or not self.server.fault:
            self.wfile.write(content)
            return
        self.wfile.write(content[: len(content) // 2])
        self.server.gone = self.server.fault == "break"
        if self.server.fault == "stall":
            self.server.half_way.set()
            self.rfile.read()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.paths = {file: obtain(file, verify=False) for file in (TOKENIZER, WEIGHTS)}
    server.fault, server.gone, server.half_way = None, False, threading.Event()
    server.env = {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "0",
        "NO_PROXY": "127.0.0.1",
    }
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_that_breaks_off_or_is_killed_is_made_good(hub, folder, command, start, snapshot, after):
    knowledge = KnowledgeBase(folder / ".changegraph")
    hub.fault = "break"
    done = command("ingest", "news.md", cwd=folder, env=hub.env)
    assert (done.returncode, "keywords alone" in done.stderr) == (0, True), done.stderr
    assert "The rules alone read the sources" in done.stderr
    assert knowledge.show("470").node.title == "Fix the hopper door, broken since #431"

    hub.fault, hub.gone = "stall", False
    process = start("-m", "changegraph", "ingest", "news.md", cwd=folder, env=hub.env)
    assert hub.half_way.wait(timeout=120)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert knowledge.stats().pending > 0

    hub.fault = None
    assert command("ingest", "news.md", cwd=folder, env=hub.env).returncode == 0
    assert knowledge.stats().pending == 0
    assert snapshot(knowledge) == after
