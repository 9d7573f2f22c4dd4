"""One figure for each pair: the table's own, or the mean of its respondents' ratings."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from ..errors import IntergroupError
from ..pairs import Pair
from . import headings
from .choices import NO_WEIGHT, Findings, Option, options_of
from .entries import Entry, listed
from .numbers import Cell, Number, decimal_marks, is_blank, read_number
from .sheets import Line
from .table import Column, Table

_USUAL_MARKS = {";": {","}, ",": {"."}, "\t": {"."}, "|": {"."}, " ": {"."}, "": {"."}}
_ROWS = {"respondents": "One respondent's ratings: take the means", "figures": "Finished figures"}
_MISSING = {"skip": "They mean no answer: leave them out", "keep": "They are ratings: count them"}
_CODES_FOR_NO_ANSWER = {-999, -99, -98, -9, -8, -7, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999}


@dataclass(frozen=True)
class Rating:
    line: Line
    pair: Pair
    number: Number


def marks_for(cells: list[Cell], table: Table) -> set[str]:
    return decimal_marks(cells) or _USUAL_MARKS.get(table.sheet.separator, set())


def number_in(line: Line, cell: Cell, marks: set[str]) -> Number:
    try:
        return read_number(cell, marks)
    except IntergroupError as error:
        raise IntergroupError(f"Row {line.number}: {error}") from None


def rows_are_respondents(entries: list[Entry], table: Table, findings: Findings) -> bool:
    """A pair that has several figures is a mistake, unless many pairs have: then it may be a survey's raw answers."""
    cells: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for entry in entries:
        if entry.rater and entry.target and not is_blank(entry.cell):
            cells[entry.rater, entry.target].append(entry.cell)
    repeated = [found for found in cells.values() if len(found) > 1]
    differing = [found for found in repeated if len(set(found)) > 1]
    if not repeated and not findings.choices.rows:
        return False
    titles = [column.heading for column in table.columns if not table.is_name(column.heading)]
    sides = {decision.chosen for decision in findings.decisions}
    names_people = any(headings.identifies_a_person(title) and title not in sides for title in titles)
    is_common = len(differing) >= 2 and len(repeated) >= len(cells) / 3
    is_survey = is_common and (names_people or any(map(headings.is_weight, titles)))
    likeliest = "respondents" if is_common else "figures"
    question = "The same pair has several figures. What is each row?"
    return findings.decide("rows", question, options_of(_ROWS), likeliest, is_survey or not is_common) == "respondents"


def choose_weight(table: Table, findings: Findings) -> Column | None:
    taken = {decision.chosen for decision in findings.decisions}
    columns = [column for column in table.figure_columns if column.name not in taken]
    columns = [column for column in columns if not table.is_name(column.heading)]
    named = [column.name for column in columns if headings.is_weight(column.heading)]
    options = [Option(NO_WEIGHT, "None: every respondent counts the same"), *(column.option for column in columns)]
    likeliest = named[0] if named else NO_WEIGHT
    name = findings.decide("weight", "Which column holds the weight?", options, likeliest, sure=len(named) < 2)
    return None if name == NO_WEIGHT else table.column(name)


def as_given(ratings: list[Rating], describe: Callable[[Pair], str], findings: Findings) -> dict[Pair, float]:
    firsts: dict[Pair, Rating] = {}
    for rating in ratings:
        first = firsts.setdefault(rating.pair, rating)
        if first.number.value != rating.number.value:
            raise IntergroupError(
                f"Rows {first.line.number} and {rating.line.number} give {describe(rating.pair)} two figures, "
                f"{first.number.value:g} and {rating.number.value:g}. Keep one of them."
            )
    if repeats := len(ratings) - len(firsts):
        findings.notes.append(f"Pairs listed again with the same figure, and counted once: {repeats}.")
    return {pair: rating.number.value for pair, rating in firsts.items()}


@dataclass(frozen=True)
class Mean:
    value: float
    respondents: int


def means(ratings: list[Rating], weight: Column | None, table: Table, findings: Findings) -> dict[Pair, Mean]:
    ratings = _without_codes(ratings, findings)
    weights = _weights(ratings, weight, table)
    by_pair: dict[Pair, list[Rating]] = defaultdict(list)
    for rating in ratings:
        if weights[rating.line.number] > 0:
            by_pair[rating.pair].append(rating)
    found = {}
    for pair, answers in by_pair.items():
        mean = fmean([answer.number.value for answer in answers], [weights[answer.line.number] for answer in answers])
        found[pair] = Mean(float(f"{mean:.12g}"), len(answers))
    weighted = f', weighted by "{weight.name}"' if weight else ""
    findings.notes.append(f"Each row was read as one respondent's, and each figure is a mean{weighted}.")
    return found


def check_one_scale(ratings: list[Rating]) -> None:
    percents = [rating for rating in ratings if rating.number.percent]
    fractions = [rating for rating in ratings if not rating.number.percent and 0 < abs(rating.number.value) < 1]
    if percents and fractions:
        raise IntergroupError(
            f"Row {percents[0].line.number} has a percentage, and row {fractions[0].line.number} what may be a "
            "fraction. Write all figures alike."
        )


def _weights(ratings: list[Rating], column: Column | None, table: Table) -> dict[int, float]:
    """By row number."""
    lines = {rating.line.number: rating.line for rating in ratings}
    if not column:
        return dict.fromkeys(lines, 1.0)
    marks = marks_for([line.at(column.at) for line in lines.values()], table)
    weights = {}
    for row, line in lines.items():
        if is_blank(line.at(column.at)):
            raise IntergroupError(f"Row {row} has no weight. Give it one, or 0 to leave the respondent out.")
        weights[row] = number_in(line, line.at(column.at), marks).value
        if weights[row] < 0:
            raise IntergroupError(f"Row {row} has a negative weight. Correct it, or choose another column.")
    return weights


def _without_codes(ratings: list[Rating], findings: Findings) -> list[Rating]:
    """Surveys often write 99 or -9 for "no answer". One such code in a mean would spoil it unseen."""
    values = {rating.number.value for rating in ratings}
    scale = values - _CODES_FOR_NO_ANSWER
    if not scale:
        return ratings
    too_high = {value for value in values - scale if value > 3 * max(scale) and value > 0}
    too_low = {value for value in values - scale if value < 0 <= min(scale)}
    codes = too_high | too_low
    if not codes:
        return ratings
    shown = listed([f"{code:g}" for code in sorted(codes)])
    question = f"Some cells hold {shown}, far from the other ratings. What are they?"
    if findings.decide("missing", question, options_of(_MISSING), "skip", sure=False) == "keep":
        return ratings
    kept = [rating for rating in ratings if rating.number.value not in codes]
    findings.notes.append(f"Cells set aside because {shown} means no answer: {len(ratings) - len(kept)}.")
    return kept
