"""One dot for each pair: a model's score against the poll, or against another model's."""

from collections.abc import Mapping
from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..pairs import Pair
from ..results import notes
from ..results.comparing.comparison import Comparison
from ..results.headlines import headline
from ..results.result import Result
from ..statistics.correlation import PairValues, Vector, matched, pearson
from ..study.study import Study
from ..words import arrow, count, isolated
from .chart import BLUE, INK, ORANGE, Chart, Spec, bare_spec, click, heading, padded_range, patched
from .labels import group_labels, short_names

_DOT_AREAS = {60: 280, 300: 110}  # in square pixels, for up to this many dots
_SMALLEST_DOT_AREA = 45
_FINGERTIP_AREA = 1_600
_AXIS_CHARACTERS = 36
_HEIGHT = 440
# A table with no row has no columns either, which Vega can't draw.
_NO_DOT: Spec = {
    **dict.fromkeys(("rater", "target", "pair", "detail", "label", "side"), ""),
    **dict.fromkeys(("x", "y", "fit", "size", "lift"), np.nan),
}


@lru_cache(maxsize=32)
def against_poll(result: Result, title: str = "Each dot: one group about another") -> Chart:
    poll = result.poll
    assert poll, "a study without a poll has no scatter"
    # The poll's axis is fixed from the start, so that it holds still while dots arrive.
    planned = [poll.values[pair] for pair in result.pairs if pair in poll.values]
    scores = {pair: score for pair, score in result.scores.items() if pair in poll.values}
    changes = {
        "title": heading(title, result.caption, f"{notes.NOT_A_SURVEY}.", f"Poll: {poll.title}"),
        "encoding": {
            "x": _axis(f"Poll ({poll.unit})", planned),
            "y": _axis(result.scale.title, list(scores.values())),
        },
    }
    details = {
        pair: f"model {score:+.2f}, poll {poll.values[pair]:g}; {result.tally(pair)} answers"
        for pair, score in scores.items()
    }
    for pair in scores.keys() & poll.counts.keys():
        details[pair] += f", {count(poll.counts[pair], 'respondent')}"
    rows = _dots(result.study, poll.values, scores, details, len(planned))
    described = f"Scatter plot of {result.label} against {poll.title}. {headline(result)}"
    return Chart(rows, patched(_spec(), changes), described)


def between(comparison: Comparison) -> Chart:
    across, up = comparison.first_scores, comparison.second_scores
    first_name, second_name = comparison.first_name, comparison.second_name
    short = short_names([first_name, second_name], _AXIS_CHARACTERS)
    changes = {
        "height": _HEIGHT + 50,  # its heading is longer
        "title": heading(
            "Each dot: one group about another",
            f"Across: {comparison.first.caption}",
            f"Up: {comparison.second.caption}",
            f"{notes.NOT_A_SURVEY}.",
        ),
        "encoding": {
            "x": _axis(f"Score: {short[first_name]}", list(across.values())),
            "y": _axis(f"Score: {short[second_name]}", list(up.values())),
        },
    }
    first, second = isolated(first_name), isolated(second_name)
    details = {pair: f"{first} {across[pair]:+.2f}, {second} {up[pair]:+.2f}" for pair in across}
    rows = _dots(comparison.first.study, across, up, details, len(across))
    return Chart(rows, patched(_spec(), changes), f"Scatter plot of {first_name} against {second_name}.")


def _axis(title: str, values: list[float]) -> Spec:
    return {"axis": {"title": title}, "scale": {"domain": list(padded_range(values))}}


def _dots(study: Study, across: PairValues, up: PairValues, details: Mapping[Pair, str], expected: int) -> list[Spec]:
    pairs, x, y = matched(across, up)
    if not pairs:
        return [_NO_DOT]
    fit: Vector = np.full(len(x), np.nan)
    lifts = {}  # of the labels: above the highest dot and below the lowest, they cover no other
    if pearson(x, y) is not None:
        fit[:] = np.polyval(np.polyfit(x, y, 1), x)
        lifts = {pairs[y.argmax()]: -17, pairs[y.argmin()]: 18}
    labels, middle, size = group_labels(study), (x.min() + x.max()) / 2, _dot_area(expected)
    return [
        {
            **pair._asdict(),
            "pair": study.describe(pair),
            "detail": details[pair],
            "x": float(x[at]),
            "y": float(y[at]),
            "fit": float(fit[at]),
            "size": size,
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
    tooltip = [alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title="Scores")]
    # Unseen and beneath the dots, so that a tap beside a dot counts, and a tap on one goes to that one.
    surrounds = base.mark_circle(size=_FINGERTIP_AREA, color="transparent", cursor="pointer", aria=False)
    dots = base.mark_circle(
        size=alt.expr("datum.size"),
        opacity=alt.expr(f"datum.size > {_SMALLEST_DOT_AREA} ? 0.75 : 0.5"),
        color=BLUE,
        stroke=INK,
        cursor="pointer",
    ).encode(
        strokeWidth=alt.when(picked).then(alt.value(2)).otherwise(alt.value(0)), tooltip=tooltip, description="pair:N"
    )
    line = base.mark_line(color=ORANGE, strokeWidth=3, aria=False).encode(y="fit:Q")
    labels = base.transform_filter("datum.label").mark_text(
        align=alt.expr("datum.side"), dy=alt.expr("datum.lift"), fontSize=12, color=INK, aria=False
    )
    layers = alt.layer(
        surrounds.encode(tooltip=tooltip), line, labels.encode(text="label:N"), dots.add_params(picked), height=_HEIGHT
    )
    return bare_spec(
        layers.encode(
            x=alt.X("x:Q", scale=alt.Scale(zero=False, nice=False, padding=22), axis=_ticks(6)),
            y=alt.Y("y:Q", scale=alt.Scale(zero=False, nice=False, padding=28), axis=_ticks(5)),
        )
    )


def _ticks(count: int) -> alt.Axis:
    return alt.Axis(tickCount=count, format=".6~g")
