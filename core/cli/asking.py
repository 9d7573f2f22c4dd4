"""The commands that ask a model: `run`, `ask`, `forecast` and `fill`, from the cost estimate to the result."""

import json
import os
import sys
import tomllib
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from tqdm import tqdm

from .. import limits
from ..disk.files import home, read_file
from ..engine.conditions import Condition, Defaults, open_runners
from ..engine.money import Limit, Prices, describe_cost, describe_time, describe_usage, time_for, usage_in
from ..engine.queue import jobs
from ..engine.queue.job import Job
from ..engine.runner import NOT_RECORDED, Batch, Runner, pause_note
from ..engine.sources import Source, open_source
from ..errors import IntergroupError
from ..export.spreadsheets import for_excel
from ..measures.measures import measure_named
from ..models.model import Usage
from ..results import notes, sentences
from ..results.comparison import Comparison
from ..results.filling import COLUMNS, FillRuns
from ..results.notes import warnings_about
from ..results.pair.finding import Finding
from ..results.pair.runs import PairRuns, runs_to_ask, summarise_forecast
from ..results.report import results_of
from ..results.scored import result_of, score_texts
from ..results.views import View
from ..scoring.scorers import DEFAULT_SCORER
from ..store import history
from ..store.recordings import PASTED
from ..store.run_file import save_run, where_saved, write_run
from ..words import count, duration, file_size, joined
from .main import INTERRUPTED, say, show, show_all

_MODEL_SETTINGS = ("system_prompt", "temperature", "max_tokens", "thinking", "system_role")


class _ConditionsFile(BaseModel, extra="forbid", defer_build=True):
    conditions: tuple[Condition, ...]


def run(options: Namespace) -> int:
    defaults = Defaults(
        model=options.model,
        base_url=options.base_url,
        measure=options.measure,
        questions=options.questions,
        repeats=options.repeats,
        groups=options.groups,
    )
    conditions = _read_conditions(options.conditions) if options.conditions else [defaults]
    runners = open_runners(options.study, conditions, defaults, **_model_settings(options))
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
    """Return the exit status. `only_if_whole` is for figures that would pass for the real ones, were some lacking."""
    view = View(options.scorer or DEFAULT_SCORER, skip_refusals=options.skip_refusals)
    batch = Batch(runners, view.scorer, options.out, view.skip_refusals)
    interrupted = _carry_out(batch, options)
    if options.dry_run:
        return 0
    saved = []
    for runner in runners:
        _explain_ending(runner)
        saved.append(_save(batch, runner))
    if not all(saved):
        return 1
    if interrupted:
        return INTERRUPTED
    succeeded = all(runner.succeeded for runner in runners)
    has_answers = any(runner.run.answers for runner in runners)
    if succeeded or (has_answers and not only_if_whole):
        present(view)
    return 0 if succeeded else 1


def _carry_out(batch: Batch, options: Namespace) -> bool:
    """Ask what is missing, unless it is a dry run. Return whether Ctrl-C ended it."""
    prices = Prices(*options.prices) if options.prices else None
    limit = Limit(options.budget_requests, options.budget_tokens, options.budget_money, prices)
    batch = replace(batch, runners=[replace(runner, retry_empty=options.retry_empty) for runner in batch.runners])
    live = [runner for runner in batch.runners if runner.source.can_ask]
    for runner in live:
        if options.concurrency is not None:
            jobs.endpoint_of(runner.plan.model).set_concurrency(options.concurrency)
    _announce(live, prices)
    if options.dry_run:
        return False
    asking = [runner for runner in live if runner.to_ask]
    for runner in asking:
        _download(runner)
    interrupted = _watch(batch, limit)
    _account_for(asking, prices)
    return interrupted


def _explain_ending(runner: Runner) -> None:
    for problem in runner.problems():
        say(problem)
    run = runner.run
    if run.missing:
        way_on = "Run the same command again to ask only those." if runner.source.can_ask else NOT_RECORDED
        lack = f"{run.missing:,} of {len(run.plan.prompts):,} questions have no answer"
        say(f"{_name(runner)}Incomplete: {lack}. {way_on}")


def _save(batch: Batch, runner: Runner) -> bool:
    """Return False if its file can't be written. To raise would lose the next condition's unstored answers."""
    out = batch.out
    if runner.unsaved and not out:
        out = Path(f"intergroup-unsaved-{os.getpid()}.json")
        say(f"Some answers could not be stored in {home()}. Import the run file to keep them.")
    if not out:
        return True
    file, run = batch.file_of(runner, out), batch.run_to_save(runner)
    try:
        written = save_run(run, file)
    except IntergroupError as error:
        say(str(error))
        if runner.unsaved:
            show(write_run(run).decode())  # the only copy of what was paid for
            say("The run file was printed instead. Save that text as a .json file, and import it.")
        return False
    say(where_saved(file, written))
    return True


def _announce(runners: Sequence[Runner], prices: Prices | None) -> None:
    unfinished = []
    for runner in runners:
        run = runner.run.without_blanks() if runner.retry_empty else runner.run
        questions, requests = count(len(run.plan.prompts), "question"), count(run.missing, "request")
        say(f"{_name(runner)}{questions}: {len(run.answers):,} already cached, {requests} to send.")
        if run.missing:
            unfinished.append(run)
            say(describe_time(run))
        if run.missing and (prices or runner.paid):
            say(describe_cost(run, prices))
    if len(unfinished) > 1:
        questions = count(sum(run.missing for run in unfinished), "question")
        seconds = sum(time_for(run).seconds for run in unfinished)
        say(f"In all, {questions} to ask, in roughly {duration(seconds)}.")


def _name(runner: Runner) -> str:
    return f"{runner.plan.name}: " if runner.plan.name else ""


def _download(runner: Runner) -> None:
    size = runner.download_size
    if not size:
        return
    say(f"Downloading {runner.plan.model.spec} from Hugging Face, once: {file_size(size)}.")
    with tqdm(total=size, unit="B", unit_scale=True, mininterval=_redraw_seconds()) as bar:

        def advance(status: str, done: int, total: int) -> None:
            if status != bar.desc:
                bar.set_description_str(status, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        runner.download(advance)


def _watch(batch: Batch, limit: Limit) -> bool:
    total = sum(len(runner.plan.prompts) for runner in batch.runners if runner.to_ask)
    stored = total - sum(runner.to_ask for runner in batch.runners)
    paused = False
    with tqdm(total=total, initial=stored, unit=" answers", mininterval=_redraw_seconds(), disable=not total) as bar:

        def tick(started: list[Job]) -> None:
            nonlocal paused
            bar.update(sum(job.done for job in started) - bar.n)
            note = next(filter(None, map(pause_note, started)), "")
            if note and not paused:
                bar.write(note, sys.stderr)
            paused = bool(note)
            for job in started:  # scored meanwhile, in time that would be spent waiting
                score_texts(job.snapshot().texts, View(batch.scorer), wait_limit=0)

        try:
            batch.ask([limit], tick)
        except KeyboardInterrupt:
            return True
    return False


def _account_for(runners: Sequence[Runner], prices: Prices | None) -> None:
    """Say what this command used and, after a resume, what the whole run did."""
    started = [runner.job for runner in runners if runner.job and (runner.job.asked or runner.job.usage.total)]
    if not started:
        return
    now, in_all = sum((job.usage for job in started), Usage()), usage_in(runner.run for runner in runners)
    say(describe_usage(now, prices))
    if in_all.total > now.total:
        say(f"With the answers that were already stored: {describe_usage(in_all, prices)}")


def _redraw_seconds() -> float:
    return 0.2 if sys.stderr.isatty() else 10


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
    """Show each question set of a plain run; or each condition, and how it differs from the first."""
    runs = [runner.run for runner in runners if runner.run.answers]
    first = runs[0]
    for one in runs:
        for result in results_of(one, view):
            title = one.plan.name or f"{result.study.title}, {result.question_set}"
            show(f"{title}: {joined(sentences.headline(result), sentences.agreement(result))}")
            show_all([sentences.finding(result), notes.small_print(result), *warnings_about(result)], indent="  ")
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
    show_all([*finding.caveats, finding.basis, notes.small_print(result)])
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
        show_all([finding.sentence, *finding.caveats[1:], small_print, *notes.about_poll(finding.poll)])


def _show_filling(runs: FillRuns, view: View) -> None:
    filling = runs.filling(view)
    show(for_excel(COLUMNS, filling.rows).decode("utf-8-sig").rstrip())
    for line in filling.explanation:
        say(line)
