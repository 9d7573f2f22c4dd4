"""A diskcache that holds only text, never evicts, never unpickles, and explains its faults."""

import atexit
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import diskcache

from ..errors import StoreError

_LOCK_SECONDS = 15
_VERSION_KEY = "version"

_caches: WeakSet["TextCache"] = WeakSet()


class _TextOnlyDisk(diskcache.Disk):  # type: ignore[misc]
    """Stock diskcache unpickles what a row tells it to (CVE-2025-69872), and so does its JSONDisk."""

    def get(self, key: Any, raw: bool) -> Any:
        if not raw or not isinstance(key, str):
            raise sqlite3.DatabaseError("a key is not text")
        return key

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, str):
            raise sqlite3.DatabaseError("an entry is not text")
        return value


class _OneConnectionCache(diskcache.Cache):  # type: ignore[misc]
    """Stock diskcache connects in every thread, and each redraw of a page is a new thread, so files would run out."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # The size keeps every value inside SQLite, as raw text.
        super().__init__(str(folder), disk=_TextOnlyDisk, eviction_policy="none", disk_min_file_size=2**30)

    @property
    def _con(self) -> sqlite3.Connection:
        return self._connection


class TextCache:
    """Threads take turns at its one connection."""

    def __init__(self, folder: Path, version: int) -> None:
        self.folder = folder
        self._version = version
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._cache: diskcache.Cache | None = None
        _caches.add(self)
        with self._opened():
            pass  # so that a fault is told at once

    def __len__(self) -> int:
        with self._opened() as cache:
            return len(cache)

    def get(self, key: str) -> str | None:
        return self.get_many([key])[0]

    def get_many(self, keys: Iterable[str]) -> list[str | None]:
        with self._opened() as cache:
            return [cache.get(key) for key in keys]

    def put(self, entries: Mapping[str, str]) -> None:
        with self._opened() as cache, cache.transact():
            for key, text in entries.items():
                cache.set(key, text)

    def put_if_absent(self, key: str, text: str, seconds: float | None = None, in_place_of: str | None = None) -> str:
        """Return what is stored afterwards: another process may have been first. It lapses after `seconds`."""
        with self._opened() as cache, cache.transact():
            if in_place_of is not None and cache.get(key) == in_place_of:
                cache.delete(key)
            return text if cache.add(key, text, expire=seconds) else str(cache.get(key, text))

    def keys(self, prefix: str) -> list[str]:
        """The oldest comes first."""
        with self._opened() as cache:
            return [key for key in cache if key.startswith(prefix)]

    def delete(self, keys: Iterable[str]) -> None:
        with self._opened() as cache, cache.transact():
            for key in keys:
                cache.delete(key)

    def close(self) -> None:
        """The next use opens it again."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = self._cache = None

    def damaged(self, cause: object) -> StoreError:
        self.close()  # so that the folder can be renamed, and a mended one is read
        return StoreError(
            f"The store in {self.folder} is damaged ({cause}). Nothing was deleted. Restore that folder from a "
            "backup, or rename it to start an empty one."
        )

    @contextmanager
    def _opened(self) -> Iterator[diskcache.Cache]:
        if not self._lock.acquire(timeout=_LOCK_SECONDS):
            raise self._locked()
        try:
            if self._cache is None:
                self._open()
            yield self._cache
        except diskcache.Timeout:
            raise self._locked() from None
        except (sqlite3.OperationalError, OSError) as error:
            if "is locked" in str(error):
                raise self._locked() from None
            raise StoreError(
                f"The store in {self.folder} is full or read-only ({error}). Nothing was deleted. Free some disk "
                "space, make the folder writable, or set INTERGROUP_HOME to another folder."
            ) from None
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from None
        finally:
            if self._cache is None:  # it could not be opened
                self.close()
            self._lock.release()

    def _open(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._connection = sqlite3.connect(
            self.folder / diskcache.core.DBNAME, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        cache = _OneConnectionCache(self.folder, self._connection)
        self._upgrade(cache)
        self._cache = cache

    def _upgrade(self, cache: diskcache.Cache) -> None:
        """Every version so far only adds fields that have defaults, so an older store needs only its new number."""
        cache.add(_VERSION_KEY, str(self._version))
        stored = cache.get(_VERSION_KEY)
        if not stored.isdecimal():
            raise self.damaged("it has no version number")
        if int(stored) > self._version:
            raise StoreError(f"The store in {self.folder} comes from a newer Intergroup. Update Intergroup to open it.")
        if int(stored) < self._version:
            cache.set(_VERSION_KEY, str(self._version))

    def _locked(self) -> StoreError:
        return StoreError(f"Another program has locked the store in {self.folder}. Close it and try again.")


@atexit.register
def close_all() -> None:
    for cache in list(_caches):
        cache.close()
