"""From a fresh clone and empty package caches to the first chart: python -m scripts.benchmarks.first_start REV..."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from core.disk.files import ROOT
from scripts.harness.app import chromium, free_port, wait_for_port

_PYTHON = Path(sys.base_prefix) / ("python.exe" if os.name == "nt" else "bin/python3")


def measure(revision: str, folder: Path) -> str:
    clone, port = folder / "clone", free_port()
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", revision], cwd=clone, check=True)
    empty = {name: str(folder / name) for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "INTERGROUP_HOME")}
    command = [str(_PYTHON), "scripts/start.py", "serve", "--no-browser", "--port", str(port)]
    with chromium() as browser:
        tab, started = browser.new_page(), time.monotonic()
        app = subprocess.Popen(command, cwd=clone, env=os.environ | empty, stdout=sys.stderr)
        try:
            wait_for_port(port, app.pid)
            tab.goto(f"http://127.0.0.1:{port}")
            tab.wait_for_selector("[data-testid=stVegaLiteChart] :is(svg, canvas)", timeout=300_000)
            seconds, work = time.monotonic() - started, sum(psutil.Process(app.pid).cpu_times()[:4])
        finally:
            for process in (*psutil.Process(app.pid).children(recursive=True), app):
                process.kill()
            app.wait()
    return f"{revision}: {seconds:.0f} s to the first chart, with {work:.0f} s of processor time"


if __name__ == "__main__":
    for revision in sys.argv[1:] or ["HEAD"]:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(revision, Path(scratch)))
