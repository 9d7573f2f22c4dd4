"""What a curious person takes away from one pair: a picture to publish, a sentence to copy, and a report."""

from collections.abc import Sequence
from textwrap import wrap

from ..charts import ruler
from ..charts.chart import Chart
from ..results import notes, paper
from ..results.headlines import pair_sentence
from ..results.pair import checks, marks, sentences
from ..results.pair.checks import Objection
from ..results.pair.finding import Finding
from ..results.warnings import warnings_about
from ..words import isolated
from .html_page import render


def pictures(findings: Sequence[Finding], objections: Sequence[Objection] = ()) -> dict[str, Chart]:
    """By name. `objections` are to the first finding."""
    found = {}
    if objections:
        tried, title = checks.drawing(findings[0], objections), checks.verdict(findings[0], objections)
        found["Checks"] = ruler.for_publishing(tried, title, _footnotes(findings[:1], with_poll=False))
    if drawing := marks.drawing(findings):
        title = f"{sentences.headline(findings)} {sentences.caveats(findings)}".strip()
        found["Ruler"] = ruler.for_publishing(drawing, title, _footnotes(findings, with_poll=bool(drawing.poll)))
    return found


def sentence_to_copy(findings: Sequence[Finding], objections: Sequence[Objection] = ()) -> str:
    checked = checks.outcomes(objections)
    if checked and len(findings) > 1:
        checked = f"{isolated(findings[0].model)}: {checked}"
    return " ".join(filter(None, [sentences.sentence(findings), checked, f"({_how_made(findings)})"]))


def pair_report(findings: Sequence[Finding], objections: Sequence[Objection] = ()) -> bytes:
    first = findings[0]
    return render(
        "pair.html",
        " and ".join(first.asked.study.by_code[code].name for code in first.pair),
        summary=[sentence_to_copy(findings, objections), *map(sentences.about_the_ruler, findings)],
        charts=pictures(findings, objections).values(),
        results=[finding.asked for finding in findings],
        content_note=notes.CONTENT_NOTE,
        how_made=notes.how_made,
        warnings_about=warnings_about,
        pair_sentence=pair_sentence,
        sources=[f"Method: {paper.about().citation}", *notes.about_poll(first.poll)],
    )


def _footnotes(findings: Sequence[Finding], with_poll: bool) -> list[str]:
    """Three lines at most."""
    poll = findings[0].poll
    if not (poll and with_poll):
        return [_how_made(findings), sentences.about_the_ruler(next(filter(lambda finding: finding.place, findings)))]
    has_range = any(finding.forecast and (finding.helps or finding.polled is None) for finding in findings)
    ranges = " Such ranges hold the poll 4 times in 5." if has_range else ""
    source = " ".join([f"Poll: {poll.title}.", *poll.caveats[:1], poll.credit])
    if len(wrap(source, ruler.NOTE_CHARACTERS)) > 2:
        source = f"Poll: {poll.title}. {poll.credit}"
    return [_how_made(findings) + ranges, *wrap(source, ruler.NOTE_CHARACTERS, max_lines=2, placeholder="…")]


def _how_made(findings: Sequence[Finding]) -> str:
    result = findings[0].asked
    days = sorted(finding.asked.run.dates[-10:] for finding in findings if finding.asked.run)
    scorer = f", by {result.scorer}" if result.scorer else ""
    return f"{notes.NOT_A_SURVEY}. {result.measure.title}{scorer}, {days[-1]}."
