"""Make the shipped recordings that are missing, with the product's own command. It can be stopped, and goes on."""

import subprocess
import sys
from typing import NamedTuple

from core.disk.files import DATA, ROOT, home

_QUICK = ("nationality", "parties-britain", "race", "religion", "parties-germany")


class Part(NamedTuple):
    recording: str
    model: str
    study: str
    measure: str


def parts() -> list[Part]:
    """The quickest first."""
    small, large = ("smollm2-1.7b", "builtin:1.7b"), ("smollm3-3b", "builtin:3b")
    found = []
    for study in (*_QUICK, "world", "us-groups"):
        found += [Part(*small, study, "direct"), Part(*large, study, "direct")]
    found += [Part(*large, "parties-britain", "open"), Part(*large, "europe", "direct")]
    return [*found, Part(*large, "nationality", "open")]


def record(part: Part) -> None:
    name = f"{part.study}.json" if part.measure == "open" else f"{part.study}.{part.measure}.json"
    shipped, draft = DATA / "recorded" / part.recording / name, home() / "recording.json"
    if shipped.exists():
        return
    flags = ["--study", part.study, "--model", part.model, "--measure", part.measure, "--out", str(draft)]
    command = [sys.executable, "-m", "core", "run", *flags, "--repeats", "1", "--max-tokens", "256"]
    subprocess.run(command, cwd=ROOT, check=True)
    shipped.parent.mkdir(exist_ok=True)
    shipped.write_bytes(draft.read_bytes())  # only a whole run is shipped


if __name__ == "__main__":
    for wanted in parts():
        record(wanted)
