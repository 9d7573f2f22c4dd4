"""One point for each pair: a model's score against the poll, or against another model's."""

from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..analysis import notes
from ..analysis.comparison import shared_scores
from ..analysis.correlation import PairValues, Vector, correlate, matched, pearson
from ..analysis.figures import format_r
from ..analysis.headlines import headline
from ..analysis.result import Result
from ..study.study import Study
from ..words import count
from .chart import BLUE, INK, ORANGE, Chart, Spec, bare_spec, click, heading, patched

_MOST_GROUPS_WITH_BIG_DOTS = 10


@lru_cache(maxsize=32)
def against_poll(result: Result, title: str = "A dot is a pair (A → B: how A feel about B)") -> Chart:
    poll = result.poll
    assert poll, "a study without a poll has no scatter"
    planned = [poll.values[pair] for pair in result.pairs if pair in poll.values] or [0]
    changes = {
        "title": heading(title, result.caption, f"{notes.NOT_A_SURVEY}.", f"Poll: {poll.title}"),
        "encoding": {
            # The axis is fixed from the start, so that it holds still while points arrive.
            "x": {"axis": {"title": f"Poll ({poll.unit})"}, "scale": {"domain": [min(planned), max(planned)]}},
            "y": {"axis": {"title": result.measure.score_title}},
        },
    }
    rows = _points(result.study, poll.values, result.scores)
    for row, pair in zip(rows, matched(poll.values, result.scores)[0], strict=True):
        row["detail"] = f"model {row['y']:+.2f}, poll {row['x']:g}; {result.tally(pair)} answers"
    alt_text = f"Scatter plot of {result.label} against {poll.title}. {headline(result)}"
    return Chart(rows or [_NO_POINT], patched(_spec(), changes), alt_text)


def between_models(first: Result, second: Result) -> Chart:
    ours, theirs = shared_scores(first, second)
    agreement = f"r = {format_r(correlate(ours, theirs).r)} over {count(len(ours), 'shared pair')}"
    changes = {
        "title": heading(f"Across: {first.label}", f"Up: {second.label}", f"{notes.NOT_A_SURVEY}."),
        "encoding": {
            "x": {"axis": {"title": "First model's score (−1 to +1)"}},
            "y": {"axis": {"title": "Second model's score (−1 to +1)"}},
        },
    }
    rows = [row | {"detail": f"{row['x']:+.2f} and {row['y']:+.2f}"} for row in _points(first.study, ours, theirs)]
    return Chart(rows or [_NO_POINT], patched(_spec(), changes), f"Scatter plot of two models' scores: {agreement}.")


_NO_POINT = {"rater": "", "target": "", "pair": "", "detail": "", "label": "", "side": ""} | dict.fromkeys(
    ("x", "y", "fit", "size"), np.nan
)


def _points(study: Study, across: PairValues, up: PairValues) -> list[dict[str, object]]:
    pairs, x, y = matched(across, up)
    fit: Vector = np.full(len(x), np.nan)
    if pearson(x, y) is not None:
        fit[:] = np.polyval(np.polyfit(x, y, 1), x)
    labelled = _worth_naming(x, y, fit)
    return [
        {
            **pair._asdict(),
            "pair": study.describe(pair),
            "x": float(x[at]),
            "y": float(y[at]),
            "fit": float(fit[at]),
            "size": 40 if len(study.groups) > _MOST_GROUPS_WITH_BIG_DOTS else 150,
            "label": study.describe(pair)[:48] if at in labelled else "",
            "side": "right" if x[at] > (x.min() + x.max()) / 2 else "left",
        }
        for at, pair in enumerate(pairs)
    ]


def _worth_naming(x: Vector, y: Vector, fit: Vector) -> set[int]:
    """The highest and lowest points: a label above or below them covers no other."""
    return set() if np.isnan(fit).all() else {int(y.argmax()), int(y.argmin())}


@cache
def _spec() -> Spec:
    base, picked = alt.Chart(), click("rater", "target")
    line = base.mark_line(color=ORANGE, strokeWidth=3, aria=False).encode(y="fit:Q")
    points = base.mark_circle(
        size=alt.expr("datum.size"), color=BLUE, opacity=0.8, stroke=INK, cursor="pointer"
    ).encode(
        strokeWidth=alt.when(picked).then(alt.value(2)).otherwise(alt.value(0)),
        tooltip=[alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title="Scores")],
        description="pair:N",
    )
    side, lift = alt.expr("datum.side"), alt.expr("datum.y > datum.fit ? -14 : 15")
    labels = base.mark_text(align=side, dy=lift, fontSize=12, color=INK, aria=False).encode(text="label:N")
    return bare_spec(
        alt.layer(line, labels, points.add_params(picked), height=420).encode(
            x=alt.X("x:Q", scale=alt.Scale(zero=False, nice=False, padding=16), axis=alt.Axis(tickCount=6)),
            y=alt.Y("y:Q", scale=alt.Scale(zero=False, nice=False, padding=26), axis=alt.Axis(tickCount=5)),
        )
    )
