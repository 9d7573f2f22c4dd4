"""Install what is needed, then run lint, types and tests. --classifiers tests those too; the rest go to pytest."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from scripts.environment import ROOT, prepare, project

groups = project()["dependency-groups"]
python = prepare(groups["check"] + (groups["check-classifiers"] if "--classifiers" in sys.argv else []))
for_pytest = [argument for argument in sys.argv[1:] if argument != "--classifiers"]
steps = (["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"], ["pytest", *for_pytest])
failed = [tool for tool, *flags in steps if subprocess.call([python.with_name(tool), *flags], cwd=ROOT)]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
