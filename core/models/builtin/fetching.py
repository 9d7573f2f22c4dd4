"""Getting a built-in model: its publisher's files, from this disk where they are on it, then the conversion."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...disk.files import when_closed
from ...errors import IntergroupError
from ...words import file_size
from .. import hub
from ..provider import Progress
from .weights import Size, free_disk


def fetch(size: Size, progress: Progress) -> None:
    """The model appears in one step. An interrupted fetch keeps every byte that it has downloaded."""
    try:
        size.checkpoint.mkdir(parents=True, exist_ok=True)
        with _alone(size, progress):
            if not size.file:
                _check_disk(size)
                _gather(size, progress)
                _convert(size, progress)
            size.remove_leftovers()
    except OSError as error:
        raise IntergroupError(
            f"Can't save {size.title} in {size.folder}: {error.strerror}. Free some space and try again."
        ) from None


@contextmanager
def _alone(size: Size, progress: Progress) -> Iterator[None]:
    """The app and a command may want the same model, and two writers would garble its files."""
    from filelock import FileLock, Timeout

    lock = FileLock(size.folder / "fetch.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for another Intergroup, which is downloading it", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _check_disk(size: Size) -> None:
    if (free := free_disk() + size.bytes_on_disk) < size.disk_needed:
        raise IntergroupError(
            f"{size.title} needs {file_size(size.disk_needed)} of free disk while it is prepared, and there is "
            f"{file_size(free)}. Free some space, or choose a smaller model."
        )


def _gather(size: Size, progress: Progress) -> None:
    from huggingface_hub import hf_hub_url

    def reporter(status: str, before: int) -> hub.Report:
        return lambda done: progress(status, min(before + done, size.download_bytes), size.download_bytes)

    before = 0
    for file in size.files:
        path, checking = size.checkpoint / file.name, reporter("Checking the files", before)
        if copy := next((copy for copy in _copies(size, file) if file.is_at(copy, checking)), None):
            _borrow(copy, path)
        else:
            url = hf_hub_url(size.repository, file.name, revision=size.revision)
            hub.download(url, file, path, reporter("Downloading", before), checking)
        before += file.length


def _copies(size: Size, file: hub.File) -> Iterator[Path]:
    """In the user's own hub cache, of any revision, and in the one that version 2 filled. They are only read."""
    from huggingface_hub import constants

    for cache in (Path(constants.HF_HUB_CACHE), size.checkpoint.parent):
        yield from (cache / hub.cache_folder(size.repository)).glob(f"snapshots/*/{file.name}")


def _borrow(copy: Path, path: Path) -> None:
    path.unlink(missing_ok=True)
    try:
        os.link(copy.resolve(), path)
    except OSError:  # another drive, or one without links
        shutil.copyfile(copy, path)


def _convert(size: Size, progress: Progress) -> None:
    from .conversion import convert

    draft = size.checkpoint.with_name("model.part")
    try:
        convert(size.checkpoint, draft, lambda done, total: progress("Preparing the model", 2 * done, 2 * total))
        when_closed(lambda: draft.replace(size.folder / f"{size.revision}.gguf"))
    finally:
        draft.unlink(missing_ok=True)
