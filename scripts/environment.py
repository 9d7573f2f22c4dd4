"""The project's own .venv, made and filled when needed. Uses nothing but the standard library."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
_VENV = ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_INSTALLED = _VENV / "intergroup-installed.txt"

if sys.version_info < (3, 11):  # noqa: UP036 (this file is what tells users of an older Python)
    sys.exit(f"Intergroup needs Python 3.11 or later, and this is {sys.version.split()[0]}. Get it from python.org.")


def project() -> "dict[str, Any]":
    import tomllib

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def prepare(extras: "list[str]") -> Path:
    """Returns the environment's Python. With nothing new to install it needs no network."""
    wanted = {*(ROOT / "requirements.txt").read_text(encoding="utf-8").split(), *extras}
    installed = (
        set(_INSTALLED.read_text(encoding="utf-8").split()) if _PYTHON.exists() and _INSTALLED.exists() else set()
    )
    if wanted <= installed:
        return _PYTHON
    print("Installing into .venv. The first time, this takes a few minutes.", flush=True)
    if not installed and subprocess.call([sys.executable, "-m", "venv", _VENV]):
        sys.exit(f"Can't make {_VENV}. Check that the folder is writable; on Debian or Ubuntu, install python3-venv.")
    if subprocess.call([_PYTHON, "-m", "pip", "install", "--quiet", *sorted(wanted)]):
        sys.exit("The install failed. Check the internet connection and the free disk space, then run this again.")
    _INSTALLED.write_text("\n".join(sorted(wanted | installed)), encoding="utf-8")
    return _PYTHON
