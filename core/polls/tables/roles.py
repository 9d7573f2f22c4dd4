"""Which column rates, which is rated, and which holds the figure."""

from dataclasses import dataclass
from itertools import combinations

from ...errors import IntergroupError
from ...study.study import fold
from .. import headings, names
from ..choices import HEADINGS, Findings, Option
from ..columns import Column
from .table import Table


@dataclass(frozen=True)
class Sides:
    rater: Column
    target: Column | None  # with none, the table is a matrix
    sure: bool = True


def is_evident(table: Table) -> bool:
    """Whether the header names both sides, or has the rows' groups across the top."""
    return bool(_named_sides(table) or _matrix_sides(table))


def choose_sides(table: Table, findings: Findings) -> Sides:
    guess = _named_sides(table) or _matrix_sides(table) or _likeliest_sides(table)
    choices = findings.choices
    columns = [column for column in table.columns if column.holds_words or column in (guess.rater, guess.target)]
    if choices.rater or choices.target:  # groups may go by numbers
        columns = [column for column in table.columns if column.answers]

    options = [column.option for column in columns]
    likeliest = guess.rater
    if guess.target and fold(choices.target) in (fold(likeliest.name), likeliest.option.alias):
        likeliest = guess.target
    rivals = [column for column in table.name_columns if not column.is_extra]
    sure = guess.sure or (bool(choices.target) and fold(choices.target) != HEADINGS and len(rivals) <= 2)
    rater = table.column(
        findings.decide("rater", "Which column has the groups that rate?", options, likeliest.name, sure)
    )

    options = [column.option for column in columns if column is not rater]
    options.append(Option(HEADINGS, "None: they stand across the top"))
    other = guess.rater if guess.target is rater else guess.target
    sure = guess.sure or guess.target is None or len(rivals) <= 2
    question = "Which column has the groups that are rated?"
    target = findings.decide("target", question, options, other.name if other else HEADINGS, sure)
    return Sides(rater, None if target == HEADINGS else table.column(target))


def choose_value(table: Table, sides: Sides, findings: Findings) -> Column:
    others = [column for column in table.columns if column not in (sides.rater, sides.target)]
    named = [column for column in others if headings.means(column.heading, "value")]
    with_figures = [column for column in table.figure_columns if column in others]
    if table.header.cells and any(column.heading for column in named + with_figures):
        with_figures = [column for column in with_figures if column.heading]
    plausible = [column for column in with_figures if not headings.qualifies_a_figure(column.heading)]
    plausible = [column for column in plausible if not headings.is_bookkeeping(column.heading)]
    likeliest = (
        [column for column in named if fold(column.heading) == "value"]
        or [column for column in named if column in plausible]
        or [column for column in named if not column.holds_figures and not plausible]
        or [column for column in plausible if headings.hints_at(column.heading, "value")]
        or plausible
    )
    offered = [column for column in others if column in named or column in with_figures]
    if not offered:
        raise IntergroupError(f'Row {table.header.number}: no column holds figures. Add one, headed "value".')
    options = [column.option for column in offered]
    sure = len(likeliest) == 1
    if sure and plausible and likeliest[0] in plausible[1:] and not headings.hints_at(likeliest[0].heading, "value"):
        sure = plausible[0].is_extra  # "Trust" and then "%" or "Average": a unit alone doesn't say which is meant
    name = findings.decide("value", "Which column holds the figure?", options, (likeliest or offered)[0].name, sure)
    return table.column(name)


def _named_sides(table: Table) -> Sides | None:
    raters, targets = _headed(table, "from"), _headed(table, "to")
    if not raters or not targets:
        return None
    if raters[0].holds_figures != targets[0].holds_figures and fold(raters[0].heading) != "from":
        return None  # "respondent" above numbers, or a figure such as "about 60"
    return Sides(raters[0], targets[0], sure=len(raters) == len(targets) == 1)


def _headed(table: Table, role: headings.ColumnRole) -> list[Column]:
    """The columns whose heading gives them this role. A group's code may look like one: DE, AN."""
    if exact := [column for column in table.columns if fold(column.heading) == role]:
        return exact
    named = [column for column in table.columns if headings.means(column.heading, role)]
    named = [column for column in named if not table.is_name(column.heading)]
    with_names = [column for column in named if column.holds_words]
    return with_names or [column for column in named if len(column.heading) > 2]


def _matrix_sides(table: Table) -> Sides | None:
    """The column whose groups also head columns of figures."""
    filled = [column for column in table.columns if column.answers]
    candidates = table.name_columns or filled[:1]  # groups may go by numbers
    shared = {column: _groups_across_the_top(table, column) for column in candidates}
    raters = sorted((column for column in shared if shared[column]), key=shared.__getitem__, reverse=True)
    named = [column for column in raters if headings.means(column.heading, "from")]
    raters = named or raters
    return Sides(raters[0], None, sure=len(raters) == 1) if raters else None


def _groups_across_the_top(table: Table, rater: Column) -> int:
    labels = table.labels(rater)
    rated = {column: name for column, name in table.rated_names(rater).items() if not column.holds_words}
    if len(rated) < 2 or not any(column.holds_figures for column in rated):
        return 0
    numbers = [column.heading for column in rated if column.at in table.header.figures]
    if not labels.issuperset(numbers):
        return 0  # a row of figures, and no header
    in_the_rows = sum(names.key(name) in labels and not headings.is_total(name) for name in rated.values())
    if any(map(table.is_study_group, rater.words)):
        return max(in_the_rows, sum(map(table.is_study_group, rated.values())))
    return in_the_rows


def _likeliest_sides(table: Table) -> Sides:
    sharing = [two for two in combinations(table.name_columns, 2) if two[0].keys & two[1].keys]
    columns = [column for column in table.name_columns if not column.is_extra or any(column in two for two in sharing)]
    rated = [column for column in table.figure_columns if not column.is_extra]
    has_value = any(headings.means(column.heading, "value") for column in table.figure_columns)
    is_list = len(table.name_columns) >= 2 and (sharing or len(rated) < 2 or has_value or not table.header.cells)
    if not is_list:
        columns = columns or table.name_columns
        likeliest = [column for column in columns if headings.asks_for_a_group(column.heading)] or columns
        return Sides(likeliest[0], None, sure=len(columns) == 1)
    if len(columns) < 2:
        columns = table.name_columns
    first, second = sharing[0] if sharing else columns[:2]
    return _in_order(first, second, table, are_the_only_two=len(columns) == 2)


def _in_order(first: Column, second: Column, table: Table, are_the_only_two: bool) -> Sides:
    """One heading that we know settles the other. With none, the first column most likely rates the second."""
    if not table.header.cells or headings.are_in_order(first.heading, second.heading):
        return Sides(first, second, are_the_only_two)
    for test, sure in ((headings.means, are_the_only_two), (headings.hints_at, False)):
        forwards = test(first.heading, "from") or test(second.heading, "to")
        backwards = test(first.heading, "to") or test(second.heading, "from")
        if forwards != backwards:
            return Sides(first, second, sure) if forwards else Sides(second, first, sure)
    return Sides(first, second, sure=False)
