"""From a file's bytes to its sheets."""

import codecs
import io
import json
import re
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

import chardet
import psutil

from .. import limits
from ..errors import IntergroupError
from .cells import INVISIBLE, Sheet, clean_lines
from .text import read_text

_SAVE_AGAIN = "Save it as CSV UTF-8 or as .xlsx, with no password, and try again."
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .xls, and any workbook with a password
_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # older versions open with their number and byte order
_DATA_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".sav", ".zsav", ".dta")


def read_sheets(content: bytes, encoding: str = "") -> list[Sheet]:
    limits.check_size(len(content), limits.POLL_BYTES, "poll file", "Keep only the columns that the poll needs.")
    if content.startswith(_ZIP):
        content = _unzipped(content)
    if content.startswith((_ZIP, _OLD_OFFICE)):
        return _read_in_child(content, "workbook", encoding)
    if content.startswith(_SPSS) or _STATA.match(content):
        return _read_in_child(content, "sav" if content.startswith(_SPSS) else "dta", encoding)
    detected = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=limits.POLL_BYTES)
    if not detected["encoding"] or content.startswith(b"%PDF"):
        raise IntergroupError(f"This is not a text file or a workbook. {_SAVE_AGAIN}")
    encoding = encoding or codecs.lookup(detected["encoding"]).name.replace("ascii", "utf-8")
    return [replace(read_text(content.decode(encoding, errors="replace").translate(INVISIBLE)), encoding=encoding)]


def _unzipped(content: bytes) -> bytes:
    """A workbook is a zip too, and stays as it is."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())  # zipfile reads no more than is declared
        limits.check_size(size, limits.POLL_UNPACKED_BYTES, "file, unpacked,", "Copy the poll into a new one.")
        if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            return content
        names = [name for name in archive.namelist() if name[-1] != "/" and PurePosixPath(name).name[0] != "."]
        data = [name for name in names if name.lower().endswith(_DATA_ENDINGS)] or names
        if len(data) != 1:
            raise IntergroupError(f"This zip holds {len(data)} files that could be the poll. Unzip it, and choose one.")
        return archive.read(data[0])
    except IntergroupError:
        raise
    except Exception:  # each way of packing fails in a way of its own
        raise IntergroupError(f"This workbook or zip is damaged or locked. {_SAVE_AGAIN}") from None


def _read_in_child(content: bytes, kind: str, encoding: str) -> list[Sheet]:
    noun = "workbook" if kind == "workbook" else "SPSS or Stata file"
    command = [sys.executable, "-P", str(Path(__file__).with_name("child.py")), kind, encoding, str(limits.POLL_CELLS)]
    with TemporaryFile() as given, TemporaryFile() as printed:
        given.write(content)
        given.seek(0)
        child = psutil.Popen(command, stdin=given, stdout=printed, stderr=subprocess.DEVNULL)
        if not _ends_within_limits(child):
            raise IntergroupError(f"This {noun} takes too much time or memory, and may be damaged. {_SAVE_AGAIN}")
        if child.returncode:
            raise IntergroupError(f"This {noun} is damaged or locked. {_SAVE_AGAIN}")
        printed.seek(0)
        sheets = json.load(printed, parse_float=lru_cache(4096)(float))  # equal answers share their memory
    if isinstance(sheets, str):
        raise IntergroupError(sheets)
    return [Sheet(clean_lines(zip(*sheet.pop("columns"), strict=True)), **sheet) for sheet in sheets]


def _ends_within_limits(child: psutil.Popen) -> bool:
    deadline = time.monotonic() + limits.POLL_SECONDS
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [child, *child.children()]  # on Windows, Python starts through a launcher
            if time.monotonic() > deadline or sum(one.memory_info().rss for one in family) > limits.POLL_MEMORY_BYTES:
                child.kill()
                child.wait()
                return False
        time.sleep(0.1)
    return True
