"""A whole study: ask every pair, and watch the agreement with a poll form."""

import time

import streamlit as st

from core.analysis import notes
from core.analysis.result import analyse
from core.engine import sources
from core.engine.replay import Replay
from core.measures.plan import Plan
from core.store.recordings import Recording
from core.study import library
from pages.widgets import answers, choices, link, live, results, shell, takeaways, text, trust
from pages.widgets.asking import Asker

visitor, view = shell.open_page("Study")

with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    source = choices.source(visitor)
    studies = sources.studies_for(source)
    recorded = source.studies if isinstance(source, Recording) else studies
    titles = {name: f"{study.title}{'' if name in recorded else ' (not recorded)'}" for name, study in studies.items()}
    first = next(name for name in studies if name in recorded)
    study = studies[link.select("Study", "study", titles, first, ("groups", "questions", "poll"), width=200)]
    view = choices.poll(study, view)
    with st.popover("Groups and questions"):
        groups = choices.groups(study, source)
        templates, repeats = choices.questions(study, source)
choices.warn_of_stand_in(source)
if link.get("study", study.id) != study.id:
    text.warning("The study in this link is not available here, so this is another.")

asker = Asker(visitor, source, Plan(study, sources.model_of(source), study.pairs(groups), templates, repeats))
if link.get("replay") == "start":
    link.put({"replay": str(int(time.time()))})
can_replay = isinstance(source, Recording) and bool(asker.run().answers)
replay = Replay(asker.run(), int(link.get("replay")[:12]) if can_replay and link.get("replay").isdecimal() else 0)
under_way = asker.running or replay.running

with controls:
    asker.button()
    if replay.running:
        st.button("Skip to the end", icon=":material/skip_next:", on_click=link.put, args=({"replay": None},))
    elif can_replay:
        st.button("Replay", type="primary", icon=":material/replay:", on_click=link.put, args=({"replay": "start"},))
if isinstance(source, Recording) and can_replay and not replay.running:
    text.small(source.describe(briefly=True))
asker.status()

result = analyse(asker.run(), view, live.BRIEFLY if asker.running else live.PATIENCE)
if not under_way:
    live.scoring_progress(lambda: analyse(asker.run(), view, 0).unscored)


def draw() -> None:
    run = replay.snapshot() if replay.running else asker.run()
    asker.progress()
    if replay.running:
        done = f"{len(run.answers):,} of {len(run.plan.prompts):,} answers"
        st.progress(len(run.answers) / len(run.plan.prompts), f"**Replay** of a recording; no model is asked. {done}.")
    results.show(analyse(run, view, live.BRIEFLY) if under_way else result, under_way)


if result.rows or not isinstance(source, Recording):
    live.watch(draw, lambda: asker.running or replay.running, under_way)
    if not under_way:
        trust.show(result)
        takeaways.show(result)
    text.small(*notes.poll_notes(result))
    text.small(source.describe() if isinstance(source, Recording) else "")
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
                    args=(choices.link_to(run.plan, run.plan.model),),
                )
                st.text(notes.describe_run(run))
        text.small("Open a run to go on with it." if runs else "None yet. Choose a live model to start one.")
