"""The real app in a process of its own, and Chromium to drive it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from core.disk.files import ROOT

COMMAND = [os.environ.get("INTERGROUP_TEST_PYTHON", sys.executable), "-m", "core"]
_Start = Callable[[list[str], dict[str, str], Path], int]
_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The address bar's two pop-ups are web pages that every window loads. Our list replaces Playwright's, hence the rest.
_FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,ThirdPartyStoragePartitioning"
)
_BROWSER_FLAGS = [
    f"--disable-features={_FEATURES_OFF}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*, EXCLUDE localhost",  # it reaches this computer only
]


@dataclass(frozen=True)
class App:
    url: str
    pid: int
    log: Path

    @property
    def host_key(self) -> str:
        """Under --classroom."""
        [key] = re.findall(r"\?host=(\S+)", self.log.read_text())
        return str(key)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def cold_start(arguments: list[str], variables: dict[str, str], log: Path) -> int:
    """Returns the id of the command's process."""
    with log.open("wb") as output:
        return subprocess.Popen([*COMMAND, *arguments], cwd=ROOT, env=variables, stdout=output, stderr=output).pid


@contextmanager
def running_app(home: Path, *flags: str, port: int | None = None, start: _Start = cold_start) -> Iterator[App]:
    """Give an earlier app's `port` to restart it. It ends as in a power cut, with no chance to save anything."""
    port, log = port or free_port(), home.with_name(f"{home.name}.log")
    arguments = ["serve", "--no-browser", "--port", str(port), *flags]
    process = psutil.Process(start(arguments, os.environ | {"INTERGROUP_HOME": str(home)}, log))
    try:
        wait_for_port(port, process.pid)
        while "Ctrl-C" not in log.read_text() and process.status() != psutil.STATUS_ZOMBIE:  # its last words
            time.sleep(0.01)
        yield App(f"http://127.0.0.1:{port}", process.pid, log)
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def wait_for_port(port: int, pid: int) -> None:
    while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.05)
    raise RuntimeError("The server ended before it listened.")


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, (os.environ.get("INTERGROUP_BROWSER", ""), *_BROWSERS))), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[*_BROWSER_FLAGS, *flags])


def settle(page: Page) -> None:
    """Wait until the page's script has run, and what it drew has loaded."""
    page.wait_for_selector("h1, [role=alert]")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_selector("[data-testid=stSkeleton]", state="detached")
