"""A whole study: choose groups, questions and a model, run it, and watch the answers arrive beside the poll."""

import streamlit as st

from core.errors import IntergroupError
from core.results import notes
from core.results.notes import warnings_about
from core.words import count
from pages.widgets import downloads, live, shell, text
from pages.widgets.asking import model_form, running
from pages.widgets.results import answers, charts, listed
from pages.widgets.study import controls, details, overview, selection

visitor = shell.open_page("Study")
chosen = selection.from_link(visitor)
shown = chosen.shown

row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    controls.row(shown)
    run_button = st.container(horizontal=True, width="content")
    with (options := st.popover("Options", key="options", on_change="rerun")):
        controls.options(shown, visitor)
for stand_in in chosen.stand_ins:
    text.warning(stand_in)
if isinstance(shown, selection.Planned):
    shown.model.warn_if_gone()
    model_form.open_if_chosen(shown.model)

try:
    runner, replay = shown.runner, chosen.replay
except IntergroupError:
    running.other_jobs(visitor)  # a choice that can't be asked must not hide Stop
    raise
run = running.RunControls(visitor, [runner] if runner else [])


def is_under_way() -> bool:
    return run.active or bool(replay and replay.running)


def draw_live() -> None:
    run.progress()
    so_far = replay.snapshot() if replay else None
    if so_far:
        done, total = len(so_far.answers), len(so_far.plan.prompts)
        st.progress(done / total, f"{done:,} of {count(total, 'answer')}. This is a replay of recorded answers.")
    overview.while_it_runs(shown.result(live.LIVE_WAIT_LIMIT, so_far), chosen.clicked)


under_way = is_under_way()
with run_button:
    run.button("Run the rest" if runner and runner.run.answers else "Run")
    if replay:
        controls.replay_button(under_way)
with options:
    run.cost_settings()
if under_way:
    running.other_jobs(visitor, run)
    live.watch(draw_live, is_under_way)
    st.stop()

result, own = shown.result(live.WAIT_LIMIT), listed.own_runs(visitor)
clicked = chosen.clicked if chosen.clicked in result.pairs else None
run.status()
run.offer_one_word()
other_jobs = st.container()
if runner and not result.rows:
    overview.before_it_runs(result, runner)
else:
    with row:
        downloads.offer_result(result)
    if result.run:
        with run_button:
            controls.compare_with_last_run(result.run, own.runs)
    live.scoring_progress(lambda: shown.result(0).unscored)
    overview.once_it_has_ended(result, clicked if chosen.is_inline else None)
    if result.run and st.button("Compare with other models"):
        st.switch_page(shell.COMPARE, query_params={"study": result.study.id})

running_in_tab = details.show(result, chosen)
with other_jobs:
    running.other_jobs(visitor, run, *running_in_tab)
small_print = [*notes.how_made(result), *warnings_about(result), *notes.poll_notes(result)]
charts.footnote("About the answers and the poll", small_print)
controls.your_runs(own)
if clicked and not chosen.is_inline:
    answers.open_pair(result, clicked)
