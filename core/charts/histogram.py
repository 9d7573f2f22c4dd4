"""How often each rating was given, with what lies outside the scale set apart."""

from collections import Counter
from functools import cache

import altair as alt

from ..words import count
from .chart import BLUE, ORANGE, Chart, Spec, bare_spec, heading, patched

_MOST_BARS = 21
_STEPS = 10


def of_ratings(ratings: Counter[float], scale: tuple[float, float]) -> Chart:
    low, high = scale
    below = _bars(Counter({value: times for value, times in ratings.items() if value < low}))
    inside = _bars(Counter({value: times for value, times in ratings.items() if low <= value <= high}))
    above = _bars(Counter({value: times for value, times in ratings.items() if value > high and value >= low}))
    rows = [
        {"rating": label, "times": times, "colour": colour}
        for bars, colour in ((below, ORANGE), (inside, BLUE), (above, ORANGE))
        for label, times in bars.items()
    ]
    outside = below.total() + above.total()
    title = f"{count(inside.total(), 'rating')} from {low:g} to {high:g}"
    subtitles = [f"Orange: {outside:,} outside the scale, taken as no answer."] if outside else []
    spec = patched(_spec(), {"title": heading(title, *subtitles), "height": 190})
    return Chart(rows, spec, " ".join([f"Histogram of {title}.", *subtitles]))


def _bars(ratings: Counter[float]) -> Counter[str]:
    """A bar for each number, or for each tenth of their range."""
    values = sorted(ratings)
    bars: Counter[str] = Counter()
    for value in values:
        label = f"{value:g}"
        if len(values) > _MOST_BARS:
            step = (values[-1] - values[0]) / _STEPS
            label = f"{values[0] + step * min((value - values[0]) // step, _STEPS - 1):.3g}+"
        bars[label] += ratings[value]
    return bars


@cache
def _spec() -> Spec:
    bars = alt.Chart().mark_bar()
    return bare_spec(
        alt.layer(bars).encode(
            x=alt.X("rating:N", sort=None, axis=alt.Axis(title=None, labelAngle=0, labelOverlap="greedy")),
            y=alt.Y("times:Q", axis=alt.Axis(title=None, tickCount=3, tickMinStep=1, format="~s")),
            color=alt.Color("colour:N", scale=None),
            tooltip=[alt.Tooltip("rating:N", title="Rating"), alt.Tooltip("times:Q", title="Times given")],
        )
    )
