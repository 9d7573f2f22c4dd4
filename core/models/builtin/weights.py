"""The built-in models, as data/builtin_models.toml lists them, and where their weights are kept."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from ...disk.files import DATA
from ..hub import File

_Q8_0_SHARE = 34 / 64  # of the size in bfloat16: 32 weights take 34 bytes instead of 64


@dataclass(frozen=True)
class Size:
    name: str
    files: tuple[File, ...]
    title: str
    repository: str
    revision: str
    cache_bytes_a_token: int
    suggested: bool = True  # may be the default download, where it fits

    @property
    def download_bytes(self) -> int:
        return sum(file.length for file in self.files if file.name.endswith(".safetensors"))

    @property
    def converted_bytes(self) -> int:
        return round(self.download_bytes * _Q8_0_SHARE)

    @property
    def disk_needed(self) -> int:
        """While it is converted. The download is deleted afterwards."""
        return self.download_bytes + self.converted_bytes

    @property
    def folder(self) -> Path:
        return _assets() / "v2" / self.title

    @property
    def checkpoint(self) -> Path:
        """The publisher's files, whole or in part, until they are converted."""
        return self.folder / "download" / self.revision

    @property
    def file(self) -> Path | None:
        """The converted model, which is named after the publisher's revision."""
        return next(self.folder.glob("*.gguf"), None)

    @property
    def bytes_on_disk(self) -> int:
        files = (path for folder in (self.folder, self._first_folder) for path in folder.rglob("*"))
        return sum(path.lstat().st_size for path in files if path.is_file())

    @property
    def _first_folder(self) -> Path:
        """Where version 1 kept a copy for another engine."""
        return _assets() / "v1" / self.title

    def remove(self) -> None:
        for folder in (self.folder, self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)

    def remove_leftovers(self) -> None:
        for folder in (self.checkpoint.parent, self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)


def _read_sizes() -> dict[str, Size]:
    sizes = {}
    for name, entry in tomllib.loads((DATA / "builtin_models.toml").read_text(encoding="utf-8")).items():
        files = tuple(File(**file) for file in entry.pop("files"))
        sizes[name] = Size(name, files, **entry)
    return sizes


SIZES = _read_sizes()


def free_disk() -> int:
    existing = next(folder for folder in (_assets(), *_assets().parents) if folder.exists())
    return shutil.disk_usage(existing).free


def _assets() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "intergroup"
