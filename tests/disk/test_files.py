import errno
from unittest.mock import Mock

import pytest

from core.disk.files import write_file
from core.errors import IntergroupError


def test_a_write_that_fails_leaves_the_old_file_whole_and_no_draft(tmp_path, monkeypatch):
    write_file(tmp_path / "run.json", b"old")
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(IntergroupError, match="No space left"):
        write_file(tmp_path / "run.json", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"run.json": b"old"}
