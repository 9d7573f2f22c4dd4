"""From a file's bytes to its sheets."""

import chardet

from .. import limits
from ..errors import IntergroupError
from .delimited import read_text
from .sheets import INVISIBLE, SAVE_AGAIN, Sheet
from .workbooks import read_workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .xls, and any workbook with a password


def read_sheets(content: bytes) -> list[Sheet]:
    limits.check_size(len(content), limits.POLL_BYTES, "poll file", "Keep only the columns that the poll needs.")
    if content.startswith(_ZIP):
        return read_workbook(content)
    if content.startswith((_OLD_OFFICE, b"%PDF")):
        raise IntergroupError(f"This is an old .xls, a locked workbook or a PDF. {SAVE_AGAIN}")
    detected = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=limits.POLL_BYTES)
    if not detected["encoding"]:
        raise IntergroupError(f"This is not a text file or a workbook. {SAVE_AGAIN}")
    text = content.decode(detected["encoding"], errors="replace")
    return [read_text(text.translate(INVISIBLE))]
