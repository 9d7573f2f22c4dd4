"""`intergroup ask` and `intergroup forecast`."""

import json
from argparse import Namespace

from ..engine.planning import plan_pair
from ..engine.runner import Runner
from ..engine.twins import Twins
from ..results import notes
from ..results.figures import format_score
from ..results.headlines import pair_sentence, poll_sentence
from ..results.pair.forecast import VIEW, forecast_of, plan_forecast
from ..results.pair.runs import Asking, PairRuns
from ..results.pair.sentences import about_the_ruler, sentence
from ..results.scored import result_of
from ..results.views import View
from ..results.warnings import warnings_about
from ..store import history
from ..study.rulers import setting_of
from ..study.typed import Located
from .asking import run_and_show, source_of
from .terminal import show


def ask(options: Namespace) -> int:
    source = source_of(options)
    asked = (options.measure, options.questions, options.repeats)
    plan = plan_pair(source, options.rater, options.target, *asked, options.study)
    if source.can_ask and not options.dry_run:
        history.remember(history.of_plan(plan, source.id))
    return run_and_show([Runner(source, plan)], options, _show_answers)


def forecast(options: Namespace) -> int:
    runs = plan_forecast(source_of(options), options.rater, options.target, options.study, options.repeats)

    def present(*_: object) -> None:
        if not all(runner.succeeded for runner in runs.runners):
            return  # a figure from part of the answers would pass for the real one
        if options.json:
            show(json.dumps(forecast_of(runs), indent=2, ensure_ascii=False))
            return
        finding = runs.finding(VIEW)
        show(sentence([finding]))
        for line in (f"{notes.NOT_A_SURVEY}. {about_the_ruler(finding)}", *notes.about_poll(finding.poll)):
            show(line)

    return run_and_show(runs.runners, options, present)


def _show_answers(runners: list[Runner], view: View) -> None:
    [runner] = runners
    result = result_of(runner.run, view)
    [pair] = result.pairs
    for row in result.rows:
        outcome = "" if row.outcome == "answered" else f" [{row.outcome}]"
        show(f"{row.question.prompt.text}\n{format_score(row.score)}{outcome}  {row.said}\n")
    show(pair_sentence(result, pair))
    show(poll_sentence(result, pair))
    plan = runner.plan
    asking = Asking(Twins.of(runner.source, [runner.source]), plan.measure, plan.templates, plan.repeats)
    runs = PairRuns.of(setting_of(Located(plan.study, pair)), asking, both_ways=False)
    if (finding := runs.finding(view)).place:
        show(sentence([finding]))
    if result.poll and result.poll.source and result.polled_pairs:
        show(result.poll.source)
    for line in (notes.small_print(result), *warnings_about(result)):
        show(line)
