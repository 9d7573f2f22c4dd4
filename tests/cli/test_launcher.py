import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from core.classroom import Classroom, Rules
from core.cli.flags import parser
from core.cli.launcher import class_rules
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


def rules_under(flags):
    return class_rules(parser().parse_args(["serve", "--classroom", *flags.split()]))


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ("", {}),
        ("--budget 0", {"requests": 0}),
        ("--no-guest-groups --share 9", {"guest_groups": False, "share": 9}),
        ("--port 9001", {"address": "http://127.0.0.1:9001"}),
        ("--model recorded:smollm2-360m", {"models": ()}),
        ("--code otter", {"code": "otter", "keeps_code": True}),
    ],
)
def test_a_class_that_goes_on_keeps_each_rule_that_no_flag_changes(model, flags, changes):
    rules = Rules("http://127.0.0.1:8777", models=(model,), requests=777, guest_groups=True, code="OTTER")
    Classroom(rules)
    assert rules_under(flags) == replace(rules, **changes)


def test_another_code_begins_a_class_with_the_default_rules(model):
    Classroom(Rules("http://127.0.0.1:8777", models=(model,), requests=777))
    rules = rules_under("--code HERON")
    assert (rules.models, rules.requests, rules.every_address, rules.address[-5:]) == ((), 2_000, True, ":8501")
