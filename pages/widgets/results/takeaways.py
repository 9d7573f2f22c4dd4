"""What can be downloaded of one result, of two, and of all."""

from collections.abc import Sequence
from functools import partial

from core.export import comparisons, images
from core.export.html_report import html_report
from core.export.naming import file_stem
from core.export.result_csv import answers_csv, pairs_csv
from core.results.comparing.comparison import Comparison
from core.results.comparing.overview import Scoreboard
from core.results.result import Result

from .. import downloads
from ..downloads import File

_SHARING = "A run file opens in another Intergroup, under Setup. To share this view, copy the address bar."


def of_result(result: Result) -> None:
    stem = file_stem(result)
    files = [
        File("Report (HTML)", partial(html_report, result), f"{stem}-report.html"),
        File("Pair scores (CSV)", partial(pairs_csv, result), f"{stem}-pairs.csv"),
    ]
    downloads.menu([*files, *answer_files(result)], partial(images.charts_of, result), stem, _SHARING)


def answer_files(result: Result, whose: str = "") -> list[File]:
    if not (run := result.run_to_share):
        return []
    return [
        File(f"Answers (CSV){whose}", partial(answers_csv, result), f"{file_stem(result)}-answers.csv"),
        downloads.run_file(f"Run file{whose}", run, file_stem(result)),
    ]


def of_two(comparison: Comparison) -> None:
    stem = f"comparison-{file_stem(comparison.first, comparison.second)}"
    files = [
        File("Report (HTML)", partial(comparisons.report_of_two, comparison), f"{stem}-report.html"),
        File("Figures (CSV)", partial(comparisons.csv_of_two, comparison), f"{stem}.csv"),
    ]
    downloads.menu(files, partial(comparisons.charts_of_two, comparison), stem)


def of_all(boards: Sequence[Scoreboard]) -> None:
    files = [
        File("Report (HTML)", partial(comparisons.report_of_all, boards), "all-results-report.html"),
        File("Figures (CSV)", partial(comparisons.csv_of_all, boards), "all-results.csv"),
    ]
    downloads.menu(files, lambda: {board.title: comparisons.chart_of_board(board) for board in boards}, "all-results")
