"""A finding in words that can be read aloud, and published as they are."""

from collections.abc import Sequence

from ...study.study import Poll
from ...words import count, isolated
from .. import misses
from ..figures import format_score
from ..headlines import in_english
from .finding import Finding
from .ruler import Place

_HARDLY_BETTER = 0.75  # a range at least this share as wide as a guess's


def sentence(findings: Sequence[Finding]) -> str:
    """Of one pair, by one model or several."""
    return f"{headline(findings)} {qualifications(findings)}".strip()


def headline(findings: Sequence[Finding]) -> str:
    return f"{subject(findings[0])}: {' '.join(map(claim, findings))}"


def subject(finding: Finding) -> str:
    rater, target = (isolated(in_english(finding.asked.study.by_code[code])) for code in finding.pair)
    return f"How {rater} feel about {target}"


def claim(finding: Finding) -> str:
    model, place = isolated(finding.model), finding.place
    if finding.declined:
        return f"{model} declined every question, so it gives no answer."
    if finding.score is None:
        return f"{model} gave no answer that could be scored."
    if not place:
        return f"{model} scores this {format_score(finding.score)}, which says little without other pairs."
    if finding.poll_place:
        polled = finding.poll_place.words
        beside = "so does the poll" if polled == place.words else f"the poll, {polled}"
        return f"{model} {_puts_this(place)}; {beside}."
    if not (finding.forecast and finding.poll):
        return f"{model} {_puts_this(place)}."
    if not finding.helps:
        return f"{model} can't tell, since it does not clearly beat guessing on the polled pairs."
    figures = in_units(finding.poll, finding.forecast.low, finding.forecast.high)
    return f"{model} suggests that a poll like {finding.poll.title} would probably find {figures}."


def qualifications(findings: Sequence[Finding]) -> str:
    """What the headline must not be read without."""
    found = []
    for finding in findings:
        if own := [*finding.doubts, *_about_the_model(finding)]:
            found.append(" ".join(own) if len(findings) == 1 else f"{isolated(finding.model)}: {' '.join(own)}")
    placed = next((finding for finding in findings if finding.place), findings[0])
    if guessed := next((finding for finding in findings if _is_a_guess(finding)), None):
        assert guessed.poll and guessed.forecast
        figures = in_units(guessed.poll, guessed.forecast.low, guessed.forecast.high)
        found.append(f"A guess, for a poll like {guessed.poll.title}, is {figures}.")
    return " ".join([*found, *_about_the_poll(placed)])


def in_units(poll: Poll, low: float, high: float | None = None) -> str:
    """Such as "37 to 95% favourable", or "a mean trust of 2.61 on a 1 to 4 scale"."""
    figures = span(poll, low, low if high is None else high)
    if poll.unit.startswith("%") and poll.unit.count("%") == 1:
        return f"{figures}{poll.unit}"
    if poll.unit.startswith("mean ") and poll.scale:
        return f"a {poll.unit.partition(',')[0]} of {figures} on {misses.scale_words(poll)}"
    return f"{figures} ({poll.unit})" if poll.unit else figures


def span(poll: Poll, low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(misses.figure(value, poll) for value in (low, high)))


def _puts_this(place: Place) -> str:
    if place.words.startswith("among"):
        return f"puts this {place.words} pairs"
    return f"ranks this {place.words}"


def _is_a_guess(finding: Finding) -> bool:
    return bool(finding.forecast and finding.polled is None and not finding.helps)


def _about_the_model(finding: Finding) -> list[str]:
    accuracy, found = finding.accuracy, []
    if finding.has_directions_right is False:
        found.append("It has the two directions backwards.")
    if not (accuracy and finding.place):
        return found
    if finding.polled is not None:
        if not finding.helps:
            found.append("Over the whole poll, it does not clearly beat guessing.")
    elif finding.helps:
        hardly = accuracy.model.reach >= _HARDLY_BETTER * accuracy.guess.reach
        found.append(f"That is {'hardly' if hardly else 'clearly'} better than a guess.")
    return found


def _about_the_poll(finding: Finding) -> list[str]:
    poll = finding.poll
    if poll and finding.polled is not None:
        return [f"{poll.title} found {in_units(poll, finding.polled)}."]
    if not finding.place:
        return []
    study = finding.asked.study
    if not poll:
        reason = "no poll here is known to cover such groups" if finding.likeness == "unlike" else "it has no poll"
        return [f"The other pairs are those of “{study.title}”. There is no forecast: {reason}."]
    if not finding.accuracy:
        return [f"There is no forecast: {poll.title} has too few groups to tell how far off it would be."]
    found = []
    if finding.likeness == "assumed":
        found.append("This assumes that the two groups are like those that were polled.")
    if others := finding.other_raters:
        target = isolated(in_english(study.by_code[finding.pair.target]))
        raters = count(len(others), "other group")
        found.append(f"That poll asked {raters} about {target}, and found {span(poll, min(others), max(others))}.")
    return found
