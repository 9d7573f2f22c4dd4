"""Records that are read from memory and written through to disk. A hundred phones keep looking at them."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..disk.files import home
from ..disk.text_cache import TextCache
from ..errors import StoreError

_VERSION = 1

Record = TypeVar("Record")


def folder() -> Path:
    return home() / "classes"


class RecordStore(Generic[Record]):
    """One kind of record, by name. If the disk fails, the class goes on from memory and `problem` says why."""

    def __init__(self, kind: str, record: type[Record]) -> None:
        self.problem = ""
        self._folder = folder()
        self._prefix = f"{kind}/"
        self._adapter = TypeAdapter(record)
        self._records: dict[str, Record] = {}
        self._lock = threading.RLock()
        try:
            self._load()
        except StoreError as error:
            self.problem = str(error)

    def __len__(self) -> int:
        return len(self._records)

    def get(self, name: str) -> Record | None:
        return self._records.get(name)

    def all(self) -> dict[str, Record]:
        """Oldest first."""
        return self._records.copy()

    def put(self, name: str, record: Record) -> None:
        with self._lock:
            self._records[name] = record
            try:
                _store_in(self._folder).put({self._prefix + name: self._adapter.dump_json(record).decode()})
            except StoreError as error:
                self.problem = str(error)

    def change(self, name: str, changed: Callable[[Record], Record], blank: Record) -> None:
        """In one step, so that two tabs don't undo each other's changes."""
        with self._lock:
            self.put(name, changed(self._records.get(name, blank)))

    def delete(self, *names: str) -> None:
        with self._lock:
            _store_in(self._folder).delete(self._prefix + name for name in names)
            for name in names:
                self._records.pop(name, None)

    def clear(self) -> None:
        with self._lock:
            self.delete(*self._records)

    def _load(self) -> None:
        store = _store_in(self._folder)
        keys = store.keys(self._prefix)
        for key, text in zip(keys, store.get_many(keys), strict=True):
            try:
                self._records[key.removeprefix(self._prefix)] = self._adapter.validate_json(text or "")
            except ValidationError:
                raise store.damaged("an entry can't be read") from None


@cache
def _store_in(place: Path) -> TextCache:
    return TextCache(place, _VERSION)
