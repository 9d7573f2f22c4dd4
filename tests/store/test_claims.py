import os
import subprocess
import sys
import time

import pytest

from core.disk.text_cache import TextCache
from core.store.answers import Claims


@pytest.fixture
def other_process():
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def claimed_by(process_id, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "getpid", lambda: process_id)
        assert Claims(folder).take("question")


def test_a_claim_holds_until_its_process_is_killed(tmp_path, other_process, monkeypatch):
    claimed_by(other_process.pid, tmp_path, monkeypatch)
    assert not Claims(tmp_path).take("question")
    other_process.kill()
    other_process.wait()
    assert Claims(tmp_path).take("question")


@pytest.mark.parametrize(("seconds_later", "taken"), [(600, False), (1000, True)])
def test_the_claim_of_a_process_that_hangs_lapses(tmp_path, other_process, monkeypatch, seconds_later, taken):
    claimed_by(other_process.pid, tmp_path, monkeypatch)
    later = time.time() + seconds_later
    monkeypatch.setattr(time, "time", lambda: later)
    assert Claims(tmp_path).take("question") == taken


def test_only_one_of_two_takes_over_from_the_same_holder(tmp_path):
    cache = TextCache(tmp_path, 1)
    cache.put({"question": "ended"})
    assert [cache.put_if_absent("question", own, in_place_of="ended") for own in ("first", "second")] == ["first"] * 2
