"""`intergroup report`, which asks nothing."""

import json
from argparse import Namespace

from ..results import notes, paper
from ..results.checks.gaps import gaps_of
from ..results.checks.robustness import r_by_scorer
from ..results.checks.trust import assess
from ..results.figures import format_p, format_r
from ..results.headlines import finding, headline
from ..results.report import open_results, summarise
from ..results.result import Result
from ..results.warnings import warnings_about
from .terminal import say, show


def report(options: Namespace) -> int:
    results = open_results(options.source, options.scorer, options.poll, options.skip_refusals, options.measure)
    if options.json:
        show(json.dumps([summarise(result, model) for model, result in results], indent=2, allow_nan=False))
        every_note = [note for _, result in results for note in (notes.method_note(result), *warnings_about(result))]
        for note in dict.fromkeys(every_note):
            say(note)
        return 0
    for _, result in results:
        show(f"{result.label} · {result.study.title} · {result.question_set}\n  {headline(result)}")
        if result.poll:
            trust = assess(result)
            show(f"  {finding(result)}")
            show(f"  Poll: {result.poll.title}. {trust.verdict} {trust.shuffle_sentence}".rstrip())
            for check in trust.checks[1:]:
                show(f"    {check.label:<32}{check.value}")
            show(f"    {'Ordinary p (optimistic)':<32}{format_p(result.correlation.p)}")
            for line in _by_other_scorers(result):
                show(line)
        if gaps := gaps_of(result):
            show(f"  {gaps.sentence}")
        for line in (notes.small_print(result), *warnings_about(result)):
            show(f"  {line}")
        show()
    if not results[0][1].run:
        show(paper.about().sample_tables)
    return 0


def _by_other_scorers(result: Result) -> list[str]:
    """Only where they take no time."""
    if result.measure.scores_text:
        return []
    own = result.measure.scorer_title(result.view.scorer)
    others = {title: r for title, r in r_by_scorer(result, None).items() if title != own}
    return [f"    {f'Scored by {title}':<32}r = {format_r(r)}" for title, r in others.items()]
