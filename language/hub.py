"""Model files from the Hugging Face hub. A file in its cache costs neither its client nor the network."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from changegraph.errors import ModelError

PATIENCE = 5  # seconds for the hub to show that it is there


@dataclass(frozen=True, slots=True)
class HubFile:
    repository: str
    revision: str
    name: str
    size: int
    sha256: str

    @property
    def cached(self) -> Path:
        folder = "models--" + self.repository.replace("/", "--")
        return cache_folder() / folder / "snapshots" / self.revision / self.name

    def is_sound(self, *, verify: bool) -> bool:
        try:
            if self.cached.stat().st_size != self.size:
                return False
            if not verify:
                return True
            with self.cached.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest() == self.sha256
        except OSError:
            return False


def cache_folder() -> Path:
    """The hub's cache, by the variables that its own client obeys."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    folder = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    return Path(os.path.expandvars(folder)).expanduser()


def obtain(file: HubFile, *, verify: bool) -> Path:
    """The file's path, after a download if it is absent or damaged."""
    if not file.is_sound(verify=verify):
        _download(file)
        if not file.is_sound(verify=True):
            raise ModelError(f"The download of {file.repository} arrived damaged. Run the command again.")
    return file.cached


def check_reachable(repository: str, name: str, revision: str | None = None) -> None:
    """Fail at once without the hub: its client would retry for half a minute."""
    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), timeout=PATIENCE)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise _unavailable(repository, error) from error


def _download(file: HubFile) -> None:
    import httpx2
    from huggingface_hub import hf_hub_download

    check_reachable(file.repository, file.name, file.revision)
    try:
        hf_hub_download(
            file.repository, file.name, revision=file.revision, cache_dir=cache_folder(), force_download=True
        )
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise _unavailable(file.repository, error) from error


def _unavailable(repository: str, error: Exception) -> ModelError:
    reason = str(error).strip().partition("\n")[0][:120] or type(error).__name__
    return ModelError(
        f"The model {repository} cannot be downloaded ({reason}). Run the command again with access to the "
        f"Hugging Face hub, or copy the model from another machine into {cache_folder()}."
    )
