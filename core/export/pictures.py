"""Charts as pictures to publish: the finding above, and beneath it whose answers these are and whose poll."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any
from xml.etree import ElementTree

from ..charts import bars, grid, heatmap, pairs, scatter
from ..charts.chart import Chart, Spec
from ..results import notes, sentences
from ..results.comparison import Comparison
from ..results.filling import Filling
from ..results.gaps import gaps_of
from ..results.listing import Scoreboard
from ..results.pair.finding import Finding
from ..results.result import Result
from ..results.trust import assess
from ..results.warnings import warnings_about
from ..study.study import Poll
from ..words import capitalised, in_words, isolated, joined, with_full_stop

_WIDTH = 760  # in pixels
_MARGIN = 16
_NAMES_WIDTH = 200  # beside a heatmap's squares
_TITLE_CHARACTERS, _REMARK_CHARACTERS, _NOTE_CHARACTERS = 68, 100, 118  # in a line
_NOTE_LINES = 3
_INK = "#1c2430"


@dataclass(frozen=True)
class Picture:
    chart: Chart
    title: str
    remarks: Sequence[str]  # under the title: what the finding rests on, its caveat, and departures from the method
    whose: str
    polls: Sequence[Poll | None]

    @property
    def notes(self) -> list[str]:
        """The lines beneath the data. However long a model's name is, the poll keeps a line."""
        polls = [poll for poll in self.polls if poll]
        titles = in_words(list(dict.fromkeys(poll.title for poll in polls)))
        credit = joined(with_full_stop(f"Poll: {titles}"), *dict.fromkeys(poll.credit for poll in polls))
        lines = wrap(self.whose, _NOTE_CHARACTERS, max_lines=_NOTE_LINES - 1, placeholder="…")
        if polls:
            lines += wrap(credit, _NOTE_CHARACTERS, max_lines=_NOTE_LINES - len(lines), placeholder="…")
        return lines

    def svg(self) -> str:
        remarks = [line for remark in self.remarks for line in wrap(remark, _REMARK_CHARACTERS)]
        heading = {"text": wrap(self.title, _TITLE_CHARACTERS), "fontSize": 20, "lineHeight": 25}
        heading |= {"subtitle": remarks, "subtitleFontSize": 15, "subtitleLineHeight": 20, "subtitlePadding": 8}
        footer = {"text": self.notes, "fontSize": 13, "lineHeight": 17, "fontWeight": "normal"}
        return _stacked([_text_svg(heading), chart_svg(self.chart, _WIDTH), _text_svg(footer)])

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self.svg(), scale=2)


def of_result(result: Result) -> dict[str, Picture]:
    """By name, the chief one first."""
    poll, whose, doubts = result.poll, notes.whose(result), doubts_about(result)
    subject, found = result.study.title, {}
    if poll and result.poll_ranking.values:
        remarks = [sentences.finding(result), assess(result).agreement, doubts]
        title = f"{subject}: {sentences.headline(result)}"
        found["The model and the poll"] = Picture(scatter.against_poll(result), title, remarks, whose, [poll])
    if result.scores:
        title = f"{subject}: the model is warmest about {_warmest_and_coldest(result, result.scores)}."
        found["What the model said"] = Picture(heatmap.of_model(result), title, [doubts], whose, [])
    if poll and result.poll_ranking.values:
        chart = heatmap.of_poll(result.study, result.pairs, poll)
        polled = {pair: poll.values[pair] for pair in result.pairs if pair in poll.values}
        title = f"{subject}: the poll is warmest about {_warmest_and_coldest(result, polled)}."
        found["What the poll found"] = Picture(chart, title, [], "", [poll])
    if gaps := gaps_of(result):
        remarks = [gaps.summary, doubts]
        title = f"{subject}: {sentences.how_far_off(result.accuracy, gaps.poll)}"
        found["Where it is wrong"] = Picture(heatmap.of_gaps(gaps), title, remarks, whose, [poll])
    return found


def of_pair(finding: Finding, earlier: Sequence[Finding] = ()) -> dict[str, Picture]:
    """Empty where the pair has neither a figure nor a place."""
    if not (drawing := pairs.drawing([finding, *earlier])):
        return {}
    results = [found.asked for found in (finding, *earlier)]
    title = joined(with_full_stop(capitalised(finding.subject)), finding.headline)
    remarks = [*finding.caveats[:1], *_departures(results)]
    polls = [found.poll for found in (finding, *earlier)]
    return {"Pair": Picture(pairs.chart_of(drawing), title, remarks, _whose(results), polls)}


def of_two(comparison: Comparison) -> dict[str, Picture]:
    results = list(comparison.sides.values())
    title = f"{comparison.first.study.title}: {comparison.headline}"
    remarks = [comparison.basis, *_doubts_by_name(comparison.sides)]
    return {"Side by side": Picture(scatter.between(comparison), title, remarks, _whose(results), [comparison.poll])}


def of_scoreboard(board: Scoreboard) -> dict[str, Picture]:
    found = {}
    if closest := board.closest_first:
        assert board.poll
        off = sentences.how_far_off(closest[0].accuracy, board.poll)
        title = f"{isolated(closest[0].name)} comes closest to the poll. {off}"
        found["How far off"] = _of_many(bars.of_misses(closest, board.guess_miss), title, board, closest)
    if highest := board.highest_r_first:
        title = _best_agreement(highest)
        found["Agreement"] = _of_many(bars.of_agreement(board), title, board, highest)
    return found


def of_grid(board: Scoreboard) -> Picture:
    title = _best_agreement(board.results) or "No model's answers can be set against a poll."
    return _of_many(grid.of_study(board), title, board, board.results)


def of_filling(filling: Filling) -> dict[str, Picture]:
    results = [result for result in (filling.reference, filling.asked) if result and filling.with_model]
    whose = "The forecasts come from the poll alone, and are not a survey's results."
    if results:
        whose = f"The forecasts rest on the poll and a model. {notes.whose(results[0])}"
    remarks = [filling.caveat, *_departures(results[:1])]
    title = f"{filling.study.title}: {filling.headline}"
    return {"Filled in": Picture(heatmap.of_filling(filling), title, remarks, whose, [filling.poll])}


def doubts_about(result: Result) -> str:
    """What must travel with any of its figures."""
    return joined(*warnings_about(result), notes.departure_note(result))


def _of_many(chart: Chart, title: str, board: Scoreboard, results: Sequence[Result]) -> Picture:
    """The chart itself names the models."""
    remarks = [
        *dict.fromkeys(result.caveat for result in results),
        *dict.fromkeys(map(sentences.wording_note, results)),
        *(f"{isolated(result.name)} has probably read this poll." for result in results if result.seems_recalled),
        *_doubts_by_name({f"{result.name}, {result.asking}": result for result in results}),
    ]
    return Picture(chart, f"{board.study.title}: {title}", remarks, f"{notes.NOT_A_SURVEY}.", [board.poll])


def _best_agreement(results: Sequence[Result]) -> str:
    rs = {result: result.correlation.r for result in results if result.correlation.r is not None}
    if not rs:
        return ""
    best = max(rs, key=rs.__getitem__)
    r = f"r = {sentences.format_r(rs[best])} ({sentences.R_EXPLAINED})"
    return f"{isolated(best.name)} agrees with the poll most, at {r}."


def _warmest_and_coldest(result: Result, values: Any) -> str:
    warmest, coldest = (result.study.describe(end(values, key=values.get)) for end in (max, min))
    return f"{warmest}, and coldest about {coldest}"


def _whose(results: Sequence[Result]) -> str:
    models = dict.fromkeys(f"{result.label}, {result.asking}" for result in results)
    return f"{notes.NOT_A_SURVEY}: {'; '.join(models)}."


def _departures(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(map(notes.departure_note, results)))


def _doubts_by_name(results: dict[str, Result]) -> list[str]:
    return [f"{isolated(name)}: {doubts}" for name, result in results.items() if (doubts := doubts_about(result))]


def chart_svg(chart: Chart, width: int) -> str:
    """The chart alone, as a page would draw it."""
    import vl_convert

    size = {"width": max(width, least_width(chart)), "autosize": {"type": "fit", "contains": "padding"}}
    spec = chart.spec | size | {"background": "white", "padding": 4, "data": {"values": chart.rows}}
    return vl_convert.vegalite_to_svg(_drawable(spec), allowed_base_urls=[])


def least_width(chart: Chart) -> int:
    """Any narrower, and a heatmap's column labels would run into each other."""
    return int(_NAMES_WIDTH + chart.spec.get("usermeta", {}).get("least_width", 0))


def _text_svg(title: Spec) -> str:
    """Vega measures the text, so the picture grows to hold whatever is written."""
    import vl_convert

    title = title | {"anchor": "start", "color": _INK, "subtitleColor": _INK}
    return vl_convert.vega_to_svg(_drawable({"title": title, "padding": 4}), allowed_base_urls=[])


def _stacked(svgs: Sequence[str]) -> str:
    placed, width, height = [], 0.0, float(_MARGIN)
    for svg in svgs:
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
