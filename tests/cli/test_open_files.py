import subprocess
import sys

import pytest

from core.disk.files import ROOT

A_HUNDRED_SESSIONS = """
import asyncio, resource, sys
from core.cli import open_files

resource.setrlimit(resource.RLIMIT_NOFILE, (256, int(sys.argv[1])))
open_files.make_room()

async def open_sessions():
    return [asyncio.new_event_loop() for _ in range(100)]

for loop in asyncio.run(open_sessions()):
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("hard_limit", [256, 1024])
def test_a_hundred_browsers_fit_whether_or_not_a_limit_of_256_can_be_raised(hard_limit):
    ran = subprocess.run([sys.executable, "-c", A_HUNDRED_SESSIONS, str(hard_limit)], cwd=ROOT, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
