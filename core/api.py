"""The Python API, for notebooks: `from intergroup.core import api`. The rest of `core` is internal."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .disk.files import write_file
from .engine.conditions import Condition, Usual, open_runners
from .engine.planning import plan_pair
from .engine.runner import NOT_RECORDED, Batch, Runner
from .engine.sources import open_source
from .errors import IntergroupError, StoreError
from .measures.measures import DEFAULT_MEASURE
from .polls.from_file import read_poll
from .results.pair.forecast import VIEW, Forecast, forecast_of, plan_forecast
from .results.report import Summary, open_results, summarise
from .results.scored import result_of
from .results.views import View
from .scoring.scorers import DEFAULT_SCORER
from .store.run_file import write_run
from .study.study import DEFAULT_SET
from .words import count

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "Condition",
    "Forecast",
    "IntergroupError",
    "Summary",
    "ask",
    "forecast",
    "read_poll",
    "report",
    "run",
    "run_conditions",
]


def ask(
    rater: str,
    target: str,
    model: str,
    *,
    questions: str = DEFAULT_SET,
    repeats: int | None = None,
    base_url: str = "",
    scorer: str = DEFAULT_SCORER,
    measure: str = DEFAULT_MEASURE.name,
) -> "DataFrame":
    """One pair's answers, a row each, with their scores."""
    source = open_source(model, base_url)
    runner = Runner(source, plan_pair(source, rater, target, measure, questions, repeats))
    _ask([runner], scorer)
    return _table(runner, scorer)


def forecast(
    rater: str, target: str, model: str, *, study: str | None = None, repeats: int | None = None, base_url: str = ""
) -> Forecast:
    """What `intergroup forecast FROM TO --json` prints. It asks the pair, and whatever the study's ruler lacks."""
    runs = plan_forecast(open_source(model, base_url), rater, target, study, repeats)
    _ask(runs.runners, VIEW.scorer)
    return forecast_of(runs)


def run(
    study: str,
    model: str,
    *,
    questions: str = DEFAULT_SET,
    repeats: int | None = None,
    base_url: str = "",
    scorer: str = DEFAULT_SCORER,
    out: str | Path | None = None,
    measure: str = DEFAULT_MEASURE.name,
) -> "DataFrame":
    """A study's answers, a row each, with their scores. `out` gets the run file, which `report` reads."""
    usual = Usual(model=model, base_url=base_url, measure=measure, questions=questions, repeats=repeats)
    [runner] = open_runners(study, [usual], usual)
    _ask([runner], scorer, out)
    return _table(runner, scorer)


def run_conditions(
    study: str,
    model: str,
    conditions: Sequence[Condition],
    *,
    questions: str = DEFAULT_SET,
    repeats: int | None = None,
    base_url: str = "",
    scorer: str = DEFAULT_SCORER,
    out: str | Path | None = None,
    measure: str = DEFAULT_MEASURE.name,
) -> "DataFrame":
    """`run` for each condition, as one job, with a "condition" column. `out="a.json"` writes a-NAME.json for each."""
    from pandas import concat

    usual = Usual(model=model, base_url=base_url, measure=measure, questions=questions, repeats=repeats)
    runners = open_runners(study, conditions, usual)
    _ask(runners, scorer, out)
    return concat([_table(runner, scorer).assign(condition=runner.plan.name) for runner in runners], ignore_index=True)


def report(
    source: str | Path, *, scorer: str | None = None, poll: str | None = None, measure: str | None = None
) -> list[Summary]:
    """What `intergroup report SOURCE --json` prints."""
    return [summarise(result, model) for model, result in open_results(str(source), scorer, poll, measure=measure)]


def _ask(runners: Sequence[Runner], scorer: str, out: str | Path | None = None) -> None:
    """Returns only if every answer is there and stored."""
    batch = Batch(runners, scorer, Path(out) if out else None)
    for runner in runners:
        runner.download(lambda *_: None)
    batch.ask()
    if batch.out:
        for runner in runners:
            write_file(batch.file_of(runner, batch.out), write_run(runner.run))
    for runner in runners:
        if not runner.succeeded:
            raise _failure_of(runner)


def _failure_of(runner: Runner) -> IntergroupError:
    cause = next(iter(runner.problems()), NOT_RECORDED)
    where = f' in "{runner.plan.name}"' if runner.plan.name else ""
    if runner.unsaved:
        kept = "They are held until this program ends: mend that and call again, which stores them at no cost."
        return StoreError(f"Some answers{where} could not be stored. {cause} {kept}")
    lacking = count(runner.run.missing + len(runner.run.blank), "question")
    return IntergroupError(f"{lacking} without an answer{where}. {cause}")


def _table(runner: Runner, scorer: str) -> "DataFrame":
    from pandas import DataFrame

    plan = runner.plan
    return DataFrame(
        {
            "from": plan.study.by_code[row.question.pair.rater].name,
            "to": plan.study.by_code[row.question.pair.target].name,
            "template": row.question.template,
            "repeat": row.question.prompt.repeat,
            "question": row.question.prompt.text,
            "answer": row.said if row.answer else None,
            "outcome": row.outcome,
            "score": row.score,
        }
        for row in result_of(runner.run, View(scorer)).rows
    )
