"""Records that are read from memory and written through to disk. A hundred phones keep looking at them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic

from ..disk.files import home
from ..disk.settings import Record, Settings
from ..errors import StoreError

_FOLDER = "classes"


def folder() -> Path:
    return home() / _FOLDER


class RecordStore(Generic[Record]):
    """One kind of record, by name. If the disk fails, the class goes on from memory and `problem` says why."""

    def __init__(self, kind: str, record: type[Record]) -> None:
        self.problem = ""
        self._disk = Settings(kind, record, _FOLDER)
        self._records: dict[str, Record] = {}
        self._lock = threading.RLock()
        with self._noting_faults():
            for name in self._disk.names():
                self._load(name)

    def __len__(self) -> int:
        return len(self._records)

    def get(self, name: str) -> Record | None:
        return self._records.get(name)

    def all(self) -> dict[str, Record]:
        """Oldest first."""
        return self._records.copy()

    def put(self, name: str, record: Record) -> None:
        with self._lock, self._noting_faults():
            self._records[name] = record
            self._disk.put(name, record)

    def change(self, name: str, changed: Callable[[Record], Record], blank: Record) -> None:
        """In one step, so that two tabs don't undo each other's changes."""
        with self._lock:
            self.put(name, changed(self._records.get(name, blank)))

    def delete(self, *names: str) -> None:
        with self._lock:
            self._disk.delete(*names)
            for name in names:
                self._records.pop(name, None)

    def clear(self) -> None:
        with self._lock:
            self.delete(*self._records)

    def _load(self, name: str) -> None:
        with self._noting_faults():  # one damaged entry must not hide the rest
            if (record := self._disk.get(name)) is not None:
                self._records[name] = record

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self.problem = str(error)
