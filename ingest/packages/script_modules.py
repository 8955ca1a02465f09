"""An npm package's API: the entry points of its `exports` map, and what their declarations export."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from changegraph.ingest.packages.script_exports import exports_of
from changegraph.ontology.interfaces import Module

_SCRIPT = re.compile(r"(?P<stem>.*?)(?P<declares>\.d)?\.(?P<kind>[cm]?)[jt]sx?")
_ENDINGS = (".d.ts", ".d.mts", ".d.cts", "/index.d.ts", ".js", ".mjs", ".cjs", "/index.js")


def read_scripts(manifest: dict[str, Any], files: Mapping[str, bytes]) -> dict[str, Module]:
    """An entry point goes by what users import, and a file behind it by `<path>`."""
    name, exports = manifest["name"], manifest.get("exports")
    reader = _Reader(files, is_esm=manifest.get("type") == "module")
    if exports is None:
        # Any file may be imported, with or without its ending.
        for path in files:
            found = _SCRIPT.fullmatch(path)
            stem = found["stem"] if found else path.removesuffix(".json").removesuffix("/package")
            for spelling in (path, stem, stem.removesuffix("/index")):
                reader.modules[f"{name}/{spelling}"] = {"is_open": True}
        fields = {"types": "types", "typings": "types", "module": "import", "main": "default"}
        exports = {"default": "index.js"} | {
            fields[key]: manifest[key] for key in fields if manifest.get(key)
        }
    if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": exports}
    for subpath, conditions in exports.items():
        targets = list(_targets(conditions, ()))
        if "*" in subpath or subpath.endswith("/"):
            matched = (each for _, target in targets for each in _matching(subpath, target, files))
            reader.modules |= {name + each[1:]: {"is_open": True} for each in matched}
        elif targets:
            reader.modules[name + subpath[1:]] = reader.entry(name + subpath[1:], targets)
    return reader.modules


def _targets(value: object, conditions: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, str):
        yield conditions, value.removeprefix("./")
    elif isinstance(value, list):
        yield from (target for each in value for target in _targets(each, conditions))
    elif isinstance(value, dict):
        yield from (target for key, each in value.items() for target in _targets(each, (*conditions, key)))


def _matching(subpath: str, target: str, files: Mapping[str, bytes]) -> Iterator[str]:
    start, _, end = target.partition("*")
    for path in files:
        if path.startswith(start) and path.endswith(end):
            middle = path[len(start) : len(path) - len(end)]
            for spelling in (middle, middle.removesuffix(".js")):  # a bundler adds the ending
                yield subpath.replace("*", spelling) if "*" in subpath else subpath + spelling


class _Reader:
    def __init__(self, files: Mapping[str, bytes], *, is_esm: bool) -> None:
        self._files, self._is_esm = files, is_esm
        self.modules: dict[str, Module] = {}

    def entry(self, name: str, targets: list[tuple[tuple[str, ...], str]]) -> Module:
        """It has what any of its conditions gives."""
        found = list(dict.fromkeys(filter(None, (self._locate(target) for _, target in targets))))
        typed = [path for path in found if ".d." in path]
        keys = [self._read(path) for path in typed or found]
        module: Module = {"file": next(iter(typed or found), "package.json"), "stars": keys}
        if not typed:
            module["is_untyped"] = True
        if not found:
            module["is_open"] = True
        runs = [
            (conditions, target) for conditions, target in targets if not {*conditions} & {"types", "module"}
        ]
        if runs and all("import" in conditions for conditions, _ in runs):
            module["is_import_only"] = True
        if self._is_esm and not any("require" in way or target.endswith(".cjs") for way, target in runs):
            module["is_esm"] = True
        has_default = any("default" in self.modules[key].get("members", ()) for key in keys)
        if (
            not (has_default or self._is_esm or any("import" in conditions for conditions, _ in runs))
            and keys
        ):
            module["members"] = {"default": {"sort": "alias", "to": [name]}}  # all of a CommonJS module
        elif has_default and not self._is_esm and not module.get("is_import_only"):
            module["is_open"] = True  # `require` often gives the default export itself
        return module

    def _locate(self, path: str) -> str | None:
        """Its declarations, if it has any."""
        path = posixpath.normpath(path)
        found = _SCRIPT.fullmatch(path)
        own = [f"{found['stem']}.d.{found['kind']}ts", f"{found['stem']}.d.ts", path] if found else []
        candidates = (posixpath.normpath(each) for each in (*own, *(path + ending for ending in _ENDINGS)))
        return next((each for each in candidates if each in self._files), None)

    def _read(self, path: str) -> str:
        pending = [path]
        while pending:
            file = pending.pop()
            if f"<{file}>" in self.modules:
                continue

            def module_for(specifier: str, folder: str = posixpath.dirname(file)) -> str:
                found = self._locate(posixpath.join(folder, specifier)) if specifier.startswith(".") else None
                pending.extend([found] if found else [])
                return f"<{found or specifier}>"

            self.modules[f"<{file}>"] = exports_of(self._files[file], file, module_for)
        return f"<{path}>"
