"""Bars under their names: how far off models are, how closely they agree, and what chance would give."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import altair as alt
import numpy as np

from ..results.listing import Scoreboard
from ..results.published import SAMPLE_TABLES
from ..results.result import Result
from ..results.sentences import figure, format_r
from ..statistics.permutation import Permutations
from ..study.study import Poll
from ..words import count, joined
from .chart import BLUE, GREY, ORANGE, PHONE_CHARACTERS, Chart, Spec, bare_spec, click, heading, patched, short_names

_ROW_HEIGHT, _PADDING = 46, 22  # Streamlit takes its padding out of the height
_READING_CHARACTERS = 45  # in a bold line on a phone
_BINS = 40


class Bar(NamedTuple):
    name: str
    length: float
    reading: str  # written at its end
    colour: str = BLUE
    id: str = ""  # what a click on it opens
    behind: float = 0.0  # the length of a grey bar to hold it against


def bars(rows: Sequence[Bar], subject: str, room: float = 1.35) -> Chart:
    """The axis is `room` times as long as the longest bar, for the words at the bars' ends."""
    names = short_names((row.name for row in rows), PHONE_CHARACTERS)
    table = [
        row._asdict() | {"place": place, "name": names[row.name], "end": float(max(row.length, row.behind))}
        for place, row in enumerate(rows)
    ]
    longest = max((max(row.length, row.behind) for row in rows), default=0) or 1
    axis = max([longest * room, *map(_axis_to_hold, rows)])
    height = _ROW_HEIGHT * len(rows) + _PADDING
    changes = {"height": height, "encoding": {"x": {"scale": {"domain": [0, axis]}}}}
    described = "; ".join(f"{row.name}: {row.reading}" for row in rows)
    return Chart(table, patched(_spec(), changes), f"{subject}. {described}.")


def _axis_to_hold(row: Bar) -> float:
    """A long reading takes most of a phone's width, so its bar must end early."""
    share_left = max(0.2, 1 - len(row.reading) / _READING_CHARACTERS)
    return row.length / share_left


def miss_bar(result: Result, name: str = "", colour: str = BLUE) -> Bar:
    assert result.accuracy and result.poll
    miss = result.accuracy.miss
    reading = joined(figure(miss, result.poll), "(it has probably read the poll)" if result.seems_recalled else "")
    return Bar(name or _name_of(result), miss, reading, colour, result.id)


def guess_bar(miss: float, poll: Poll) -> Bar:
    return Bar("A blind guess", miss, figure(miss, poll), GREY)


def of_misses(results: Sequence[Result], guess_miss: float | None, lit: Result | None = None) -> Chart:
    """The closest comes first. Those of only a few pairs come after the rest, as their figures say less."""
    few = [result for result in results if result.has_few_pairs and not results[0].has_few_pairs]
    rows = [miss_bar(result, colour=ORANGE if result is lit else BLUE) for result in results if result not in few]
    if guess_miss is not None and results[0].poll:
        rows.append(guess_bar(guess_miss, results[0].poll))
    rows.sort(key=lambda row: row.length)
    return bars([*rows, *map(miss_bar, few)], "Points off the poll, typically", room=1.2)


def of_agreement(board: Scoreboard) -> Chart:
    rows = []
    for result in board.highest_r_first:
        r = result.correlation.r or 0
        rows.append(Bar(_name_of(result), max(r, 0.0), f"r = {format_r(r)}", id=result.id))
    return bars(rows, "Agreement with the poll")


def against_guessing(results: Sequence[Result]) -> Chart:
    """Draw one model on many polls. Their scales differ, so each row is drawn against its own guess."""
    helps_first = sorted(
        results, key=lambda result: (not result.accuracy, not (result.accuracy and result.accuracy.helps))
    )
    return bars([_against_a_guess(result) for result in helps_first], "Points off", room=2.3)


def _against_a_guess(result: Result) -> Bar:
    accuracy, poll, study = result.accuracy, result.poll, result.study
    if not accuracy or not poll or not accuracy.guess_miss:
        return Bar(study.title, 0.0, "too few groups to tell", id=study.id)
    low, high = poll.ends
    name = f"{study.title} ({low:g} to {high:g})".replace("(-", "(−")
    reading = f"{figure(accuracy.miss, poll)} off; a guess, {figure(accuracy.guess_miss, poll)}"
    return Bar(
        f"{name}: better" if accuracy.helps else name,
        accuracy.miss / accuracy.guess_miss,
        reading,
        id=study.id,
        behind=1.0,
    )


def _name_of(result: Result) -> str:
    """A result that covers part of its poll says so, since its figure is of other pairs than its neighbours'."""
    name = result.name if result.origin == "recorded" or result.model == SAMPLE_TABLES else result.label
    if result.origin != "pasted" and not result.printed and not result.caveat:
        name += f", {result.asking.removeprefix('written answers, ')}"
    if result.run and result.correlation.pairs < len(result.polled):
        name += f", {count(result.correlation.pairs, 'pair')}"
    return name


@cache
def _spec() -> Spec:
    base, pointer = alt.Chart(), alt.expr("datum.id ? 'pointer' : 'default'")
    look: Spec = {"aria": False, "cursor": pointer}
    whole_rows = base.mark_rect(color="transparent", cursor=pointer).encode(
        x=alt.value(0), x2=alt.value("width"), description="name:N", tooltip=alt.Tooltip("name:N", title=" ")
    )
    behind = base.mark_rule(strokeWidth=20, yOffset=10, color=GREY, opacity=0.45, **look)
    thickness = alt.expr("datum.behind ? 11 : 20")
    front = base.mark_rule(strokeWidth=thickness, yOffset=10, color=alt.expr("datum.colour"), **look)
    layers = alt.layer(
        whole_rows.add_params(click("id")),
        behind.encode(x="behind:Q", x2=alt.datum(0)),
        front.encode(x="length:Q", x2=alt.datum(0)),
        base.mark_text(align="left", dy=-11, fontSize=15, **look).encode(x=alt.datum(0), text="name:N"),
        base.mark_text(align="left", dx=6, dy=11, fontSize=15, fontWeight="bold", **look).encode(text="reading:N"),
    )
    across = alt.X("end:Q", axis=None, scale=alt.Scale(nice=False))
    return bare_spec(layers.encode(x=across, y=alt.Y("place:O", axis=None)))


def of_shuffles(permutations: Permutations) -> Chart:
    counts, edges = np.histogram(permutations.rs, _BINS, (-1, 1))
    real = float(permutations.rs[0])
    rows = [
        {"low": float(low), "high": float(high), "orders": int(count), "real": real, "label": f"real r = {real:z.2f}"}
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    ]
    title = heading(f"r under {len(permutations.rs):,} shuffles of the names")
    described = (
        f"Histogram of r under shuffled names. {permutations.as_strong:,} are as strong as the real {real:z.2f}."
    )
    return Chart(rows, patched(_histogram_spec(), {"title": title}), described)


@cache
def _histogram_spec() -> Spec:
    base = alt.Chart()
    bars = base.mark_bar(color=GREY).encode(
        x=alt.X("low:Q", bin="binned", title="r (−1 to +1)", axis=alt.Axis(values=[-1, -0.5, 0, 0.5, 1], format=".1f")),
        x2="high:Q",
        y=alt.Y("orders:Q", title="Number of shuffles"),
        tooltip=[alt.Tooltip("low:Q", title="r from", format=".2f"), alt.Tooltip("orders:Q", title="Shuffles")],
    )
    real = base.transform_filter("datum.low == -1").encode(x="real:Q")
    label = real.mark_text(align="left", dx=6, y=8).encode(text="label:N")
    return bare_spec(alt.layer(bars, real.mark_rule(color=ORANGE, strokeWidth=3), label, height=390))
