"""One pair of groups, by up to three models: what a poll would probably find, and how far off that could be."""

from core.errors import IntergroupError
from pages.widgets import live, scoring, shell
from pages.widgets.asking import running
from pages.widgets.pair import controls, history, own_question, results, selection
from pages.widgets.pair.steps import Steps

STREAMING_SECONDS = 0.5

visitor, title_row = shell.open_page("One pair")
chosen = selection.from_link(visitor)

with title_row:
    scoring.menu({chosen.measure: chosen.view})
next_step, menus = controls.show(chosen)
if chosen.fault:
    running.other_jobs(visitor)  # a choice that can't be asked must not hide Stop
    raise IntergroupError(chosen.fault)

steps = Steps.of(chosen)
with next_step:
    steps.buttons()
with menus:
    if not steps.under_way:
        results.download_menu(steps.findings, steps.objections)
    if visitor.is_host:
        history.show(visitor)
running.other_jobs(visitor, *steps.askers)
own_question.ask_for_names(chosen)
steps.what_is_left()


def draw() -> None:
    steps.progress()
    if not steps.pair.active:
        results.finding(steps.findings, steps.objections)
    results.answers_by_model(chosen)


streams = visitor.is_host and chosen.measure.scores_text  # each refresh takes time from a model on this computer
live.watch(draw, steps.is_under_way, steps.under_way, STREAMING_SECONDS if streams else None)
steps.small_print()
results.about_the_ruler(steps.findings)
