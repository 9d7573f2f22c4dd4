"""Answers that were recorded elsewhere: shipped with the app, or imported. They never enter the answer cache."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from .. import limits
from ..errors import IntergroupError
from ..files import DATA, delete_file, home, read_file, slug, stamp, write_file
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import RECORDED, model_title
from ..study.library import with_local_polls
from ..study.study import DEFAULT_SET, Study
from .run import Origin, Run
from .run_file import read_run

DEFAULT_RECORDING = f"{RECORDED}:smollm2-1.7b"


@dataclass(frozen=True, eq=False)
class Recording:
    """One model's runs, a file for each study."""

    name: str
    origin: Origin
    files: tuple[Path, ...]

    @cached_property
    def runs(self) -> list[Run]:
        return [read_run(read_file(path, limits.RUN_FILE_BYTES), self.origin) for path in self.files]

    @property
    def id(self) -> str:
        return f"{RECORDED}:{self.name}"

    @property
    def model(self) -> Model:
        return self.runs[0].plan.model

    @property
    def repeats(self) -> int:
        return max(run.plan.repeats for run in self.runs)

    @property
    def studies(self) -> dict[str, Study]:
        return {run.plan.study.id: with_local_polls(run.plan.study) for run in self.runs}

    @cached_property
    def whole(self) -> Run:
        """Every answer in one run, to look up any plan's questions in."""
        answers = {prompt: answer for run in self.runs for prompt, answer in run.answers.items()}
        failures = {prompt: failure for run in self.runs for prompt, failure in run.failures.items()}
        return replace(self.runs[0], answers=answers, failures=failures)

    @property
    def current_runs(self) -> list[Run]:
        """Its runs, with any polls that this installation has added to their studies."""
        return [self.answering(replace(run.plan, study=with_local_polls(run.plan.study))) for run in self.runs]

    def answering(self, plan: Plan) -> Run:
        return _part(self, plan)

    def plan_of(self, study: Study) -> Plan | None:
        """What was asked of this study, if it was recorded."""
        return next((run.plan for run in self.runs if run.plan.study.id == study.id), None)

    def describe(self, briefly: bool = False) -> str:
        repeats = f"{self.repeats} repeat{'s' * (self.repeats > 1)}"
        what = f"Real answers from {model_title(self.model)}, recorded {self.whole.dates}, {repeats} of each question."
        return what if briefly else f"{what} {len(self.whole.answers):,} in all, made with {self.whole.made_with}."


@lru_cache(maxsize=64)
def _part(recording: Recording, plan: Plan) -> Run:
    return recording.whole.within(plan)


def recordings() -> dict[str, Recording]:
    folders = sorted(folder for folder in (DATA / "recorded").iterdir() if folder.is_dir())
    found = {folder.name: _recording(folder.name, "recorded", *sorted(folder.glob("*.json"))) for folder in folders}
    for path in sorted(home().glob("imports/*.json")):
        found.setdefault(path.stem, _recording(path.stem, "imported", path))
    return found


def find_recording(name: str) -> Recording:
    name, found = name.removeprefix(f"{RECORDED}:"), recordings()
    if name not in found:
        raise IntergroupError(f'There is no recording "{name}". Choose {", ".join(found)}.')
    return found[name]


def showcase() -> Run:
    """The run that Home and the lesson show."""
    recording = find_recording(DEFAULT_RECORDING)
    return recording.answering(
        Plan.of(recording.studies["nationality"], recording.model, DEFAULT_SET, recording.repeats)
    )


def import_run(content: bytes) -> Recording:
    """Checked whole before anything is written. Importing the same file twice keeps one copy."""
    run = read_run(content)
    if not run.answers:
        raise IntergroupError("This run file holds no answers. Export it again once the run has some.")
    found = recordings()
    for recording in found.values():
        if recording.origin == "imported" and read_file(recording.files[0], limits.RUN_FILE_BYTES) == content:
            return recording
    name = slug(f"{model_title(run.plan.model)} {run.plan.study.title}", found)
    write_file(home() / "imports" / f"{name}.json", content)
    return find_recording(name)


def delete_import(recording: Recording) -> None:
    if recording.origin == "imported":
        delete_file(recording.files[0])


def _recording(name: str, origin: Origin, *files: Path) -> Recording:
    return _unchanged(name, origin, files, tuple(map(stamp, files)))


@lru_cache(maxsize=64)
def _unchanged(name: str, origin: Origin, files: tuple[Path, ...], _stamps: object) -> Recording:
    return Recording(name, origin, files)
