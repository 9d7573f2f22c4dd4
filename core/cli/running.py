"""Running plans in a terminal: the estimate, the progress bar, and what to say when they end."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from ..disk.files import home
from ..engine.conditions import describe_total
from ..engine.money import Limit, Prices, describe_cost, describe_time, describe_usage, usage_in
from ..engine.queue import jobs
from ..engine.queue.job import Job
from ..engine.runner import NOT_RECORDED, Batch, Runner, pause_note
from ..errors import IntergroupError
from ..models.model import Usage
from ..results.scored import score_texts
from ..results.views import View
from ..store.run_file import save_run, where_saved, write_run
from ..words import count, file_size
from .terminal import say, show


def carry_out(batch: Batch, options: Namespace) -> bool:
    """Ask what is missing, unless it is a dry run. Returns whether Ctrl-C ended it."""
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


def explain_ending(runner: Runner) -> None:
    for problem in runner.problems():
        say(problem)
    run = runner.run
    if run.missing:
        way_on = "Run the same command again to ask only those." if runner.source.can_ask else NOT_RECORDED
        lack = f"{run.missing:,} of {len(run.plan.prompts):,} questions have no answer"
        say(f"{_name(runner)}Incomplete: {lack}. {way_on}")


def save(batch: Batch, runner: Runner) -> bool:
    """Returns False if its file can't be written. To raise would lose the next condition's unstored answers."""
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
        say(describe_total(unfinished))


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
    """What this command used, and after a resume, what all its legs did."""
    started = [runner.job for runner in runners if runner.job and (runner.job.asked or runner.job.usage.total)]
    if not started:
        return
    now, in_all = sum((job.usage for job in started), Usage()), usage_in(runner.run for runner in runners)
    say(describe_usage(now, prices))
    if in_all.total > now.total:
        say(f"With the answers that were already stored: {describe_usage(in_all, prices)}")


def _redraw_seconds() -> float:
    return 0.2 if sys.stderr.isatty() else 10
