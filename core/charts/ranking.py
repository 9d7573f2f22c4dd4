"""The largest gaps between a model and a poll, as bars under their names."""

from collections.abc import Mapping
from functools import cache, lru_cache

import altair as alt

from ..results.checks.gaps import Gap, Gaps
from ..results.result import Result
from ..words import isolated
from .chart import BLUE, INK, ORANGE, Chart, Spec, bare_spec, click, heading, patched, with_layer_patched
from .labels import group_labels

_MOST_BARS = 6
_BAR_LAYER = 1
_ROOM_FOR_WORDS = 3.2  # the axis is this many times as long as the longest bar


@lru_cache(maxsize=32)
def of_gaps(result: Result, gaps: Gaps) -> dict[str, Chart]:
    """A chart for each ranking, by its title. They share one scale."""
    longest = abs(gaps.pairs[0].size) or 1
    return {title: _ranking(result, title, ranked[:_MOST_BARS], longest) for title, ranked in gaps.rankings.items()}


def _ranking(result: Result, title: str, gaps: list[Gap], longest: float) -> Chart:
    labels = group_labels(result.study)
    rows = [
        {
            "place": place,
            "rater": gap.rater,
            "target": gap.target,
            "label": _label(gap, labels),
            "length": abs(gap.size),
            "colour": ORANGE if gap.size > 0 else BLUE,
            "reading": gap.reading,
            "described": f"{gap.name}: {gap.reading}",
        }
        for place, gap in enumerate(gaps)
    ]
    changes = {"title": heading(title, result.caption), "height": 90 + 42 * len(rows)}
    scale = {"encoding": {"x": {"scale": {"domain": [0, longest * _ROOM_FOR_WORDS]}}}}
    spec = with_layer_patched(patched(_spec(), changes), _BAR_LAYER, scale)
    described = "; ".join(str(row["described"]) for row in rows)
    return Chart(rows, spec, f"{title}. {described}.")


def _label(gap: Gap, labels: Mapping[str, str]) -> str:
    return " → ".join(isolated(labels[code]) for code in (gap.rater, gap.target) if code)


@cache
def _spec() -> Spec:
    base = alt.Chart().encode(tooltip="described:N")
    length = alt.X("length:Q", axis=None)
    words: Spec = {"align": "left", "color": INK, "aria": False, "cursor": "pointer"}
    whole_rows = base.mark_rect(color="transparent", cursor="pointer").encode(description="described:N")
    bars = base.mark_rule(strokeWidth=10, yOffset=8, color=alt.expr("datum.colour"), aria=False).encode(
        x=length, x2=alt.datum(0)
    )
    names = base.mark_text(x=0, dy=-8, fontSize=14, fontWeight="bold", **words).encode(text="label:N")
    readings = base.mark_text(dx=6, dy=9, fontSize=12, **words).encode(x=length, text="reading:N")
    layers = alt.layer(whole_rows.add_params(click("rater", "target")), bars, names, readings)
    return bare_spec(layers.encode(y=alt.Y("place:O", axis=None)))
