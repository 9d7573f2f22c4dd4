"""Windows refuses to change a file while someone reads it."""

from pathlib import Path

import pytest

from core.disk.files import write_file


@pytest.fixture
def being_read(monkeypatch):
    def for_a_moment(method):
        real, refusals = getattr(Path, method), [PermissionError(13, "Used by another process")] * 2

        def refusing(*arguments, **options):
            if refusals:
                raise refusals.pop()
            return real(*arguments, **options)

        monkeypatch.setattr(Path, method, refusing)

    return for_a_moment


def test_a_file_that_is_being_read_is_still_replaced(tmp_path, being_read):
    being_read("replace")
    write_file(tmp_path / "run.json", b"new")
    assert (tmp_path / "run.json").read_bytes() == b"new"
