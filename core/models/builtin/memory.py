"""How much memory a batch may take, and holding the process to it."""

import ctypes
import platform
from contextlib import suppress
from pathlib import Path

import psutil

from ...errors import IntergroupError
from .weights import Size

_GIGABYTE = 1e9
_WORKING_BYTES = 0.6 * _GIGABYTE  # activations, and the copy made of each weight as it is widened
_CACHE_OVERHEAD = 1.3  # the cache is copied as it grows
_LEAST_CACHE_TOKENS = 2048
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3  # from malloc.h


def cache_tokens(size: Size, free_bytes: int) -> int:
    """How many tokens a batch may hold. Refuses a model that won't fit, before the system would kill the app."""
    token_bytes = size.cache_bytes_a_token * _CACHE_OVERHEAD
    needed = size.loaded_bytes + _WORKING_BYTES + _LEAST_CACHE_TOKENS * token_bytes
    if free_bytes < needed:
        raise IntergroupError(
            f"{size.title} needs {needed / _GIGABYTE:.1f} GB of free memory, and this computer has "
            f"{free_bytes / _GIGABYTE:.1f} GB. Close other programs, or choose a smaller model."
        )
    generous = max(1.8 * _GIGABYTE, size.loaded_bytes * 0.7)
    return int(min(generous, _LEAST_CACHE_TOKENS * token_bytes + (free_bytes - needed) / 2) / token_bytes)


def free_memory(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # in a container, its own limit is the one that kills
        free = min(free, int((cgroup / "memory.max").read_text()) - _in_use())
    return free


class Heap:
    """The engine allocates its cache afresh at every step, which suits glibc badly in two ways.

    Large blocks go back to the system, to be faulted in again at once, and outgrown ones stay and double the memory.
    So keep what is freed, and hand it back only past the budget. Other C libraries are left alone.
    """

    def __init__(self, cache_bytes: int) -> None:
        self._ceiling = _in_use() + cache_bytes * 1.1
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
        if self._glibc:
            self._glibc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
            self._glibc.mallopt(_M_TOP_PAD, 256 * 2**20)
            self._glibc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)

    def keep_to_budget(self) -> None:
        if _in_use() > self._ceiling:
            self.hand_back()

    def hand_back(self) -> None:
        if self._glibc:
            self._glibc.malloc_trim(0)


def _in_use() -> int:
    return int(psutil.Process().memory_info().rss)
