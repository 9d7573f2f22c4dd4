"""A header and the rows beneath it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from ...study.study import Study
from .. import headings, names
from ..columns import Column, column_names
from ..files.sheets import Line, Sheet, text_of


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
        cells = list(zip_longest(self.header.cells, *(line.cells for line in self.rows), fillvalue=""))
        titles = [self.header.text(at) for at in range(len(cells))]
        return [Column(at, name, titles[at], cells[at][1:]) for at, name in enumerate(column_names(titles))]

    @cached_property
    def name_columns(self) -> list[Column]:
        return [column for column in self.columns if column.holds_words]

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
        if column.holds_words:
            return column.keys
        return {names.key(text_of(cell)) for cell in column.counts} - {""}

    def rated_names(self, rater: Column) -> dict[Column, str]:
        """What each other column's heading would name, if the rated groups stand across the top."""
        others = [column for column in self.columns if column is not rater and column.heading]
        asked = [column.heading for column in others if column.holds_figures and not column.is_extra]
        frame = names.shared_question(asked)
        return {column: (any(frame) and names.between(frame, column.heading)) or column.heading for column in others}
