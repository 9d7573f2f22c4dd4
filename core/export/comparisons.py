"""What Compare shows, as files: every result's r, and two results side by side."""

from collections.abc import Sequence

from ..charts import grid, heatmap, scatter
from ..charts.chart import Chart
from ..pairs import Pair
from ..results import notes, paper
from ..results.comparing import overview
from ..results.comparing.comparison import PLACES_NOTE, Comparison, Contrast
from ..results.comparing.overview import Scoreboard
from ..results.comparing.recorded import on_the_paper
from ..results.figures import R_EXPLAINED, format_p, format_r, format_score
from ..results.headlines import finding
from ..results.result import Result
from .html_page import render
from .spreadsheets import Value, records_for_excel

_CONTRASTS_IN_REPORT = 20


def charts_of_two(comparison: Comparison) -> dict[str, Chart]:
    figures = "; ".join(f"{figure.label} {figure.value}" for figure in comparison.figures)
    footnotes = [comparison.shift, comparison.sentence, f"{figures}.", comparison.basis, *comparison.methods]
    if poll := comparison.first.poll:
        footnotes.append(f"Source: {notes.cite(poll)}")
    charts = {"Scatter": scatter.between(comparison).with_footnotes(footnotes)}
    if comparison.contrasts:
        charts["Differences"] = heatmap.of_contrasts(comparison).with_footnotes(
            [comparison.shift, PLACES_NOTE, *comparison.methods, f"{notes.NOT_A_SURVEY}."]
        )
    return charts


def report_of_two(comparison: Comparison) -> bytes:
    contrasts = [_in_words(comparison, contrast) for contrast in comparison.largest_contrasts(_CONTRASTS_IN_REPORT)]
    sources = [f"Method: {paper.about().citation}", *notes.poll_notes(comparison.first)]
    if not all(result.run for result in comparison.sides.values()):
        sources.append(paper.about().sample_tables)
    return render(
        "two.html",
        comparison.title,
        comparison=comparison,
        summary=[f"{notes.NOT_A_SURVEY}. {comparison.shift} {comparison.sentence}", comparison.basis],
        charts=charts_of_two(comparison).values(),
        contrasts=contrasts,
        places_note=PLACES_NOTE,
        sources=sources,
    )


def csv_of_two(comparison: Comparison) -> bytes:
    """A row for each shared pair. The overall figures are on every row, so that a copied row still says what it is."""
    contrasts = {contrast.pair: contrast for contrast in comparison.contrasts}
    overall = _overall_columns(comparison)
    rows = [_pair_columns(comparison, pair, contrasts.get(pair)) | overall for pair in comparison.twins]
    return records_for_excel(rows)


def chart_of_board(board: Scoreboard) -> Chart:
    source = [f"Source: {notes.cite(board.poll)}"] if board.poll else []
    return grid.of_study(board).with_footnotes(
        [f"{notes.NOT_A_SURVEY}. For r, {R_EXPLAINED}. {board.note}", overview.KEY, *source]
    )


def report_of_all(boards: Sequence[Scoreboard]) -> bytes:
    sections = []
    for board in boards:
        rows = [_table_row(result) for result in board.results]
        sections.append({"title": board.study.title, "chart": chart_of_board(board), "rows": rows})
    about = paper.about()
    return render(
        "all.html",
        "How well each model follows the polls",
        summary=[f"{notes.NOT_A_SURVEY}. Each figure is r with the poll ({R_EXPLAINED}).", on_the_paper()],
        sections=sections,
        sources=[about.citation, about.correlations, f"{paper.SAMPLE_TABLES}: {about.sample_tables}"],
    )


def csv_of_all(boards: Sequence[Scoreboard]) -> bytes:
    rows: list[dict[str, Value]] = [
        {
            "study": board.study.title,
            "poll": board.poll.title if board.poll else None,
            "name": result.name,
            "origin": result.origin,
            "measure": result.measure.title,
            "questions": result.question_set,
            "r": result.correlation.r,
            "ordinary_p": result.correlation.p,
            "complete": "no" if result.incomplete else "yes",
            "note": f"{notes.NOT_A_SURVEY}. {notes.how_made(result)} {notes.wording_note(result)}".strip(),
            "poll_source": notes.cite(board.poll) if board.poll else None,
            "scoring": result.scoring,
            "miss": result.accuracy.model.miss if result.accuracy else None,
            "guess_miss": result.accuracy.guess.miss if result.accuracy else None,
        }
        for board in boards
        for result in board.results
    ]
    return records_for_excel(rows)


def _table_row(result: Result) -> tuple[str, ...]:
    r, p = format_r(result.correlation.r), format_p(result.correlation.p)
    return result.label, result.asking, r, p, f"{finding(result)} {notes.how_made(result)}".strip()


def _in_words(comparison: Comparison, contrast: Contrast) -> tuple[str, ...]:
    pair = comparison.first.study.describe(contrast.pair)
    return pair, format_score(contrast.first), format_score(contrast.second), comparison.higher_side(contrast)


def _pair_columns(comparison: Comparison, pair: Pair, contrast: Contrast | None) -> dict[str, Value]:
    groups = comparison.first.study.by_code
    return {
        "from": groups[pair.rater].name,
        "to": groups[pair.target].name,
        "first_score": comparison.first_scores[pair],
        "second_score": comparison.second_scores[pair],
        "first_standardised": contrast.first if contrast else None,
        "second_standardised": contrast.second if contrast else None,
        "warmer_in": comparison.warmer_side(pair),
        "poll": comparison.first.polled.get(pair),
    }


def _overall_columns(comparison: Comparison) -> dict[str, Value]:
    difference, poll = comparison.difference, comparison.first.poll
    interval = difference.interval if difference else None
    return {
        "first": comparison.first_name,
        "second": comparison.second_name,
        "first_r": difference.first_r if difference else None,
        "second_r": difference.second_r if difference else None,
        "difference_in_r": difference.value if difference else None,
        "interval_low": interval[0] if interval else None,
        "interval_high": interval[1] if interval else None,
        "r_with_each_other": comparison.r_between,
        "study": comparison.first.study.title,
        "poll_title": poll.title if poll else None,
        "poll_source": notes.cite(poll) if poll else None,
        "note": " ".join([f"{notes.NOT_A_SURVEY}.", comparison.basis, *comparison.methods]),
    }
