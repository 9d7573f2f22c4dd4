"""One pair of groups: the questions, every answer with its score, and what the poll found."""

import streamlit as st

from core.analysis import notes
from core.analysis.scored import result_of
from core.charts import spread
from core.engine.runner import Runner
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.study.typed import TYPED, locate_pair
from pages.widgets import answers, asking, charts, choices, link, live, results, shell, takeaways, text
from pages.widgets.asking import Asker

visitor, view = shell.open_page("One pair", has_measure=True)
rater, target = link.get("from") or "British", link.get("to") or "French"

with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    source = choices.source(visitor)
    studies = source.studies
    names = list(dict.fromkeys([*(group.name for study in studies.values() for group in study.groups), rater, target]))
    typing = visitor.may_type_groups
    hint = "Pick a group, or type any other and press Enter." if typing else None
    st.selectbox("Feelings of", names, accept_new_options=typing, help=hint, width=175, **link.bound("from", rater))
    swapped = {"from": target, "to": rater}
    st.button("Swap", icon=":material/swap_horiz:", help="The reverse direction", on_click=link.put, args=(swapped,))
    st.selectbox("about", names, accept_new_options=typing, help=hint, width=175, **link.bound("to", target))

study, pair = locate_pair(rater, target, studies.values())
if study.id == TYPED and not typing:
    raise IntergroupError("Your host allows only the pairs of a study. Choose two groups from the same study.")

with controls:
    measure = choices.measure()
with controls, st.popover("Questions"):
    with_both = {name: s.title for name, s in studies.items() if s.find_group(rater) and s.find_group(target)}
    if len(with_both) > 1:
        chosen = link.select("Worded as in", "study", with_both, study.id, ("questions", "poll"))
        study, pair = locate_pair(rater, target, [studies[chosen]])
    templates, repeats = choices.questions(study, measure, source.recorded_plan(study, measure))
    view = choices.poll(study, view)
choices.warn_of_stand_in(source)

runner = Runner(source, Plan(study, source.model, (pair,), templates, repeats, measure.name))
asker = Asker(visitor, [runner])
under_way = asker.active
with controls:
    asker.button()
asking.other_jobs(visitor, asker)
asker.status()
if not under_way:
    result_of(runner.run, view, live.WAIT_LIMIT)
    live.scoring_progress(lambda: result_of(runner.run, view, 0).unscored)


def draw() -> None:
    asker.progress()
    result = result_of(runner.run, view, live.LIVE_WAIT_LIMIT)
    picture, words = st.columns(2, gap="large")
    with picture:
        answers.summary(result)
        charts.show(spread.by_template(result), "spread")
        results.small_print(result, under_way)
        text.small(*notes.poll_notes(result))
        text.small(source.describe(runner.run))
    with words:
        answers.legend(result) if result.rows else text.small("These are the exact questions.")
        answers.show(result)


live.watch(draw, lambda: asker.active, under_way)
if not under_way:
    takeaways.show(result_of(runner.run, view, 0))
