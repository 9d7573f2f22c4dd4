"""One pair of groups: what a model answered, and what a poll found or might find."""

from functools import partial

import streamlit as st

from core.errors import IntergroupError
from pages.widgets import downloads, live, shell
from pages.widgets.asking import model_form, running
from pages.widgets.pair import controls, results, selection
from pages.widgets.pair.steps import Steps

STREAMING_SECONDS = 0.5

visitor = shell.open_page("One pair")
chosen = selection.from_link(visitor)
steps = None if chosen.fault else Steps.of(chosen)
earlier = chosen.earlier_findings(live.WAIT_LIMIT)

with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.groups_and_model(chosen)
    if steps:
        steps.main_button()
    # A new question of the user's own gets a new panel, which is closed.
    with st.popover("Options", key=f"options_{hash(chosen.own)}", on_change="rerun"):
        controls.options(chosen)
        if steps:
            steps.pair.cost_settings()
    if steps and steps.findings[0].rows and not steps.under_way:
        downloads.offer_pair(steps.findings[0], [*steps.findings[1:], *earlier], steps.objections)
controls.remarks(chosen)
model_form.open_if_chosen(chosen.model)
running.other_jobs(visitor, *(steps.every if steps else ()))  # a choice that can't be asked must not hide Stop
if not steps:
    raise IntergroupError(chosen.fault)

steps.main_status()
streams = visitor.is_host and (chosen.measure.scores_text or steps.own_words.active)
seconds = STREAMING_SECONDS if streams else None  # each refresh takes time from a model on this computer
live.watch(partial(results.show, steps, earlier), steps.is_under_way, steps.under_way, seconds)
results.notes_beneath(steps.findings)
controls.asked_before(chosen)
