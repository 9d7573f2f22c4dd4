"""A whole study: ask every pair, watch the agreement with a poll form, and see where the model is wrong."""

import time

import streamlit as st

from core.engine.replay import Replay
from core.errors import IntergroupError
from pages.widgets import link, live, scoring, shell
from pages.widgets.asking import choices, running
from pages.widgets.asking.running import Asker
from pages.widgets.results import answers, result_view, takeaways
from pages.widgets.study import conditions, earlier_runs, selection, unanswered

visitor, title_row = shell.open_page("Study")
earlier_runs.scroll_up_after_opening()
chosen = selection.from_link(visitor)

with title_row:
    scoring.menu({chosen.measure: chosen.view})
with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    chosen.controls()
chosen.remarks()

try:
    runner = chosen.runner
except IntergroupError:
    running.other_jobs(visitor)  # a choice that can't be asked must not hide Stop
    raise
asker = Asker(visitor, [runner] if runner else [])
if link.get("replay") == "start":
    link.put({"replay": str(int(time.time()))})
replay = None
if runner and runner.run.answers and not runner.source.can_ask:
    replay = Replay(runner.run, int(link.get("replay")[:12]) if link.get("replay").isdecimal() else 0)


def is_under_way() -> bool:
    return asker.active or bool(replay and replay.running)


def draw_live() -> None:
    asker.progress()
    so_far = replay.snapshot() if replay else None
    if so_far:
        done, total = len(so_far.answers), len(so_far.plan.prompts)
        st.progress(done / total, f"**Replay** of a recording; no model is asked. {done:,} of {total:,} answers.")
    result_view.forming(chosen.result(live.LIVE_WAIT_LIMIT, so_far))


under_way = is_under_way()
with controls:
    asker.button()
    if replay and under_way:
        link.button("Skip to the end", {"replay": None}, icon=":material/skip_next:")
    elif replay:
        link.button("Replay", {"replay": "start"}, type="primary", icon=":material/replay:")
running.other_jobs(visitor, asker)

result = chosen.result(live.LIVE_WAIT_LIMIT if under_way else live.WAIT_LIMIT)
if under_way:
    live.watch(draw_live, is_under_way)
elif runner and unanswered.applies(result, runner):
    unanswered.show(result, asker, runner)
    choices.time_of_each_measure(runner.source, runner.plan)
else:
    live.scoring_progress(lambda: chosen.result(0).unscored)
    with result_view.main_picture(result):
        takeaways.of_result(result)
        asker.status()
        if runner:
            choices.time_of_each_measure(runner.source, runner.plan)
    result_view.details(result)

clicked = answers.open_clicked(result)
if visitor.is_host and runner:
    conditions.show(visitor, runner.plan, chosen.preferences, may_open_dialog=not clicked)
if result.rows or not result.run:
    result_view.footnote("About the answers", [chosen.provenance(result)])
result_view.poll_footnote(result)
earlier_runs.show(visitor)
