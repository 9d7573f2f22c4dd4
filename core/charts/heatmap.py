"""A table of pairs in colour, raters down the side and targets across, as in the paper's Figures 4 to 6."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..analysis import notes
from ..analysis.correlation import PairValues
from ..analysis.result import Result
from ..study.study import Pair, Poll, Study
from .chart import GREY, Chart, Spec, bare_spec, click, heading, patched

MOST_GROUPS_WITH_FIGURES = 12


@lru_cache(maxsize=32)
def of_model(result: Result) -> Chart:
    def detail(pair: Pair) -> str:
        return f"{result.scores[pair]:+.2f} ({result.tally(pair)} answers)"

    title = heading("The model: mean score, −1 to +1", result.caption, f"{notes.NOT_A_SURVEY}.")
    return _heatmap(result.study, result.pairs, result.scores, title, "z.2f", detail)


@lru_cache(maxsize=32)
def of_poll(study: Study, pairs: tuple[Pair, ...], poll: Poll) -> Chart:
    values = {pair: poll.values[pair] for pair in pairs if pair in poll.values}
    style = "z.0f" if max(map(abs, values.values()), default=0) > 10 else "z.2f"
    title = heading(f"The poll: {poll.unit}", poll.title, "A survey, not model output.")
    return _heatmap(study, pairs, values, title, style, lambda pair: f"{values[pair]:g}")


def _heatmap(
    study: Study, pairs: Sequence[Pair], values: PairValues, title: Spec, style: str, detail: Callable[[Pair], str]
) -> Chart:
    order = {group.code: at for at, group in enumerate(study.groups)}
    raters, targets = (set(codes) for codes in zip(*pairs, strict=True))
    roomy = len(targets) <= MOST_GROUPS_WITH_FIGURES
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    rows = [
        {
            **pair._asdict(),
            "from": study.by_code[pair.rater].name,
            "to": study.by_code[pair.target].name,
            "row": order[pair.rater],
            "column": order[pair.target],
            "pair": study.describe(pair),
            "value": values.get(pair, np.nan),
            "figure": format(values[pair], style) if roomy and pair in values else "",
            "bright": low < high and values.get(pair, low) > low + 0.6 * (high - low),
            "detail": detail(pair) if pair in values else "none",
        }
        for pair in pairs
    ]
    labels = {"labelFontSize": 13 if roomy else 11, "labelLimit": 130}
    changes = {
        "title": title,
        "height": 250 + len(raters) * (32 if roomy else 16),
        "encoding": {"x": {"axis": labels | {"labelAngle": -40 if roomy else -90}}, "y": {"axis": labels}},
    }
    described = f"Heatmap. {' '.join(title['text'])}. {' '.join(title['subtitle'])}"
    if values:
        highest, lowest = (study.describe(pick(values, key=values.__getitem__)) for pick in (max, min))
        described += f" Highest: {highest}. Lowest: {lowest}."
    return Chart(rows, patched(_spec(), changes), described)


@cache
def _spec() -> Spec:
    base = alt.Chart()
    slots = base.mark_rect(color=GREY, opacity=0.15, aria=False)
    legend = alt.Legend(title=None, orient="bottom", gradientLength=160, gradientThickness=8, offset=6, tickCount=3)
    cells = base.transform_filter("isValid(datum.value) && isFinite(datum.value)").mark_rect(cursor="pointer")
    cells = cells.encode(
        color=alt.Color("value:Q", scale=alt.Scale(scheme="viridis"), legend=legend),
        tooltip=[alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("detail:N", title="Value")],
        description="pair:N",
    )
    ink, size = alt.expr("datum.bright ? 'black' : 'white'"), alt.expr("clamp(bandwidth('x') / 2.7, 7, 14)")
    figures = base.mark_text(color=ink, fontSize=size, aria=False, cursor="pointer").encode(
        text="figure:N", tooltip=cells.encoding.tooltip
    )
    bands = alt.Scale(paddingInner=0.06)
    axis = {"labelOverlap": False, "ticks": False, "domain": False, "labelPadding": 4, "titlePadding": 6}
    return bare_spec(
        alt.layer(slots, cells.add_params(click("rater", "target")), figures).encode(
            x=alt.X("to:N", sort=alt.EncodingSortField("column", "min"), scale=bands, axis=axis, title="… about"),
            y=alt.Y("from:N", sort=alt.EncodingSortField("row", "min"), scale=bands, axis=axis, title="Feelings of …"),
        )
    )
