"""The Python API, for notebooks: `from intergroup.core import api`. The rest of `core` is internal."""

from pathlib import Path
from typing import TYPE_CHECKING

from . import limits
from .analysis import notes
from .analysis.report import Summary, open_results, summarise
from .analysis.result import View, analyse
from .engine import jobs, sources
from .errors import IntergroupError
from .files import check_writable, read_file, write_file
from .measures.plan import Plan
from .models.model import Model
from .models.providers import provider_for
from .scoring.scorers import DEFAULT_SCORER, scorer_named
from .store.run_file import write_run
from .study.drafts import locate_pair
from .study.library import find_study
from .study.polls import reader
from .study.study import DEFAULT_SET

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["IntergroupError", "Summary", "ask", "read_poll", "report", "run"]


def ask(
    rater: str,
    target: str,
    model: str,
    *,
    questions: str = DEFAULT_SET,
    repeats: int | None = None,
    base_url: str = "",
    scorer: str = DEFAULT_SCORER,
) -> "DataFrame":
    """One pair's answers, a row each, with their scores."""
    source = sources.open_source(model, base_url)
    study, pair = locate_pair(rater, target, sources.studies_for(source).values())
    repeats = sources.default_repeats(source) if repeats is None else repeats
    return _answers(
        source, Plan(study, sources.model_of(source), (pair,), study.question_set(questions), repeats), scorer
    )


def run(
    study: str,
    model: str,
    *,
    questions: str = DEFAULT_SET,
    repeats: int | None = None,
    base_url: str = "",
    scorer: str = DEFAULT_SCORER,
    out: str | Path | None = None,
) -> "DataFrame":
    """A study's answers, a row each, with their scores. `out` gets the run file, which `report` reads."""
    source = sources.open_source(model, base_url)
    repeats = sources.default_repeats(source) if repeats is None else repeats
    plan = Plan.of(sources.study_for(source, study), sources.model_of(source), questions, repeats)
    return _answers(source, plan, scorer, Path(out) if out else None)


def report(source: str | Path, *, scorer: str | None = None, poll: str | None = None) -> list[Summary]:
    """What `intergroup report SOURCE --json` prints."""
    return [summarise(result, model) for model, result in open_results(str(source), scorer, poll)]


def read_poll(path: str | Path, *, study: str | None = None) -> dict[tuple[str, str], float]:
    """A poll file's figures by (from, to)."""
    reading = reader.read_poll(read_file(Path(path), limits.POLL_BYTES), find_study(study) if study else None)
    return {(pair.rater, pair.target): value for pair, value in reading.values.items()}


def _answers(source: sources.Source, plan: Plan, scorer: str, out: Path | None = None) -> "DataFrame":
    from pandas import DataFrame

    view, problem = View(scorer), None
    scorer_named(scorer).prepare()
    if out:
        check_writable(out)
    if isinstance(source, Model) and sources.current_run(source, plan).missing:
        if provider_for(source).download_size():
            provider_for(source).download(lambda *_: None)
        job = jobs.start(plan)
        try:
            job.wait()
        finally:
            job.stop()  # interrupting a notebook cell must stop the spending too
        problem = job.problem
    finished = sources.current_run(source, plan)
    if out:
        write_file(out, write_run(finished))
    if finished.missing:
        causes = notes.problems(finished, problem) or [notes.NOT_RECORDED]
        raise IntergroupError(f"{notes.count(finished.missing, 'question')} without an answer. {causes[0]}")
    return DataFrame(
        {
            "from": plan.study.by_code[row.question.pair.rater].name,
            "to": plan.study.by_code[row.question.pair.target].name,
            "template": row.question.template,
            "repeat": row.question.prompt.repeat,
            "question": row.question.prompt.text,
            "answer": row.answer and row.answer.text,
            "outcome": row.outcome,
            "score": row.score,
        }
        for row in analyse(finished, view).rows
    )
