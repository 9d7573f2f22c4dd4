"""Starting and ending the child process. It holds one model at a time, and unloads it when idle."""

import json
import os
import re
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import psutil

from ..provider import Remedy, RequestError
from . import weights

IDLE_SECONDS = 300.0
FIXED_DAY = date(2025, 1, 1)  # for chat templates that name the date, so that a prompt is the same on any day
_TODAY_IN_TEMPLATE = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_KILLED = -9
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # the second is Windows's
_OLD_PROCESSOR = "This processor is too old for the built-in engine, which needs AVX2. Use Ollama or a recording."
_OTHERS_WORK = "Recordings, Ollama and APIs work without it."
_NOT_INSTALLED = (
    "The built-in engine (xllamacpp) is not installed. It exists for macOS 13 and later, for Windows with the x64 "
    f"Python, and for Linux. {_OTHERS_WORK}"
)
_NO_RUNTIME = (
    "The built-in engine needs Microsoft's Visual C++ runtime, which Windows could not load. Install it from "
    f"https://aka.ms/vs/17/release/vc_redist.x64.exe and start Intergroup again. {_OTHERS_WORK}"
)


@cache
def engine_problem() -> str:
    """Say why the engine does not load here, if so. It is tried in a process of its own, since it may crash."""
    tried = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-c", "import xllamacpp"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if not tried.returncode:
        return ""
    if tried.returncode in _ILLEGAL_INSTRUCTION:
        return _OLD_PROCESSOR
    said = tried.stderr.strip().rpartition("\n")[2] or f"status {tried.returncode}"
    if "No module named 'xllamacpp'" in said:
        return _NOT_INSTALLED
    if "DLL load failed" in said:
        return _NO_RUNTIME
    return f"The built-in engine does not load on this computer. {_OTHERS_WORK} It said: {said}"


@dataclass(frozen=True)
class Load:
    title: str
    file: Path
    slots: int
    context: int  # tokens for each slot
    memory_needed: int
    own_template: bool  # the file is the user's, so its chat template may name the date


class Child:
    def __init__(self, load: Load, chat_template: str = "") -> None:
        import httpx

        self.load = load
        key = secrets.token_urlsafe(24)
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("INTERGROUP_DEBUG") else subprocess.DEVNULL,
            text=True,
        )
        settings = {
            "file": str(load.file),
            "key": key,  # through the pipe, since other users can read a command line
            "slots": load.slots,
            "context": load.context,
            "threads": int(os.environ.get("OMP_NUM_THREADS") or psutil.cpu_count(logical=False) or 1),
            "chat_template": chat_template,
        }
        assert self._process.stdin and self._process.stdout
        print(json.dumps(settings), file=self._process.stdin, flush=True)
        address = self._process.stdout.readline().strip()
        if not address:
            raise RequestError(self.cause_of_death(loading=True), Remedy.STOP)
        self.client = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            trust_env=False,
            # The server hangs up after a stream, sometimes late. A request sent meanwhile would look like a crash.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        self._process.kill()
        self._process.communicate()

    def cause_of_death(self, loading: bool = False) -> str:
        try:
            status = self._process.wait(2)
        except subprocess.TimeoutExpired:
            status = None
            self._process.kill()
        title = self.load.title
        if status in _ILLEGAL_INSTRUCTION:
            return _OLD_PROCESSOR
        if status == _KILLED:
            return (
                f"The system ended {title}, most likely for lack of memory. Its answers so far are saved. Close other "
                "programs or choose a smaller model, then ask again."
            )
        if loading:
            return engine_problem() or (
                f"The built-in engine could not load {title}. Check that {self.load.file} is a whole GGUF file of a "
                "chat model. If Intergroup downloaded it, remove it in Setup and download it again."
            )
        return f"The built-in engine stopped while running {title}. Its answers so far are saved. Ask again to go on."


class Engine:
    def __init__(self) -> None:
        self.child: Child | None = None
        self._lock = threading.Condition()
        self._users = 0
        self._idle_timer: threading.Timer | None = None

    @contextmanager
    def running(self, load: Load) -> Iterator[Child]:
        """Yield a child with this load. Any other finishes its requests first."""
        with self._lock:
            self._lock.wait_for(lambda: not self._users or self._has(load))
            if self._idle_timer:
                self._idle_timer.cancel()
            if not self._has(load):
                self.unload()
                self.child = _start(load)
            child = self.child
            assert child
            self._users += 1
        try:
            yield child
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._idle_timer = threading.Timer(IDLE_SECONDS, self.unload)
                    self._idle_timer.daemon = True
                    self._idle_timer.start()
                self._lock.notify_all()

    def unload(self) -> bool:
        """Return whether it is now unloaded, which it can't be while it is answering."""
        with self._lock:
            if self.child and not self._users:
                self.child.end()
                self.child = None
            return self.child is None

    def _has(self, load: Load) -> bool:
        return bool(self.child and self.child.load == load and self.child.alive)


ENGINE = Engine()


def without_today(chat_template: str) -> str:
    return _TODAY_IN_TEMPLATE.sub(lambda call: repr(FIXED_DAY.strftime(call[2])), chat_template)


def _start(load: Load) -> Child:
    weights.check_fits(load.title, load.memory_needed)
    child = Child(load)
    if load.own_template:
        template = str(child.client.get("/props").json().get("chat_template", ""))
        if without_today(template) != template:
            child.end()
            return Child(load, without_today(template))
    return child
