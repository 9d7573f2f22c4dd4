"""Which process is asking which question, so that the app and a command never both pay for one.

A claim is a small file that holds a process id. It lasts for one request, so SQLite would cost more than it gives.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ..disk.files import when_closed
from ..errors import StoreError

_LONGEST_CLAIM_SECONDS = 900  # so that a suspended process, or a reused process id, holds nothing up for good
_SECONDS_TO_SIGN = 5


class Claims:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def take(self, key: str) -> bool:
        """Whether this process may ask now. A claim that has lapsed is cleared for the next try."""
        path = self._path(key)
        try:
            when_closed(lambda: _sign(path))
        except FileExistsError:
            if _has_lapsed(path):
                self.release(key)
            return False
        except OSError as error:
            raise StoreError(
                f"The store in {self._folder} is full or read-only ({error.strerror}). Free some disk space, or make "
                "the folder writable."
            ) from None
        return True

    def release(self, key: str) -> None:
        with suppress(OSError):  # it lapses by itself
            when_closed(self._path(key).unlink)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key.replace('/', '-')}.claim"


def _sign(path: Path) -> None:
    with path.open("xb") as file:
        file.write(str(os.getpid()).encode())


def _has_lapsed(path: Path) -> bool:
    try:
        holder, age = path.read_bytes(), time.time() - path.stat().st_mtime
    except OSError:
        return False
    if not holder.isdigit():
        return age > _SECONDS_TO_SIGN
    return age > _LONGEST_CLAIM_SECONDS or not _is_alive(int(holder))


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
