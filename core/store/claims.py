"""Which process is asking which question, so that the app and a command never both pay for one."""

import os
from pathlib import Path

import psutil

from .text_cache import TextCache

_VERSION = 1
_LONGEST_CLAIM_SECONDS = 900  # so that a suspended process, or a reused process id, holds nothing up for good


class Claims:
    def __init__(self, folder: Path) -> None:
        self._cache = TextCache(folder, _VERSION)

    def take(self, key: str) -> bool:
        """Whether this process may ask. A claim of a process that has died is taken over."""
        ours = str(os.getpid())
        with self._cache.transaction():
            holder = self._cache.get(key)
            if holder and holder != ours and not _is_alive(int(holder)):
                self._cache.delete([key])
            return self._cache.put_if_absent(key, ours, _LONGEST_CLAIM_SECONDS) == ours

    def release(self, key: str) -> None:
        self._cache.delete([key])


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
