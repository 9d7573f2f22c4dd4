"""`intergroup run`, and what `ask` shares with it."""

from argparse import Namespace
from collections.abc import Callable

from ..disk.files import check_writable
from ..engine.planning import plan_study
from ..engine.runner import Runner
from ..engine.sources import Source, open_source
from ..measures.measures import prepare_scorer
from ..results.report import results_of
from ..results.result import View
from ..scoring.scorers import DEFAULT_SCORER
from .main import INTERRUPTED
from .running import carry_out, explain_ending, save, show_headline


def run(options: Namespace) -> int:
    if options.conditions:
        from .conditions import run_conditions  # a plain run starts sooner without it

        return run_conditions(options)
    source = source_of(options)
    plan = plan_study(source, options.study, options.measure, options.questions, options.repeats, options.groups)
    return run_and_show(Runner(source, plan), options, _show_headlines)


def source_of(options: Namespace) -> Source:
    return open_source(
        options.model,
        options.base_url,
        system_prompt=options.system_prompt,
        temperature=options.temperature,
        max_tokens=options.max_tokens,
        thinking=options.thinking,
        system_role=options.system_role,
    )


def run_and_show(runner: Runner, options: Namespace, present: Callable[[Runner, View], None]) -> int:
    # Everything that can be refused is refused before anything is spent.
    view = View(options.scorer or DEFAULT_SCORER, skip_refusals=options.skip_refusals)
    prepare_scorer(view.scorer, [runner.plan.measure])
    if options.out:
        check_writable(options.out)
    interrupted = carry_out([runner], options, view)
    if options.dry_run:
        return 0
    explain_ending(runner)
    save(runner, options.out)
    if interrupted:
        return INTERRUPTED
    if runner.run.answers:
        present(runner, view)
    return 0 if runner.succeeded else 1


def _show_headlines(runner: Runner, view: View) -> None:
    for result in results_of(runner.run, view):
        show_headline(f"{result.study.title}, {result.question_set}", result)
