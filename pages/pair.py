"""One pair of groups: the questions, every answer with its score, and what the poll found."""

import streamlit as st

from core.analysis import notes
from core.analysis.result import analyse
from core.charts import spread
from core.engine import sources
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.store.recordings import Recording
from core.study.drafts import TYPED, locate_pair
from pages.widgets import answers, charts, choices, link, live, results, shell, takeaways, text
from pages.widgets.asking import Asker

visitor, view = shell.open_page("One pair")
rater, target = link.get("from") or "British", link.get("to") or "French"

with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    source = choices.source(visitor)
    studies = sources.studies_for(source)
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

with controls, st.popover("Questions"):
    with_both = {name: s.title for name, s in studies.items() if s.find_group(rater) and s.find_group(target)}
    if len(with_both) > 1:
        chosen = link.select("Worded as in", "study", with_both, study.id, ("questions", "poll"))
        study, pair = locate_pair(rater, target, [studies[chosen]])
    templates, repeats = choices.questions(study, source)
    view = choices.poll(study, view)
choices.warn_of_stand_in(source)

asker = Asker(visitor, source, Plan(study, sources.model_of(source), (pair,), templates, repeats))
under_way = asker.running
with controls:
    asker.button()
asker.status()
if not under_way:
    analyse(asker.run(), view, live.PATIENCE)
    live.scoring_progress(lambda: analyse(asker.run(), view, 0).unscored)


def draw() -> None:
    asker.progress()
    result = analyse(asker.run(), view, live.BRIEFLY)
    picture, words = st.columns(2, gap="large")
    with picture:
        answers.summary(result)
        charts.show(spread.by_template(result), "spread")
        results.small_print(result, under_way)
        text.small(*notes.poll_notes(result))
        text.small(source.describe() if isinstance(source, Recording) and result.rows else "")
    with words:
        answers.legend(result) if result.rows else text.small("These are the exact questions.")
        answers.show(result)


live.watch(draw, lambda: asker.running, under_way)
if not under_way:
    takeaways.show(analyse(asker.run(), view, 0))
