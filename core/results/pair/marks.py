"""What is drawn on the ruler: its scale, the pair in both directions, and a few named pairs to judge it by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...pairs import Pair
from ...study.study import Poll, Study
from ...study.typed import reverse
from ...words import isolated
from .. import misses
from .finding import Finding
from .ruler import Place, Ranking
from .sentences import ruler_name, span

Kind = Literal["heading", "model", "poll", "other"]
_LANDMARKS = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Mark:
    """One line of the picture: a label, with a point, a range, or both. A heading has neither."""

    kind: Kind
    label: str
    point: float | None = None
    range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Drawing:
    """Without a `poll`, the scale is one of places: 0 is the model's coldest pair, and 1 its warmest."""

    poll: Poll | None
    scale: tuple[float, float]
    scale_title: str
    marks: tuple[Mark, ...]
    guide: float | None = None  # a line down the picture, to hold the marks against


def drawing(findings: Sequence[Finding]) -> Drawing | None:
    """Of one pair, by one model or several on the same study. None until one of them has placed it."""
    placed = [finding for finding in findings if finding.place]
    if not placed:
        return None
    first = placed[0]
    assert first.ruler
    poll = first.poll if first.poll_place or first.forecast else None
    marks = []
    for direction in (findings, [finding.reversed for finding in findings]):
        if own := _of_direction(direction, poll):
            marks += [Mark("heading", first.asked.study.describe(direction[0].pair)), *own]
    marks.append(Mark("heading", "Other pairs, " + ("in the poll" if poll else f"by {isolated(first.model)}")))
    marks += _landmarks(first.ruler.poll if poll else first.ruler.model, first.pair, first.ruler.result.study, poll)
    if not poll:
        return on_places(first, marks)
    ends = [end for mark in marks for end in mark.range or ()] + list(poll.values.values())
    title = f"{poll.title}: {poll.unit}" if poll.unit else poll.title
    return Drawing(poll, poll.scale or (min(ends), max(ends)), title, tuple(marks))


def on_places(finding: Finding, marks: Sequence[Mark]) -> Drawing:
    return Drawing(None, (0.0, 1.0), f"Place among {ruler_name(finding)}", tuple(marks))


def of_place(kind: Kind, label: str, place: Place) -> Mark:
    """A wide tie gets no point, which would stand in its middle."""
    if place.is_tied:
        return Mark(kind, f"{label}: {place.words}", range=place.span)
    return Mark(kind, f"{label}: {place.words}", point=place.share)


def landmark(label: str, place: Place) -> Mark:
    return of_place("other", label, place) if place.is_tied else Mark("other", label, place.share)


def _of_direction(findings: Sequence[Finding], poll: Poll | None) -> list[Mark]:
    marks = [mark for finding in findings if (mark := _of_model(finding, poll))]
    first = findings[0]
    if not poll:
        return marks
    if first.polled is not None:
        marks.append(Mark("poll", f"The poll: {misses.figure(first.polled, poll)}", first.polled))
    elif marks and (others := first.other_raters):
        low, high = min(others), max(others)
        marks.append(Mark("other", f"Other raters, in the poll: {span(poll, low, high)}", range=(low, high)))
    return marks


def _of_model(finding: Finding, poll: Poll | None) -> Mark | None:
    place, forecast, model = finding.place, finding.forecast, isolated(finding.model)
    if not place or not finding.ruler:
        return None
    if not poll:
        return of_place("model", model, place)
    if forecast and (finding.helps or finding.polled is None):
        ends = (forecast.low, forecast.high)
        if finding.helps:
            return Mark("model", f"{model}'s forecast: {span(poll, *ends)}", forecast.value, ends)
        return Mark("other", f"{model} can't tell. A guess: {span(poll, *ends)}", range=ends)
    # It earns no figure, so it stands where the poll has the pair of the same rank.
    polled = finding.ruler.poll
    if not polled.values:
        return None
    label = f"{model}, by rank: {place.words}"
    if place.is_tied:
        return Mark("model", label, range=(polled.at(place.span[0]), polled.at(place.span[1])))
    return Mark("model", label, polled.at(place.share))


def _landmarks(ranking: Ranking, pair: Pair, study: Study, poll: Poll | None) -> list[Mark]:
    """The coldest pair, a middling one and the warmest."""
    both_ways = {pair, reverse(pair)}
    others = [other for other in ranking.coldest_first if other not in both_ways]
    marks = []
    for other in dict.fromkeys(others[round(share * (len(others) - 1))] for share in _LANDMARKS):
        name, value = study.describe(other), ranking.values[other]
        if poll:
            marks.append(Mark("other", f"{name}: {misses.figure(value, poll)}", value))
        elif place := ranking.place(other, value):
            marks.append(landmark(name, place))
    return marks
