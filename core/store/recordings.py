"""Answers that were recorded elsewhere: shipped with the app, or imported. They never enter the answer cache."""

import threading
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from .. import limits
from ..disk.files import DATA, FileVersion, delete_file, home, read_file, slug, write_file
from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.measures import DEFAULT_MEASURE, MEASURES
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import RECORDED, model_title
from ..study import library
from ..study.library import with_local_polls
from ..study.shipped import shipped_studies
from ..study.study import Study
from .run import Origin, Run, kept_with_run
from .run_file import read_run

DEFAULT_RECORDING = f"{RECORDED}:smollm2-1.7b"  # it has the paper's three studies, in written answers
BEST_RECORDING = f"{RECORDED}:smollm3-3b"
PASTED = "pasted"  # the provider of a reply that was copied from a chatbot

_IMPORTING = threading.Lock()  # two tabs must not take the same free name


@dataclass(frozen=True)
class Recording:
    """One model's runs have a file for each study and measure. Each file is read when it is first needed."""

    name: str
    origin: Origin
    files: tuple[FileVersion, ...]

    @property
    def id(self) -> str:
        return f"{RECORDED}:{self.name}"

    @property
    def runs(self) -> list[Run]:
        return [_read(file, self.origin) for file in self.files]

    @property
    def current_runs(self) -> list[Run]:
        return [_with_local_polls(run, library.load()) for run in self.runs]

    @property
    def model(self) -> Model:
        return self._smallest.plan.model

    @property
    def is_pasted(self) -> bool:
        return self.origin == "imported" and self.model.provider == PASTED

    @property
    def repeats(self) -> int:
        return self._smallest.plan.repeats

    @property
    def measures(self) -> list[Measure]:
        held = {measure_name for _, measure_name in self._index}
        return [measure for measure in MEASURES.values() if measure.name in held]

    @property
    def studies(self) -> dict[str, Study]:
        """An imported run brings its study as it was. A shipped recording asks the shipped studies."""
        if self.origin == "imported":
            studies = [run.plan.study for run in self.runs]
        else:
            studies = [shipped_studies()[study_id] for study_id, _ in self._index]
        return {study.id: with_local_polls(study) for study in studies}

    def holds(self, study: Study, measure: Measure) -> bool:
        return (study.id, measure.name) in self._index

    def run_of(self, study: Study, measure: Measure) -> Run | None:
        file = self._index.get((study.id, measure.name))
        return _read(file, self.origin) if file else None

    def answering(self, plan: Plan) -> Run:
        """Return its answers to the plan. A study that it lacks, such as a copy of one, may still share questions."""
        own = self._index.get((plan.study.id, plan.measure_name))
        return _answering((own,) if own else self.files, self.origin, plan)

    @cached_property
    def _smallest(self) -> Run:
        """All its files share their model and repeats, so any will do."""
        return _read(min(self.files, key=lambda file: file.path.stat().st_size), self.origin)

    @cached_property
    def _index(self) -> dict[tuple[str, str], FileVersion]:
        """Files go by study and measure. A shipped one's name says which: STUDY.json, or STUDY.MEASURE.json."""
        if self.origin == "imported":
            plan = self._smallest.plan
            return {(plan.study.id, plan.measure_name): self.files[0]}
        index = {}
        for file in self.files:
            study_id, _, measure_name = file.path.stem.partition(".")
            index[study_id, measure_name or DEFAULT_MEASURE.name] = file
        return index


@cache  # Compare reads them all, so a cache of fixed size would keep none
def _read(file: FileVersion, origin: Origin) -> Run:
    try:
        return read_run(read_file(file.path, limits.RUN_FILE_BYTES), origin)
    except IntergroupError as error:
        raise IntergroupError(f"The {origin} run in {file.path} can't be opened. {error}") from None


@kept_with_run
def _with_local_polls(run: Run, _: library.Library) -> Run:
    return _of_study(run, with_local_polls(run.plan.study))


@kept_with_run  # or saving any study or poll would have every recording analysed again
def _of_study(run: Run, study: Study) -> Run:
    return replace(run, plan=run.plan.with_study(study))


@lru_cache(maxsize=128)
def _answering(files: tuple[FileVersion, ...], origin: Origin, plan: Plan) -> Run:
    parts = [_read(file, origin).within(plan) for file in files]
    return max(parts, key=lambda part: len(part.answers))


@cache
def shipped_recordings() -> tuple[Recording, ...]:
    folders = sorted(path for path in (DATA / "recorded").iterdir() if path.is_dir())
    return tuple(
        Recording(folder.name, "recorded", tuple(map(FileVersion.of, sorted(folder.glob("*.json")))))
        for folder in folders
    )


def recordings() -> dict[str, Recording]:
    found = {recording.name: recording for recording in shipped_recordings()}
    for path in sorted(home().glob("imports/*.json")):
        found.setdefault(path.stem, Recording(path.stem, "imported", (FileVersion.of(path),)))
    return found


def find_recording(name: str) -> Recording:
    name, found = name.removeprefix(f"{RECORDED}:"), recordings()
    if name not in found:
        raise IntergroupError(f'There is no recording "{name}". Choose {", ".join(found)}.')
    return found[name]


def default_run(
    measure: Measure = DEFAULT_MEASURE, study_id: str = "nationality", name: str = DEFAULT_RECORDING
) -> Run:
    """Return a recorded run at its measure's default questions, as Home and the lesson show it."""
    recording = find_recording(name)
    study = recording.studies[study_id]
    return recording.answering(Plan.of(study, recording.model, measure.default_set, recording.repeats, None, measure))


def import_run(content: bytes) -> Recording:
    """The file is checked whole before anything is written. Importing it twice keeps one copy."""
    run = read_run(content)
    if not run.answers:
        raise IntergroupError("This run file holds no answers. Export it again once the run has some.")
    with _IMPORTING:
        found = recordings()
        for recording in found.values():
            if recording.origin == "imported" and read_file(recording.files[0].path, limits.RUN_FILE_BYTES) == content:
                return recording
        name = slug(f"{run.plan.name or model_title(run.plan.model)} {run.plan.study.title}", found)
        write_file(home() / "imports" / f"{name}.json", content)
    return find_recording(name)


def delete_import(recording: Recording) -> None:
    if recording.origin == "imported":
        delete_file(recording.files[0].path)
