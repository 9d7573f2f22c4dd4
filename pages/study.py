"""A whole study: ask every pair, and watch the agreement with a poll form."""

import time

import streamlit as st

from core.analysis import notes
from core.analysis.scored import result_of
from core.engine.replay import Replay
from core.engine.runner import Runner
from core.engine.status import describe_run
from core.measures.plan import Plan
from core.study import library
from pages.widgets import answers, asking, choices, link, live, results, shell, takeaways, text, trust
from pages.widgets.asking import Asker

visitor, view = shell.open_page("Study", has_measure=True)

with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    source = choices.source(visitor)
    study_slot = st.container(width="content")
    measure = choices.measure()
    studies = source.studies
    covered = [name for name, study in studies.items() if source.covers(study, measure)]
    titles = {
        name: study.title if name in covered else f"{study.title} (not recorded)" for name, study in studies.items()
    }
    first = next(iter(covered or studies))
    with study_slot:
        study = studies[link.select("Study", "study", titles, first, ("groups", "questions", "poll"), width=200)]
    view = choices.poll(study, view)
    with st.popover("Groups and questions"):
        recorded = source.recorded_plan(study, measure)
        groups = choices.groups(study, recorded)
        templates, repeats = choices.questions(study, measure, recorded)
choices.warn_of_stand_in(source)
if link.get("study", study.id) != study.id:
    text.warning("The study in this link is not available here, so this is another.")

runner = Runner(source, Plan(study, source.model, study.pairs(groups), templates, repeats, measure.name))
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
if can_replay and not replay.running:
    text.small(source.describe(runner.run))
asking.other_jobs(visitor, asker)
asker.status()
if not under_way:
    choices.time_of_each_measure(source, runner.plan)

result = result_of(runner.run, view, live.LIVE_WAIT_LIMIT if asker.active else live.WAIT_LIMIT)
if not under_way:
    live.scoring_progress(lambda: result_of(runner.run, view, 0).unscored)


def draw() -> None:
    run = replay.snapshot() if replay.running else runner.run
    asker.progress()
    if replay.running:
        done = f"{len(run.answers):,} of {len(run.plan.prompts):,} answers"
        st.progress(len(run.answers) / len(run.plan.prompts), f"**Replay** of a recording; no model is asked. {done}.")
    results.show(result_of(run, view, live.LIVE_WAIT_LIMIT) if under_way else result, under_way)


if result.rows or source.can_ask:
    live.watch(draw, lambda: asker.active or replay.running, under_way)
    if not under_way:
        trust.show(result)
        takeaways.show(result)
    text.small(*notes.poll_notes(result))
    text.small(f"Made with {runner.run.made_with}." if result.rows else "")
answers.open_clicked(result)

with (earlier := st.expander("Runs started here", key="earlier_runs", on_change="rerun")):
    if earlier.open:
        runs = [run for run in visitor.saved_runs() if library.load().current(run.plan.study)]
        for number, run in enumerate(reversed(runs)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button(
                    "Open",
                    key=f"open_run_{number}",
                    on_click=link.put,
                    args=(choices.link_to(run.plan, run.plan.model.id),),
                )
                st.text(describe_run(run))
        text.small("Open a run to go on with it." if runs else "None yet. Choose a live model to start one.")
