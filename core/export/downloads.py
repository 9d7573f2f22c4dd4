"""What each Download menu holds. All of it is made from results that have lost what is private to this computer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from ..disk.files import slug
from ..disk.formats import fingerprint
from ..models.names import model_label, model_title
from ..results import notes
from ..results.comparison import Comparison
from ..results.filling import Filling
from ..results.listing import Scoreboard
from ..results.pair.checks import Objection
from ..results.pair.finding import Finding
from ..results.result import Result
from ..store.provenance import without_private_details
from ..store.run import kept_with_run
from ..store.run_file import write_run
from ..words import capitalised, joined, unused
from . import pictures, spreadsheets
from .html_page import render
from .pictures import Picture

_public_run = kept_with_run(without_private_details)


class File(NamedTuple):
    label: str
    make: Callable[[], bytes | str]
    name: str


@dataclass(frozen=True)
class Menu:
    stem: str  # how the pictures' file names begin
    files: Sequence[File]
    pictures: Mapping[str, Picture]  # by name, the chief one first
    to_copy: str = ""

    def picture_files(self, name: str) -> list[File]:
        picture, stem = self.pictures[name], f"{self.stem}-{slug(name)}"
        return [File("PNG", picture.png, f"{stem}.png"), File("SVG", picture.svg, f"{stem}.svg")]


def of_result(result: Result) -> Menu:
    result = public(result)
    stem, drawn = _file_stem(result), pictures.of_result(result)
    files = [
        _report(stem, "result.html", f"{result.study.title}: {result.label}", result=result, drawn=drawn),
        File("Pair scores (CSV)", partial(spreadsheets.pairs_csv, result), f"{stem}-pairs.csv"),
        *_answer_files(result, stem),
    ]
    return Menu(stem, files, drawn)


def of_pair(finding: Finding, earlier: Sequence[Finding] = (), objections: Sequence[Objection] = ()) -> Menu:
    finding = _public_finding(finding)
    result, drawn = finding.asked, pictures.of_pair(finding, [_public_finding(found) for found in earlier])
    stem, title = _file_stem(result), capitalised(finding.subject)
    checks = [objection.sentence(finding) for objection in objections if objection.holds is not None]
    files = [_report(stem, "pair.html", title, finding=finding, drawn=drawn, checks=checks)]
    to_copy = joined(finding.sentence, result.caveat, *checks, notes.whose(result), notes.departure_note(result))
    return Menu(stem, [*files, *_answer_files(result, stem)], drawn, to_copy)


def of_two(comparison: Comparison) -> Menu:
    first_name = _public_name(comparison.first_name, comparison.first)
    second_name = unused(_public_name(comparison.second_name, comparison.second), [first_name])
    comparison = Comparison(public(comparison.first), public(comparison.second), first_name, second_name)
    stem, drawn = f"comparison-{_file_stem(comparison.first, comparison.second)}", pictures.of_two(comparison)
    files = [
        _report(stem, "two.html", comparison.title, comparison=comparison, drawn=drawn),
        File("Figures (CSV)", partial(spreadsheets.comparison_csv, comparison), f"{stem}.csv"),
    ]
    return Menu(stem, files, drawn)


def of_scoreboard(board: Scoreboard) -> Menu:
    board = replace(board, results=all_public(board.results))
    return _of_boards([board], f"{slug(board.title)}-models", pictures.of_scoreboard(board))


def of_all(boards: Sequence[Scoreboard]) -> Menu:
    boards = [replace(board, results=all_public(board.results)) for board in boards]
    drawn: dict[str, Picture] = {}
    for board in boards:
        drawn[unused(board.title, drawn)] = pictures.of_grid(board)
    return _of_boards(boards, "all-results", drawn)


def of_filling(filling: Filling) -> Menu:
    reference, asked = (result and public(result) for result in (filling.reference, filling.asked))
    filling = replace(filling, reference=reference, asked=asked)
    stem = _file_stem(reference) if reference else slug(filling.study.title)
    file = File("Polled and forecast (CSV)", partial(spreadsheets.filling_csv, filling), f"{stem}-filled-in.csv")
    return Menu(stem, [file], pictures.of_filling(filling))


@lru_cache(maxsize=64)  # so that its checks and charts, which are cached by result, are worked out once
def public(result: Result) -> Result:
    """Keep the figures, and drop any server's address or file's path."""
    if not result.run or result.origin in ("recorded", "pasted"):  # these were never asked from here
        return result
    return replace(result, run=_public_run(result.run), model=_public_name(result.model, result))


def all_public(results: Iterable[Result]) -> list[Result]:
    """Models that only their addresses told apart get numbers."""
    by_title: dict[str, Result] = {}
    for result in map(public, results):
        while result.title in by_title:
            result = replace(result, number=result.number + 1)
        by_title[result.title] = result
    return list(by_title.values())


def _public_name(name: str, result: Result) -> str:
    if not result.run or result.origin == "pasted":
        return name
    private, shown = result.run.plan.model, _public_run(result.run).plan.model.without_address
    return name.replace(model_label(private), model_label(shown)).replace(model_title(private), model_title(shown))


def _public_finding(finding: Finding) -> Finding:
    label = _public_name(finding.model_label, finding.asked)
    reference = finding.reference and public(finding.reference)
    return replace(finding, asked=public(finding.asked), reference=reference, model_label=label)


def _of_boards(boards: Sequence[Scoreboard], stem: str, drawn: Mapping[str, Picture]) -> Menu:
    files = [
        _report(stem, "all.html", "How close does each model come to the polls?", boards=boards, drawn=drawn),
        File("Figures (CSV)", partial(spreadsheets.scoreboards_csv, boards), f"{stem}.csv"),
    ]
    return Menu(stem, files, drawn)


def _report(stem: str, template: str, title: str, **values: object) -> File:
    return File("Report (HTML)", partial(render, template, title, **values), f"{stem}-report.html")


def _answer_files(result: Result, stem: str) -> list[File]:
    if not (run := result.run_to_share):
        return []
    if (folder := Path(run.saved_scorer.removeprefix("hf:"))).is_absolute():  # a classifier on this computer
        run = replace(run, saved_scorer=folder.name)
    return [
        File("Answers (CSV)", partial(spreadsheets.answers_csv, result), f"{stem}-answers.csv"),
        File("Run file", partial(write_run, run), f"{stem}-run.json"),
    ]


def _file_stem(*results: Result) -> str:
    """Names are cut and lose their accents, so a short code for all that was asked ends the stem."""
    first = results[0]
    subject = first.study.title if len(first.pairs) > 2 else first.study.describe(first.pairs[0]).replace("→", "on")
    words = slug(f"{subject} {first.name} {first.question_set}")
    return f"{words}-{fingerprint([(result.id, repr(result.view)) for result in results])[:6]}"
