"""Finding a sheet's table among its titles and footnotes, and seeing it as columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from ..errors import IntergroupError
from ..study.study import Study, fold
from ..words import quoted
from . import words
from .cells import Cell, Line, Sheet, decimal_marks, is_blank, is_number, read_number, text_of
from .choices import HEADINGS, NONE, Option

_ROWS_ABOVE = 60
_FIGURE_ROWS_ABOVE = 5  # a title or a header may hold a number, but a run of such rows is the table itself
_ROWS_TO_COMPARE = 200
_HOW_IT_CAME = re.compile(r"status|response ?type|distribution ?channel", re.IGNORECASE)  # Qualtrics' columns
_NO_RESPONDENT = {"Survey Preview", "Survey Test", "Spam", "preview", "test"}
_NO_RESPONDENT_CODES = {"1", "2", "8", "9"}  # the same, in its numeric export


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str  # by which a user chooses it; it may be a short one, such as Q2_1
    heading: str  # the whole question
    cells: tuple[Cell, ...]

    @cached_property
    def counts(self) -> Counter[Cell]:
        return Counter(self.cells)

    @cached_property
    def answers(self) -> list[Cell]:
        return [cell for cell in self.counts if not is_blank(cell)]

    @cached_property
    def filled(self) -> int:
        return sum(self.counts[cell] for cell in self.answers)

    @cached_property
    def words(self) -> list[str]:
        return [cell for cell in self.answers if isinstance(cell, str) and not is_number(cell)]

    @cached_property
    def keys(self) -> set[str]:
        """Groups may be called 7, 8 and 9."""
        return set(map(words.key, self.words if self.holds_words else map(text_of, self.counts))) - {""}

    @cached_property
    def holds_words(self) -> bool:
        return 2 * sum(self.counts[word] for word in self.words) > self.filled

    @property
    def holds_figures(self) -> bool:
        return bool(self.answers) and not self.holds_words

    @cached_property
    def is_extra(self) -> bool:
        return words.is_statistic(self.heading) or words.is_bookkeeping(self.heading)

    @property
    def option(self) -> Option:
        return Option(self.name, self.heading or self.name, alias=str(self.at + 1))


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    header: Line  # with no cells, if the file has none
    body: list[Line]
    study: Study | None
    lacked_corner: bool = False  # its header began one cell too far left
    is_survey: bool = False
    previews: int = 0  # a survey's rows that were no respondents

    @cached_property
    def width(self) -> int:
        return max(len(self.header.cells), len(self.sheet.questions))

    @cached_property
    def rows(self) -> list[Line]:
        """Repeated headers are left out, and so is prose among finished figures."""
        rows = [line for line in self.body if line.cells != self.header.cells]
        if self.is_survey:
            return rows
        return [line for line in rows if line.figures and not words.WORDED_NOTE.match(line.text(0))] or rows

    @cached_property
    def columns(self) -> list[Column]:
        cells = list(zip_longest(*(line.cells for line in self.rows), fillvalue=""))
        cells += [("",) * len(self.rows)] * (self.width - len(cells))
        titles = [self.header.text(at) for at in range(len(cells))]
        headings = [question or title for title, question in zip_longest(titles, self.sheet.questions)]
        names = [title if title and " " not in title else headings[at] for at, title in enumerate(titles)]
        uses = Counter(map(fold, [*names, HEADINGS, NONE, ""]))
        for at, name in enumerate(names):
            if uses[fold(name)] > 1 or name.startswith("-"):  # it would pass for another column, or for a flag
                names[at] = f"column {at + 1}"
        return [Column(at, name, headings[at], cells[at]) for at, name in enumerate(names)]

    @cached_property
    def name_columns(self) -> list[Column]:
        return [column for column in self.columns if column.holds_words]

    @cached_property
    def figure_columns(self) -> list[Column]:
        """The row numbers that R and pandas put first, under no heading, are no figures."""
        columns = [column for column in self.columns if column.holds_figures]
        return [column for column in columns if column.at > 0 or column.heading] or columns

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def is_study_group(self, text: str) -> bool:
        return bool(self.study and words.find_group(self.study, text))

    def is_name(self, text: str) -> bool:
        """The study or the rows have a group of this name."""
        return self.is_study_group(text) or any(words.key(text) in column.keys for column in self.name_columns)

    def rated_names(self, rater: Column) -> dict[Column, str]:
        """Each other column's heading would name this group, if the rated groups stand across the top."""
        others = [column for column in self.columns if column is not rater and column.heading]
        frame = words.shared_frame([one.heading for one in others if one.holds_figures and not one.is_extra])
        return {column: (any(frame) and words.name_in(frame, column.heading)) or column.heading for column in others}

    def note_on_columns(self, beside: Collection[object]) -> list[str]:
        others = [one.heading for one in self.columns if one.heading and one.answers and one not in beside]
        return [f"Columns set aside: {quoted(others)}."] if others else []

    def row_of(self, cell: Cell) -> int:
        return next((line.number for line in self.body if cell in line.cells), self.header.number)

    def numbers(self, cells: Iterable[Cell]) -> dict[Cell, float]:
        distinct = dict.fromkeys(cells)
        marks, numbers = decimal_marks(distinct, self.sheet.separator), {}
        for cell in distinct:
            try:
                numbers[cell] = read_number(cell, marks)
            except IntergroupError as error:
                raise IntergroupError(f"Row {self.row_of(cell)}: {error}") from None
        return numbers

    def figures(self, cells: Iterable[Cell]) -> dict[Cell, float]:
        """Unlike a weight, a rating must not be a hundred times too small."""
        numbers = self.numbers(cells)
        for cell in numbers:
            if self.sheet.hides_percent and isinstance(cell, float) and 0 < abs(cell) < 1:
                doubt = f"Row {self.row_of(cell)}: {cell:g} may be a cell that is shown as {cell * 100:g}%."
                raise IntergroupError(f"{doubt} Save the workbook as .xlsx, which tells them apart.")
        return numbers

    def check_widths(self, lines: Iterable[Line], last_figure: int) -> None:
        """A cell too many or too few would put each later figure under another heading."""
        needed = 1 + max([last_figure, *(column.at for column in self.figure_columns if column.heading)])
        for line in lines:
            is_longer = last_figure < self.width < len(line.cells)
            if is_longer and (last_figure + 1 in line.figures or (self.is_survey and 0 in line.figures)):
                fix = "Give each column a heading, and write a decimal comma as a point."
                raise IntergroupError(f"Row {line.number} has more cells than the table has columns. {fix}")
            if not self.sheet.shows_gaps and line.figures and len(line.cells) < needed:
                fix = "Only spaces part its cells, so put a dash in each empty one."
                raise IntergroupError(f"Row {line.number} is at least one figure short. {fix}")


def candidates(sheet: Sheet, study: Study | None) -> Iterator[Table]:
    """Each of the first rows may head the table."""
    in_the_table = [line for line in sheet.lines[:_ROWS_ABOVE] if line.figures][_FIGURE_ROWS_ABOVE:]
    for at, line in enumerate(sheet.lines[:_ROWS_ABOVE]):
        body = sheet.lines[at + 1 :]
        if body and len(line.cells) >= 2 and line not in in_the_table:
            table = Table(sheet, line, body, study)
            if _lacks_corner(table):
                table = replace(table, header=line.with_gap_at(0), lacked_corner=True)
            if len(table.columns) >= 3:
                yield table


def _lacks_corner(table: Table) -> bool:
    """Copying a table often loses its empty first cell."""
    first, second = table.columns[:2]
    if not first.heading or table.header.figures:
        return False
    if second.holds_words:
        return _has_row_numbers(table.header, table.rows)
    if not first.holds_words or len(table.name_columns) > 1:
        return False
    if table.is_name(first.heading) and not words.means(first.heading, "from"):
        return True
    is_one_short = len(table.columns) == len(table.header.cells) + 1
    return is_one_short and table.sheet.separator == " " and not words.asks_for_a_group(first.heading)


def _has_row_numbers(header: Line, rows: list[Line]) -> bool:
    """R numbers its rows, and writes no heading above the numbers."""
    numbers = {line.text(0) for line in rows if line.text(0).isdigit()}
    longer = [line for line in rows if len(line.cells) == len(header.cells) + 1]
    return len(numbers) == len(rows) < 2 * len(longer)


def as_survey(sheet: Sheet, study: Study | None, header: Line | None = None) -> Table:
    """Without a `header`, it is the first row that is no title, with the row beneath if that spells it out."""
    wide = (line for line in sheet.lines if len(line.cells) >= 3 and len(set(line.cells) - {""}) >= 2)
    header = header or next((line for line in wide if not words.WORDED_NOTE.match(line.text(0))), Line(0, ()))
    body = [line for line in sheet.lines if line.number > header.number]
    body = [line for line in body if len(line.cells) >= 3 or not words.is_note(line.text(0))]
    import_ids = [line for line in body[:2] if any(text.startswith('{"ImportId"') for text in line.words.values())]
    is_qualtrics = bool(import_ids) and import_ids[0] is not body[0]
    body[:2] = [line for line in body[:2] if line not in import_ids]
    if is_qualtrics or (not sheet.questions and _opens_with_headings(body)):
        sheet = replace(sheet, questions=tuple(_joined(header, body.pop(0))))
    elif _has_row_numbers(header, body[:_ROWS_TO_COMPARE]):
        is_shifted = header.text(0) and (sheet.separator == " " or 1 in body[0].words)
        header = header.with_gap_at(0) if is_shifted else header
    everyone = len(body)
    for at in range(len(header.cells)):
        if _HOW_IT_CAME.fullmatch(header.text(at)):
            is_coded = any('"status"' in fold(line.text(at)) for line in import_ids)  # not a question of that name
            unreal = _NO_RESPONDENT | _NO_RESPONDENT_CODES if is_coded else _NO_RESPONDENT
            body = [line for line in body if words.tidy(line.text(at)) not in unreal]
    return Table(sheet, header, body, study, is_survey=True, previews=everyone - len(body))


def _opens_with_headings(body: list[Line]) -> bool:
    """Qualtrics and SurveyMonkey write a second row of words, none of which anyone gave as an answer."""
    if len(body) < 3 or body[0].figures or len(body[0].words) < 3:
        return False
    return not any(line.at(at) == text for line in body[1:_ROWS_TO_COMPARE] for at, text in body[0].words.items())


def _joined(upper: Line, lower: Line) -> Iterator[str]:
    """SurveyMonkey writes a grid's question once, above the first of its items."""
    question = ""
    for at in range(max(len(upper.cells), len(lower.cells))):
        question, item = upper.text(at) or question, lower.text(at)
        if item in ("", "Response", "Open-Ended Response"):
            yield upper.text(at)
        else:
            yield f"{question} [{item}]" if " " in question and question != item else item
