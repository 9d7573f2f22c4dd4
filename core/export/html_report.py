"""One HTML file with a result's charts, figures and answers."""

from collections import defaultdict

from ..pairs import Pair
from ..results import notes, paper
from ..results.checks.gaps import UNIT_NOTE, gaps_of
from ..results.checks.trust import assess, breakdowns, finer_checks
from ..results.headlines import explained_headline, finding
from ..results.result import Result, Row
from ..results.warnings import warnings_about
from .html_page import render
from .images import charts_of


def html_report(result: Result) -> bytes:
    summary = [
        finding(result),
        f"{notes.NOT_A_SURVEY}. {explained_headline(result)}",
        notes.how_made(result),
        *warnings_about(result),
    ]
    sources = [f"Method: {paper.about().citation}", *notes.poll_notes(result)]
    if run := result.run:
        summary.append(f"{notes.outcome_counts(result)}. Asked {run.dates}, using {run.made_with}.")
    else:
        sources.append(paper.about().sample_tables)
    rows_by_pair: defaultdict[Pair, list[Row]] = defaultdict(list)
    for row in result.rows:
        rows_by_pair[row.question.pair].append(row)
    trust = assess(result) if result.poll and len(result.pairs) > 1 else None
    return render(
        "result.html",
        f"{result.study.title}: {result.label}",
        result=result,
        summary=summary,
        charts=charts_of(result).values(),
        gaps=gaps_of(result),
        unit_note=UNIT_NOTE,
        trust=trust,
        checks=[*trust.findings, *finer_checks(trust)] if trust else [],
        breakdowns=breakdowns(result) if trust else {},
        content_note=notes.CONTENT_NOTE,
        rows_by_pair=rows_by_pair,
        sources=sources,
    )
