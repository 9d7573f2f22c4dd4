"""A table of pairs in colour, raters down the side and targets across, as in the paper's Figures 4 to 6."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..pairs import Pair
from ..results.filling import Filling
from ..results.gaps import Gaps
from ..results.result import Result
from ..results.sentences import decimals, poll_tooltip, too_warm_or_cold
from ..statistics.correlation import PairValues
from ..study.study import Poll, Study
from .chart import (
    GREY,
    INK,
    TYPE_SIZE,
    Chart,
    Spec,
    bare_spec,
    click,
    group_labels,
    heading,
    padded_range,
    patched,
    with_layer_patched,
)

FORECAST_KEY = "Solid squares were polled. Rounded, dashed cells marked ≈ are forecasts."

_MOST_COLUMNS_WITH_FIGURES = 12
_MOST_ROOMY_ROWS = 12
_COLUMN_WIDTH = 14  # the least that takes a label
_COLOURED_LAYER = 1


@dataclass(frozen=True)
class _Colours:
    low: float
    high: float
    is_two_sided: bool = False

    @property
    def scale(self) -> Spec:
        ends = {"domain": [self.low, self.high], "clamp": True}
        if self.is_two_sided:  # without its dark ends, and with blue for warm, as in an answer's words
            return ends | {"scheme": {"name": "blueorange", "extent": [0.8, 0.2]}}
        return ends | {"scheme": "viridis"}

    def ink_on(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low)
        return "black" if self.is_two_sided or share > 0.6 else "white"


def least_width(pairs: Sequence[Pair]) -> int:
    return max(340, 120 + _plot_width(pairs))


def _plot_width(pairs: Sequence[Pair]) -> int:
    return _COLUMN_WIDTH * len({pair.target for pair in pairs})


@lru_cache(maxsize=32)
def of_model(result: Result) -> Chart:
    places = {pair: result.ranking.place(pair, score) for pair, score in result.scores.items()}
    details = {pair: f"{place.words if place else ''} ({result.tally(pair)} answers)" for pair, place in places.items()}
    style = "z.2f" if result.scale.bounds else "z.1f"
    if result.measure.gives_figures and result.poll:
        style = _style_of(result.poll)
    title = heading("What the model said", "Brighter is warmer.")
    return _heatmap(result.study, result.pairs, result.scores, details, title, style)


@lru_cache(maxsize=32)
def of_poll(study: Study, pairs: tuple[Pair, ...], poll: Poll) -> Chart:
    values = {pair: poll.values[pair] for pair in pairs if pair in poll.values}
    title = heading("What the poll found", f"{poll.title}: {poll.unit}" if poll.unit else poll.title)
    return _heatmap(study, pairs, values, _poll_details(poll), title, _style_of(poll))


@lru_cache(maxsize=32)
def of_gaps(gaps: Gaps) -> Chart:
    result, poll, by_pair = gaps.result, gaps.poll, gaps.by_pair
    details = {pair: too_warm_or_cold(value, poll.values[pair], poll) for pair, value in gaps.figures.items()}
    title = heading("How far off each pair is, in points", "Blue is too warm, and orange too cold.")
    widest = max(map(abs, by_pair.values())) or 1
    colours = _Colours(-widest, widest, is_two_sided=True)
    return _heatmap(result.study, result.pairs, by_pair, details, title, f"+{_style_of(poll)}", colours)


def of_filling(filling: Filling) -> Chart:
    """A forecast differs from a polled figure in shape, outline and mark, so colour is not needed to tell them."""
    poll, forecasts = filling.poll, filling.forecasts
    values = poll.values | {pair: forecast.value for pair, forecast in forecasts.items()}
    details = _poll_details(poll) | {pair: filling.describe(pair) for pair in forecasts}
    title = heading(f"{poll.title}: {poll.unit}" if poll.unit else poll.title, FORECAST_KEY)
    chart = _heatmap(filling.study, [*poll.values, *filling.missing], values, details, title, _style_of(poll))
    for row in chart.rows:
        if Pair(row["rater"], row["target"]) in forecasts:
            row.update(is_forecast=True, figure=f"≈{row['figure']}")
            if row["figure"] != "≈":  # with no room for its figure, its colour must match the legend
                row.update(opacity=0.3, ink=INK)
    return chart


def _style_of(poll: Poll) -> str:
    return f"z.{decimals(poll)}f"


def _poll_details(poll: Poll) -> dict[Pair, str]:
    return {pair: poll_tooltip(poll, pair) for pair in poll.values}


def _heatmap(
    study: Study,
    pairs: Sequence[Pair],
    values: PairValues,
    details: Mapping[Pair, str],
    title: Spec,
    style: str,
    colours: _Colours | None = None,
) -> Chart:
    colours = colours or _Colours(*padded_range(values.values()))
    order = {group.code: at for at, group in enumerate(study.groups)}
    labels = group_labels(study)
    has_figures = len({pair.target for pair in pairs}) <= _MOST_COLUMNS_WITH_FIGURES
    rows = [
        {
            **pair._asdict(),
            "from": labels[pair.rater],
            "to": labels[pair.target],
            "row": order[pair.rater],
            "column": order[pair.target],
            "pair": study.describe(pair),
            "value": values.get(pair, np.nan),
            "figure": format(values[pair], style) if has_figures and pair in values else "",
            "ink": colours.ink_on(values.get(pair, colours.low)),
            "is_forecast": False,
            "opacity": 1.0,
            "detail": details.get(pair, "none"),
        }
        for pair in pairs
    ]

    raters = len({pair.rater for pair in pairs})
    row_height = 32 if has_figures and raters <= _MOST_ROOMY_ROWS else 17
    changes = {
        "title": title,
        "height": 230 + 18 * len(title["subtitle"]) + raters * row_height,
        "usermeta": {"least_width": _plot_width(pairs)},
        "encoding": {"x": {"axis": {"labelAngle": -45 if has_figures else -90}}},
    }
    colouring: Spec = {"scale": colours.scale}
    if not values:
        colouring["legend"] = None
    spec = with_layer_patched(patched(_spec(), changes), _COLOURED_LAYER, {"encoding": {"color": colouring}})
    return Chart(rows, spec, _describe(study, values, title))


def _describe(study: Study, values: PairValues, title: Spec) -> str:
    described = f"Heatmap. {' '.join(title['text'])}. {' '.join(title['subtitle'])}"
    if not values:
        return described
    lowest_first = sorted(values, key=lambda pair: values[pair])
    return f"{described} Highest: {study.describe(lowest_first[-1])}. Lowest: {study.describe(lowest_first[0])}."


@cache
def _spec() -> Spec:
    base = alt.Chart()
    tooltip = [alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title=" ")]
    legend = alt.Legend(
        title=None, orient="bottom", gradientLength=160, gradientThickness=8, offset=6, tickCount=3, format=".3~r"
    )
    slots = base.transform_filter("!datum.is_forecast").mark_rect(color=GREY, opacity=0.15, aria=False)
    squares = base.transform_filter("isValid(datum.value) && isFinite(datum.value)").mark_rect(
        cursor="pointer",
        stroke=INK,
        strokeDash=[4, 3],
        strokeWidth=alt.expr("datum.is_forecast ? 1.5 : 0"),
        cornerRadius=alt.expr("datum.is_forecast ? 12 : 0"),
        fillOpacity=alt.expr("datum.opacity"),
    )
    squares = squares.encode(color=alt.Color("value:Q", legend=legend), tooltip=tooltip, description="pair:N")
    figures = base.transform_filter("datum.figure").mark_text(
        color=alt.expr("datum.ink"),
        fontSize=alt.expr(f"clamp(bandwidth('x') / 2.7, 9, {TYPE_SIZE})"),
        cursor="pointer",
        aria=False,
    )
    figures = figures.encode(text="figure:N", tooltip=tooltip)

    bands = alt.Scale(paddingInner=0.06)
    plain: Spec = {"labelOverlap": False, "ticks": False, "domain": False, "labelPadding": 4, "titlePadding": 6}
    plain["labelLimit"] = 400  # the names are short already, and Vega would cut them alike
    plain["labelFlush"] = False
    # Every name is shown, so the type shrinks with its column or row.
    across = alt.Axis(labelFontSize=alt.expr(f"clamp(bandwidth('x') * 1.1, 7, {TYPE_SIZE})"), **plain)
    down = alt.Axis(labelFontSize=alt.expr(f"clamp(bandwidth('y') * 0.9, 9, {TYPE_SIZE})"), **plain)
    return bare_spec(
        alt.layer(slots, squares.add_params(click("rater", "target")), figures).encode(
            x=alt.X(
                "to:N", sort=alt.EncodingSortField("column", "min"), scale=bands, axis=across, title="… feel about"
            ),
            y=alt.Y("from:N", sort=alt.EncodingSortField("row", "min"), scale=bands, axis=down, title="How these …"),
        )
    )
