"""A table of pairs in colour, raters down the side and targets across, as in the paper's Figures 4 to 6."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..pairs import Pair
from ..results import misses
from ..results.checks.gaps import Gaps
from ..results.comparing.comparison import Comparison
from ..results.result import Result
from ..statistics.correlation import PairValues
from ..study.study import Poll, Study
from ..words import count
from .chart import GREY, Chart, Spec, bare_spec, click, heading, padded_range, patched, with_layer_patched
from .labels import group_labels

_MOST_COLUMNS_WITH_FIGURES = 12
_MOST_ROOMY_ROWS = 12
_COLUMN_WIDTH = 14  # the least that takes a label
_WIDEST_CONTRAST = 3  # standard deviations; fixed, so that a colour means the same in every comparison
_COLOURED_LAYER = 1


@dataclass(frozen=True)
class _Colours:
    scheme: str
    low: float
    high: float
    dark_ends: bool = False  # or else it runs from dark to bright

    def ink_on(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low)
        is_bright = 0.17 < share < 0.85 if self.dark_ends else share > 0.6
        return "black" if is_bright else "white"


_CONTRAST_COLOURS = _Colours("blueorange", -_WIDEST_CONTRAST, _WIDEST_CONTRAST, dark_ends=True)


def least_width(pairs: Sequence[Pair]) -> int:
    """The pixels that a heatmap needs to be read."""
    return max(340, 120 + _plot_width(pairs))


def _plot_width(pairs: Sequence[Pair]) -> int:
    return _COLUMN_WIDTH * len({pair.target for pair in pairs})


@lru_cache(maxsize=32)
def of_model(result: Result) -> Chart:
    details = {pair: f"{score:+.2f} ({result.tally(pair)} answers)" for pair, score in result.scores.items()}
    bounds = result.scale.bounds
    span = f", {bounds[0]:+g} to {bounds[1]:+g}".replace("-", "−") if bounds else ""
    title = heading(f"The model: mean score{span}", result.caption)
    return _heatmap(result.study, result.pairs, result.scores, details, title, "z.2f" if bounds else "z.1f")


@lru_cache(maxsize=32)
def of_poll(study: Study, pairs: tuple[Pair, ...], poll: Poll) -> Chart:
    values = {pair: poll.values[pair] for pair in pairs if pair in poll.values}
    details = {pair: f"{value:g}" for pair, value in values.items()}
    for pair in values.keys() & poll.counts.keys():
        details[pair] += f" ({count(poll.counts[pair], 'respondent')})"
    style = "z.0f" if max(map(abs, values.values()), default=0) > 10 else "z.2f"
    title = heading(f"The poll: {poll.unit}", f"A survey: {poll.title}")
    return _heatmap(study, pairs, values, details, title, style)


@lru_cache(maxsize=32)
def of_gaps(result: Result, gaps: Gaps) -> Chart:
    details = {Pair(gap.rater, gap.target): gap.reading for gap in gaps.pairs}
    title = heading("The miss: orange too warm, blue too cold", result.caption)
    assert result.poll, "only a result with a poll has gaps"
    widest = abs(gaps.pairs[0].size) or 1
    colours, style = _Colours("blueorange", -widest, widest, dark_ends=True), f"+z.{misses.decimals(result.poll)}f"
    return _heatmap(result.study, result.pairs, gaps.by_pair, details, title, style, colours)


def of_contrasts(comparison: Comparison) -> Chart:
    values = {contrast.pair: contrast.gap for contrast in comparison.contrasts}
    details = {contrast.pair: comparison.describe(contrast) for contrast in comparison.contrasts}
    title = heading(
        "Where their places differ",
        f"Orange: placed higher by {comparison.first_name}.",
        f"Blue: placed higher by {comparison.second_name}.",
        f"{comparison.measures}.",
    )
    return _heatmap(comparison.first.study, list(comparison.twins), values, details, title, "+z.1f", _CONTRAST_COLOURS)


def _heatmap(
    study: Study,
    pairs: Sequence[Pair],
    values: PairValues,
    details: Mapping[Pair, str],
    title: Spec,
    style: str,
    colours: _Colours | None = None,
) -> Chart:
    colours = colours or _Colours("viridis", *padded_range(values.values()))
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
            "detail": details.get(pair, "none"),
        }
        for pair in pairs
    ]

    raters = len({pair.rater for pair in pairs})
    row_height = 32 if has_figures and raters <= _MOST_ROOMY_ROWS else 17
    changes = {
        "title": title,
        "height": 250 + raters * row_height,
        "usermeta": {"least_width": _plot_width(pairs)},
        "encoding": {"x": {"axis": {"labelAngle": -45 if has_figures else -90}}},
    }
    colouring: Spec = {"scale": {"scheme": colours.scheme, "domain": [colours.low, colours.high], "clamp": True}}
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
    tooltip = [alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title="Value")]
    legend = alt.Legend(
        title=None, orient="bottom", gradientLength=160, gradientThickness=8, offset=6, tickCount=3, format=".3~r"
    )
    slots = base.mark_rect(color=GREY, opacity=0.15, aria=False)
    squares = base.transform_filter("isValid(datum.value) && isFinite(datum.value)").mark_rect(cursor="pointer")
    squares = squares.encode(color=alt.Color("value:Q", legend=legend), tooltip=tooltip, description="pair:N")
    figures = base.transform_filter("datum.figure").mark_text(
        color=alt.expr("datum.ink"), fontSize=alt.expr("clamp(bandwidth('x') / 2.7, 7, 13)"), aria=False
    )
    figures = figures.encode(text="figure:N", tooltip=tooltip)

    bands = alt.Scale(paddingInner=0.06)
    plain: Spec = {"labelOverlap": False, "ticks": False, "domain": False, "labelPadding": 4, "titlePadding": 6}
    plain["labelLimit"] = 400  # the names are short already, and Vega would cut them alike
    plain["labelFlush"] = False
    # Every name is shown, so the type shrinks with its column or row.
    across = alt.Axis(labelFontSize=alt.expr("clamp(bandwidth('x') * 1.1, 7, 13)"), **plain)
    down = alt.Axis(labelFontSize=alt.expr("clamp(bandwidth('y') * 0.75, 9, 13)"), **plain)
    return bare_spec(
        alt.layer(slots, squares.add_params(click("rater", "target")), figures).encode(
            x=alt.X("to:N", sort=alt.EncodingSortField("column", "min"), scale=bands, axis=across, title="… about"),
            y=alt.Y("from:N", sort=alt.EncodingSortField("row", "min"), scale=bands, axis=down, title="Feelings of …"),
        )
    )
