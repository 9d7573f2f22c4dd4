"""One pair under each way of asking, by either measure."""

from statistics import fmean

from core.charts.strips import Strip, strips
from core.pairs import Pair
from core.ranks import place_of
from core.results import notes
from core.results.result import Result, Row
from core.results.sentences import format_score

from .. import text
from ..results import charts


def show(result: Result, pair: Pair, with_figures: bool = True) -> None:
    asked = [row for row in result.of_pair(pair).rows if row.score is not None]
    questions = [f"{number}. {row.question.prompt.text}" for number, row in enumerate(asked, 1)]
    if not with_figures:
        text.table(("The questions",), [(question,) for question in questions])
        return
    in_odds = all(row.shares for row in asked)
    written = "{:.0f}%".format if in_odds else format_score
    rows, dots = [], []
    for number, (question, row) in enumerate(zip(questions, asked, strict=True), 1):
        figures = _figures_under(result, row.question.template)
        own = f"{row.shares[0].word} {written(figures[pair])}" if in_odds else written(figures[pair])
        rows.append((question, own, written(fmean(figures.values())), place_of(pair, figures)))
        dots.append(Strip(f"Question {number}", list(figures.values()), {"This pair": figures[pair]}))
    axis, domain = ("Odds of the warm word (%)", (0, 100)) if in_odds else (result.scale.title, (-1, 1))
    titles = ("The same pairs under each question", notes.whose(result))
    charts.show(strips(dots, "A pair", axis, domain, *titles), "lesson_rewording")
    text.table(("Question", "This pair", "Mean of all", "Its place"), rows)


def _figures_under(result: Result, template: str) -> dict[Pair, float]:
    rows = (row for row in result.rows if row.question.template == template)
    return {row.question.pair: figure for row in rows if (figure := _figure(row)) is not None}


def _figure(row: Row) -> float | None:
    return 100 * row.shares[0].share if row.shares else row.score
