"""From a file's bytes to its sheets."""

import io
import zipfile

import chardet

from ... import limits
from ...errors import IntergroupError
from . import labelled
from .delimited import read_text
from .sheets import INVISIBLE, SAVE_AGAIN, Sheet
from .workbooks import read_workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .xls, and any workbook with a password


def read_sheets(content: bytes) -> list[Sheet]:
    limits.check_size(len(content), limits.POLL_BYTES, "poll file", "Keep only the columns that the poll needs.")
    if content.startswith(_ZIP):
        return _read_zip(content)
    if content.startswith(labelled.SPSS) or labelled.STATA.match(content):
        return [labelled.read_labelled(content)]
    if content.startswith((_OLD_OFFICE, b"%PDF")):
        raise IntergroupError(f"This is an old .xls, a locked workbook or a PDF. {SAVE_AGAIN}")
    detected = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=limits.POLL_BYTES)
    if not detected["encoding"]:
        raise IntergroupError(f"This is not a text file or a workbook. {SAVE_AGAIN}")
    text = content.decode(detected["encoding"], errors="replace")
    return [read_text(text.translate(INVISIBLE))]


def _read_zip(content: bytes) -> list[Sheet]:
    """A workbook, or the one file that Google Forms and Qualtrics pack for download."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            first, *others = archive.infolist()
            size = sum(member.file_size for member in archive.infolist())  # zipfile reads no more than is declared
            limits.check_size(size, limits.POLL_UNPACKED_BYTES, "file, unpacked,", "Copy the poll into a new one.")
            if others or (packed := archive.read(first)).startswith(_ZIP):
                return read_workbook(content)
    except IntergroupError:
        raise
    except Exception:  # a damaged workbook can fail in the zip, XML or openpyxl layers, each in its own way
        raise IntergroupError(f"This workbook is damaged, or is not an .xlsx file. {SAVE_AGAIN}") from None
    return read_sheets(packed)
