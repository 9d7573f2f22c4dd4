"""Compare's three views: one study's models in order, every study in a grid, and two results side by side."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from core.charts import bars, grid, scatter
from core.results import notes, published
from core.results.comparison import compare
from core.results.listing import Listing, Scoreboard, scoreboards
from core.results.recorded import on_the_paper
from core.results.result import Result
from core.results.scored import scored_as
from core.results.sentences import BLIND_GUESS, R_EXPLAINED, scale_words
from core.results.views import Preferences

from .. import downloads, link, live, scoring, shell, text
from ..results import answers, charts, listed
from .selection import Selection

Row = AbstractContextManager[object]  # of controls

_CONTRASTS = 5
_THE_PAPER = "The paper that began this method (Tanaka, Sasano and Takeda, 2024) gives only this for its five models."


def one_study(listing: Listing, chosen: Selection, row: Row) -> None:
    of_study = [result for result in listing.results.values() if result.study.id == chosen.study_id]
    board, *on_other_polls = _boards(of_study, chosen.preferences)
    with row:
        link.select("Groups", "study", chosen.studies, chosen.study_id, link.setting("study", ["cell", "against"]))
        scoring.poll(board.study, chosen.preferences.poll_of(board.study))
        downloads.offer_scoreboard(board)
    text.headline(board.headline)
    if board.poll:
        text.lead("Each model was asked how these groups feel about each other.", board.example, board.caveat)
    _bars(listing, board, "")
    for number, other in enumerate(on_other_polls):
        text.heading(other.title)
        _bars(listing, other, str(number))
    text.small(f"{notes.NOT_A_SURVEY}.", "Click a bar to see its answers.", BLIND_GUESS, board.note)
    of_others = [note for result in board.results if not result.run for note in notes.how_made(result)]
    charts.footnote(
        "About the poll and the published figures", dict.fromkeys([*notes.about_poll(board.poll), *of_others])
    )


def every_study(listing: Listing, chosen: Selection, row: Row) -> None:
    boards = _boards(listing.results.values(), chosen.preferences)
    with row:
        downloads.offer_all(boards)
    text.headline("Every model, on every poll")
    st.text(
        f"A cell gives the agreement with the poll, r ({R_EXPLAINED}), and how many points off the model typically "
        "is. Click an outlined one to open it."
    )
    with st.grid(3, min_column_width=350, gap="medium"):
        for number, board in enumerate(boards):
            with st.container():
                charts.show(grid.of_study(board), f"grid{number}", partial(_open_result, listing))
                text.small(board.note)
                scoring.poll(board.study, board.results[0].view.poll, f"poll{number}")
    text.small(f"{notes.NOT_A_SURVEY}.")
    text.heading("Do our runs bear out the paper?")
    st.text(on_the_paper(live.WAIT_LIMIT))
    about = published.about()
    charts.footnote("About the paper's figures", [about.citation, about.correlations, about.sample_tables])


def side_by_side(listing: Listing, chosen: Selection, row: Row) -> None:
    first, second = chosen.first, chosen.second
    comparison = compare(first, second, chosen.preferences, live.WAIT_LIMIT)
    with row:
        link.select("Compare", "cell", listed.titles([*listing.results.values(), first]), first.id)
        link.select("with", "against", listed.titles([*chosen.rivals, second]), second.id)
        scoring.poll(first.study, comparison.first.view.poll)
        if comparison.shared:
            downloads.offer_two(comparison)
    live.scoring_progress(lambda: sum(scored_as(side, chosen.preferences, 0).unscored for side in (first, second)))
    if not comparison.shared:
        text.headline("These two have no scored pair in common. Choose two of the same study.")
        return
    text.headline(comparison.headline)
    words, picture = st.columns(2, gap="large")
    with words:
        if table := comparison.table:
            text.table(table[0], table[1:])
        text.lead(comparison.shift)
        if contrasts := comparison.largest_contrasts(_CONTRASTS):
            text.heading("Where they differ most")
            text.bullets(contrasts.values())
    with picture:
        charts.show(scatter.between(comparison), "between", charts.open_pair)
        text.small("Each dot is one pair. Click it to read both sides' answers.", comparison.basis)
    for column, side, method in zip(st.columns(2, gap="large"), (first, second), comparison.methods, strict=True):
        with column:
            text.small(method)
            st.page_link(shell.STUDY, label="Open in Study", query_params=listed.address(side))
    charts.poll_footnote(comparison.first)
    if chosen.clicked in comparison.shared:
        answers.open_both(comparison, chosen.clicked)


def _boards(results: Iterable[Result], preferences: Preferences) -> list[Scoreboard]:
    def unscored(boards: list[Scoreboard]) -> int:
        return sum(result.unscored for board in boards for result in board.results)

    boards = scoreboards(results, preferences, live.WAIT_LIMIT)
    if unscored(boards):
        live.scoring_progress(lambda: unscored(scoreboards(results, preferences, 0)))
    return boards


def _bars(listing: Listing, board: Scoreboard, place: str) -> None:
    if not board.poll:
        return
    with st.grid(2, min_column_width=360, gap="large"):
        if closest := board.closest_first:
            with st.container():
                text.heading("How far off is each?")
                text.small(
                    f"Points off the poll ({board.poll.title}), on {scale_words(board.poll)}. Shorter is better."
                )
                charts.show(bars.of_misses(closest, board.guess_miss), f"misses{place}", partial(_open_result, listing))
        if board.highest_r_first:
            with st.container():
                text.heading("How closely does each follow the poll?")
                only_r = _THE_PAPER if board.has_papers_poll else ""
                text.small(f"The agreement, r: {R_EXPLAINED}.", only_r)
                charts.show(bars.of_agreement(board), f"agreement{place}", partial(_open_result, listing))


def _open_result(listing: Listing, point: Mapping[str, str]) -> None:
    if result := listing.find(point.get("id", "")):
        st.switch_page(shell.STUDY, query_params=listed.address(result))
