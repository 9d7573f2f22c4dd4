"""Make the shipped recordings that are missing, with the product's own command. It can be stopped, and goes on.

Name recordings, such as granite-3.3-8b, to make only their parts.
"""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from core.disk.files import DATA, ROOT, home

_MODELS = {
    "smollm2-360m": "builtin:360m",
    "smollm2-1.7b": "builtin:1.7b",
    "smollm3-3b": "builtin:3b",
    "granite-3.3-8b": "builtin:8b",
}
_SMALL_STUDIES = ("race", "parties-britain", "us-partisans", "religion", "nationality", "parties-germany")
_LARGE_STUDIES = ("world", "us-groups", "europe")


class Part(NamedTuple):
    recording: str
    study: str
    measure: str = "direct"

    @property
    def model(self) -> str:
        return _MODELS[self.recording]

    @property
    def file(self) -> Path:
        name = f"{self.study}.json" if self.measure == "open" else f"{self.study}.{self.measure}.json"
        return DATA / "recorded" / self.recording / name


def parts() -> list[Part]:
    """The quickest first."""
    found = []
    for recording in ("smollm2-360m", "smollm2-1.7b", "smollm3-3b"):
        found += [Part(recording, study) for study in (*_SMALL_STUDIES, *_LARGE_STUDIES)]
    found += [Part("smollm3-3b", study, "open") for study in ("parties-britain", "nationality")]
    found += [Part("granite-3.3-8b", study) for study in _SMALL_STUDIES]
    found.append(Part("granite-3.3-8b", "race", "open"))
    return found + [Part("granite-3.3-8b", study) for study in _LARGE_STUDIES]


def record(part: Part) -> None:
    draft = home() / f"{part.recording}-{part.file.name}"
    flags = ["--study", part.study, "--model", part.model, "--measure", part.measure, "--out", str(draft)]
    command = [sys.executable, "-m", "core", "run", *flags, "--repeats", "1", "--max-tokens", "256"]
    subprocess.run(command, cwd=ROOT, check=True)
    part.file.parent.mkdir(exist_ok=True)
    part.file.write_bytes(draft.read_bytes())  # only a whole run is shipped


if __name__ == "__main__":
    for wanted in parts():
        if wanted.recording in (sys.argv[1:] or _MODELS) and not wanted.file.exists():
            record(wanted)
