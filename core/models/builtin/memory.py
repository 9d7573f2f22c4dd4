"""What fits in this computer's memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from ...errors import IntergroupError
from ...words import file_size
from .weights import SIZES, Size, free_disk

_WORKING_BYTES = 300_000_000  # the engine's own buffers
_LEAST_CONTEXT = 1280  # tokens: one question and its longest answer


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


def fits(size: Size) -> bool:
    on_disk = size.file is not None or size.disk_needed <= free_disk()
    return on_disk and memory_needed(size.converted_bytes, size.cache_bytes_a_token) <= free_memory()


def largest_that_fits() -> Size:
    """Of those that are suggested. Or else the smallest, whose download or start then says what is lacking."""
    return next((size for size in reversed(SIZES.values()) if size.suggested and fits(size)), SIZES["135m"])
