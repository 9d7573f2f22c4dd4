"""`intergroup report`, which asks nothing."""

import json
from argparse import Namespace

from .terminal import say, show


def report(options: Namespace) -> int:
    from ..analysis import notes, paper
    from ..analysis.report import open_results, summarise
    from ..analysis.trust import assess

    results = open_results(options.source, options.scorer, options.poll, options.skip_refusals)
    if options.json:
        show(json.dumps([summarise(result, model) for model, result in results], indent=2, allow_nan=False))
        for note in dict.fromkeys(
            n for _, result in results for n in (notes.method_note(result), *notes.warnings(result))
        ):
            say(note)
        return 0
    for _, result in results:
        show(f"{result.label} · {result.study.title} · {result.questions}\n  {notes.headline(result)}")
        if result.poll:
            trust = assess(result)
            show(f"  Poll: {result.poll.title}. Ordinary p: {notes.format_p(result.correlation.p)}. {trust.verdict}")
            for finding in trust.findings:
                show(f"    {finding.label:<32}{finding.value}")
        for line in (notes.small_print(result), *notes.warnings(result)):
            show(f"  {line}")
        show()
    if not results[0][1].run:
        show(paper.about().sample_tables)
    return 0
