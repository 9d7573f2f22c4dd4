"""Starts the app from a process that has imported the large libraries already, which saves two seconds a test."""

import multiprocessing
import os
import sys

from core.disk.files import ROOT
from scripts.harness.app import COMMAND, cold_start

# None of ours, so each app still imports and sets up the product itself.
_LIBRARIES = "altair httpx jinja2 ollama openai pandas psutil pyarrow pytest scipy.special streamlit.web.cli".split()


def warm_start(arguments, variables, log):
    if COMMAND[0] != sys.executable or sys.platform != "linux":  # forking is safe on Linux alone
        return cold_start(arguments, variables, log)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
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
