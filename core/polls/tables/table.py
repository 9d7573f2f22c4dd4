"""A header, the rows beneath it, and what each column holds."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ...study.study import Study, fold
from .. import headings, names
from ..choices import HEADINGS, NONE, Option
from ..files.sheets import Line, Sheet


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    heading: str
    name: str  # its heading, or "column 3" where that wouldn't tell it from the others
    figures: int  # how many of its cells are numbers
    texts: list[str]  # those that are words

    @property
    def holds_figures(self) -> bool:
        return self.figures > 0 and self.figures >= len(self.texts)

    @property
    def holds_names(self) -> bool:
        return len(self.texts) > self.figures

    @cached_property
    def keys(self) -> set[str]:
        return {names.key(text) for text in set(self.texts)}

    @property
    def is_extra(self) -> bool:
        return headings.is_statistic(self.heading) or headings.is_bookkeeping(self.heading)

    @property
    def option(self) -> Option:
        return Option(self.name, self.name, alias=str(self.at + 1))


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    header: Line  # with no cells, if the file has none
    body: list[Line]
    study: Study | None
    lacked_corner: bool = False  # its header began one cell too far left

    @cached_property
    def rows(self) -> list[Line]:
        """The body without its repeated headers and, where the rest has figures, its lines of prose."""
        rows = [line for line in self.body if line.cells != self.header.cells]
        has_figures = [line for line in rows if line.figures and not headings.is_worded_note(line.text(0))]
        return has_figures or rows

    @cached_property
    def columns(self) -> list[Column]:
        width = max(len(line.cells) for line in (self.header, *self.rows))
        titles = [self.header.text(at) for at in range(width)]
        uses = Counter(map(fold, [*titles, HEADINGS, NONE]))
        columns = []
        for at, heading in enumerate(titles):
            name = heading if heading and uses[fold(heading)] == 1 else f"column {at + 1}"
            figures = sum(at in line.figures for line in self.rows)
            texts = [line.words[at] for line in self.rows if at in line.words]
            columns.append(Column(at, heading, name, figures, texts))
        return columns

    @cached_property
    def name_columns(self) -> list[Column]:
        return [column for column in self.columns if column.holds_names]

    @cached_property
    def figure_columns(self) -> list[Column]:
        """Without the row numbers that R and pandas put first, under no heading."""
        columns = [column for column in self.columns if column.holds_figures]
        if len(columns) > 1 and columns[0].at == 0 and not columns[0].heading:
            return columns[1:]
        return columns

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def is_study_group(self, text: str) -> bool:
        return names.find_group(self.study, text) is not None

    def is_name(self, text: str) -> bool:
        """Whether the study or the rows have a group of this name."""
        return self.is_study_group(text) or any(names.key(text) in column.keys for column in self.name_columns)

    def labels(self, column: Column) -> set[str]:
        """The keys of a column's cells, numbers among them: groups may be called 7, 8 and 9."""
        if column.holds_names:
            return column.keys
        return {names.key(text) for text in {line.text(column.at) for line in self.rows}} - {""}

    def rated_names(self, rater: Column) -> dict[Column, str]:
        """What each other column's heading would name, if the rated groups stand across the top."""
        others = [column for column in self.columns if column is not rater and column.heading]
        asked = [column.heading for column in others if column.holds_figures and not column.is_extra]
        frame = names.shared_question(asked)
        return {column: (any(frame) and names.between(frame, column.heading)) or column.heading for column in others}
