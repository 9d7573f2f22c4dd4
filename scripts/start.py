"""Install what Intergroup needs and open it. --classifiers adds that install; other arguments go to the command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts.environment import ROOT, prepare, project

arguments = [argument for argument in sys.argv[1:] if argument != "--classifiers"]
python = prepare(project()["project"]["optional-dependencies"]["classifiers"] if "--classifiers" in sys.argv else [])
command, variables = [str(python), "-P", "-m", "core", *arguments], os.environ | {"PYTHONPATH": str(ROOT)}
if os.name != "nt":
    os.execve(python, command, variables)
signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the app, which saves its answers before it ends
sys.exit(subprocess.call(command, env=variables))
