"""A sheet seen as questions, each with every respondent's answer."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from ...errors import IntergroupError
from .. import headings
from ..choices import Option
from ..columns import Column, column_names
from ..files.numbers import Cell, is_number
from ..files.sheets import Line, Sheet

_ROWS_TO_COMPARE = 200
_MOST_WORDED_ANSWERS = 25
_HOW_IT_CAME = re.compile(r"status|response ?type|distribution ?channel", re.IGNORECASE)  # Qualtrics' columns
_NO_RESPONDENT = {"Survey Preview", "Survey Test", "Spam", "preview", "test"}


class Question(Column):
    """Its `name` may be a short one, such as Q2_1. Its `heading` is the whole question."""

    @cached_property
    def is_extra(self) -> bool:
        is_a_code = re.fullmatch("(?!ID)[A-Z]{2}", self.heading)  # SE and SD are a country and a party
        return not is_a_code and super().is_extra

    @property
    def option(self) -> Option:
        return Option(self.name, self.heading or self.name, alias=str(self.at + 1))


@dataclass(frozen=True, eq=False)
class Survey:
    sheet: Sheet
    header: Line
    lines: list[Line]  # the respondents'
    questions: list[Question]
    previews: int

    @cached_property
    def ratable(self) -> list[Question]:
        headed = [question for question in self.questions if question.heading and question.answers]
        return [one for one in headed if not one.holds_words or len(one.words) <= _MOST_WORDED_ANSWERS]

    def question(self, name: str) -> Question:
        return next(question for question in self.questions if question.name == name)

    def check_widths(self) -> None:
        """A cell too many or too few would put each later answer under another heading."""
        width = 1 + max((question.at for question in self.questions if question.heading), default=len(self.questions))
        for line in self.lines:
            if len(line.cells) > width and is_number(line.cells[-1]) and self.sheet.separator == ",":
                raise IntergroupError(
                    f"Row {line.number} has more figures than there are headings. Write any decimal comma as a point."
                )
            if 1 < len(line.cells) < width and not self.sheet.shows_gaps and line.figures:
                raise IntergroupError(f"Row {line.number} is a figure short. Put a dash in each empty cell.")

    def row_of(self, question: Question, cell: Cell) -> int:
        return self.lines[question.cells.index(cell)].number


def survey_of(sheet: Sheet, header: Line | None = None) -> Survey:
    """Without a `header`, it is the first row that is no title, with the row beneath if that spells it out."""
    header = header or next(filter(_is_wide, sheet.lines), Line(0, ()))
    body = [line for line in sheet.lines if line.number > header.number and line.cells != header.cells]
    body = [line for line in body if not _is_footnote(line)]
    import_ids = [line for line in body[:2] if any(text.startswith('{"ImportId"') for text in line.words.values())]
    is_qualtrics = bool(import_ids) and import_ids[0] is not body[0]
    body[:2] = [line for line in body[:2] if line not in import_ids]
    wordings = list(sheet.questions)
    if is_qualtrics or (not wordings and _opens_with_headings(body)):
        wordings = _joined(header, body.pop(0))
    elif _has_row_names(sheet, header, body[:_ROWS_TO_COMPARE]):
        header = header.with_gap_at(0)

    everyone = len(body)
    for at in range(len(header.cells)):
        if _HOW_IT_CAME.fullmatch(header.text(at)):
            body = [line for line in body if line.at(at) not in _NO_RESPONDENT]
    columns = list(zip_longest(*(line.cells for line in body), fillvalue=""))
    titles = [header.text(at) for at in range(len(columns))]
    wordings = [wording or title for title, wording in zip(titles, [*wordings, *titles[len(wordings) :]], strict=False)]
    titles = [wording if " " in title or not title else title for title, wording in zip(titles, wordings, strict=True)]
    names = column_names(["" if title.startswith("-") else title for title in titles])  # it would pass for a flag
    questions = [Question(at, name, wordings[at], columns[at]) for at, name in enumerate(names)]
    return Survey(sheet, header, body, questions, everyone - len(body))


def _is_wide(line: Line) -> bool:
    return len(line.cells) >= 3 and len(set(line.cells) - {""}) >= 2 and not headings.is_worded_note(line.text(0))


def _is_footnote(line: Line) -> bool:
    return len(line.cells) < 3 and headings.is_note(line.text(0))


def _opens_with_headings(body: list[Line]) -> bool:
    """As Qualtrics and SurveyMonkey write: a row of words, none of which anyone gave as an answer."""
    if len(body) < 3 or body[0].figures or len(body[0].words) < 3:
        return False
    return not any(line.at(at) == text for line in body[1:_ROWS_TO_COMPARE] for at, text in body[0].words.items())


def _joined(upper: Line, lower: Line) -> list[str]:
    """SurveyMonkey writes a grid's question once, above the first of its items."""
    wordings, question = [], ""
    for at in range(max(len(upper.cells), len(lower.cells))):
        question, item = upper.text(at) or question, lower.text(at)
        if item in ("", "Response", "Open-Ended Response"):
            wordings.append(upper.text(at))
        else:
            wordings.append(f"{question} [{item}]" if " " in question and question != item else item)
    return wordings


def _has_row_names(sheet: Sheet, header: Line, body: list[Line]) -> bool:
    """R numbers its rows, and writes no heading above the numbers."""
    numbers = {line.text(0) for line in body if line.text(0).isdigit()}
    if not body or not header.text(0) or len(numbers) < len(body):
        return False
    is_one_short = all(len(line.cells) == len(header.cells) + 1 for line in body)
    return is_one_short and (sheet.separator == " " or 1 in body[0].words)
