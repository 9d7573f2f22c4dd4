"""How results are scored and which poll they are set against: read from the address, and changed there."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from core.measures.measure import Measure
from core.results.views import Preferences, View
from core.study import library
from core.study.study import Study

from . import link

_REFUSALS = {"skip": True, "keep": False}


def from_link() -> Preferences:
    """The address lists at most one scorer for each measure, and one poll for each study."""
    return Preferences(tuple(link.every("scorer")), tuple(link.every("poll")), _REFUSALS.get(link.get("refusals")))


def menu(views: Mapping[Measure, View]) -> None:
    """For each measure on the page."""
    with st.popover("Scoring", icon=":material/tune:"):
        for measure, view in views.items():
            titles = {name: title[0].upper() + title[1:] for name, title in measure.scorers().items()}
            label = "Scorer" if len(views) == 1 else f"Scorer: {measure.title.lower()}"
            hint = f"{measure.scorer_help} Changing it asks the model nothing."
            link.select(label, f"scorer_{measure.name}", titles, view.scorer, partial(change_to, measure), help=hint)
        if of_text := [view for measure, view in views.items() if measure.scores_text]:
            hint = "Answers that only decline. The paper scores them."
            link.toggle("Leave out refusals", "refusals", of_text[0].skip_refusals, "skip", "keep", help=hint)
            hint = "For presenting: answers can hold stereotypes."
            link.toggle("Hide answer text until clicked", "hide", link.get("hide") == "yes", help=hint)


def change_to(measure: Measure, scorer: str) -> link.Change:
    """The other measures keep theirs."""
    offered = measure.scorers()
    return {"scorer": [*(other for other in link.every("scorer") if other not in offered), scorer]}


def poll(study: Study, view: View, label: str = "Poll", control: str = "poll", width: int | None = 215) -> None:
    """The other studies keep theirs."""
    titles = {option.id: option.title for option in study.polls}

    def change(picked: str) -> link.Change:
        others = [other for other in link.every("poll") if other.removeprefix(f"{study.id}/") not in titles]
        elsewhere = [its.id for other in library.load().studies.values() if other.id != study.id for its in other.polls]
        return {"poll": [*others, f"{study.id}/{picked}" if picked in elsewhere else picked]}

    if (chosen := study.poll(view.poll)) and len(titles) > 1:
        link.select(label, control, titles, chosen.id, change, width=width or "stretch")
