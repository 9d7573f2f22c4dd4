"""Install what is needed, then run lint, types and tests.

--classifiers tests those too, and --servers a real Ollama and llama.cpp. Any other argument goes to pytest.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts.environment import ROOT, prepare, project

_LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"])
_WORKERS = ["-n", "3", "--dist", "loadgroup"]  # on two cores too, as many tests wait; a later -n overrides it
_WHILE_TESTS_WAIT = ["nice", "-n", "19"] if shutil.which("nice") else []
_OWN_FLAGS = ("--classifiers", "--servers")
_SERVERS = ROOT / ".venv" / "servers"


def get_servers() -> None:
    """Each has an environment of its own, since Ollama crashes beside llama.cpp's libraries."""
    if not shutil.which("micromamba"):
        print("micromamba was not found, so the real servers are not tested.", flush=True)
        return
    for package, program in (("ollama", "ollama"), ("llama.cpp", "llama-server")):
        folder = _SERVERS / program
        if not (folder / "bin" / program).exists():
            create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
            subprocess.run([*create, "--prefix", str(folder), f"{package}=*=cpu*"], check=True)
    os.environ["INTERGROUP_TEST_SERVERS"] = str(_SERVERS)


groups = project()["dependency-groups"]
python = prepare(groups["check"] + (groups["check-classifiers"] if "--classifiers" in sys.argv else []))
for_pytest = [argument for argument in sys.argv[1:] if argument not in _OWN_FLAGS]
if "--servers" in sys.argv:
    get_servers()
os.environ.setdefault("OMP_NUM_THREADS", "1")  # threads that wait for each other crawl on a busy machine
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles the source again


def lint(command: list[str]) -> "subprocess.CompletedProcess[bytes]":
    tool, *flags = command
    whole = [*_WHILE_TESTS_WAIT, str(python.with_name(tool)), *flags]
    return subprocess.run(whole, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


with ThreadPoolExecutor(1) as beside_the_tests:
    reports = beside_the_tests.map(lint, _LINTERS)
    failed = ["pytest"] if subprocess.call([python.with_name("pytest"), *_WORKERS, *for_pytest], cwd=ROOT) else []
    for (name, *_), report in zip(_LINTERS, reports, strict=True):
        sys.stdout.buffer.write(report.stdout)
        if report.returncode:
            failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
