"""Single pairs on a poll's scale: the model's figure, with the poll's or with a forecast's range."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache

import altair as alt
import numpy as np

from ..results.pair.finding import Finding
from ..results.sentences import briefly, figure
from ..study.study import Poll
from .chart import BLUE, GREY, INK, PHONE_CHARACTERS, Chart, Spec, bare_spec, patched, short_names

_ROW_HEIGHT = 80
_CHARACTER_WIDTH = 6.6  # on average, in pixels


@dataclass(frozen=True)
class Line:
    """Positions run from 0 to 1, so that pairs of polls with different scales can stand together."""

    name: str
    model: float
    model_label: str
    poll: float | None = None
    poll_label: str = ""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Drawing:
    lines: list[Line]
    ticks: list[str]  # at the left, the middle and the right
    scale_title: str
    note: str = ""  # why two lines can't simply be held against each other


def drawing(findings: Sequence[Finding]) -> Drawing | None:
    """Draw in the polls' units if the first finding has a figure, or else by place. Leave out any with neither."""
    first = findings[0]
    if first.value is None:
        placed = [finding for finding in findings if finding.place and not finding.place.is_tied]
        if first not in placed:
            return None
        lines = [_by_place(finding, name) for finding, name in zip(placed, _names(placed), strict=True)]
        return Drawing(lines, ["coldest", "average", "warmest"], "Its place among other pairs")

    drawn = [finding for finding in findings if finding.value is not None]
    polls = [finding.poll for finding in drawn if finding.poll]
    is_one_scale = len({(poll.unit, poll.ends) for poll in polls}) == 1
    ends = [_ends(drawn if is_one_scale else [finding]) for finding in drawn]
    lines = [_in_units(*parts) for parts in zip(drawn, _names(drawn), ends, polls, strict=True)]
    if not is_one_scale:
        return Drawing(lines, ["cold", "", "warm"], "Each pair on its own poll's scale")
    low, high = ends[0]
    return Drawing(
        lines, [figure(tick, polls[0]) for tick in (low, (low + high) / 2, high)], polls[0].unit, _note(drawn)
    )


def chart_of(drawn: Drawing) -> Chart:
    rows = []
    for place, line in enumerate(drawn.lines):
        row = {name: np.nan if value is None else value for name, value in asdict(line).items()}
        rows.append(row | {"place": place})
    ticks = {"labelExpr": f"{drawn.ticks}[2 * datum.value]", "title": drawn.scale_title}
    changes = {"encoding": {"x": {"axis": ticks}}, "height": 60 + _ROW_HEIGHT * len(rows)}
    described = "; ".join(f"{line.name}: {line.model_label} {line.poll_label}".strip() for line in drawn.lines)
    return Chart(rows, patched(_spec(), changes), f"{drawn.scale_title}. {described}.")


def _note(findings: Sequence[Finding]) -> str:
    if len({finding.poll.title for finding in findings if finding.poll}) > 1:
        return "These pairs are scaled by different polls, so like answers can give unlike figures."
    if len({bool(finding.range) for finding in findings}) > 1:
        return "A forecast also draws on the poll's other pairs, so like answers can give unlike figures."
    return ""


def _names(findings: Sequence[Finding]) -> list[str]:
    """A name may be shortened. A figure never is, so it has a label of its own."""
    names = [finding.asked.study.describe(finding.pair) for finding in findings]
    if len({finding.model for finding in findings}) > 1:
        names = [f"{name}, by {finding.model}" for name, finding in zip(names, findings, strict=True)]
    short = short_names(names, PHONE_CHARACTERS - 6)
    return [short[name] for name in names]


def _ends(findings: Sequence[Finding]) -> tuple[float, float]:
    """Where a poll names no scale, a figure may lie beyond all of the poll's."""
    values = []
    for finding in findings:
        assert finding.poll and finding.value is not None
        values += [*finding.poll.ends, finding.value, *(finding.range or ())]
    return min(values), max(values)


def _in_units(finding: Finding, name: str, ends: tuple[float, float], poll: Poll) -> Line:
    def at(value: float) -> float:
        return (value - ends[0]) / ((ends[1] - ends[0]) or 1)

    assert finding.value is not None
    position, value = at(finding.value), briefly(finding.value, poll)
    if finding.polled is not None:
        return Line(name, position, f"model {value}", at(finding.polled), f"real poll {briefly(finding.polled, poll)}")
    if not finding.range:
        return Line(name, position, f"model {value}")
    low, high = finding.range
    label = f"forecast {value}, likely {figure(low, poll)} to {figure(high, poll)}"
    return Line(name, position, label, low=at(low), high=at(high))


def _by_place(finding: Finding, name: str) -> Line:
    assert finding.place
    label = f"model: {finding.place.words}"
    if not finding.poll_place:
        return Line(name, finding.place.share, label)
    return Line(name, finding.place.share, label, finding.poll_place.share, f"real poll: {finding.poll_place.words}")


@cache
def _spec() -> Spec:
    base, line = alt.Chart(), 8  # the marks' distance below the middle of their row
    polled = base.transform_filter("datum.poll_label")
    ranges = base.transform_filter("datum.high > datum.low").mark_rule(
        strokeWidth=14, strokeCap="round", color=BLUE, opacity=0.3, yOffset=line, aria=False
    )
    point: Spec = {"filled": True, "opacity": 1, "yOffset": line, "aria": False}
    names = base.mark_text(align="left", dy=-28, fontSize=15, fontWeight="bold")
    layers = alt.layer(
        base.mark_rule(color=GREY, opacity=0.5, yOffset=line, aria=False).encode(x=alt.datum(0), x2=alt.datum(1)),
        ranges.encode(x="low:Q", x2="high:Q"),
        base.mark_point(size=240, color=BLUE, **point),
        polled.mark_point(size=170, shape="diamond", color=INK, **point).encode(x="poll:Q"),
        names.encode(x=alt.value(0), text="name:N"),
        base.mark_text(dx=_within_the_edges("model"), dy=line - 18).encode(text="model_label:N"),
        polled.mark_text(dx=_within_the_edges("poll"), dy=line + 18).encode(x="poll:Q", text="poll_label:N"),
    )
    axis = alt.Axis(values=[0, 0.5, 1], grid=False, labelFlush=True, domain=True, domainColor=GREY)
    across = alt.X("model:Q", scale=alt.Scale(domain=[0, 1], padding=10, nice=False), axis=axis)
    return bare_spec(layers.encode(x=across, y=alt.Y("place:O", axis=None)))


def _within_the_edges(mark: str) -> alt.ExprRef:
    """A label is centred on its mark, as far as the picture's edges allow."""
    half, at = f"length(datum.{mark}_label) * {_CHARACTER_WIDTH / 2}", f"scale('x', datum.{mark})"
    return alt.ExprRef(f"clamp({at}, {half}, max({half}, width - {half})) - {at}")
