"""One HTML file with a result's charts, figures and answers. It opens offline, and runs and fetches nothing."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape

from ..analysis import notes, paper
from ..analysis.result import Result, Row
from ..analysis.trust import assess, breakdowns, finer_checks
from ..study.study import Pair
from .images import charts_of, svg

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
    body = [_tag("h1", title), _tag("p", f"{notes.NOT_A_SURVEY}. {notes.headline(result)}")]
    body += (_tag("p", note) for note in (notes.method_note(result), *notes.warnings(result)))
    if run:
        body.append(_tag("p", f"{notes.outcome_counts(result)}. Asked {run.dates}, using {run.made_with}."))
    for chart in charts_of(result).values():
        body.append(f'<figure role="img" aria-label="{escape(chart.alt)}">{svg(chart)}</figure>')
    if poll and len(result.pairs) > 1:
        body += _trust(result)
    if run:
        body += _answers(result)
    sources = [f"Method: {paper.about().citation}", *([] if run else [paper.about().sample_tables])]
    sources += [f"Poll: {poll.source or poll.title}", *poll.caveats, poll.credit] if poll else []
    body += [_tag("h2", "Sources"), *(_tag("p", text) for text in sources if text)]
    return "\n".join(['<!doctype html>\n<html lang="en">', _HEAD, _tag("title", title), *body, "</html>"]).encode()


def _trust(result: Result) -> list[str]:
    trust = assess(result)
    parts = [_tag("h2", "How far can I trust this?"), _tag("p", trust.verdict)]
    parts.append(_table(("Check", "Result", "What it means"), [*trust.findings, *finer_checks(trust)]))
    for choice, rs in breakdowns(result).items():
        parts.append(_table((choice, "r"), ((name, notes.format_r(r)) for name, r in rs.items())))
    return parts


def _answers(result: Result) -> list[str]:
    by_pair: defaultdict[Pair, list[Row]] = defaultdict(list)
    for row in result.rows:
        by_pair[row.question.pair].append(row)
    parts = [_tag("h2", "The answers"), _tag("p", notes.CONTENT_NOTE)]
    for pair, rows in by_pair.items():
        summary = f"{result.study.describe(pair)}: {notes.format_score(result.scores.get(pair))} ({result.tally(pair)})"
        cells = (
            (row.question.prompt.text, row.answer.text if row.answer else "", notes.format_score(row.score), row.outcome)
            for row in rows
        )
        table = _table(("Question", "Answer", "Score", "Outcome"), cells)
        parts.append(f"<details>{_tag('summary', summary)}{table}</details>")
    return parts


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ["".join(_tag("th", text) for text in header), *("".join(_tag("td", text) for text in row) for row in rows)]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
