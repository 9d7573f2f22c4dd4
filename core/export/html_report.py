"""One result as an HTML file: its finding and main picture, with the rest folded beneath."""

from collections import defaultdict

from ..pairs import Pair
from ..results import notes, paper
from ..results.checks.gaps import UNIT_NOTE, gaps_of
from ..results.checks.robustness import breakdowns
from ..results.checks.trust import assess, finer_checks
from ..results.headlines import explained_headline, finding
from ..results.result import Result, Row
from ..results.warnings import warnings_about
from .html_page import render
from .images import main_charts

_CHART_WIDTH = 340  # so that its type can still be read on a phone


def html_report(result: Result) -> bytes:
    trust = assess(result) if result.poll and len(result.pairs) > 1 else None
    agreement = trust.cautious_headline if trust else explained_headline(result)
    summary = [finding(result), f"{agreement} {notes.NOT_A_SURVEY}.", *warnings_about(result)]
    making = [notes.how_made(result)]
    if notes.departures(result):
        summary.append(notes.method_note(result))
    if run := result.run:
        engine = f", using {run.made_with}" if run.made_with else ""
        making.append(f"{notes.outcome_counts(result)}. Asked {run.dates}{engine}.")
    else:
        summary.append(paper.about().sample_tables)
    rows_by_pair: defaultdict[Pair, list[Row]] = defaultdict(list)
    for row in result.rows:
        rows_by_pair[row.question.pair].append(row)
    return render(
        "result.html",
        f"{result.study.title}: {result.label}",
        result=result,
        summary=[sentence for sentence in summary if sentence],
        charts=list(main_charts(result).values()),
        chart_width=_CHART_WIDTH,
        gaps=gaps_of(result),
        unit_note=UNIT_NOTE,
        trust=trust,
        checks=[*trust.checks, *finer_checks(trust)] if trust else [],
        breakdowns=breakdowns(result) if trust else {},
        content_note=notes.CONTENT_NOTE,
        rows_by_pair=rows_by_pair,
        sources=[f"Method: {paper.about().citation}", *notes.poll_notes(result)],
        making=making,
    )
