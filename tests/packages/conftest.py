"""An index on loopback, in the forms of PyPI and npm, with packages of our own."""

import base64
import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from textwrap import dedent

import pytest

from changegraph import KnowledgeBase


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, dedent(text))
    return buffer.getvalue()


def tarred(folder, files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member, data = tarfile.TarInfo(f"{folder}/{name}"), dedent(text).encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.files, self.login = {}, {}, None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def python(self, name, version, code, notes=None, *, metadata="", wheel=True, **listed):
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}"
        stem = f"{name.replace('-', '_')}-{version}"
        built = {f"{stem}.tar.gz": tarred(stem, {"PKG-INFO": metadata, **code, **(notes or {})})}
        if wheel:
            built[f"{stem}-py3-none-any.whl"] = zipped({f"{stem}.dist-info/METADATA": metadata, **code})
        page = self.pages.setdefault(f"/simple/{name}/", {"files": []})
        for file, data in built.items():
            self.files[f"/{file}"] = data
            hashes = {"sha256": hashlib.sha256(data).hexdigest()}
            page["files"].append({"filename": file, "url": f"/{file}", "hashes": hashes, **listed})

    def npm(self, name, version, files, **fields):
        manifest = {"name": name, "version": version, **fields}
        path = f"/{name}/-/{version}.tgz"
        self.files[path] = data = tarred("package", {"package.json": json.dumps(manifest), **files})
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}"
        page = self.pages.setdefault(f"/{name.replace('/', '%2f')}", {"versions": {}})
        page["versions"][version] = manifest | {"dist": {"tarball": self.url + path, "integrity": integrity}}
        page["dist-tags"] = {"latest": version}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        index = self.server
        page = index.pages.get(self.path)
        body = json.dumps(page).encode() if page else index.files.get(self.path, b"")
        is_refused = index.login and self.headers["Authorization"] != index.login
        self.send_response(401 if is_refused else 200 if body else 404)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(b"" if is_refused else body)

    def log_message(self, *arguments):
        pass


def _serving(patch, folder):
    index = Index()
    for name in [name for name in os.environ if name.lower().startswith(("pip_", "npm_config_"))]:
        patch.delenv(name)
    for name in ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        patch.delenv(name, raising=False)
    patch.setenv("PIP_CONFIG_FILE", os.devnull)
    patch.setenv("PIP_INDEX_URL", f"{index.url}/simple")
    patch.setenv("npm_config_registry", index.url)
    patch.setenv("npm_config_userconfig", str(folder / ".npmrc"))
    patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    return index


@pytest.fixture
def index(monkeypatch, tmp_path):
    """An empty one, which pip and npm are set to use."""
    index = _serving(monkeypatch, tmp_path)
    yield index
    index.stop()


@pytest.fixture
def knowledge(tmp_path):
    return KnowledgeBase(tmp_path / ".changegraph")


@pytest.fixture
def ingest(knowledge):
    return lambda *sources, **options: knowledge.ingest(*sources, embed=False, rules_only=True, **options)


OLD = {
    "mill/__init__.py": """
        from . import oven, wet
        from .core import Sack, rinse, soak, stir, weigh
        from .extras import *
        __version__ = "1.0"
        """,
    "mill/core.py": """
        FINE, COARSE = 1, 2
        def soak(grain): ...
        def stir(grain): ...
        def rinse(grain): ...
        def weigh(sack, unit="kg", strict=False): ...
        def _husk(grain): ...
        class Sack:
            def __init__(self, size, lining=None): ...
            def tie_up(self): ...
            def fill(self, grain): ...
        """,
    "mill/oven.py": "def bake(loaf, heat=200, use_steam=False): ...\ndef cool(loaf, rack=None): ...",
    "mill/extras.py": "def dust(): ...\ndef glaze(): ...",
    "mill/wet.py": "def soak(grain): ...",
    "mill/legacy.py": "def crank(): ...",
    "mill/lazy.py": "def kept(): ...\ndef lost(): ...",
    "mill/murky.py": "def told(): ...\ndef untold(): ...",
    "mill/native.py": "def listed(): ...\ndef unlisted(): ...",
    "mill/native.pyi": "def listed(): ...\ndef unlisted(): ...",
}
NEW = {name: text for name, text in OLD.items() if name not in ("mill/legacy.py", "mill/native.py")} | {
    "mill/__init__.py": OLD["mill/__init__.py"].replace(" soak, stir,", "").replace("1.0", "2.0"),
    "mill/core.py": """
        FINE, MEDIUM = 1, 2
        def rinse(grain): ...
        def weigh(sack, unit="kg", strict=True): ...
        class Bag:
            def fill(self, grain): ...
        class Sack(Bag):
            def __init__(self, size): ...
        """,
    "mill/oven.py": "def bake(loaf, heat=200): ...\ndef cool(loaf, rack): ...",
    "mill/extras.py": "def dust(): ...",
    "mill/lazy.py": """
        _MOVED = {"kept": "mill.core"}
        def __getattr__(name):
            if name not in _MOVED:
                raise AttributeError(name)
            return load(_MOVED[name], name)
        """,
    "mill/murky.py": "def __getattr__(name):\n    return getattr(backend(), name)",
    "mill/native.cpython-311-x86_64-linux-gnu.so": "",
    "mill/native.pyi": "def listed(): ...",
}
NOTES = """# mill

## 2.1.0

- Keep the last sack, a regression in 2.0.0 (#30)

## 2.0.0

### Breaking changes

- Remove `mill.soak`; use `mill.wet.soak` instead (#20)
- Remove `mill.murky.told` (#21)
- `strict=True` is now the default in `mill.weigh` (#22)
- Remove previously deprecated code (#23)
- Remove `tie_up` (#26)

### Fixed

- Fix `mill.rinse` for wet grain (#24)
- Check the path of a ledger, CVE-2026-1234 (#25)

## 1.1.0

- Add a chute (#12)

## 1.0.0

- Add a hatch (#11)

## 0.9.0

### Deprecations

- Deprecate `mill.stir` (#10)
"""


def _publish_mill(index):
    for version in ("1.0.0", "1.1.0"):
        index.python("mill", version, OLD, metadata="Requires-Python: >=3.9\n")
    for version, notes in (("2.0.0", "# mill\n\n" + NOTES[NOTES.index("## 2.0") :]), ("2.1.0", NOTES)):
        index.python("mill", version, NEW, {"CHANGELOG.md": notes}, metadata="Requires-Python: >=3.11\n")
    shared = {"type": "module", "exports": {".": "./index.js", "./fine": "./fine.js"}}
    declared = "export * from './mesh.js';\nexport declare function sift(): void;\n"
    old = {
        "index.d.ts": f"{declared}declare const a: 1;\nexport {{ a as shake }};\nexport default a;",
        "mesh.d.ts": "export interface Mesh {}\nexport class Frame {}",
        "fine.js": "export const grit = 1;",
    }
    index.npm("@mill/sieve", "1.0.0", old, **shared)
    new = {"index.d.ts": declared, "mesh.d.ts": "export class Frame {}"}
    index.npm("@mill/sieve", "2.0.0", new, type="module", exports="./index.js", engines={"node": ">=22"})


@pytest.fixture
def mill_index(index):
    _publish_mill(index)
    return index


@pytest.fixture(scope="session")
def compared(tmp_path_factory):
    """A workspace with two versions of `mill` and of `@mill/sieve`. Only read it."""
    folder = tmp_path_factory.mktemp("packages")
    with pytest.MonkeyPatch.context() as patch:
        _publish_mill(index := _serving(patch, folder))
        knowledge = KnowledgeBase(folder / ".changegraph")
        sources = ("pypi:mill==1.0", "pypi:mill==2.0", "npm:@mill/sieve@1", "npm:@mill/sieve")
        knowledge.ingest(*sources, embed=False, rules_only=True)
        index.stop()
    return knowledge
