"""Home's four parts: one example, how far off models are, every poll, and the paper's picture."""

import time
from collections.abc import Mapping
from html import escape

import streamlit as st

from core.charts import bars, scatter
from core.charts.chart import ORANGE
from core.measures.measures import DEFAULT_MEASURE, QUICKEST_MEASURE
from core.results import notes, recorded, sentences
from core.results.trust import assess
from core.store.recordings import BEST_RECORDING, DEFAULT_RECORDING

from .. import link, scoring, shell, text
from ..results import answers, charts
from .selection import Selection

_CARD = f"""<style>
.example {{ border: 1px solid #8886; border-radius: .6rem; padding: .2rem 1rem .7rem;
  font-size: clamp(1.05rem, 1.5vw, 1.6rem) }}
.example small {{ display: block; margin-top: .6rem; font-size: .75em; text-transform: uppercase; opacity: .85 }}
.example q {{ {text.SERIF}; font-size: 1.15em; line-height: 1.35 }}
.example b {{ font-size: 1.8em; line-height: 1.2; padding-right: .2rem }}
mark.part {{ color: inherit; border-radius: .2rem }}
</style>"""


def example(chosen: Selection) -> None:
    examples = recorded.examples()
    place = (chosen.example - 1) % len(examples)
    shown = examples[place]
    said = f"<q>{answers.tinted(shown.opening)}</q>"
    if scoring.hides_answers():
        said = f"<details><summary>Show the answer</summary>{said}</details>"
    st.html(
        f'{_CARD}<div class="example"><small>We asked</small>{escape(shown.row.question.prompt.text)}'
        f"<small>A small model said</small>{said}"
        f"<small>A real poll found</small><b>{escape(shown.polled)}</b> {escape(shown.of_whom)}. {shown.verdict}</div>"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Ask about any two groups", type="primary"):
            st.switch_page(shell.PAIR)
        link.button("Another example", {"example": str(place + 2)}, type="tertiary", icon=":material/refresh:")
    assert shown.result.poll
    text.small(f"The model is called {shown.result.model}. The poll: {shown.result.poll.title}.", notes.CONTENT_NOTE)


def how_far_off(chosen: Selection) -> None:
    small, chatgpt = recorded.beside_chatgpt(chosen.preferences)
    assert small.poll and small.accuracy and small.accuracy.guess_miss is not None
    rows = [
        bars.guess_bar(small.accuracy.guess_miss, small.poll),
        bars.miss_bar(small, f"{small.model}, a small model on a laptop"),
        bars.miss_bar(chatgpt),
    ]
    if pasted := recorded.latest_paste():
        rows.append(bars.miss_bar(pasted, f"Your chatbot: {pasted.label}", ORANGE))
    else:
        rows.append(bars.Bar("Your chatbot", 0, "not tested yet"))
    text.heading("How far off is it?")
    st.text(f"Points off the poll, typically, on {sentences.scale_words(small.poll)}. Shorter is better.")
    charts.show(bars.bars(rows, "Points off the poll, typically", room=1.15), "how_far_off")
    text.small(f"The poll: {small.study.title}, {small.poll.title}.", sentences.BLIND_GUESS, chatgpt.caveat)
    with st.container(horizontal=True):
        if st.button("Test your own chatbot", type="primary"):
            st.switch_page(shell.CHATBOT)
        if st.button("Watch a study run"):
            address = {"model": DEFAULT_RECORDING, "study": "nationality", "measure": DEFAULT_MEASURE.name}
            st.switch_page(shell.STUDY, query_params=address | {"replay": str(int(time.time()))})


def every_poll(chosen: Selection) -> None:
    results = recorded.on_every_poll(chosen.preferences)
    text.heading("It depends on the poll")
    st.text(f"{recorded.how_often_it_helps(results)} Blue is how far off it is, and grey is the guess. Click one.")
    charts.show(bars.against_guessing(results), "every_poll", _open_study)
    text.small(recorded.CHOSEN_WITH_HINDSIGHT)


def papers_scatter(chosen: Selection) -> None:
    result = recorded.recorded_result(chosen.measure, chosen.study_id, chosen=chosen.preferences)
    text.heading(sentences.headline(result))
    st.text(f"{sentences.what_was_asked(result)} Each dot is one pair. Click it to read the answers.")
    charts.show(scatter.against_poll(result), "home", charts.open_pair)
    st.text(f"{sentences.finding(result)} {assess(result).agreement}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        link.select("Groups", "study", chosen.studies, chosen.study_id)
        scoring.poll(result.study, result.view.poll)
        with st.popover("Options"):
            scoring.controls({chosen.measure: result.view})
    text.small(notes.small_print(result))
    charts.poll_footnote(result)
    if chosen.clicked in result.pairs:
        answers.open_pair(result, chosen.clicked)


def _open_study(point: Mapping[str, str]) -> None:
    address = {"model": BEST_RECORDING, "study": point["id"], "measure": QUICKEST_MEASURE.name}
    st.switch_page(shell.STUDY, query_params=address)
