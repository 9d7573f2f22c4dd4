"""The run file: one run, whole, with the name of its scorer. Scores are computed again on reading."""

from dataclasses import dataclass

from .. import limits
from ..disk.formats import Format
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


_FORMAT = Format("intergroup-run", 3, "run file", _RunFile, checksummed=True)


def write_run(run: Run) -> bytes:
    entries = tuple(
        _Entry(*pair, template, prompt.repeat, prompt.text, run.answers.get(prompt), run.failures.get(prompt))
        for pair, template, prompt in run.plan.questions
        if prompt in run.answers or prompt in run.failures
    )
    content = _FORMAT.write(_RunFile(run.made_with, run.plan, entries, run.saved_scorer, run.saved_without_refusals))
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
    return Run(file.plan, answers, failures, origin, file.made_with, file.scorer, file.without_refusals)


def _check_size(content: bytes) -> None:
    limits.check_size(len(content), limits.RUN_FILE_BYTES, "run file", "Export fewer repeats or groups at a time.")
