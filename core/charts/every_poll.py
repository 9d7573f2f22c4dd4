"""One model's typical miss on each poll, as a bar beside that of guessing the poll's average."""

from collections.abc import Sequence
from functools import cache

import altair as alt

from ..results.misses import figure
from ..results.result import Result
from .chart import BLUE, GREY, INK, Chart, Spec, bare_spec, click, heading, patched

_ROW_HEIGHT = 37
_AXIS_LENGTH = 2.3  # in guesses' misses, which leaves room for the words
_LEAST_BAR = 0.01


def against_guessing(results: Sequence[Result]) -> Chart:
    """The polls' scales differ, so each row is drawn against its own guess."""
    rows = [_row(result) for result in sorted(results, key=_share_of_guess)]
    notes = [results[0].caption]
    if any(result.wording_chosen_here for result in results):
        notes.append("* The wording was chosen on this poll.")
    title = heading("Points off, typically: model (blue), guess (grey)", *notes, characters=72)
    height = 30 + 17 * len(title["subtitle"]) + _ROW_HEIGHT * len(rows)
    described = "; ".join(f"{row['name']}: {row['reading']}" for row in rows)
    return Chart(rows, patched(_spec(), {"title": title, "height": height}), f"Typical misses. {described}.")


def _share_of_guess(result: Result) -> float:
    accuracy = result.accuracy
    return accuracy.model.miss / accuracy.guess.miss if accuracy and accuracy.guess.miss else float("inf")


def _row(result: Result) -> Spec:
    row = {"study": result.study.id, "name": result.study.title + ("*" if result.wording_chosen_here else "")}
    accuracy, poll = result.accuracy, result.poll
    if not accuracy or not poll:
        return row | {"model": 0.0, "guess": 0.0, "end": 0.0, "opacity": 0.0, "reading": "too few groups"}
    if poll.scale:
        low, high = poll.scale
        row["name"] += f" (±{high:g})" if low == -high else f" ({low:g}–{high:g})"
    reading = f"{figure(accuracy.model.miss, poll)} vs {figure(accuracy.guess.miss, poll)}"
    if not accuracy.helps:
        reading += ", can't tell" if accuracy.is_unclear else ", no better"
    share = max(_LEAST_BAR, _share_of_guess(result))
    opacity = 1.0 if accuracy.helps else 0.5
    return row | {"model": share, "guess": 1.0, "end": max(1.0, share), "opacity": opacity, "reading": reading}


@cache
def _spec() -> Spec:
    base = alt.Chart()
    scale = alt.Scale(domain=[0, _AXIS_LENGTH], nice=False)
    words: Spec = {"align": "left", "color": INK, "aria": False, "cursor": "pointer", "fontSize": 13}
    whole_rows = base.mark_rect(color="transparent", cursor="pointer").encode(description="name:N")
    guesses = base.mark_rule(strokeWidth=13, yOffset=8, color=GREY, opacity=0.4, aria=False)
    models = base.mark_rule(strokeWidth=7, yOffset=8, color=BLUE, opacity=alt.expr("datum.opacity"), aria=False)
    layers = alt.layer(
        whole_rows.add_params(click("study")),
        guesses.encode(x=alt.X("guess:Q", axis=None, scale=scale), x2=alt.datum(0)),
        models.encode(x="model:Q", x2=alt.datum(0)),
        base.mark_text(x=0, dy=-8, fontWeight="bold", **words).encode(text="name:N"),
        base.mark_text(dx=alt.expr("datum.end ? 6 : 0"), dy=9, **words).encode(x="end:Q", text="reading:N"),
    )
    return bare_spec(layers.encode(y=alt.Y("name:N", axis=None, sort=None)))
