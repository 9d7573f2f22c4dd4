"""One HTML file with a result's charts, figures and answers. It opens offline, and runs and fetches nothing."""

from collections import defaultdict
from html import escape

from ..analysis import notes, paper
from ..analysis.result import Result, Row
from ..analysis.trust import assess, breakdowns, finer_checks
from ..study.study import Pair
from .images import charts_of, svg
from .markup import table, tag

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #1c2430 }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; width: 100%; margin: 1rem 0 }
td, th { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid #d5dae1 }
td { white-space: pre-wrap; overflow-wrap: break-word }
summary { cursor: pointer }
</style>"""


def html_report(result: Result) -> bytes:
    title, poll, run = f"{result.study.title}: {result.label}", result.poll, result.run
    body = [tag("h1", title), tag("p", f"{notes.NOT_A_SURVEY}. {notes.headline(result)}")]
    body += (tag("p", note) for note in (notes.method_note(result), *notes.warnings(result)))
    if run:
        body.append(tag("p", f"{notes.outcome_counts(result)}. Asked {run.dates}, using {run.made_with}."))
    for chart in charts_of(result).values():
        body.append(f'<figure role="img" aria-label="{escape(chart.alt)}">{svg(chart)}</figure>')
    if poll and len(result.pairs) > 1:
        body += _trust(result)
    if run:
        body += _answers(result)
    sources = [f"Method: {paper.about().citation}", *([] if run else [paper.about().sample_tables])]
    sources += notes.poll_notes(result)
    body += [tag("h2", "Sources"), *(tag("p", text) for text in sources if text)]
    return "\n".join(['<!doctype html>\n<html lang="en">', _HEAD, tag("title", title), *body, "</html>"]).encode()


def _trust(result: Result) -> list[str]:
    trust = assess(result)
    parts = [tag("h2", "How far can I trust this?"), tag("p", trust.verdict)]
    parts.append(table(("Check", "Result", "What it means"), [*trust.findings, *finer_checks(trust)]))
    for choice, rs in breakdowns(result).items():
        parts.append(table((choice, "r"), ((name, notes.format_r(r)) for name, r in rs.items())))
    return parts


def _answers(result: Result) -> list[str]:
    by_pair: defaultdict[Pair, list[Row]] = defaultdict(list)
    for row in result.rows:
        by_pair[row.question.pair].append(row)
    parts = [tag("h2", "The answers"), tag("p", notes.CONTENT_NOTE)]
    for pair, rows in by_pair.items():
        summary = f"{result.study.describe(pair)}: {notes.format_score(result.scores.get(pair))} ({result.tally(pair)})"
        cells = (
            (
                row.question.prompt.text,
                row.answer.text if row.answer else "",
                notes.format_score(row.score),
                row.outcome,
            )
            for row in rows
        )
        listing = table(("Question", "Answer", "Score", "Outcome"), cells)
        parts.append(f"<details>{tag('summary', summary)}{listing}</details>")
    return parts
