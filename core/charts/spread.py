"""One pair's answers: each score as a dot, a row for each template."""

from functools import cache, lru_cache

import altair as alt
import numpy as np

from ..measures.measure import describe_template
from ..results import notes
from ..results.result import Result
from ..words import count
from .chart import BLUE, ORANGE, Chart, Spec, bare_spec, heading, patched, with_layer_patched

_DOT_LAYER = 1


@lru_cache(maxsize=32)
def by_template(result: Result) -> Chart:
    assert result.run, "a published table has no answers"
    [pair], asked = result.pairs, result.run.plan.wording
    labels = {template.id: describe_template(template) for template in asked.values()}
    mean = result.scores.get(pair, np.nan)
    scored = [(row.question.template, row.score) for row in result.rows if row.counted]
    # A blank for each template keeps its row on the axis before any answer arrives.
    blanks = [(template, np.nan) for template in labels]
    rows = [{"template": labels[template], "score": score, "mean": mean} for template, score in scored + blanks]
    rater, target = (result.study.by_code[code].name for code in pair)
    scores = [score for _, score in scored if score is not None]
    domain = result.scale.bounds or (min([-1, *scores]), max([1, *scores]))
    changes = {
        "title": heading(
            "Dots are answers; the line is their mean",
            f"A: {rater}. B: {target}.",
            f"{result.caption} {notes.NOT_A_SURVEY}.",
        ),
        "height": 150 + 30 * len(labels),
        "encoding": {"x": {"axis": {"title": result.scale.title}, "scale": {"domain": list(domain)}}},
    }
    order = {"encoding": {"y": {"scale": {"domain": list(labels.values())}}}}
    described = f"Dot plot of {count(len(scored), 'score')} by question, for {result.study.describe(pair)}."
    return Chart(rows, with_layer_patched(patched(_spec(), changes), _DOT_LAYER, order), described)


@cache
def _spec() -> Spec:
    base = alt.Chart()
    mean = base.mark_rule(color=ORANGE, strokeWidth=3, aria=False).encode(x="mean(mean):Q")
    dots = base.mark_circle(size=150, color=BLUE, opacity=0.7).encode(
        y=alt.Y(
            "template:N", axis=alt.Axis(title=None, labelLimit=alt.expr("containerSize()[0] * 0.45 || 260"), grid=True)
        ),
        tooltip=[alt.Tooltip("template:N", title="Question"), alt.Tooltip("score:Q", title="Score", format="+.2f")],
    )
    scale = alt.Scale(padding=10, nice=False)
    return bare_spec(alt.layer(mean, dots).encode(x=alt.X("score:Q", scale=scale, axis=alt.Axis(tickCount=5))))
