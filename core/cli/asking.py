"""The commands that ask a model: `run`, `ask`, `forecast` and `fill`."""

import json
import tomllib
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from .. import limits
from ..disk.files import read_file
from ..engine.conditions import Condition, Defaults, open_runners
from ..engine.runner import Batch, Runner
from ..engine.sources import Source, open_source
from ..errors import IntergroupError
from ..export.spreadsheets import for_excel
from ..measures.measures import measure_named
from ..results import notes, sentences
from ..results.comparison import Comparison
from ..results.filling import COLUMNS, FillRuns
from ..results.notes import warnings_about
from ..results.pair.finding import Finding
from ..results.pair.runs import PairRuns, runs_to_ask, summarise_forecast
from ..results.report import results_of
from ..results.scored import result_of
from ..results.views import View
from ..scoring.scorers import DEFAULT_SCORER
from ..store import history
from ..store.recordings import PASTED
from ..words import joined
from .main import INTERRUPTED
from .running import carry_out, explain_ending, save
from .terminal import say, show

_MODEL_SETTINGS = ("system_prompt", "temperature", "max_tokens", "thinking", "system_role")


class _ConditionsFile(BaseModel, extra="forbid", defer_build=True):
    conditions: tuple[Condition, ...]


def run(options: Namespace) -> int:
    usual = Defaults(
        model=options.model,
        base_url=options.base_url,
        measure=options.measure,
        questions=options.questions,
        repeats=options.repeats,
        groups=options.groups,
    )
    conditions = _read_conditions(options.conditions) if options.conditions else [usual]
    runners = open_runners(options.study, conditions, usual, **_model_settings(options))
    return _run_and_show(runners, options, lambda view: _show_results(runners, view))


def ask(options: Namespace) -> int:
    source, measure = _source(options), measure_named(options.measure)
    names = options.rater, options.target
    runs = runs_to_ask(source, names, measure, options.study, options.questions, options.repeats)
    if source.can_ask and not options.dry_run:
        history.remember(history.of_plan(runs.pair.plan, source.id))
    return _run_and_show([runs.pair], options, lambda view: _show_answers(runs.finding(view)))


def forecast(options: Namespace) -> int:
    names, measure = (options.rater, options.target), measure_named(options.measure)
    runs = PairRuns.named(_source(options), names, measure, options.study, repeats=options.repeats)
    return _run_and_show(runs.runners, options, lambda _: _show_forecast(runs, options.json), only_if_whole=True)


def fill(options: Namespace) -> int:
    runs = FillRuns.named(_source(options), options.study, options.measure, options.repeats, options.poll, options.add)
    status = _run_and_show(runs.needed, options, lambda view: _show_filling(runs, view), only_if_whole=True)
    if status and runs.polled.plan.model.provider == PASTED:
        say("Or paste a reply to each part of `intergroup paste --fill`, all under this chatbot's name.")
    return status


def _run_and_show(
    runners: Sequence[Runner], options: Namespace, present: Callable[[View], None], only_if_whole: bool = False
) -> int:
    """Returns the exit status. `only_if_whole` is for figures that would pass for the real ones, were some lacking."""
    view = View(options.scorer or DEFAULT_SCORER, skip_refusals=options.skip_refusals)
    batch = Batch(runners, view.scorer, options.out, view.skip_refusals)
    interrupted = carry_out(batch, options)
    if options.dry_run:
        return 0
    saved = []
    for runner in runners:
        explain_ending(runner)
        saved.append(save(batch, runner))
    if not all(saved):
        return 1
    if interrupted:
        return INTERRUPTED
    succeeded = all(runner.succeeded for runner in runners)
    has_answers = any(runner.run.answers for runner in runners)
    if succeeded or (has_answers and not only_if_whole):
        present(view)
    return 0 if succeeded else 1


def _source(options: Namespace) -> Source:
    return open_source(options.model, options.base_url, **_model_settings(options))


def _model_settings(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _MODEL_SETTINGS}


def _read_conditions(path: Path) -> tuple[Condition, ...]:
    content = read_file(path, limits.STUDY_FILE_BYTES)
    try:
        return _ConditionsFile.model_validate(tomllib.loads(content.decode("utf-8-sig"))).conditions
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise IntergroupError(f"{path} is not TOML in UTF-8: {error}. Correct it, and run again.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"][:3])
        raise IntergroupError(
            f"{path}, {place}: {first['msg']}. Give each condition a [[conditions]] table with a name, as "
            "docs/reference.md shows."
        ) from None


def _show_results(runners: Sequence[Runner], view: View) -> None:
    """Each question set of a plain run; or each condition, and how it differs from the first."""
    runs = [runner.run for runner in runners if runner.run.answers]
    first = runs[0]
    for one in runs:
        for result in results_of(one, view):
            title = one.plan.name or f"{result.study.title}, {result.question_set}"
            show(f"{title}: {joined(sentences.headline(result), sentences.agreement(result))}")
            _show_all([sentences.finding(result), notes.small_print(result), *warnings_about(result)], indent="  ")
            if one is not first:
                comparison = Comparison(result, result_of(first, view), one.plan.name, first.plan.name)
                show(f"  Against {first.plan.name}: {joined(comparison.headline, comparison.shift)}")
                show(f"    {comparison.basis}")


def _show_answers(finding: Finding) -> None:
    result = finding.asked
    for row in result.rows:
        outcome = "" if row.outcome == "answered" else f" [{row.outcome}]"
        show(f"{row.question.prompt.text}\n{sentences.format_score(row.score)}{outcome}  {row.said}\n")
    if finding.pair in result.scores:
        mean = sentences.format_score(result.scores[finding.pair])
        show(f"The answers scored {mean} on average ({result.tally(finding.pair)} answers).")
    show(finding.account)
    if finding.polled is None and not finding.range:
        show("No poll here asked about this pair.")
    _show_all([*finding.caveats, finding.basis, notes.small_print(result)])
    if finding.poll and (finding.polled is not None or finding.range):
        show(notes.cite(finding.poll))


def _show_forecast(runs: PairRuns, as_json: bool) -> None:
    finding = runs.finding(View())
    if as_json:
        show(json.dumps(summarise_forecast(runs), indent=2, ensure_ascii=False))
        for caveat in finding.caveats:
            say(caveat)
    else:
        small_print = joined(f"{notes.NOT_A_SURVEY}.", finding.basis)
        _show_all([finding.sentence, *finding.caveats[1:], small_print, *notes.about_poll(finding.poll)])


def _show_filling(runs: FillRuns, view: View) -> None:
    filling = runs.filling(view)
    show(for_excel(COLUMNS, filling.rows).decode("utf-8-sig").rstrip())
    for line in filling.explanation:
        say(line)


def _show_all(lines: Sequence[str], indent: str = "") -> None:
    for line in filter(None, lines):
        show(indent + line)
