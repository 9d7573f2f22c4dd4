"""Charts as pictures to publish: the finding above, and beneath it whose answers these are and whose poll."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any
from xml.etree import ElementTree

from ..charts import bars, grid, heatmap, pairs, scatter
from ..charts.chart import Chart
from ..pairs import Pair
from ..results import notes, sentences
from ..results.comparison import Comparison
from ..results.filling import Filling
from ..results.gaps import gaps_of
from ..results.listing import Scoreboard, by_agreement
from ..results.notes import warnings_about, warnings_about_run
from ..results.pair.finding import Finding
from ..results.result import Result
from ..results.trust import assess
from ..study.study import Poll, Study
from ..words import capitalised, count, in_words, joined, rtl_safe, with_full_stop

_WIDTH = 760  # in pixels
_MARGIN = 16
_NAMES_WIDTH = 200  # beside a heatmap's squares
_TITLE_CHARACTERS, _REMARK_CHARACTERS, _NOTE_CHARACTERS = 72, 108, 122  # in a line
_NOTE_LINES = 3
_INK = "#1c2430"
_MANY_MODELS = f"{notes.NOT_A_SURVEY}. The models are named in the chart."


@dataclass(frozen=True)
class Picture:
    chart: Chart
    subject: str  # what was asked, in a line above the title
    title: str
    remarks: Sequence[str]  # under the title: what the finding rests on, its caveat, and departures from the method
    whose: str
    polls: Sequence[Poll | None]

    @property
    def notes(self) -> list[str]:
        """These stand beneath the data. However long a model's name is, the poll keeps a line."""
        polls = [poll for poll in self.polls if poll]
        titles = in_words(list(dict.fromkeys(poll.title for poll in polls)))
        credit = joined(with_full_stop(f"Poll: {titles}"), *dict.fromkeys(poll.credit for poll in polls))
        lines = wrap(self.whose, _NOTE_CHARACTERS, max_lines=_NOTE_LINES - 1, placeholder="…")
        if polls:
            lines += wrap(credit, _NOTE_CHARACTERS, max_lines=_NOTE_LINES - len(lines), placeholder="…")
        return lines

    def svg(self) -> str:
        remarks = [line for remark in self.remarks for line in wrap(remark, _REMARK_CHARACTERS)]
        above = [
            _text_svg(wrap(self.subject, _REMARK_CHARACTERS), 15),
            _text_svg(wrap(self.title, _TITLE_CHARACTERS), 20, "bold"),
            _text_svg(remarks, 15),
        ]
        return _stacked([*above, chart_svg(self.chart, _WIDTH), _text_svg(self.notes, 13)])

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self.svg(), scale=2)


def of_result(result: Result) -> dict[str, Picture]:
    """Return the pictures by name, the chief one first."""
    study, poll, whose, doubts = result.study, result.poll, notes.whose(result), doubts_about(result)
    found = {}
    if poll and result.poll_ranking.values:
        chart, title = scatter.against_poll(result), sentences.headline(result)
        remarks = [joined(sentences.finding(result), assess(result).agreement), doubts]
        found["The model and the poll"] = Picture(chart, study.title, title, remarks, whose, [poll])
    if result.scores:
        chart, title = heatmap.of_model(result), f"The model's {_extremes(study, result.scores)}"
        found["What the model said"] = Picture(chart, study.title, title, [result.caveat, doubts], whose, [])
    if poll and (polled := {pair: poll.values[pair] for pair in result.pairs if pair in poll.values}):
        chart, title = heatmap.of_poll(study, result.pairs, poll), f"The poll's {_extremes(study, polled)}"
        found["What the poll found"] = Picture(chart, study.title, title, [], "", [poll])
    if gaps := gaps_of(result):
        chart, remarks = heatmap.of_gaps(gaps), [sentences.finding(result), doubts]
        title = gaps.summary.replace("It makes", "The model makes", 1)
        found["Where it is wrong"] = Picture(chart, study.title, title, remarks, whose, [poll])
    return found


def of_pair(finding: Finding, earlier: Sequence[Finding] = ()) -> dict[str, Picture]:
    """A pair with neither a figure nor a place has no picture."""
    if not (drawing := pairs.drawing([finding, *earlier])):
        return {}
    results = [found.asked for found in (finding, *earlier)]
    remarks = [
        finding.asked.caveat,
        *finding.caveats[:1],
        drawing.note,
        *dict.fromkeys(map(notes.departure_note, results)),
    ]
    chart, polls = pairs.chart_of(drawing), [found.poll for found in (finding, *earlier)]
    return {"Pair": Picture(chart, capitalised(finding.subject), finding.headline, remarks, _whose(results), polls)}


def of_two(comparison: Comparison) -> dict[str, Picture]:
    results, remarks = list(comparison.sides.values()), []
    for name, miss in zip(comparison.sides, comparison.misses, strict=True):
        if comparison.poll and miss is not None:
            remarks.append(f"{rtl_safe(name)} is typically {sentences.points(miss, comparison.poll)} off.")
    shared = f"The {count(len(comparison.shared), 'dot')} are the pairs that both answered."
    chart, subject, remarks = scatter.between(comparison), comparison.first.study.title, [joined(*remarks, shared)]
    remarks += _remarks_on_many(results)
    return {"Side by side": Picture(chart, subject, comparison.headline, remarks, _whose(results), [comparison.poll])}


def of_scoreboard(board: Scoreboard) -> dict[str, Picture]:
    subject, found = board.study.title, {}
    if closest := board.closest_first:
        chart = bars.of_misses(closest, board.guess_miss)
        remarks = [sentences.verdict_on(closest[0].accuracy), *_remarks_on_many(closest)]
        found["How far off"] = Picture(chart, subject, board.headline, remarks, _MANY_MODELS, [board.poll])
    if highest := board.highest_r_first:
        chart, title = bars.of_agreement(board), _best_agreement(highest)
        found["Agreement"] = Picture(chart, subject, title, _remarks_on_many(highest), _MANY_MODELS, [board.poll])
    return found


def of_grid(board: Scoreboard) -> Picture:
    title, remarks = _best_agreement(board.results), _remarks_on_many(board.results)
    return Picture(grid.of_study(board), board.study.title, title, remarks, _MANY_MODELS, [board.poll])


def of_filling(filling: Filling) -> dict[str, Picture]:
    whose, remarks = "The forecasts come from the poll alone, and are not a survey's results.", [filling.caveat]
    if filling.reference and filling.with_model:
        whose = f"The forecasts rest on the poll and a model. {notes.whose(filling.reference)}"
        remarks.append(notes.departure_note(filling.reference))
    chart = heatmap.of_filling(filling)
    return {"Filled in": Picture(chart, filling.study.title, filling.headline, remarks, whose, [filling.poll])}


def doubts_about(result: Result) -> str:
    return joined(*warnings_about(result), notes.departure_note(result))


def _remarks_on_many(results: Sequence[Result]) -> list[str]:
    """Each is said once, after the names of the models that it concerns."""
    concerned: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for result in results:
        departures = re.sub(r"cut [\d,]+ answers?", "cut some answers", notes.departure_note(result))
        remarks = [sentences.wording_note(result), departures, *(warnings_about_run(result.run) if result.run else ())]
        if result.origin == "pasted":
            remarks += notes.how_made(result)
        if result.seems_recalled:
            remarks.append(sentences.headline(result))
        if result.incomplete:
            remarks.append("Some answers are missing.")
        for remark in filter(None, remarks):
            concerned[result.measure.title.lower(), remark][rtl_safe(result.name)] = None
    named = [f"{in_words(list(names))} ({measure}): {remark}" for (measure, remark), names in concerned.items()]
    return [*dict.fromkeys(result.caveat for result in results), *named]


def _best_agreement(results: Sequence[Result]) -> str:
    if not (ranked := by_agreement(results)):
        return "No model's answers can be set against a poll."
    best = ranked[0]
    r = f"r = {sentences.format_r(best.correlation.r)} ({sentences.R_EXPLAINED})"
    return f"The highest agreement with the poll is {r}, by {rtl_safe(best.name)}."


def _extremes(study: Study, values: Mapping[Pair, float]) -> str:
    rising = sorted(values, key=values.__getitem__)
    if values[rising[0]] == values[rising[-1]]:
        return "figures make no pair warmer than another."
    return f"warmest pair is {study.describe(rising[-1])}, and its coldest is {study.describe(rising[0])}."


def _whose(results: Sequence[Result]) -> str:
    models = dict.fromkeys(f"{result.label}, {result.asking}" for result in results)
    return f"{notes.NOT_A_SURVEY}: {'; '.join(models)}."


def chart_svg(chart: Chart, width: int) -> str:
    import vl_convert

    size = {"width": max(width, least_width(chart)), "autosize": {"type": "fit", "contains": "padding"}}
    spec = chart.spec | size | {"background": "white", "padding": 4, "data": {"values": chart.rows}}
    return vl_convert.vegalite_to_svg(_drawable(spec), allowed_base_urls=[])


def least_width(chart: Chart) -> int:
    """Any narrower, and a heatmap's column labels would run into each other."""
    return int(_NAMES_WIDTH + chart.spec.get("usermeta", {}).get("least_width", 0))


def _text_svg(lines: list[str], size: int, weight: str = "normal") -> str:
    """Vega measures the text, so the picture grows to hold whatever is written."""
    import vl_convert

    title = {"text": lines, "fontSize": size, "lineHeight": size + 5, "fontWeight": weight, "color": _INK, "offset": 0}
    spec = {"title": title | {"anchor": "start"}, "padding": {"left": 4}}
    return vl_convert.vega_to_svg(_drawable(spec), allowed_base_urls=[]) if lines else ""


def _stacked(svgs: Sequence[str]) -> str:
    placed, width, height = [], 0.0, float(_MARGIN)
    for svg in filter(None, svgs):
        size = ElementTree.fromstring(svg).attrib
        placed.append(f'<g transform="translate({_MARGIN},{height})">{svg}</g>')
        width = max(width, float(size["width"]) + 2 * _MARGIN)
        height += float(size["height"]) + _MARGIN / 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" color="{_INK}">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(placed)}</svg>'
    )


def _drawable(value: Any) -> Any:
    """JSON has no NaN, and XML no control characters."""
    if isinstance(value, dict):
        return {key: _drawable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_drawable(item) for item in value]
    if isinstance(value, str):
        return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", "\ufffd", value)
    if isinstance(value, float) and math.isnan(value):
        return None
    return value
