"""`intergroup run`, and what `ask` shares with it."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ..engine.conditions import Usual, open_runners
from ..engine.runner import Batch, Runner
from ..engine.sources import Source, open_source
from ..results import notes
from ..results.comparing.comparison import Comparison
from ..results.headlines import headline
from ..results.report import results_of
from ..results.result import Result
from ..results.scored import result_of
from ..results.views import View
from ..results.warnings import warnings_about
from ..scoring.scorers import DEFAULT_SCORER
from .conditions_file import read_conditions
from .main import INTERRUPTED
from .running import carry_out, explain_ending, save
from .terminal import show

_MODEL_SETTINGS = ("system_prompt", "temperature", "max_tokens", "thinking", "system_role")


def run(options: Namespace) -> int:
    usual = Usual(
        model=options.model,
        base_url=options.base_url,
        measure=options.measure,
        questions=options.questions,
        repeats=options.repeats,
        groups=options.groups,
    )
    conditions = read_conditions(options.conditions) if options.conditions else [usual]
    runners = open_runners(options.study, conditions, usual, **_model_settings(options))
    return run_and_show(runners, options, _show_results)


def source_of(options: Namespace) -> Source:
    return open_source(options.model, options.base_url, **_model_settings(options))


def run_and_show(runners: Sequence[Runner], options: Namespace, present: Callable[[list[Runner], View], None]) -> int:
    """`present` gets the runners that have answers, if any has. Returns the command's exit status."""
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
    if answered := [runner for runner in runners if runner.run.answers]:
        present(answered, view)
    return 0 if all(runner.succeeded for runner in runners) else 1


def _model_settings(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _MODEL_SETTINGS}


def _show_results(runners: list[Runner], view: View) -> None:
    """Each question set of a plain run; or each condition, and how it differs from the first."""
    first = runners[0]
    for runner in runners:
        for result in results_of(runner.run, view):
            _show_headline(runner.plan.name or f"{result.study.title}, {result.question_set}", result)
            if runner is not first:
                comparison = Comparison(result, result_of(first.run, view), runner.plan.name, first.plan.name)
                show(f"  Against {first.plan.name}: {comparison.sentence}")
                for figure in comparison.figures:
                    show(f"    {figure.label}: {figure.value}")


def _show_headline(title: str, result: Result) -> None:
    show(f"{title}: {headline(result)}")
    for line in (notes.small_print(result), *warnings_about(result)):
        show(f"  {line}")
