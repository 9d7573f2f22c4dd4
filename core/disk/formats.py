"""Versioned JSON files, checked against typed records on the way in."""

import difflib
import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..errors import IntergroupError

Record = TypeVar("Record")
Location = Sequence[int | str]  # the keys and list positions that lead to a value


def fingerprint(value: Any) -> str:
    """Return the SHA-256 of any JSON value, whatever its key order and spacing."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class Format(Generic[Record]):
    """Raising a format's `version` needs a migration in `read` and a fixture in tests/released."""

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
        body, version = self._open(content)
        checksum = body.pop("checksum", None)
        text = json.dumps(body)
        if self.checksummed and checksum != fingerprint(body):
            self._check_keys(text, version)
            raise self.damaged("its content has changed since it was saved")
        with suppress(ValidationError):
            return self._adapter.validate_json(text, strict=True, extra="forbid")
        self._check_keys(text, version)
        try:
            return self._adapter.validate_json(text, strict=True)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.damaged(f"{_place(first['loc']) or 'content'}: {first['msg']}") from None

    def damaged(self, cause: str) -> IntergroupError:
        return IntergroupError(f"This {self.noun} is damaged ({cause}). Correct it, or get a fresh copy.")

    def _open(self, content: bytes | str) -> tuple[dict[str, Any], int]:
        foreign = IntergroupError(f"This is not an Intergroup {self.noun}. Choose one that Intergroup saved.")
        try:
            body = json.loads(content)
        except (ValueError, RecursionError) as error:
            if self.name not in str(content[:200]):
                raise foreign from None
            raise self.damaged(_syntax_fault(error)) from None
        if not isinstance(body, dict) or body.pop("format", None) != self.name:
            raise foreign
        version = body.pop("version", None)
        if type(version) is not int or version < 1:
            raise self.damaged('it has no "version" number')
        if version > self.version:
            raise IntergroupError(
                f"This {self.noun} comes from a newer Intergroup (format {version}; this one reads up to "
                f"{self.version}). Update Intergroup to open it."
            )
        return body, version

    def _check_keys(self, text: str, version: int) -> None:
        """A misspelt key would otherwise be ignored, and its default used in silence."""
        for *path, key in self._unknown_keys(text):
            close = difflib.get_close_matches(str(key).lower(), self._known_keys, n=1, cutoff=0.75)
            if not close and version == 1:
                continue  # version 1 let people add keys of their own, such as "comment"
            where = f" in {_place(path)}" if path else ""
            fix = f'Did you mean "{close[0]}"?' if close and close[0] != key else "Correct or remove it."
            raise IntergroupError(f'This {self.noun} has an unknown key, "{str(key)[:60]}"{where}. {fix}')

    def _unknown_keys(self, text: str) -> list[Location]:
        try:
            self._adapter.validate_json(text, strict=True, extra="forbid")
        except ValidationError as error:
            return [fault["loc"] for fault in error.errors() if fault["type"] == "unexpected_keyword_argument"]
        except IntergroupError:
            pass  # a fault in the values, which the caller reports
        return []

    @cached_property
    def _known_keys(self) -> set[str]:
        schema = self._adapter.json_schema()
        records = [schema, *schema.get("$defs", {}).values()]
        return {key for record in records for key in record.get("properties", ())}


def _syntax_fault(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it is cut short or garbled"
    fault = f"line {error.lineno}, column {error.colno}: {error.msg}"
    return fault if error.doc.rstrip().endswith("\n}") else f"{fault}; it may be cut short"


def _place(location: Location) -> str:
    """Write "groups, item 2", counting from 1 as a person does."""
    return ", ".join(f"item {step + 1}" if isinstance(step, int) else step for step in location)


def _one_item_a_line(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in value) + "\n]"
    return json.dumps(value, ensure_ascii=False)
