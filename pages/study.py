"""A whole study: ask every pair, watch the agreement with a poll form, and see where the model is wrong."""

import time

import streamlit as st

from core.engine.replay import Replay
from core.engine.runner import Runner
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.results.scored import result_of
from pages.widgets import link, live, shell, text
from pages.widgets.asking import choices, chosen_model, running
from pages.widgets.asking.running import Asker
from pages.widgets.results import answers, listed_results, result_view, takeaways
from pages.widgets.study import conditions, earlier_runs

visitor, view = shell.open_page("Study", has_measure=True)
earlier_runs.scroll_up_after_opening()

if link.get("result"):
    everything = listed_results.of_visitor(visitor)
    if link.get("result") in everything:
        listed_results.show(visitor, everything, view)
        st.stop()
    text.warning(f"{listed_results.GONE} This is another.")

with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    chosen = choices.source(visitor)
    study_slot = st.container(width="content")
    measure = choices.measure()
    with study_slot:
        study = choices.study(chosen, measure)
    source = chosen_model.for_study(visitor, chosen, study, measure)
    view = choices.poll(study, view)
    with st.popover("Groups and questions"):
        chosen_model.afresh_switch(visitor, source, study, measure)
        recorded = source.recorded_plan(study, measure)
        groups = choices.groups(study, recorded)
        templates, repeats = choices.questions(study, measure, recorded)
choices.warn_of_stand_in(chosen)
if link.get("study", study.id) != study.id:
    text.warning("The study in this link is not available here, so this is another.")

try:
    runner = Runner(source, Plan(study, source.model, study.pairs(groups), templates, repeats, measure.name))
except IntergroupError:
    running.other_jobs(visitor)  # a choice that can't be asked must not hide Stop
    raise
asker = Asker(visitor, [runner])
if link.get("replay") == "start":
    link.put({"replay": str(int(time.time()))})
can_replay = not source.can_ask and bool(runner.run.answers)
replay = Replay(runner.run, int(link.get("replay")[:12]) if can_replay and link.get("replay").isdecimal() else 0)
under_way = asker.active or replay.running

with controls:
    asker.button()
    if replay.running:
        st.button("Skip to the end", icon=":material/skip_next:", on_click=link.put, args=({"replay": None},))
    elif can_replay:
        st.button("Replay", type="primary", icon=":material/replay:", on_click=link.put, args=({"replay": "start"},))
running.other_jobs(visitor, asker)


def draw_live() -> None:
    run = replay.snapshot() if replay.running else runner.run
    asker.progress()
    if replay.running:
        done = f"{len(run.answers):,} of {len(run.plan.prompts):,} answers"
        st.progress(len(run.answers) / len(run.plan.prompts), f"**Replay** of a recording; no model is asked. {done}.")
    result_view.forming(result_of(run, view, live.LIVE_WAIT_LIMIT))


result = result_of(runner.run, view, live.LIVE_WAIT_LIMIT if under_way else live.WAIT_LIMIT)
if under_way:
    live.watch(draw_live, lambda: asker.active or replay.running)
elif result.rows:
    live.scoring_progress(lambda: result_of(runner.run, view, 0).unscored)
    with result_view.main_picture(result):
        takeaways.of_result(result)
        asker.status()
        choices.time_of_each_measure(source, runner.plan)
    result_view.details(result)
else:
    result_view.still_to_ask(result, source)
    asker.status()
    choices.time_of_each_measure(source, runner.plan)

clicked = answers.open_clicked(result)
if visitor.is_host:
    conditions.show(visitor, asker, view, may_open_dialog=not clicked)
if result.rows:
    result_view.answers_footnote(source.describe(runner.run), f"Made with {runner.run.made_with}.")
result_view.poll_footnote(result)
earlier_runs.show(visitor)
