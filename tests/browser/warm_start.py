"""Starts the app from a process that is warmed up already."""

import multiprocessing
import os
import sys

from core.disk.files import ROOT
from scripts.harness.app import COMMAND, cold_start


def warm_start(arguments, variables, log):
    if COMMAND[0] != sys.executable or sys.platform != "linux":  # forking is safe on Linux alone
        return cold_start(arguments, variables, log)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.browser.warmed_up"])
    process = context.Process(target=_intergroup, args=(arguments, variables, log))
    process.start()
    return process.pid


def _intergroup(arguments, variables, log):
    os.chdir(ROOT)
    os.environ.clear()
    os.environ.update(variables)
    with log.open("wb") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    sys.argv[1:] = arguments
    import core.__main__  # noqa: F401
