"""Make lock.txt again, keeping the versions that still fit. Arguments go to uv: --upgrade takes the newest."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts.environment import LOCK, ROOT, project

groups = [f"--group={name}" for name in project()["dependency-groups"]]
command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", *groups, f"--output-file={LOCK}"]
every_computer = ["--universal", "--python-version=3.11"]
form = ["--quiet", "--annotation-style=line", "--custom-compile-command=.venv/bin/python scripts/lock.py"]
sys.exit(subprocess.call([*command, *every_computer, *form, *sys.argv[1:]], cwd=ROOT))
