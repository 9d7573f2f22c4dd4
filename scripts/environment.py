"""The project's own .venv, made and filled when needed. Uses nothing but the standard library."""

import hashlib
import json
import os
import platform
import sys
from pathlib import Path
from typing import Any

if sys.version_info < (3, 11):  # noqa: UP036 (this file is what tells users of an older Python)
    sys.exit(
        f"Intergroup needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "Get it from https://www.python.org/downloads/ and start Intergroup again."
    )

from scripts.installer import Installer, NoWheelError

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "scripts" / "lock.txt"
_VENV = ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_INSTALLED = _VENV / "intergroup-installed.json"
_ENGINE = "xllamacpp"


def project() -> dict[str, Any]:
    import tomllib

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def requirements() -> list[str]:
    """Without their markers, which are for plain pip. We try each package, and say what is left out."""
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    return [line.partition(";")[0] for line in lines]


def prepare(extras: list[str]) -> Path:
    """Returns the environment's Python. With nothing new to install it needs no network."""
    wanted, installed = {*requirements(), *extras}, _installed()
    if wanted <= installed:
        return _PYTHON
    print("Installing what Intergroup needs into its .venv folder. This happens once.", flush=True)
    try:
        _install(sorted(wanted))
    except NoWheelError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("The install was stopped. Start Intergroup again to go on.")
    _INSTALLED.write_text(json.dumps({_conditions(): sorted(wanted | installed)}), encoding="utf-8")
    return _PYTHON


def _install(wanted: list[str]) -> None:
    installer = Installer.in_new_or_existing(_VENV, _PYTHON, LOCK)
    installer.install([name for name in wanted if not name.startswith(_ENGINE)])
    try:
        installer.install([name for name in wanted if name.startswith(_ENGINE)])
    except NoWheelError:
        print(
            f"The built-in models' engine ({_ENGINE}) is not made for this computer, so it was left out. "
            "Recordings, Ollama and APIs work without it.",
            flush=True,
        )


def _installed() -> set[str]:
    try:
        return set(json.loads(_INSTALLED.read_text(encoding="utf-8"))[_conditions()] if _PYTHON.exists() else [])
    except (OSError, ValueError, KeyError):
        return set()


def _conditions() -> str:
    """With another lock there are other versions, and with a newer macOS there may be an engine."""
    return f"{hashlib.sha256(LOCK.read_bytes()).hexdigest()} {platform.mac_ver()[0].partition('.')[0]}"
