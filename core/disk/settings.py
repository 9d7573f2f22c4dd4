"""Small records to remember, such as spending limits, measured speeds, the pairs asked and a class's rounds."""

from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from .files import home
from .text_cache import TextCache

Record = TypeVar("Record")


class Settings(Generic[Record]):
    def __init__(self, kind: str, record: type[Record], folder: Path | str = "settings", version: int = 1) -> None:
        self._prefix = f"{kind}/"
        self._record = record
        self._folder = folder
        self._version = version

    @cached_property
    def _adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self._record)

    @property
    def _store(self) -> TextCache:
        return _store_in(home() / self._folder, self._version)

    def get(self, name: str) -> Record | None:
        text = self._store.get(self._prefix + name)
        try:
            return None if text is None else self._adapter.validate_json(text)
        except ValidationError:
            raise self._store.damaged("an entry can't be read") from None

    def put(self, name: str, record: Record) -> None:
        self._store.put({self._prefix + name: self._adapter.dump_json(record).decode()})

    def delete(self, *names: str) -> None:
        self._store.delete(self._prefix + name for name in names)

    def names(self) -> list[str]:
        """The oldest comes first."""
        return [key.removeprefix(self._prefix) for key in self._store.keys(self._prefix)]

    def all(self) -> dict[str, Record]:
        """The oldest comes first."""
        return {name: record for name in self.names() if (record := self.get(name)) is not None}


@cache
def _store_in(folder: Path, version: int) -> TextCache:
    return TextCache(folder, version)
