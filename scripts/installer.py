"""Installing the lock's versions: with uv, which is quick, or else with pip, which knows every network's settings."""

import ast
import os
import platform
import re
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

# uv doesn't read pip's configuration, which is where a school names its mirror, proxy or certificate.
_UV_VARIABLES = {
    "index-url": ["UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "find-links": ["UV_FIND_LINKS"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "proxy": ["HTTPS_PROXY", "HTTP_PROXY"],
}
_LIST_SEPARATORS = {"extra-index-url": " ", "find-links": ",", "trusted-host": " "}
_PIP_SECTIONS = ("global", "install", ":env:")  # each overrides those before it

_AGAIN = "then start Intergroup again."
_CAUSES = {
    r"No space left|not enough space": f"The disk is full. Free 2 GB, {_AGAIN}",
    r"CERTIFICATE_VERIFY_FAILED|SSLCertVerificationError": (
        "This network's certificate is not trusted. Ask whoever runs the network for its certificate file, set "
        f"PIP_CERT to that file, {_AGAIN}"
    ),
    r"ProxyError": f"The proxy can't be reached, or refuses. Check HTTPS_PROXY and pip's proxy setting, {_AGAIN}",
    r"Permission denied|Access is denied|WinError 32": f"A file is in use or read-only. Close Intergroup, {_AGAIN}",
    r"Long Path support": f"The folder's path is too long for Windows. Move it nearer the top of the drive, {_AGAIN}",
}
_UNREACHABLE = r"Retrying|connection broken|timed out|Could not fetch"
_NO_WHEEL = r"(?:No matching distribution found for|Cannot install|The user requested) ([\w.-]+)"


class NoWheelError(Exception):
    pass


@dataclass(frozen=True)
class Installer:
    python: Path
    lock: Path
    pip: list[str]  # the command

    @classmethod
    def in_new_or_existing(cls, venv: Path, python: Path, lock: Path) -> "Installer":
        has_pip = bool(find_spec("pip"))  # borrowing it spares the seconds that a copy takes
        command = [sys.executable, "-m", "venv", str(venv)]
        if has_pip:
            command.append("--without-pip")
        if not python.exists():
            command.append("--clear")  # it may link to a Python that has been removed
        if not (has_pip and python.exists()) and subprocess.call(command):
            sys.exit(f"Can't make {venv}. Check that its folder is writable; on Ubuntu, install python3-venv.")
        pip = [sys.executable, "-m", "pip", "--python", str(python)] if has_pip else [str(python), "-m", "pip"]
        return cls(python, lock, pip)

    def install(self, wanted: list[str]) -> None:
        """Only wheels, since users have no compiler. It ends the program on any fault but a missing wheel."""
        if not self._uv.exists():
            self._with_pip(["uv", "--quiet"])
        if self._uv.exists():
            if self._with_uv(wanted):
                return
            print("Trying again with pip, which is slower.", flush=True)
        if said := self._with_pip(wanted):
            self._explain(said)

    @property
    def _uv(self) -> Path:
        return self.python.with_stem("uv")

    def _arguments(self, wanted: list[str]) -> list[str]:
        """To be run in the lock's folder, since uv would split a whole path at its spaces."""
        return ["install", "--only-binary", ":all:", "--constraint", self.lock.name, *wanted]

    def _with_uv(self, wanted: list[str]) -> bool:
        listing = subprocess.run([*self.pip, "config", "list"], capture_output=True, text=True, check=False).stdout
        settings = pip_settings(listing)
        command = [str(self._uv), "pip", *self._arguments(wanted), "--python", str(self.python)]
        if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            command.append("--no-index")
        return not subprocess.call(command, cwd=self.lock.parent, env=uv_variables(settings) | dict(os.environ))

    def _with_pip(self, wanted: list[str]) -> str:
        """Shows its progress, and returns all that it said if it failed."""
        command = [*self.pip, *self._arguments(wanted), "--retries", "1", "--disable-pip-version-check"]
        said = []
        with subprocess.Popen(
            command, cwd=self.lock.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as pip:
            for line in pip.stdout or ():
                said.append(line)
                if not line.startswith("WARNING"):
                    print(line.rstrip()[:200], flush=True)
        return f"{''.join(said)}Status {pip.returncode}" if pip.returncode else ""

    def _explain(self, said: str) -> None:
        for pattern, cause in _CAUSES.items():
            if re.search(pattern, said):
                sys.exit(f"The install failed. {cause}")
        # A filter that hides every package looks like a missing wheel, except that it hides uv too.
        if re.search(_UNREACHABLE, said) or not self._uv.exists():
            sys.exit(f"The packages can't be reached. Check the internet connection, or try another network, {_AGAIN}")
        if missing := re.search(_NO_WHEEL, said):
            raise NoWheelError(no_wheel_message(missing[1], sysconfig.get_platform()))
        sys.exit("The install failed, for the reason above.")


def no_wheel_message(package: str, system: str) -> str:
    fix = "Try the release of Python before the newest, or a newer operating system"
    if system in ("win-arm64", "win32"):
        fix = 'Use the "Windows installer (64-bit)" from python.org, which also runs on Arm'
    return (
        f"The package {package} can't be had for Python {platform.python_version()} on {system}. {fix}. "
        f"Delete the .venv folder, {_AGAIN}"
    )


def pip_settings(listing: str) -> dict[str, str]:
    """From the lines of `pip config list`, such as global.index-url='…'."""
    settings = {}
    for section in _PIP_SECTIONS:
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)$", listing):
            settings[name] = ast.literal_eval(value)
    return settings


def uv_variables(settings: dict[str, str]) -> dict[str, str]:
    variables = {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}  # both as pip does
    if os.name == "nt":
        variables["UV_LINK_MODE"] = "copy"  # OneDrive's folders refuse hard links
    for name, value in settings.items():
        if name in _LIST_SEPARATORS:
            value = _LIST_SEPARATORS[name].join(value.split())
        variables |= dict.fromkeys(_UV_VARIABLES.get(name, []), value)
    return variables
