import os
import signal
import subprocess
import sys

import pytest

from core.disk.files import ROOT
from scripts.harness.app import COMMAND, free_port


@pytest.mark.skipif(sys.platform == "win32", reason="the signal can't be sent on Windows")
@pytest.mark.parametrize("moment", ["core.errors", "numpy", "Press Ctrl-C"])
def test_ctrl_c_while_the_app_starts_ends_it_without_a_fault(moment):
    command = [*COMMAND, "serve", "--no-browser", "--port", str(free_port())]
    variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}  # names each module as it is imported
    with subprocess.Popen(command, cwd=ROOT, env=variables, stderr=subprocess.PIPE, text=True) as app:
        next(line for line in app.stderr if moment in line)
        app.send_signal(signal.SIGINT)
        said = app.stderr.read()
    assert ("Traceback" in said, app.returncode in (0, 130)) == (False, True), said[-2000:]
