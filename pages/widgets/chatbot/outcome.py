"""How a pasted reply did: beside a guess and other models, pair by pair, and what was read from it."""

import streamlit as st

from core.charts import bars, scatter
from core.measures.measures import CHATBOT_MEASURE
from core.pairs import Pair
from core.results import notes, sentences
from core.results.listing import Listing, scoreboards
from core.results.pasted import PasteReport
from core.results.result import Result
from core.results.scored import scored_as
from core.results.views import Preferences
from core.store.run import Run
from core.words import joined

from .. import downloads, link, live, script, shell, text
from ..results import charts, listed
from .pasting import Selection


def show(run: Run, chosen: Selection) -> None:
    listing = listed.of_visitor(chosen.visitor)
    result = scored_as(listing.named(run), Preferences())  # under its name on Compare
    report, poll = PasteReport(result, _on_the_same_poll(result, listing)), result.poll
    script.scroll_to_top(run.id)
    text.headline(report.headline)
    text.lead(sentences.main_caveat(result), sentences.what_was_asked(result))
    if run.missing or report.is_by_position:
        text.warning(report.what_was_read)
    how_far_off, picture = st.columns(2, gap="large")
    with how_far_off:
        if poll and result.accuracy:
            text.heading("How far off is it?")
            text.small(f"Points off the poll on the same pairs, on {sentences.scale_words(poll)}. Shorter is better.")
            charts.show(bars.of_misses([result, *report.rivals], result.accuracy.guess_miss, result), "misses")
            if result.accuracy.guess_miss is None:
                text.small("It covers too few groups to set it beside a blind guess or a small model.")
            text.small(report.variation, *dict.fromkeys(rival.caveat for rival in report.rivals))
    with picture:
        if poll:
            charts.show(scatter.against_poll(result), "pasted")
            text.small("Each dot is one pair. On the line, the chatbot equals the poll.", sentences.agreement(result))
    _next_steps(result, chosen)
    if most_wrong := report.most_wrong:
        text.heading("What it got most wrong")
        text.bullets(most_wrong)
    text.heading("What we read in its reply")
    text.small(report.what_was_read, notes.whose(result), *notes.how_made(result))
    text.table(("Pair", "It said", "The poll found"), (_line(result, pair) for pair in result.pairs))
    charts.footnote("The reply, as it was pasted", run.reply.splitlines())
    charts.poll_footnote(result)


def _on_the_same_poll(result: Result, listing: Listing) -> list[Result]:
    if not result.poll:
        return []
    of_study = [other for other in listing.results.values() if other.study.id == result.study.id]
    for board in scoreboards(of_study, Preferences(polls=(result.poll.id,)), live.WAIT_LIMIT):
        if board.poll and board.poll.cells == result.poll.cells:
            return [other for other in board.main_results if not other.unscored]
    return []


def _next_steps(result: Result, chosen: Selection) -> None:
    asked = chosen.asked
    with st.container(horizontal=True, vertical_alignment="center"):
        needs_more = chosen.is_filling and asked.part < asked.parts
        if asked.part < asked.parts:
            next_part = {"paste": None, "part": str(asked.part + 1), "chatbot": result.model}
            link.button("Paste the next part", next_part, type="primary" if needs_more else "secondary")
        another = {"paste": None, "chatbot": None} | ({"part": None} if chosen.is_filling else {})
        link.button("Test another chatbot", another, type="secondary" if chosen.is_filling else "primary")
        can_fill = chosen.is_filling and chosen.visitor.is_host
        if can_fill and st.button("Fill in the poll with it", type="secondary" if needs_more else "primary"):
            st.session_state[script.TO_TABS] = True
            address = {"result": result.id, "measure": CHATBOT_MEASURE.name, "tab": "fill"}
            st.switch_page(shell.STUDY, query_params={**address, "add": chosen.added_groups})
        downloads.offer_result(result)
    if result.seems_recalled and chosen.visitor.is_host:
        st.page_link(shell.SETUP, label="Bring a poll of your own", query_params={"tab": "polls"})
    if not chosen.visitor.is_host:
        text.small("In a class, this result is not kept once you reload the page. Download it to keep it.")


def _line(result: Result, pair: Pair) -> tuple[str, str, str]:
    said = joined(*(row.said for row in result.rows_of(pair))) or "nothing that we could read"
    polled = (
        sentences.briefly(result.polled[pair], result.poll) if result.poll and pair in result.polled else "not asked"
    )
    return result.study.describe(pair), said, polled
