"""What r looks like when the groups' names are shuffled, beside the real r."""

from functools import cache

import altair as alt
import numpy as np

from ..statistics.permutation import Permutations
from .chart import GREY, INK, ORANGE, Chart, Spec, bare_spec, heading, patched

_BINS = 40


def histogram(permutations: Permutations, caption: str) -> Chart:
    counts, edges = np.histogram(permutations.rs, _BINS, (-1, 1))
    real = float(permutations.rs[0])
    rows = [
        {"low": float(low), "high": float(high), "orders": int(count), "real": real, "label": f"real r = {real:z.2f}"}
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    ]
    title = heading(f"r under {len(permutations.rs):,} shuffles of the names", caption)
    described = (
        f"Histogram of r under shuffled names. {permutations.as_strong:,} are as strong as the real {real:z.2f}."
    )
    return Chart(rows, patched(_spec(), {"title": title}), described)


@cache
def _spec() -> Spec:
    base = alt.Chart()
    bars = base.mark_bar(color=GREY).encode(
        x=alt.X("low:Q", bin="binned", title="r (−1 to +1)", axis=alt.Axis(values=[-1, -0.5, 0, 0.5, 1], format=".1f")),
        x2="high:Q",
        y=alt.Y("orders:Q", title="Number of shuffles"),
        tooltip=[alt.Tooltip("low:Q", title="r from", format=".2f"), alt.Tooltip("orders:Q", title="Shuffles")],
    )
    real = base.transform_filter("datum.low == -1").encode(x="real:Q")
    label = real.mark_text(align="left", dx=6, y=8, fontSize=13, color=INK).encode(text="label:N")
    return bare_spec(alt.layer(bars, real.mark_rule(color=ORANGE, strokeWidth=3), label, height=390))
