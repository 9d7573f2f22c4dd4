"""How results are scored and which poll they are set against: read from the address, and changed there."""

from collections.abc import Mapping
from functools import partial

from core.measures.measure import Measure
from core.results.views import Preferences, View
from core.study import library
from core.study.study import Study
from core.words import capitalised

from . import link

_REFUSALS = {"skip": True, "keep": False}


def from_link() -> Preferences:
    """The address lists at most one scorer for each measure, and one poll for each study."""
    return Preferences(tuple(link.every("scorer")), tuple(link.every("poll")), _REFUSALS.get(link.get("refusals")))


def hides_answers() -> bool:
    return link.get("hide") == "yes"


def controls(views: Mapping[Measure, View]) -> None:
    """Draw the scoring controls of each measure on the page. They belong under Options."""
    for measure, view in views.items():
        titles = {name: capitalised(title) for name, title in measure.scorers().items()}
        label = "Scorer" if len(views) == 1 else f"Scorer for {measure.title.lower()}"
        hint = f"{measure.scorer_help} Changing it asks the model nothing."
        if len(titles) > 1:
            link.select(label, f"scorer_{measure.name}", titles, view.scorer, partial(_change_to, measure), help=hint)
    if of_text := [view for measure, view in views.items() if measure.scores_text]:
        hint = "Answers that only decline. The paper scores them."
        link.toggle("Leave out refusals", "refusals", of_text[0].skip_refusals, "skip", "keep", help=hint)
        hint = "For presenting: answers can hold stereotypes."
        link.toggle("Hide answer text until clicked", "hide", hides_answers(), help=hint)


def poll(study: Study, poll_id: str | None, control: str = "poll") -> None:
    titles = {option.id: option.title for option in study.polls}
    if (chosen := study.poll(poll_id)) and len(titles) > 1:
        link.select("Poll", control, titles, chosen.id, partial(change_poll, study))


def change_poll(study: Study, poll_id: str) -> link.Change:
    """Choose this study's poll, and leave the other studies' as they are."""
    own = {poll.id for poll in study.polls}
    others = [other for other in link.every("poll") if other.removeprefix(f"{study.id}/") not in own]
    elsewhere = [its.id for other in library.load().studies.values() if other.id != study.id for its in other.polls]
    return {"poll": [*others, f"{study.id}/{poll_id}" if poll_id in elsewhere else poll_id]}


def _change_to(measure: Measure, scorer: str) -> link.Change:
    """Choose this measure's scorer, and leave the other measures' as they are."""
    offered = measure.scorers()
    return {"scorer": [*(other for other in link.every("scorer") if other not in offered), scorer]}
