"""`intergroup ask` and `intergroup run`."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from ..analysis import notes
from ..analysis.report import results_of
from ..analysis.result import View, analyse
from ..engine import jobs, sources
from ..engine.cost import Budget, Prices, describe_estimate, describe_usage
from ..engine.job import Job
from ..errors import IntergroupError
from ..files import check_writable, home, write_file
from ..measures.plan import Plan
from ..models import keys
from ..models.model import Model
from ..models.provider import Provider
from ..models.providers import provider_for
from ..scoring.scorers import DEFAULT_SCORER, scorer_named
from ..scoring.scores import scores_for
from ..store.answers import open_store
from ..store.run import Run
from ..store.run_file import write_run
from ..study.drafts import locate_pair
from ..study.study import Pair
from .main import INTERRUPTED
from .terminal import say, show

_STRAGGLER_SECONDS = 3


def ask(options: Namespace) -> int:
    source = _source(options)
    if options.study:
        study = sources.study_for(source, options.study)
        pair = Pair(study.group_named(options.rater).code, study.group_named(options.target).code)
    else:
        study, pair = locate_pair(options.rater, options.target, sources.studies_for(source).values())
    plan = Plan(
        study, sources.model_of(source), (pair,), study.question_set(options.questions), _repeats(options, source)
    )
    return _carry_out(options, source, plan, _show_answers)


def run(options: Namespace) -> int:
    source = _source(options)
    study = sources.study_for(source, options.study)
    groups = options.groups and [study.group_named(name).code for name in options.groups]
    plan = Plan.of(study, sources.model_of(source), options.questions, _repeats(options, source), groups)
    return _carry_out(options, source, plan, _show_headlines)


def _source(options: Namespace) -> sources.Source:
    settings = (options.system_prompt, options.temperature, options.max_tokens)
    source = sources.open_source(options.model, options.base_url, *settings)
    if options.base_url:
        keys.use_custom(sources.model_of(source).address)
    return source


def _repeats(options: Namespace, source: sources.Source) -> int:
    return sources.default_repeats(source) if options.repeats is None else int(options.repeats)


def _carry_out(options: Namespace, source: sources.Source, plan: Plan, present: Callable[[Run, View], None]) -> int:
    # Everything that can be refused is refused before anything is spent.
    view = View(options.scorer or DEFAULT_SCORER, skip_refusals=options.skip_refusals)
    scorer_named(view.scorer).prepare()
    prices = options.prices and Prices(*options.prices)
    budget = Budget(options.budget_requests, options.budget_tokens, options.budget_money, prices)
    if options.out:
        check_writable(options.out)
    job, interrupted = None, False
    if isinstance(source, Model):
        if options.concurrency is not None:
            jobs.endpoint_of(source).set_concurrency(options.concurrency)
        if options.retry_empty and not options.dry_run:
            open_store().discard_empty(plan)
        if _announce(sources.current_run(source, plan), prices) and not options.dry_run:
            _download(provider_for(source))
            job = jobs.start(plan, budget=budget)
            interrupted = _watch(job, view)
    if options.dry_run:
        return 0
    finished = job.snapshot() if job else sources.current_run(source, plan)
    if job and job.asked:
        say(describe_usage(job.usage, prices))
    _explain_ending(finished, job)
    _save(finished, options.out, job)
    if finished.answers and not interrupted:
        present(finished, view)
    return INTERRUPTED if interrupted else int(bool(finished.missing or (job and job.unsaved)))


def _announce(stored: Run, prices: Prices | None) -> int:
    say(notes.requests_ahead(stored))
    if stored.missing and (prices or provider_for(stored.plan.model).paid):
        say(describe_estimate(stored, prices))
    return stored.missing


def _download(provider: Provider) -> None:
    if size := provider.download_size():
        say(f"Downloading {provider.model.spec} from Hugging Face, once: {size / 1e6:,.0f} MB.")
        with tqdm(total=size, unit="B", unit_scale=True, mininterval=_redraw_seconds()) as bar:

            def advance(_status: str, done: int, _total: int) -> None:
                bar.update(done - bar.n)

            provider.download(advance)


def _watch(job: Job, view: View) -> bool:
    """Returns whether Ctrl-C ended it. Answers are scored meanwhile, in time that would be spent waiting."""
    scorer = scorer_named(view.scorer)
    try:
        with tqdm(total=len(job.plan.prompts), initial=job.done, unit=" answers", mininterval=_redraw_seconds()) as bar:
            while not job.wait(0.5):
                bar.update(job.done - bar.n)
                scores_for(scorer, job.snapshot().texts, patience=0)
            bar.update(job.done - bar.n)
        job.wait_for_stragglers(_STRAGGLER_SECONDS)
    except KeyboardInterrupt:
        job.stop("Interrupted.")
        try:
            job.wait_for_stragglers(_STRAGGLER_SECONDS)
        except KeyboardInterrupt:
            say("Not waiting for the answers on their way.")
        return True
    return False


def _redraw_seconds() -> float:
    return 0.2 if sys.stderr.isatty() else 10


def _explain_ending(finished: Run, job: Job | None) -> None:
    for problem in notes.problems(finished, job.problem if job else None):
        say(problem)
    if finished.missing:
        way_on = "Run the same command again to ask only those." if job else notes.NOT_RECORDED
        say(f"Incomplete: {finished.missing:,} of {len(finished.plan.prompts):,} questions have no answer. {way_on}")


def _save(finished: Run, out: Path | None, job: Job | None) -> None:
    if job and job.unsaved and not out:
        out = Path(f"intergroup-unsaved-{os.getpid()}.json")
        say(f"Some answers could not be stored in {home()}. Import the run file to keep them.")
    if out:
        try:
            write_file(out, write_run(finished))
        except IntergroupError:
            if job and job.unsaved:
                show(write_run(finished).decode())  # the only copy of what was paid for
            raise
        say(f"Wrote {out}.")


def _show_answers(finished: Run, view: View) -> None:
    result = analyse(finished, view)
    for row in result.rows:
        flag = "" if row.outcome == "answered" else f" [{row.outcome}]"
        words = row.answer.text if row.answer else ""
        show(f"{row.question.prompt.text}\n{notes.format_score(row.score)}{flag}  {words}\n")
    source = result.poll.source if result.poll and result.polled_pairs else ""
    for line in (*notes.pair_sentences(result), source, notes.small_print(result), *notes.warnings(result)):
        if line:
            show(line)


def _show_headlines(finished: Run, view: View) -> None:
    for result in results_of(finished, view):
        show(f"{result.study.title}, {result.questions}: {notes.headline(result)}")
        for line in (notes.small_print(result), *notes.warnings(result)):
            show(f"  {line}")
