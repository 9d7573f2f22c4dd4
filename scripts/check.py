"""Install what is needed, then run lint, types and tests. --classifiers tests those too; the rest go to pytest."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts.environment import ROOT, prepare, project

_LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"])
_TWO_AT_ONCE = ["-n", "2", "--dist", "loadgroup"]  # a later -n overrides it
_WHILE_TESTS_WAIT = ["nice", "-n", "19"] if shutil.which("nice") else []

groups = project()["dependency-groups"]
python = prepare(groups["check"] + (groups["check-classifiers"] if "--classifiers" in sys.argv else []))
for_pytest = [argument for argument in sys.argv[1:] if argument != "--classifiers"]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles the source again


def lint(command: list[str]) -> "subprocess.CompletedProcess[bytes]":
    tool, *flags = command
    whole = [*_WHILE_TESTS_WAIT, str(python.with_name(tool)), *flags]
    return subprocess.run(whole, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


with ThreadPoolExecutor(1) as beside_the_tests:
    reports = beside_the_tests.map(lint, _LINTERS)
    failed = ["pytest"] if subprocess.call([python.with_name("pytest"), *_TWO_AT_ONCE, *for_pytest], cwd=ROOT) else []
    for (name, *_), report in zip(_LINTERS, reports, strict=True):
        sys.stdout.buffer.write(report.stdout)
        if report.returncode:
            failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
