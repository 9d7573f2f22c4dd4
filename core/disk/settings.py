"""Small things to remember: added classifiers, spending limits, measured speeds and the pairs asked."""

from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from .files import home
from .text_cache import TextCache

_VERSION = 1

Record = TypeVar("Record")


class Settings(Generic[Record]):
    """One kind of record, by name."""

    def __init__(self, kind: str, record: type[Record]) -> None:
        self._prefix = f"{kind}/"
        self._record = record

    @cached_property
    def _adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self._record)

    def get(self, name: str) -> Record | None:
        store = _store_in(home())
        text = store.get(self._prefix + name)
        try:
            return None if text is None else self._adapter.validate_json(text)
        except ValidationError:
            raise store.damaged("an entry can't be read") from None

    def put(self, name: str, record: Record) -> None:
        _store_in(home()).put({self._prefix + name: self._adapter.dump_json(record).decode()})

    def delete(self, name: str) -> None:
        _store_in(home()).delete([self._prefix + name])

    def all(self) -> dict[str, Record]:
        """Oldest first."""
        names = (key.removeprefix(self._prefix) for key in _store_in(home()).keys(self._prefix))
        return {name: record for name in names if (record := self.get(name)) is not None}


@cache
def _store_in(folder: Path) -> TextCache:
    return TextCache(folder / "settings", _VERSION)
