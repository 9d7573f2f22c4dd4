import os
import subprocess
import sys
import time

import pytest

from core.store.claims import Claims


def can_take_over(folder, holder, seconds_old):
    claim, made = folder / "question.claim", time.time() - seconds_old
    claim.write_text(str(holder))
    os.utime(claim, (made, made))
    claims = Claims(folder)
    return claims.take("question") or claims.take("question")  # the first try only clears it


def test_the_claim_of_a_process_that_has_ended_is_taken_over(tmp_path):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    assert can_take_over(tmp_path, ended.pid, 0)


@pytest.mark.parametrize(
    ("signed", "seconds_old", "taken"), [(True, 600, False), (True, 1000, True), (False, 0, False), (False, 60, True)]
)
def test_any_other_claim_holds_until_it_is_too_old(tmp_path, signed, seconds_old, taken):
    assert can_take_over(tmp_path, os.getpid() if signed else "", seconds_old) == taken
