"""A finding in words that can be read aloud, and published as they are."""

from collections.abc import Sequence

from ...study.own_question import OWN
from ...study.study import Poll
from ...words import count, isolated
from .. import misses, notes
from ..figures import format_score
from .finding import Finding
from .ruler import Place

_HARDLY_BETTER = 0.75  # a range at least this share as wide as a guess's


def sentence(findings: Sequence[Finding]) -> str:
    """Of one pair, by one model or several."""
    return f"{headline(findings)} {qualifications(findings)}".strip()


def headline(findings: Sequence[Finding]) -> str:
    return f"{subject(findings[0])}: {' '.join(map(claim, findings))}"


def subject(finding: Finding) -> str:
    """A question of the user's own is quoted, since it may be about anything."""
    if finding.rows and finding.rows[0].question.template == OWN:
        return f"Asked “{isolated(finding.rows[0].question.prompt.text)}”"
    rater, target = finding.groups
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
        return f"{model} {puts_this(place)}; {beside}."
    if not (finding.forecast and finding.poll):
        return f"{model} {puts_this(place)}."
    if not finding.helps:
        return f"{model} can't tell, since it does not clearly beat guessing on the polled pairs."
    figures = in_units(finding.poll, finding.forecast.low, finding.forecast.high)
    return f"{model} suggests that a poll like {finding.poll.title} would probably find {figures}."


def qualifications(findings: Sequence[Finding]) -> str:
    placed = next((finding for finding in findings if finding.place), findings[0])
    return " ".join(filter(None, [caveats(findings), _guess(findings), _what_the_poll_found(placed)]))


def caveats(findings: Sequence[Finding]) -> str:
    """What the headline must not be read without, even beside the picture."""
    found = []
    for finding in findings:
        if own := [*_about_the_model(finding), *finding.doubts]:
            found.append(" ".join(own) if len(findings) == 1 else f"{isolated(finding.model)}: {' '.join(own)}")
    if placed := next((finding for finding in findings if finding.place), None):
        found.append(_about_the_forecast(placed))
    if flattered := next((finding.ruler for finding in findings if finding.place and finding.helps), None):
        found.append(notes.wording_note(flattered.result))
    return " ".join(filter(None, found))


def ruler_name(finding: Finding) -> str:
    assert finding.ruler
    return f"{count(len(finding.ruler.model.values), 'pair')} of “{finding.ruler.result.study.title}”"


def about_the_ruler(finding: Finding) -> str:
    run = finding.ruler.result.run if finding.ruler else None
    if not run:
        return ""
    made = "asked" if run.origin == "yours" else "recorded"
    return f"{isolated(finding.model)}'s ruler: {ruler_name(finding)}, {made} {run.dates}."


def in_words(things: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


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


def puts_this(place: Place) -> str:
    if place.words.startswith("among"):
        return f"puts this {place.words} pairs"
    return f"ranks this {place.words}"


def _guess(findings: Sequence[Finding]) -> str:
    for finding in findings:
        poll, guess = finding.poll, finding.forecast
        if poll and guess and finding.polled is None and not finding.helps:
            return f"A guess, for a poll like {poll.title}, is {in_units(poll, guess.low, guess.high)}."
    return ""


def _about_the_model(finding: Finding) -> list[str]:
    accuracy, found = finding.accuracy, []
    if finding.has_directions_right is False:
        found.append("The model has the directions backwards.")
    if not (accuracy and finding.place):
        return found
    if finding.polled is not None:
        if not finding.helps:
            found.append("Across this poll, the model does not clearly beat guessing.")
    elif finding.helps:
        hardly = accuracy.model.reach >= _HARDLY_BETTER * accuracy.guess.reach
        found.append(f"That is {'hardly' if hardly else 'clearly'} better than a guess.")
    return found


def _about_the_forecast(finding: Finding) -> str:
    if finding.polled is not None:
        return ""
    if finding.accuracy:
        return "This assumes that they are like the groups that were polled." if finding.likeness == "assumed" else ""
    if finding.likeness == "unlike":
        reason = "no poll here is known to cover such groups"
    else:
        reason = (
            "they hold too few polled groups to tell how far off it would be" if finding.poll else "they have no poll"
        )
    return f"Ranked among {ruler_name(finding)}, with no forecast: {reason}."


def _what_the_poll_found(finding: Finding) -> str:
    poll, others = finding.poll, finding.other_raters
    if poll and finding.polled is not None:
        return f"{poll.title} found {in_units(poll, finding.polled)}."
    if not (poll and others and finding.forecast):
        return ""
    _, target = finding.groups
    raters = count(len(others), "other group")
    return f"That poll asked {raters} about {target}, and found {span(poll, min(others), max(others))}."
