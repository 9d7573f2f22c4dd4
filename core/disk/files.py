"""Where files live, and reading and writing them safely."""

import os
import re
import time
import unicodedata
import uuid
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from .. import limits
from ..errors import IntergroupError
from ..words import unused

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
_TRIES_WHILE_OPEN, _PAUSE_SECONDS = 40, 0.025


def home() -> Path:
    chosen = os.environ.get("INTERGROUP_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("intergroup", appauthor=False)


def read_file(path: Path, limit: int) -> bytes:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            limits.check_size(size, limit, f"file {path.name}", "Check that it is the right file.")
            content = file.read(size or limit + 1)  # a pipe has no size
    except OSError as error:
        raise IntergroupError(f"Can't read {path}: {error.strerror}. Check the file's name and folder.") from None
    limits.check_size(len(content), limit, f"file {path.name}", "Check that it is the right file.")
    return content


def write_file(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one, never half of either."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            when_closed(lambda: draft.replace(path))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise IntergroupError(
            f"Can't write {path}: {error.strerror}. Free some space, or choose a folder that you can write to."
        ) from None


def when_closed(change: Callable[[], object]) -> None:
    """Windows refuses to replace or delete a file for the moment that a reader, or a virus scanner, has it open."""
    for _ in range(_TRIES_WHILE_OPEN - 1):
        try:
            change()
            return
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    change()


def check_writable(path: Path) -> None:
    """Call this to refuse before a long run, and not after it."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise IntergroupError(f"Can't write {path}. Name a file in a folder that you can write to.")


def delete_file(path: Path) -> None:
    try:
        when_closed(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise IntergroupError(f"Can't delete {path}: {error.strerror}. Check that its folder is writable.") from None


@dataclass(frozen=True)
class FileVersion:
    """What was read from a file can be cached under this, which changes when the file does."""

    path: Path
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> "FileVersion":
        try:
            status = path.stat()
        except OSError:
            return cls(path, ())
        return cls(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def slug(text: str, taken: Container[str] = ()) -> str:
    """Return a name that is safe in a path or a link, numbered if it is already taken."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    stem = re.sub(r"[^a-z0-9.]+", "-", plain)[:60].strip("-.") or "untitled"
    return unused(stem, taken, "{}-{}")
