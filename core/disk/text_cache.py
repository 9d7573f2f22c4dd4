"""A diskcache that holds only text, never evicts, never unpickles, and explains its faults."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache

from ..errors import StoreError

_LOCK_SECONDS = 15
_VERSION_KEY = "version"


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


class TextCache:
    def __init__(self, folder: Path, version: int) -> None:
        self.folder = folder
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._cache = diskcache.Cache(
                str(folder),
                timeout=_LOCK_SECONDS,
                disk=_TextOnlyDisk,
                eviction_policy="none",
                disk_min_file_size=2**30,  # keeps every value inside SQLite, as raw text
            )
            self._cache.add(_VERSION_KEY, str(version))
        self._upgrade(version)

    def _upgrade(self, version: int) -> None:
        """Every version so far only adds fields that have defaults, so an older store needs only its new number."""
        stored = self.get(_VERSION_KEY) or ""
        if not stored.isdecimal():
            raise self.damaged("it has no version number")
        if int(stored) > version:
            raise StoreError(f"The store in {self.folder} comes from a newer Intergroup. Update Intergroup to open it.")
        if int(stored) < version:
            self.put({_VERSION_KEY: str(version)})

    def __len__(self) -> int:
        with self._explained():
            return len(self._cache)

    def get(self, key: str) -> str | None:
        return self.get_many([key])[0]

    def get_many(self, keys: Iterable[str]) -> list[str | None]:
        with self._explained():
            return [self._cache.get(key) for key in keys]

    def put(self, entries: Mapping[str, str]) -> None:
        with self._explained(), self._cache.transact():
            for key, text in entries.items():
                self._cache.set(key, text)

    def put_if_absent(self, key: str, text: str) -> str:
        """Returns what is stored afterwards: another process may have been first."""
        with self._explained():
            return text if self._cache.add(key, text) else str(self._cache.get(key, text))

    def keys(self, prefix: str) -> list[str]:
        """Oldest first."""
        with self._explained():
            return [key for key in self._cache if key.startswith(prefix)]

    def delete(self, keys: Iterable[str]) -> None:
        with self._explained(), self._cache.transact():
            for key in keys:
                self._cache.delete(key)

    def damaged(self, cause: object) -> StoreError:
        return StoreError(
            f"The store in {self.folder} is damaged ({cause}). Nothing was deleted. Restore that folder from a "
            "backup, or rename it to start an empty one."
        )

    def _locked(self) -> StoreError:
        return StoreError(f"Another program has locked the store in {self.folder}. Close it and try again.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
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
