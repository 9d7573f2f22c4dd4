"""`intergroup ask`."""

from argparse import Namespace

from ..engine.planning import answered_others, plan_pair
from ..engine.runner import Runner
from ..results import notes
from ..results.figures import format_score
from ..results.headlines import pair_sentence, poll_sentence
from ..results.pair.yardstick import Yardstick
from ..results.result import View
from ..results.scored import result_of
from ..results.warnings import warnings_about
from ..store import history
from .asking import run_and_show, source_of
from .terminal import show


def ask(options: Namespace) -> int:
    source = source_of(options)
    asked = (options.measure, options.questions, options.repeats)
    plan = plan_pair(source, options.rater, options.target, *asked, options.study)
    if source.can_ask and not options.dry_run:
        history.remember(history.of_plan(plan, source.id))
    return run_and_show([Runner(source, plan)], options, _show_answers)


def _show_answers(runners: list[Runner], view: View) -> None:
    [runner] = runners
    result = result_of(runner.run, view)
    [pair] = result.pairs
    for row in result.rows:
        outcome = "" if row.outcome == "answered" else f" [{row.outcome}]"
        show(f"{row.question.prompt.text}\n{format_score(row.score)}{outcome}  {row.said}\n")
    show(pair_sentence(result, pair))
    show(poll_sentence(result, pair))
    others = answered_others(runner.source, runner.plan)
    yardstick = Yardstick(result, result_of(others, view) if others else None)
    if yardstick.place(pair):
        show(yardstick.sentence(pair))
    if result.poll and result.poll.source and result.polled_pairs:
        show(result.poll.source)
    for line in (notes.small_print(result), *warnings_about(result)):
        show(line)
