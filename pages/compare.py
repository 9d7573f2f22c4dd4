"""The paper's results, our recordings and the user's runs, side by side."""

from collections.abc import Mapping

import streamlit as st

from core.analysis import notes, paper
from core.analysis.comparison import Cell, Gap, grid, largest_gaps, shared_scores
from core.analysis.correlation import correlate
from core.analysis.figures import NOT_ENOUGH, format_r
from core.analysis.result import Result
from core.charts import grid as grid_chart
from core.charts import heatmap, scatter
from core.store.recordings import recordings
from core.words import count
from pages.widgets import answers, charts, choices, link, live, results, shell, takeaways, text, trust

visitor, view = shell.open_page("Compare")

runs = []
for recording in recordings().values():
    with text.explained():  # one damaged file, or a damaged store, must not hide the rest
        runs += recording.current_runs
with text.explained():
    runs += visitor.saved_runs()
cells = grid(runs, view, live.WAIT_LIMIT)
live.scoring_progress(lambda: sum(cell.unscored for cell in grid(runs, view, 0)))
openable = {cell.id: cell for cell in cells if cell.source}
usual = next(cell for cell in cells if cell.origin == "recorded" and cell.questions == "mixed")


def open_cell(point: Mapping[str, str]) -> None:
    if point.get("id"):
        link.put({"show": "one", "cell": point["id"]})


def pick(label: str, name: str, options: Mapping[str, Cell], default: Cell) -> Cell:
    return options[link.select(label, name, {key: cell.title for key, cell in options.items()}, default.id)]


def list_gaps(result: Result, gaps: list[Gap], first: str, second: str) -> None:
    rows = [
        (
            result.study.describe(gap.pair),
            f"{gap.first:z.2f}",
            format(gap.second, "g" if second == "Poll" else "z.2f"),
            gap.warmer(first, second),
        )
        for gap in gaps
    ]
    text.table(("Pair", first, second, "Warmer in"), rows) if rows else st.text(NOT_ENOUGH.capitalize())


tabs = {"all": "All results", "one": "One result", "two": "Two models"}
with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
    showing = link.switch("Show", "show", tabs, label_visibility="collapsed")

if showing == "all":
    controls.text("r is the agreement with the poll: +1 is perfect, 0 is none. Click an outlined cell to open it.")
    with st.grid(3, min_column_width=340, gap="medium"):
        for number, title in enumerate(dict.fromkeys(cell.study for cell in cells)):
            charts.show(
                grid_chart.of_study([cell for cell in cells if cell.study == title]), f"grid{number}", open_cell
            )
    text.small(
        "Published: printed in the paper. Recorded: shipped with Intergroup. Yours: asked here. Imported: from a run "
        "file. * Departs from the paper's method; open the cell to see how. † Incomplete. Each p is the paper's "
        "ordinary p, which is optimistic. The polls have different scales, so compare within a study."
    )
    text.small(paper.about().citation, paper.about().correlations)
    text.small(f"{paper.SAMPLE_TABLES}:", paper.about().sample_tables)

elif showing == "one":
    with controls:
        cell = pick("Result", "cell", openable, usual)
        result = cell.result(choices.poll(cell.result(view, 0).study, view), live.WAIT_LIMIT)
    results.show(result)
    trust.show(result)
    takeaways.show(result)
    text.small(*notes.poll_notes(result), "" if result.run else paper.about().sample_tables)
    answers.open_clicked(result)

else:
    with controls:
        cell = pick("First", "cell", openable, usual)
        others = {key: other for key, other in openable.items() if other is not cell}
        rival = pick("Second", "against", others, max(others.values(), key=cell.likeness))
    first, second = cell.result(view, live.WAIT_LIMIT), rival.result(view, live.WAIT_LIMIT)
    ours, theirs = shared_scores(first, second)
    if not ours:
        text.warning("These two results share no pair. Choose two of the same study.")
        st.stop()
    picture, words = st.columns(2, gap="large")
    with picture:
        charts.show(scatter.between_models(first, second), "models", charts.open_pair)
    with words:
        agreement = format_r(correlate(ours, theirs).r)
        text.lead(f"Agreement with each other over {count(len(ours), 'shared pair')}: r = {agreement}.")
        st.subheader("Where they disagree most", anchor=False)
        list_gaps(first, largest_gaps(ours, theirs), "First", "Second")
        text.small("Gaps are measured against each table's own average and spread, since their scales differ.")
    for column, name, result, scores in zip(
        st.columns(2, gap="large"), ("First", "Second"), (first, second), (ours, theirs), strict=True
    ):
        with column:
            if poll := first.poll:
                st.subheader(f"{name} against the poll", anchor=False)
                st.text(f"{poll.title}, on the shared pairs: r = {format_r(correlate(scores, poll.values).r)}.")
                list_gaps(first, largest_gaps(scores, poll.values), "Model", "Poll")
            charts.show(heatmap.of_model(result), f"side_{name}")
            results.small_print(result)
    text.small(*notes.poll_notes(first))
    answers.open_clicked(first)
