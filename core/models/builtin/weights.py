"""The built-in models, as data/builtin_models.toml lists them: whether each fits this computer, and getting it."""

import os
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ...disk.files import DATA, when_closed
from ...errors import IntergroupError
from ...words import file_size
from .. import hub
from ..provider import Progress

_Q8_0_SHARE = 34 / 64  # of the size in bfloat16: 32 weights take 34 bytes instead of 64
_WORKING_BYTES = 300_000_000  # the engine's own buffers
_LEAST_CONTEXT = 1280  # tokens: one question and its longest answer


@dataclass(frozen=True)
class BuiltinModel:
    name: str
    files: tuple[hub.File, ...]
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
        """This is the peak, while it is converted. The download is deleted afterwards."""
        return self.download_bytes + self.converted_bytes

    @property
    def folder(self) -> Path:
        return _assets() / "v2" / self.title

    @property
    def checkpoint(self) -> Path:
        """The publisher's files lie here, whole or in part, until they are converted."""
        return self.folder / "download" / self.revision

    @property
    def file(self) -> Path | None:
        """This is the converted model, which is named after the publisher's revision."""
        return next(self.folder.glob("*.gguf"), None)

    @property
    def bytes_on_disk(self) -> int:
        files = (path for folder in (self.folder, self._first_folder) for path in folder.rglob("*"))
        return sum(path.lstat().st_size for path in files if path.is_file())

    @property
    def _first_folder(self) -> Path:
        """Version 1 kept a copy here, for another engine."""
        return _assets() / "v1" / self.title

    def remove(self) -> None:
        for folder in (self.folder, self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)

    def remove_leftovers(self) -> None:
        for folder in (self.checkpoint.parent, self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)


def _read_sizes() -> dict[str, BuiltinModel]:
    sizes = {}
    for name, entry in tomllib.loads((DATA / "builtin_models.toml").read_text(encoding="utf-8")).items():
        files = tuple(hub.File(**file) for file in entry.pop("files"))
        sizes[name] = BuiltinModel(name, files, **entry)
    return sizes


SIZES = _read_sizes()


def free_disk() -> int:
    existing = next(folder for folder in (_assets(), *_assets().parents) if folder.exists())
    return shutil.disk_usage(existing).free


def _assets() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "intergroup"


def fetch(builtin: BuiltinModel, progress: Progress) -> None:
    """The model appears in one step. An interrupted fetch keeps every byte that it has downloaded."""
    try:
        builtin.checkpoint.mkdir(parents=True, exist_ok=True)
        with _alone(builtin, progress):
            if not builtin.file:
                _check_disk(builtin)
                _gather(builtin, progress)
                _convert(builtin, progress)
            builtin.remove_leftovers()
    except OSError as error:
        raise IntergroupError(
            f"Can't save {builtin.title} in {builtin.folder}: {error.strerror}. Free some space and try again."
        ) from None


@contextmanager
def _alone(builtin: BuiltinModel, progress: Progress) -> Iterator[None]:
    """The app and a command may want the same model, and two writers would garble its files."""
    from filelock import FileLock, Timeout

    lock = FileLock(builtin.folder / "fetch.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for another Intergroup, which is downloading it", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _check_disk(builtin: BuiltinModel) -> None:
    if (free := free_disk() + builtin.bytes_on_disk) < builtin.disk_needed:
        raise IntergroupError(
            f"{builtin.title} needs {file_size(builtin.disk_needed)} of free disk while it is prepared, and there is "
            f"{file_size(free)}. Free some space, or choose a smaller model."
        )


def _gather(builtin: BuiltinModel, progress: Progress) -> None:
    from huggingface_hub import hf_hub_url

    def reporter(status: str, before: int) -> hub.Report:
        return lambda done: progress(status, min(before + done, builtin.download_bytes), builtin.download_bytes)

    before = 0
    for file in builtin.files:
        path, checking = builtin.checkpoint / file.name, reporter("Checking the files", before)
        if copy := next((copy for copy in _copies(builtin, file) if file.is_at(copy, checking)), None):
            _borrow(copy, path)
        else:
            url = hf_hub_url(builtin.repository, file.name, revision=builtin.revision)
            hub.download(url, file, path, reporter("Downloading", before), checking)
        before += file.length


def _copies(builtin: BuiltinModel, file: hub.File) -> Iterator[Path]:
    """Look in the user's own hub cache, at any revision, and in the one that version 2 filled. Both are only read."""
    from huggingface_hub import constants

    for cache in (Path(constants.HF_HUB_CACHE), builtin.checkpoint.parent):
        yield from (cache / hub.cache_folder(builtin.repository)).glob(f"snapshots/*/{file.name}")


def _borrow(copy: Path, path: Path) -> None:
    path.unlink(missing_ok=True)
    try:
        os.link(copy.resolve(), path)
    except OSError:  # another drive, or one without links
        shutil.copyfile(copy, path)


def _convert(builtin: BuiltinModel, progress: Progress) -> None:
    from .conversion import convert

    draft = builtin.checkpoint.with_name("model.part")
    try:  # progress is in bytes, and a weight takes two
        convert(builtin.checkpoint, draft, lambda done, total: progress("Preparing the model", 2 * done, 2 * total))
        when_closed(lambda: draft.replace(builtin.folder / f"{builtin.revision}.gguf"))
    finally:
        draft.unlink(missing_ok=True)


def free_memory(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # in a container, its own limit is the one that kills
        free = min(free, int((cgroup / "memory.max").read_text()) - psutil.Process().memory_info().rss)
    return free


def total_memory() -> int:
    return int(psutil.virtual_memory().total)


def memory_needed(weight_bytes: int, cache_bytes_a_token: int) -> int:
    return weight_bytes + _WORKING_BYTES + _LEAST_CONTEXT * cache_bytes_a_token


def check_fits(title: str, needed: int) -> None:
    """Refuse before the system would kill the engine."""
    if (free := free_memory()) < needed:
        raise IntergroupError(
            f"{title} needs {file_size(needed)} of free memory, and this computer has {file_size(free)}. Close other "
            "programs, or choose a smaller model."
        )


def fits(builtin: BuiltinModel) -> bool:
    on_disk = builtin.file is not None or builtin.disk_needed <= free_disk()
    return on_disk and memory_needed(builtin.converted_bytes, builtin.cache_bytes_a_token) <= free_memory()


def largest_that_fits() -> BuiltinModel:
    """Choose among the suggested ones, or else the smallest, whose download then says what is lacking."""
    return next((builtin for builtin in reversed(SIZES.values()) if builtin.suggested and fits(builtin)), SIZES["135m"])
