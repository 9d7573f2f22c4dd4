"""The run file: one run, whole, with the name of its scorer. Scores are computed again on reading."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from .. import limits
from ..disk.files import read_file, write_file
from ..disk.formats import Format
from ..errors import IntergroupError
from ..measures.plan import Plan
from ..models.model import Answer
from .run import Origin, Run


@dataclass(frozen=True)
class _Entry:
    rater: str
    target: str
    template: str
    repeat: int
    question: str
    answer: Answer | None
    failure: str | None


@dataclass(frozen=True)
class _RunFile:
    made_with: str
    plan: Plan
    entries: tuple[_Entry, ...]
    scorer: str = ""
    without_refusals: bool = False
    reply: str = ""


# Each version has only added fields, so their defaults are its migration.
_FORMAT = Format("intergroup-run", 4, "run file", _RunFile, checksummed=True)


def write_run(run: Run) -> bytes:
    entries = tuple(
        _Entry(*pair, template, prompt.repeat, prompt.text, run.answers.get(prompt), run.failures.get(prompt))
        for pair, template, prompt in run.plan.questions
        if prompt in run.answers or prompt in run.failures
    )
    file = _RunFile(run.made_with, run.plan, entries, run.saved_scorer, run.saved_without_refusals, run.reply)
    content = _FORMAT.write(file)
    _check_size(content)  # so that no file is written that we would refuse to read
    return content


def read_run(content: bytes, origin: Origin = "imported") -> Run:
    _check_size(content)
    file = _FORMAT.read(content)
    prompts = {(*pair, template, prompt.repeat): prompt for pair, template, prompt in file.plan.questions}
    answers, failures = {}, {}
    for number, entry in enumerate(file.entries, start=1):
        prompt = prompts.pop((entry.rater, entry.target, entry.template, entry.repeat), None)
        if prompt is None or prompt.text != entry.question:
            raise _FORMAT.damaged(f"answer {number} is repeated, or is not to one of its study's questions")
        if entry.answer:
            answers[prompt] = entry.answer
        else:
            failures[prompt] = entry.failure or ""
    return Run(file.plan, answers, failures, origin, file.made_with, file.scorer, file.without_refusals, file.reply)


def save_run(run: Run, path: Path) -> Path:
    """Write the run file at `path`, or beside it if what is there should be kept. Return where it was written."""
    if not _may_replace(path, run):
        beside = (path.with_stem(f"{path.stem}_{number}") for number in itertools.count(2))
        path = next(other for other in beside if not other.exists())
    write_file(path, write_run(run))
    return path


def where_saved(wanted: Path, written: Path) -> str:
    if written == wanted:
        return f"Wrote {written}."
    return f"Wrote {written}. {wanted} is unchanged, because it holds more answers or is not a run file."


def _may_replace(path: Path, run: Run) -> bool:
    """Only a run file is replaced, and by an incomplete run only if that has at least as many answers."""
    if not path.exists():
        return True
    if not path.is_file():
        return False
    try:
        content = read_file(path, limits.RUN_FILE_BYTES)
        answers_there = _whole_answers(read_run(content)) if content else 0
    except IntergroupError:  # a study, a poll, or anything else that could not be made again
        return False
    answers_here = _whole_answers(run)
    return answers_here >= answers_there or (answers_here > 0 and not run.missing)


def _whole_answers(run: Run) -> int:
    return len(run.answers) - len(run.blank)


def _check_size(content: bytes) -> None:
    limits.check_size(len(content), limits.RUN_FILE_BYTES, "run file", "Export fewer repeats or groups at a time.")
