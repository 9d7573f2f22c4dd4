"""Versioned JSON files, checked against typed records on the way in."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from .errors import IntergroupError

Record = TypeVar("Record")


def fingerprint(value: Any) -> str:
    """The SHA-256 of any JSON value, whatever its key order and spacing."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class Format(Generic[Record]):
    """One kind of stored file. Raising `version` needs a migration in `read` and a fixture in tests/released."""

    name: str
    version: int
    noun: str
    record: type[Record]
    checksummed: bool = False

    @cached_property
    def _adapter(self) -> TypeAdapter[Record]:
        return TypeAdapter(self.record)

    def write(self, record: Record) -> bytes:
        body = self._adapter.dump_python(record, mode="json")
        header: dict[str, Any] = {"format": self.name, "version": self.version}
        if self.checksummed:
            header["checksum"] = fingerprint(body)
        fields = ",\n".join(f'"{name}": {_one_item_a_line(value)}' for name, value in (header | body).items())
        return f"{{\n{fields}\n}}\n".encode()

    def read(self, content: bytes | str) -> Record:
        body = self._open(content)
        checksum = body.pop("checksum", None)
        if self.checksummed and checksum != fingerprint(body):
            raise self.damaged("its content has changed since it was saved")
        try:
            return self._adapter.validate_json(json.dumps(body), strict=True)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.damaged(f"{'.'.join(map(str, first['loc'])) or 'content'}: {first['msg']}") from None

    def damaged(self, cause: str) -> IntergroupError:
        return IntergroupError(f"This {self.noun} is damaged ({cause}). Get a fresh copy, or export it again.")

    def _open(self, content: bytes | str) -> dict[str, Any]:
        foreign = IntergroupError(f"This is not an Intergroup {self.noun}. Choose one that Intergroup saved.")
        try:
            body = json.loads(content)
        except (ValueError, RecursionError):
            raise self.damaged("it is cut short or garbled") if self.name in str(content[:200]) else foreign from None
        if not isinstance(body, dict) or body.pop("format", None) != self.name:
            raise foreign
        version = body.pop("version", None)
        if type(version) is not int or version < 1:
            raise self.damaged("it has no version number")
        if version > self.version:
            raise IntergroupError(
                f"This {self.noun} comes from a newer Intergroup (format {version}; this one reads up to "
                f"{self.version}). Update Intergroup to open it."
            )
        return body


def _one_item_a_line(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in value) + "\n]"
    return json.dumps(value, ensure_ascii=False)
