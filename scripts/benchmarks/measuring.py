"""Realistic replies, and the time and memory of a whole process."""

import os
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from core.disk.files import ROOT
from core.store.recordings import DEFAULT_RECORDING, find_recording
from scripts.harness.app import COMMAND
from scripts.harness.model_server import ModelServer, Request

# Read now, or the first client to be timed would wait for it.
RECORDED_TEXTS = [text for run in find_recording(DEFAULT_RECORDING).runs for text in run.texts]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def real_reply(request: Request) -> str:
    """A recorded answer, numbered so that no two replies share a cached score."""
    return f"{RECORDED_TEXTS[request.number % len(RECORDED_TEXTS)]} ({request.number})"


def run_command(server: ModelServer, study: str, repeats: int = 3, questions: str = "all") -> list[str]:
    flags = f"--questions {questions} --repeats {repeats} --model openai:test --base-url {server.url} --concurrency 16"
    return [*COMMAND, "run", "--study", study, *flags.split()]


def measure(command: Sequence[str], home: Path, **variables: str) -> Cost:
    started, peak = time.perf_counter(), 0
    environment = os.environ | {"INTERGROUP_HOME": str(home)} | variables
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        watched = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (watched, *watched.children(recursive=True))))
            time.sleep(0.02)
    if child.returncode:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, peak / 1e6)
