"""Records that are read from memory and written through to disk. A hundred phones keep looking at them."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, Protocol

from ..disk.files import home
from ..disk.settings import Record, Settings
from ..errors import IntergroupError

RETRY_SECONDS = 3.0
_VERSION = 3


def folder() -> Path:
    return home() / "classes"


class Disk(Protocol[Record]):
    def names(self) -> list[str]: ...

    def get(self, name: str) -> Record | None: ...

    def put(self, name: str, record: Record) -> None: ...

    def delete(self, *names: str) -> None: ...


class RecordStore(Generic[Record]):
    """It keeps one kind of record. If the disk fails, the class goes on from memory, and writing is tried again."""

    def __init__(self, disk: Disk[Record]) -> None:
        self.unread = ""  # why some records could not be read
        self.unsaved = ""  # why some are only in memory
        self._disk = disk
        self._records: dict[str, Record] = {}
        self._garbled: list[str] = []
        self._to_write: list[str] = []
        self._retry: threading.Timer | None = None
        self._lock = threading.RLock()
        try:
            for name in disk.names():
                self._load(name)
        except IntergroupError as error:
            self.unread = str(error)

    def __len__(self) -> int:
        return len(self._records)

    @property
    def names(self) -> list[str]:
        """They include the names of records that can't be read."""
        return [*self.all(), *self._garbled]

    def get(self, name: str) -> Record | None:
        return self._records.get(name)

    def all(self) -> dict[str, Record]:
        """The oldest comes first."""
        return self._records.copy()

    def put(self, name: str, record: Record) -> None:
        with self._lock:
            self._records[name] = record
            if name not in self._to_write:
                self._to_write.append(name)
            self._write()

    def change(self, name: str, changed: Callable[[Record], Record], blank: Record) -> None:
        """Read and write in one step, so that two tabs don't undo each other's changes."""
        with self._lock:
            self.put(name, changed(self._records.get(name, blank)))

    def delete(self, *names: str) -> None:
        with self._lock:
            self._disk.delete(*names)
            for name in names:
                self._records.pop(name, None)
            self._to_write = [name for name in self._to_write if name not in names]

    def clear(self) -> None:
        with self._lock:
            self.delete(*self.names)
            self._garbled, self.unread = [], ""

    def _load(self, name: str) -> None:
        try:
            if (record := self._disk.get(name)) is not None:
                self._records[name] = record
        except IntergroupError as error:  # one damaged entry must not hide the rest
            self._garbled.append(name)
            self.unread = str(error)

    def _write(self) -> None:
        try:
            while self._to_write:
                self._disk.put(self._to_write[0], self._records[self._to_write[0]])
                del self._to_write[0]
            self.unsaved = ""
        except IntergroupError as error:
            self.unsaved = str(error)
            if not self._retry:
                self._retry = threading.Timer(RETRY_SECONDS, self._write_again)
                self._retry.daemon = True
                self._retry.start()

    def _write_again(self) -> None:
        with self._lock:
            self._retry = None
            self._write()


def in_database(kind: str, record: type[Record]) -> RecordStore[Record]:
    return RecordStore(Settings(kind, record, folder(), _VERSION))
