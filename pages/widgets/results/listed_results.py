"""The results that Compare lists, and any one of them on the Study page."""

from collections.abc import Collection, Mapping

import streamlit as st

from core.charts.labels import short_names
from core.classroom.visitor import Visitor
from core.engine import kept_conditions
from core.engine.runner import Runner
from core.engine.sources import Live
from core.results import paper
from core.results.comparing.listing import Listed, list_results
from core.results.result import View
from core.results.scored import result_of
from core.store.recordings import recordings
from core.study.study import DEFAULT_SET

from .. import link, live, text
from ..asking import choices, running
from ..asking.running import Asker
from . import answers, result_view, takeaways

GONE = "A result in this link is gone: its model was deleted, or it was made on another computer."
_NAME_CHARACTERS = 36


def of_visitor(visitor: Visitor) -> dict[str, Listed]:
    runs = []
    with text.explained():  # a damaged store, or one damaged file, must not hide the rest
        if visitor.is_host:
            runs += kept_conditions.runs(visitor.models)
    with text.explained():
        runs += visitor.saved_runs()
    for recording in recordings().values():
        with text.explained():
            runs += recording.current_runs
    return list_results(runs)


def usual(everything: Mapping[str, Listed]) -> Listed:
    """The user's first, or else the first recording with the paper's usual questions."""
    for listed in everything.values():
        if listed.origin != "recorded" or listed.outline.question_set == DEFAULT_SET:
            return listed
    return next(iter(everything.values()))


def titles(options: Mapping[str, Listed]) -> dict[str, str]:
    """For a drop-down list, which would cut long names alike."""
    short = short_names((listed.name for listed in options.values()), _NAME_CHARACTERS)
    return {key: listed.title.replace(listed.name, short[listed.name], 1) for key, listed in options.items()}


def address(listed: Listed, chosen_polls: Collection[str]) -> dict[str, str]:
    """On the Study page, with the poll that it was shown with."""
    found = {"result": listed.id, "measure": listed.outline.measure.name}
    if poll := listed.poll(chosen_polls):
        found["poll"] = poll.id
    return found


def show(visitor: Visitor, everything: Mapping[str, Listed], view: View) -> None:
    """The result that the address names, whatever its study looks like today."""
    listed = everything[link.get("result")]
    measure = listed.outline.measure
    if link.get("measure") != measure.name:  # the top of the page offers the settings of the measure in the address
        link.put({"measure": measure.name})
        st.rerun()
    # Only the user's own can still be asked, or be under way.
    own = listed.run if listed.origin == "yours" else None
    asker = Asker(visitor, [Runner(Live(own.plan.model), own.plan)] if own else [])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        link.select("Result", "result", titles(everything), listed.id, width=520)
        view = choices.poll(listed.study, view)
        asker.button()
        st.button("Choose what to ask", icon=":material/edit:", on_click=_leave, args=(listed,))
    running.other_jobs(visitor, asker)

    def draw_live() -> None:
        asker.progress()
        result_view.forming(result_of(asker.runners[0].run, view, live.LIVE_WAIT_LIMIT))

    result = listed.result(view, live.LIVE_WAIT_LIMIT if asker.active else live.WAIT_LIMIT)
    if asker.active:
        live.watch(draw_live, lambda: asker.active)
    else:
        live.scoring_progress(lambda: listed.result(view, 0).unscored)
        with result_view.main_picture(result):
            takeaways.of_result(result)
            asker.status()
        result_view.details(result)
    if listed.run:
        result_view.answers_footnote(f"Asked {listed.run.dates}.", f"Made with {listed.run.made_with}.")
    else:
        text.small(paper.about().sample_tables)
    result_view.poll_footnote(result)
    answers.open_clicked(result)


def _leave(listed: Listed) -> None:
    link.put({"result": None, "study": listed.study.id})
    if listed.run and listed.origin == "yours" and not listed.run.plan.name:
        link.put(choices.link_to(listed.run.plan, listed.run.plan.model.id))
