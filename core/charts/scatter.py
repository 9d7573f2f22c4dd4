"""One dot for each pair: a model's score against the poll, or against another model's."""

from collections.abc import Mapping
from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..pairs import Pair
from ..results.comparison import Comparison
from ..results.result import Result
from ..results.sentences import agreement, headline, poll_tooltip
from ..statistics.correlation import PairValues, Vector, matched, pearson
from ..study.study import Study
from ..words import arrow
from .chart import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Chart,
    Spec,
    bare_spec,
    click,
    group_labels,
    heading,
    padded_range,
    patched,
    short_names,
)

_DOT_AREAS = {60: 220, 300: 110}  # in square pixels, for up to this many dots
_SMALLEST_DOT_AREA = 45
_LIT_AREA = 380
_FINGERTIP_AREA = 1_600
_AXIS_CHARACTERS = 36
_HEIGHT = 380
# A table with no row has no columns either, which Vega can't draw.
_NO_DOT: Spec = {
    **dict.fromkeys(("rater", "target", "pair", "detail", "label", "side"), ""),
    **dict.fromkeys(("x", "y", "fit", "size", "lift"), np.nan),
    "lit": False,
}


@lru_cache(maxsize=32)
def against_poll(result: Result, title: str = "", lit: Pair | None = None) -> Chart:
    """A model's own numbers get the line on which they would equal the poll, and other scores the best fit."""
    poll = result.poll
    assert poll, "a study without a poll has no scatter"
    # The poll's axis is fixed from the start, so that it holds still while dots arrive.
    across = [poll.values[pair] for pair in result.pairs if pair in poll.values]
    scores = {pair: score for pair, score in result.scores.items() if pair in poll.values}
    details = {pair: poll_tooltip(poll, pair) for pair in scores}
    rows, up = _dots(result.study, poll.values, scores, details, len(across), lit), list(scores.values())
    if result.measure.gives_figures:
        rows = [row | {"fit": row["x"]} for row in rows]
        across = up = across + up
    changes: Spec = {"encoding": {"x": _axis(f"Real poll: {poll.unit}", across), "y": _axis(result.scale.title, up)}}
    if title:
        changes |= {"title": heading(title), "height": _HEIGHT + 30}
    described = f"Scatter plot of {result.label} against {poll.title}. {headline(result)} {agreement(result)}"
    return Chart(rows, patched(_spec(), changes), described)


def between(comparison: Comparison) -> Chart:
    across, up = (side.scores for side in comparison.on_shared_pairs)
    first, second = comparison.first_name, comparison.second_name
    short = short_names([first, second], _AXIS_CHARACTERS)
    axes = {
        "x": _axis(f"Warmer, by {short[first]}", list(across.values())),
        "y": _axis(f"Warmer, by {short[second]}", list(up.values())),
    }
    rows = _dots(comparison.first.study, across, up, dict.fromkeys(across, "Click to read both"), len(across))
    return Chart(rows, patched(_spec(), {"encoding": axes}), f"Scatter plot of {first} against {second}.")


def _axis(title: str, values: list[float]) -> Spec:
    return {"axis": {"title": title}, "scale": {"domain": list(padded_range(values))}}


def _dots(
    study: Study,
    across: PairValues,
    up: PairValues,
    details: Mapping[Pair, str],
    expected: int,
    lit: Pair | None = None,
) -> list[Spec]:
    pairs, x, y = matched(across, up)
    if not pairs:
        return [_NO_DOT]
    fit: Vector = np.full(len(x), np.nan)
    lifts = {}  # of the labels: above the highest dot and below the lowest, they cover no other
    if pearson(x, y) is not None:
        fit[:] = np.polyval(np.polyfit(x, y, 1), x)
        lifts = {pairs[y.argmax()]: -17, pairs[y.argmin()]: 18}
    if lit:
        lifts = {lit: -20}
    labels, middle, size = group_labels(study), (x.min() + x.max()) / 2, _dot_area(expected)
    return [
        {
            **pair._asdict(),
            "pair": study.describe(pair),
            "detail": details[pair],
            "x": float(x[at]),
            "y": float(y[at]),
            "fit": float(fit[at]),
            "size": _LIT_AREA if pair == lit else size,
            "lit": pair == lit,
            "label": arrow(labels[pair.rater], labels[pair.target]) if pair in lifts else "",
            "lift": lifts.get(pair, 0),
            "side": "right" if x[at] > middle else "left",
        }
        for at, pair in enumerate(pairs)
    ]


def _dot_area(dots: int) -> int:
    for most, area in _DOT_AREAS.items():
        if dots <= most:
            return area
    return _SMALLEST_DOT_AREA


@cache
def _spec() -> Spec:
    base, picked = alt.Chart(), click("rater", "target")
    tooltip = [alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title=" ")]
    # Unseen and beneath the dots, so that a tap beside a dot counts, and a tap on one goes to that one.
    surrounds = base.mark_circle(size=_FINGERTIP_AREA, color="transparent", cursor="pointer", aria=False)
    dots = base.mark_circle(
        size=alt.expr("datum.size"),
        opacity=alt.expr(f"datum.lit ? 1 : datum.size > {_SMALLEST_DOT_AREA} ? 0.7 : 0.5"),
        color=alt.expr(f"datum.lit ? '{ORANGE}' : '{BLUE}'"),
        stroke=INK,
        cursor="pointer",
    ).encode(
        strokeWidth=alt.when("datum.lit").then(alt.value(2)).otherwise(alt.value(0)),
        order="lit:O",
        tooltip=tooltip,
        description="pair:N",
    )
    line = base.mark_line(color=GREY, strokeWidth=2, aria=False).encode(y="fit:Q")
    labels = base.transform_filter("datum.label").mark_text(
        align=alt.expr("datum.side"), dy=alt.expr("datum.lift"), aria=False
    )
    layers = alt.layer(
        surrounds.encode(tooltip=tooltip), line, dots.add_params(picked), labels.encode(text="label:N"), height=_HEIGHT
    )
    return bare_spec(
        layers.encode(
            x=alt.X("x:Q", scale=alt.Scale(zero=False, nice=False, padding=22), axis=_ticks(6)),
            y=alt.Y("y:Q", scale=alt.Scale(zero=False, nice=False, padding=28), axis=_ticks(5)),
        )
    )


def _ticks(count: int) -> alt.Axis:
    return alt.Axis(tickCount=count, format=".6~g")
