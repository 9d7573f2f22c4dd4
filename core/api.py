"""The Python API, for notebooks: `from intergroup.core import api`. The rest of `core` is internal."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import limits
from .disk.files import check_writable, read_file
from .engine.conditions import Condition, Defaults, open_runners
from .engine.runner import NOT_RECORDED, Batch, Runner
from .engine.sources import open_source
from .errors import IntergroupError, StoreError
from .measures.chat_list import ChatList
from .measures.measures import DEFAULT_MEASURE, QUICKEST_MEASURE, measure_named
from .polls.choices import Choices
from .polls.from_file import PollFile, read_unasked
from .results.filling import COLUMNS, FillRuns
from .results.pair.runs import ForecastSummary as Forecast
from .results.pair.runs import PairRuns, runs_to_ask, summarise_forecast
from .results.report import Summary, open_results, summarise
from .results.scored import result_of
from .results.views import View
from .scoring.scorers import DEFAULT_SCORER
from .store.pastes import keep_paste, run_of_reply
from .store.run import Run
from .store.run_file import save_run, where_saved
from .study.library import find_study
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
    "chat_message",
    "fill",
    "forecast",
    "paste",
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
    """Return one pair's answers, a row each, with their scores."""
    runs = runs_to_ask(open_source(model, base_url), (rater, target), measure_named(measure), None, questions, repeats)
    _ask([runs.pair], scorer)
    return _table(runs.pair.run, scorer)


def forecast(
    rater: str,
    target: str,
    model: str,
    *,
    study: str | None = None,
    repeats: int | None = None,
    base_url: str = "",
    measure: str = QUICKEST_MEASURE.name,
) -> Forecast:
    """Return what `intergroup forecast FROM TO --json` prints. It asks the pair, and the polled pairs that scale it."""
    runs = PairRuns.named(open_source(model, base_url), (rater, target), measure_named(measure), study, repeats=repeats)
    _ask(runs.runners)
    return summarise_forecast(runs)


def fill(
    study: str,
    model: str,
    *,
    poll: str | None = None,
    add: Sequence[str] = (),
    repeats: int | None = None,
    base_url: str = "",
    measure: str | None = None,
) -> "DataFrame":
    """Return a forecast for each pair that the poll lacks. Its `attrs["notes"]` say how far to trust them."""
    from pandas import DataFrame

    runs = FillRuns.named(open_source(model, base_url), study, measure, repeats, poll, add)
    _ask(runs.needed)
    filling = runs.filling(View())
    table = DataFrame(filling.rows, columns=list(COLUMNS))
    table.attrs["notes"] = filling.explanation
    return table


def chat_message(
    study: str, *, part: int = 1, poll: str | None = None, fill: bool = False, add: Sequence[str] = ()
) -> str:
    """Return the list to send to a chatbot."""
    return ChatList.named(study, part, poll, fill, add).message


def paste(
    study: str,
    reply: str,
    name: str,
    *,
    part: int = 1,
    poll: str | None = None,
    fill: bool = False,
    add: Sequence[str] = (),
    out: str | Path | None = None,
) -> "DataFrame":
    """Keep a chatbot's reply to `chat_message`. Return what was read, whose `attrs["model"]` names it for later."""
    asked = ChatList.named(study, part, poll, fill, add)
    if out:
        check_writable(Path(out))
    kept = keep_paste(run_of_reply(asked, reply, name))
    [pasted] = kept.runs
    if out:
        _save(pasted, Path(out))
    if pasted.missing:
        warnings.warn(f"{pasted.missing} of {len(asked.pairs)} pairs have no number in this reply.", stacklevel=2)
    table = _table(pasted, DEFAULT_SCORER)
    table.attrs["model"] = kept.id
    return table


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
    """Return a study's answers, a row each, with their scores. `out` gets the run file, which `report` reads."""
    defaults = Defaults(model=model, base_url=base_url, measure=measure, questions=questions, repeats=repeats)
    [runner] = open_runners(study, [defaults], defaults)
    _ask([runner], scorer, out)
    return _table(runner.run, scorer)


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
    """Call `run` for each condition, as one job, and add a "condition" column. `out="a.json"` writes a-NAME.json."""
    from pandas import concat

    defaults = Defaults(model=model, base_url=base_url, measure=measure, questions=questions, repeats=repeats)
    runners = open_runners(study, conditions, defaults)
    _ask(runners, scorer, out)
    tables = [_table(runner.run, scorer).assign(condition=runner.plan.name) for runner in runners]
    return concat(tables, ignore_index=True)


def report(
    source: str | Path, *, scorer: str | None = None, poll: str | None = None, measure: str | None = None
) -> list[Summary]:
    """Return what `intergroup report SOURCE --json` prints."""
    return [summarise(result, model) for model, result in open_results(str(source), scorer, poll, measure=measure)]


def read_poll(path: str | Path, *, study: str | None = None, **flags: Any) -> dict[tuple[str, str], float]:
    """Return a poll file's figures, by (from, to). The keywords are the flags of `intergroup poll`."""
    for choice, value in flags.items():
        if choice in ("skip", "keep", "ratings"):
            flags[choice] = (value,) if isinstance(value, str) else tuple(map(str, value))
        elif choice in ("name", "answer"):
            flags[choice] = tuple((str(text), meaning) for text, meaning in (value or {}).items())
    flags["scale"] = tuple(flags.get("scale") or (None, None))

    def call(keywords: list[str]) -> str:
        given = [repr(str(path)), f"study={study!r}"] if study else [repr(str(path))]
        return f"api.read_poll({', '.join(given + keywords)})"

    file = PollFile(read_file(Path(path), limits.POLL_BYTES), find_study(study) if study else None)
    reading, _ = read_unasked(file, Choices(**flags), _as_keyword, call)
    return {(pair.rater, pair.target): figure for pair, figure in reading.values.items()}


def _as_keyword(choice: str, value: Any) -> str:
    return f"{choice}={dict(value) if choice in ('name', 'answer') else value!r}"


def _ask(runners: Sequence[Runner], scorer: str = DEFAULT_SCORER, out: str | Path | None = None) -> None:
    """Raise unless every answer is there and stored."""
    batch = Batch(runners, scorer, Path(out) if out else None)
    for runner in runners:
        runner.download(lambda *_: None)
    batch.ask()
    if batch.out:
        for runner in runners:
            _save(batch.run_to_save(runner), batch.file_of(runner, batch.out))
    for runner in runners:
        if not runner.succeeded:
            raise _failure_of(runner)


def _save(run: Run, wanted: Path) -> None:
    written = save_run(run, wanted)
    if written != wanted:
        warnings.warn(where_saved(wanted, written), stacklevel=2)


def _failure_of(runner: Runner) -> IntergroupError:
    cause = next(iter(runner.problems()), NOT_RECORDED)
    where = f' in "{runner.plan.name}"' if runner.plan.name else ""
    if runner.unsaved:
        kept = "They are held until this program ends: mend that and call again, which stores them at no cost."
        return StoreError(f"Some answers{where} could not be stored. {cause} {kept}")
    lacking = count(runner.run.missing + len(runner.run.blank), "question")
    return IntergroupError(f"{lacking} without an answer{where}. {cause}")


def _table(run: Run, scorer: str) -> "DataFrame":
    from pandas import DataFrame

    plan = run.plan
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
        for row in result_of(run, View(scorer)).rows
    )
