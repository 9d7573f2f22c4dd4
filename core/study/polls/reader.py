"""A poll file, read into one figure for each pair. Whatever is doubtful is refused with its row."""

from dataclasses import dataclass

from ... import limits
from ...errors import IntergroupError
from ..study import Pair, Poll, Study, fold
from .layout import Entry, Table, find_table, short_codes
from .numbers import Number, decimal_marks, is_blank, read_number
from .sheets import Sheet, read_sheets

_USUAL_MARKS = {";": {","}, ",": {"."}, "\t": {"."}, "|": {"."}, " ": {"."}, "": {"."}}


@dataclass(frozen=True)
class Reading:
    """Pairs are in a study's codes, or in the file's own names where there is no study."""

    values: dict[Pair, float]
    notes: tuple[str, ...]
    percent: bool

    def as_poll(self, title: str, unit: str, source: str = "") -> Poll:
        return Poll("", title, unit, tuple((*pair, value) for pair, value in self.values.items()), source)


def read_poll(content: bytes, study: Study | None = None, swap: bool = False) -> Reading:
    sheet, table = _only_table(read_sheets(content), study)
    names, notes = _Names(study), list(table.notes)
    marks = decimal_marks(entry.cell for entry in table.entries) or _USUAL_MARKS.get(sheet.separator, set())
    found: dict[Pair, tuple[int, Number]] = {}
    aside: dict[str, int] = dict.fromkeys(("self", "blank", "twice", "unasked"), 0)
    for entry in table.entries:
        pair = names.pair(entry, swap)
        if is_blank(entry.cell):
            aside["blank"] += pair.rater != pair.target
        elif pair.rater == pair.target:
            aside["self"] += 1
        elif study and study.by_code[pair.rater].target_only:
            aside["unasked"] += 1
        else:
            number = _number(entry, marks)
            aside["twice"] += pair in found
            row, first = found.setdefault(pair, (entry.row, number))
            if first.value != number.value:
                raise IntergroupError(
                    f"Rows {row} and {entry.row} give {names.describe(pair)} two figures, {first.value:g} and "
                    f"{number.value:g}. Keep one of them."
                )
    if not found:
        cause = "Its raters are only targets in this study; try swapping." if aside["unasked"] else "Fill some in."
        raise IntergroupError(f"The table has no figure for any pair. {cause}")
    _check_one_scale(list(found.values()))
    notes += [f"{_ASIDE[reason]}: {number}." for reason, number in aside.items() if number]
    order = [pair for pair in study.pairs() if pair in found] if study else list(found)
    percent = any(number.percent for _, number in found.values())
    return Reading({pair: found[pair][1].value + 0.0 for pair in order}, tuple(notes), percent)


_ASIDE = {
    "self": "Figures set aside because a group rates itself",
    "blank": "Pairs with no figure",
    "twice": "Pairs listed again with the same figure, and counted once",
    "unasked": "Figures set aside because the rater is only a target in this study",
}


class _Names:
    def __init__(self, study: Study | None) -> None:
        self._study = study
        self._spellings: dict[str, str] = {}

    def pair(self, entry: Entry, swap: bool) -> Pair:
        rater, target = self._code(entry.rater, entry.row), self._code(entry.target, entry.target_row)
        return Pair(target, rater) if swap else Pair(rater, target)

    def describe(self, pair: Pair) -> str:
        codes = " → ".join(pair)
        names = self._study.describe(pair) if self._study else codes
        return names if names == codes else f"{names} ({codes})"

    def _code(self, text: str, row: int) -> str:
        bare = text.rstrip("*† ") or text
        if not self._study:
            limits.check_count(len(bare), limits.NAME_CHARACTERS, f"characters in a name in row {row}", "Shorten it.")
            name = self._spellings.setdefault(fold(bare), bare)
            limits.check_count(len(self._spellings), limits.GROUPS, "groups or more", "Split the poll in two.")
            return name
        try:
            return (self._study.find_group(text) or self._study.group_named(bare)).code
        except IntergroupError as error:
            raise IntergroupError(f"Row {row}: {error}") from None


def _only_table(sheets: list[Sheet], study: Study | None) -> tuple[Sheet, Table]:
    found, problems = [], []
    for sheet in sheets:
        try:
            table = find_table(
                sheet.lines, (lambda text: bool(study.find_group(text))) if study else short_codes(sheet.lines)
            )
        except IntergroupError as error:
            problems.append(f'Sheet "{sheet.name}". {error}' if len(sheets) > 1 else str(error))
        else:
            found += [(sheet, table)] if table else []
    if len(found) > 1:
        names = " and ".join(f'"{sheet.name}"' for sheet, _ in found[:2])
        raise IntergroupError(
            f"The sheets {names} each hold a table. Keep one in the workbook, or paste the one you mean."
        )
    if not found:
        forms = 'Use three columns headed "from", "to" and "value", or groups down the side and across the top.'
        raise IntergroupError(problems[0] if problems else f"No table of groups and figures was found. {forms}")
    sheet, table = found[0]
    if len(sheets) > 1:
        table.notes.append(f'Read from the sheet "{sheet.name}".')
    return sheet, table


def _number(entry: Entry, marks: set[str]) -> Number:
    try:
        return read_number(entry.cell, marks)
    except IntergroupError as error:
        raise IntergroupError(f"Row {entry.row}: {error}") from None


def _check_one_scale(figures: list[tuple[int, Number]]) -> None:
    percent = next((row for row, number in figures if number.percent), None)
    fraction = next((row for row, number in figures if not number.percent and 0 < abs(number.value) < 1), None)
    if percent and fraction:
        raise IntergroupError(
            f"Row {percent} has a percentage, and row {fraction} what may be a fraction. Write all figures alike."
        )
