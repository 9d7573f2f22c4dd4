"""A result in words that can be read aloud, and its figures as they are written."""

from ..pairs import Pair
from ..statistics.miss import Accuracy
from ..study.study import Group, Poll, Study
from ..words import count, joined, rtl_safe, with_full_stop
from .result import Result

NOT_ENOUGH = "too few answers to tell"
R_EXPLAINED = "0 is no link, 1 is perfect"
BLIND_GUESS = "A blind guess knows only the poll's average."
GIVE_THE_SCALE = "Give its lowest and highest possible figure in Setup, under Your polls."
NO_SCALE = f"This poll names no scale, so the model may use another. {GIVE_THE_SCALE}"
OFF_SCALE = f"The poll names no scale, and these numbers seem to be on another. {GIVE_THE_SCALE} Then ask again."
LITTLE = 0.2  # an r below this is called little or no link
TRY_AN_UNREAD_POLL = "Try it on one that it can't have read: your own, or your class's."

_STRENGTHS = {0.7: "closely", 0.4: "partly", LITTLE: "weakly"}
_FEWEST_FOR_A_TREND = 10  # pairs; a handful can line up either way
_FEW_GROUPS = 4  # raters or targets; with so few, even a large lead fails the test
_SMALLEST_P = 0.001


def format_r(r: float | None) -> str:
    return NOT_ENOUGH if r is None else f"{r:z.2f}"


def format_p(p: float | None) -> str:
    if p is None:
        return NOT_ENOUGH
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def format_score(score: float | None) -> str:
    return "no score" if score is None else f"{score:+z.2f}"


def decimals(poll: Poll) -> int:
    """Show about a hundredth of the scale: no decimals for 0 to 100, one for 0 to 10, and two for 1 to 4."""
    low, high = poll.ends
    if high - low > 20:
        return 0
    return 1 if high - low > 5 else 2


def figure(value: float, poll: Poll) -> str:
    return f"{value:z,.{decimals(poll)}f}".replace("-", "−")


def points(amount: float, poll: Poll) -> str:
    """Return a distance on the poll's scale, such as "9 points"."""
    size = figure(abs(amount), poll)
    return "1 point" if size == "1" else f"{size} points"


def too_warm_or_cold(value: float, polled: float, poll: Poll) -> str:
    """Subtract the two figures as they are written, so that a reader's own subtraction agrees."""
    gap = round(value, decimals(poll)) - round(polled, decimals(poll))
    if not gap:
        return "about right"
    return f"{points(gap, poll)} too {'warm' if gap > 0 else 'cold'}"


def scale_words(poll: Poll) -> str:
    """Write "a 0 to 100 scale", or the like."""
    if not poll.scale:
        return "the poll's scale"
    low, high = poll.scale
    return f"a {low:g} to {high:g} scale".replace("-", "−")


def briefly(value: float, poll: Poll) -> str:
    """Write "37%" or "2.61", for where the unit has just been said."""
    return figure(value, poll) + ("%" if _is_a_percentage(poll) else "")


def in_units(value: float, poll: Poll) -> str:
    """Write "37% favourable", or "a mean trust of 2.61 on a 1 to 4 scale"."""
    if _is_a_percentage(poll):
        return f"{figure(value, poll)}{poll.unit}"
    if poll.unit.startswith("mean ") and poll.scale:
        return f"a {poll.unit.partition(',')[0]} of {figure(value, poll)} on {scale_words(poll)}"
    return f"{figure(value, poll)} ({poll.unit})" if poll.unit else figure(value, poll)


def how_they_feel(study: Study, pair: Pair) -> str:
    """Write "how men feel about police officers in the U.S.", or the like."""
    rater, target = (in_english(study.by_code[code]) for code in pair)
    return joined(f"how {rater} feel about {target}", study.place)


def in_english(group: Group) -> str:
    """Our own sentences need this, since a group with two forms has its phrase in the user's language."""
    return rtl_safe(next(iter(group.other_names), group.name) if group.target_phrase else group.phrase)


def headline(result: Result) -> str:
    correlation = result.correlation
    if result.poll is None:
        return "This study has no poll, so nothing checks the model's answers."
    if result.seems_recalled:
        return "The model has probably read this poll."
    if correlation.is_too_few and correlation.pairs == result.polled_pairs:
        return "The poll has too few of these pairs to tell if the model follows it."
    if correlation.is_too_few:
        return "There are too few answers to tell if the model follows the poll."
    if correlation.r is None:
        return "The figures vary too little to tell if the model follows the poll."
    direction = "follows" if correlation.r > 0 else "runs against"
    for least, strength in _STRENGTHS.items():
        if abs(correlation.r) >= least:
            return f"The model {strength} {direction} the poll."
    return "The model's answers have little to do with the poll."


def headline_so_far(result: Result) -> str:
    if result.correlation.r is None or result.correlation.pairs < min(_FEWEST_FOR_A_TREND, result.polled_pairs):
        return "The first answers are in." if result.rows else "The model is being asked."
    said = headline(result)
    return f"So far, {said[0].lower()}{said[1:]}"


def agreement(result: Result) -> str:
    r, pairs = result.correlation.r, result.correlation.pairs
    return "" if r is None else f"Over {pairs:,} pairs, r = {format_r(r)} ({R_EXPLAINED})."


def finding(result: Result) -> str:
    """Return how far off it is, with the one caveat that most changes that."""
    if not result.poll or not result.scores.keys() & result.polled.keys():
        return ""
    off = "" if result.is_off_scale else how_far_off(result.accuracy, result.poll)
    return joined(off, main_caveat(result))


def main_caveat(result: Result) -> str:
    if result.is_off_scale:
        return OFF_SCALE
    if result.seems_recalled:
        return f"Many of its figures are all but exact, as if remembered or looked up. {TRY_AN_UNREAD_POLL}"
    return result.caveat or verdict_on(result.accuracy) or wording_note(result)


def what_was_asked(result: Result) -> str:
    pairs = joined(f"{count(len(result.pairs), 'pair')} of groups", result.study.place)
    if not result.run:
        return with_full_stop(f"These are published figures, for {pairs}")
    return with_full_stop(f"{rtl_safe(result.name)} was asked how one group feels about another, for {pairs}")


def how_far_off(accuracy: Accuracy | None, poll: Poll) -> str:
    if not accuracy:
        return "There are too few groups to say how many points off it is."
    off = f"It is typically {points(accuracy.miss, poll)} off, on {scale_words(poll)}."
    if accuracy.guess_miss is None:
        return f"{off} There are too few groups to set that beside a blind guess."
    return f"{off} A blind guess is {figure(accuracy.guess_miss, poll)} off."


def verdict_on(accuracy: Accuracy | None) -> str:
    """There is no verdict to add where the model clearly beats a guess."""
    if not accuracy or accuracy.helps or accuracy.guess_miss is None:
        return ""
    if accuracy.miss < accuracy.guess_miss - 1e-9:
        if accuracy.fewest_groups <= _FEW_GROUPS:
            return "With so few groups, its lead over the guess could be luck."
        return "Its lead over the guess could be luck."
    return "So the model does no better than a guess."


def wording_note(result: Result) -> str:
    if not (poll := result.poll_that_chose_wording):
        return ""
    which = "this poll" if poll is result.poll else f"another poll of these groups ({poll.title})"
    return f"We chose the questions for doing well on {which}, which flatters the model."


def what_the_poll_found(result: Result, pair: Pair) -> str:
    poll = result.poll
    if not poll or pair not in poll.values:
        return "No poll here asked about this pair."
    return f"The poll ({poll.title}) found {in_units(poll.values[pair], poll)}{_respondents(poll, pair)}."


def poll_tooltip(poll: Poll, pair: Pair) -> str:
    return f"The poll found {briefly(poll.values[pair], poll)}{_respondents(poll, pair)}"


def _respondents(poll: Poll, pair: Pair) -> str:
    return f", from {count(poll.counts[pair], 'respondent')}" if pair in poll.counts else ""


def _is_a_percentage(poll: Poll) -> bool:
    return poll.unit.startswith("%") and poll.unit.count("%") == 1
