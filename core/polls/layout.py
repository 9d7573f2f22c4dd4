"""Which column rates, which groups are rated, and where the figures stand."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import chain, combinations, dropwhile
from statistics import mode
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError
from ..study.study import Study, fold
from ..words import quoted
from . import words
from .cells import Line, Sheet, is_number, text_of
from .choices import HEADINGS, Choices, Findings, Option, named
from .table import Column, Table, candidates

_MOST_WORDED_ANSWERS = 25
_WARMTH = re.compile(r"warm|feel|like|favou?r|therm|sympath|opinion|trust", re.IGNORECASE)
_STEM = re.compile(r".*(\[| - |: )|.*_|\S+ \S+ ")  # of a question that is asked about several things
_FIRST_UNSPACED_LETTER = "\u0e00"  # Thai, Chinese and Japanese put no space around a name

Sides = tuple[Column, Column | None, bool]  # who rates, who is rated (none, in a matrix), and whether that is sure
Mentions = dict[Column, tuple[str, words.Frame]]  # the group that each heading names, and the words around it


class Grid(NamedTuple):
    """In a survey of this layout, one column is the person's group, and each of several others rates a group."""

    rater: Column
    is_rater_sure: bool
    mentions: Mentions
    ratings: list[Column]  # the likeliest
    doubt: str

    @property
    def is_evident(self) -> bool:
        """Its headings name groups, or ask one question about several things."""
        if len({group for group, _ in self.mentions.values()}) >= 2:
            return True
        before, _ = words.shared_frame([column.heading for column in self.ratings])
        return before.endswith(("[", " - ")) and not words.means(self.rater.heading, "from")

    def groups_of(self, ratings: Collection[Column]) -> dict[Column, str]:
        """Each rates the group that its heading names, or else the part in which that differs from the rest."""
        mentions = {column: self.mentions[column] for column in ratings if column in self.mentions}
        uses = Counter(words.key(group) for group, _ in mentions.values())
        frames = [frame for _, frame in mentions.values()]
        frame = mode(frames) if frames else words.shared_frame([column.heading for column in ratings])
        in_order = sorted(ratings, key=lambda column: column.at)
        groups = {one: words.name_in(frame, one.heading) or one.heading or one.name for one in in_order}
        return groups | {column: group for column, (group, _) in mentions.items() if uses[words.key(group)] == 1}


def find_table(survey: Table, most_rows: int | None = None) -> Table | None:
    """Look at the same sheet as one of finished figures."""
    sheet, study = replace(survey.sheet, lines=survey.sheet.lines[:most_rows], questions=()), survey.study
    if any(len(line.cells) > limits.POLL_NAMES for line in sheet.lines):
        return None
    tables = list(candidates(sheet, study))
    headed = chain(filter(evident_sides, tables), filter(_has_likely_header, tables))
    return next(headed, None) or _without_header(sheet, study)


def _has_likely_header(table: Table) -> bool:
    """A header that says nothing we know has words above the figures, and the figures start beneath it."""
    names, figures, beneath = table.name_columns, table.figure_columns, table.body[0]
    years = [column for column in figures if len(names) > 1 and words.YEAR.fullmatch(column.heading)]
    headed = [column for column in figures if column.heading]
    is_a_row = any(table.is_name(column.heading) or is_number(column.heading) for column in names)
    is_worded = all(column.at in table.header.words or column in years for column in headed)
    is_too_high = not beneath.figures and any(column.at in beneath.words for column in figures)
    is_whole = len(headed) >= 2 or (len(names) > 1 and (headed or all(column.heading for column in names)))
    return bool(names and figures and is_worded and is_whole) and not is_a_row and not is_too_high


def _without_header(sheet: Sheet, study: Study | None) -> Table | None:
    pairs = [line for line in sheet.lines if len(line.words) >= 2 and line.figures and not words.is_note(line.text(0))]
    known = {words.key(text) for line in pairs for text in line.words.values()}
    body = list(dropwhile(lambda line: line not in pairs and words.key(line.text(0)) not in known, sheet.lines))
    table = Table(sheet, Line(0, ()), body, study)
    return table if len(table.name_columns) >= 2 and table.figure_columns else None


def evident_sides(table: Table) -> Sides | None:
    """They are evident if the header names both, or has the rows' groups across the top."""
    raters, targets = _headed(table, "from"), _headed(table, "to")
    for rater, target in zip(raters[:1], targets, strict=False):
        # "respondent" may stand above numbers, and "about 60" may be a figure.
        if rater.holds_figures == target.holds_figures or fold(rater.heading) == "from":
            return rater, target, len(raters) == len(targets) == 1
    filled = [column for column in table.columns if column.answers]
    shared = {column: _groups_across_the_top(table, column) for column in table.name_columns or filled[:1]}
    raters = sorted((column for column in shared if shared[column]), key=shared.__getitem__, reverse=True)
    raters = [column for column in raters if words.means(column.heading, "from")] or raters
    return (raters[0], None, len(raters) == 1) if raters else None


def _headed(table: Table, role: words.ColumnRole) -> list[Column]:
    """A group's code may look like a role: DE, AN."""
    if exact := [column for column in table.columns if fold(column.heading) == role]:
        return exact
    alike = [one for one in table.columns if words.means(one.heading, role) and not table.is_name(one.heading)]
    return [column for column in alike if column.holds_words] or [one for one in alike if len(one.heading) > 2]


def _groups_across_the_top(table: Table, rater: Column) -> int:
    rated = {column: name for column, name in table.rated_names(rater).items() if not column.holds_words}
    if len(rated) < 2 or not any(column.holds_figures for column in rated):
        return 0
    if not rater.keys.issuperset(column.heading for column in rated if column.at in table.header.figures):
        return 0  # a row of figures, and no header
    in_the_rows = sum(words.key(name) in rater.keys and not words.is_total(name) for name in rated.values())
    if any(map(table.is_study_group, rater.words)):
        return max(in_the_rows, sum(map(table.is_study_group, rated.values())))
    return in_the_rows


def _likeliest_sides(table: Table) -> Sides:
    sharing = [two for two in combinations(table.name_columns, 2) if two[0].keys & two[1].keys]
    columns = [column for column in table.name_columns if not column.is_extra or any(column in two for two in sharing)]
    rated = [column for column in table.figure_columns if not column.is_extra]
    has_value = any(words.means(column.heading, "value") for column in table.figure_columns)
    is_list = len(table.name_columns) >= 2 and (sharing or len(rated) < 2 or has_value or not table.header.cells)
    if len(columns) < (2 if is_list else 1):
        columns = table.name_columns
    if not is_list:
        return max(columns, key=lambda column: words.asks_for_a_group(column.heading)), None, len(columns) == 1
    first, second = sharing[0] if sharing else columns[:2]
    forwards = words.means(first.heading, "from") or words.means(second.heading, "to")  # one heading settles the other
    backwards = words.means(first.heading, "to") or words.means(second.heading, "from")
    if backwards and not forwards:
        return second, first, len(columns) == 2
    is_in_order = forwards != backwards or not table.header.cells or words.are_in_order(first.heading, second.heading)
    return first, second, is_in_order and len(columns) == 2


def choose_sides(table: Table, findings: Findings) -> tuple[Column, Column | None]:
    rater, target, sure = evident_sides(table) or _likeliest_sides(table)
    choices = findings.choices
    columns = [column for column in table.columns if column.holds_words or column in (rater, target)]
    if choices.rater or choices.target:  # groups may go by numbers
        columns = [column for column in table.columns if column.answers]
    if target and (named(choices.target, [rater.option]) or named(choices.rater, [target.option])):
        rater, target = target, rater
    has_no_third = sum(not column.is_extra for column in table.name_columns) <= 2
    is_implied = fold(choices.target) not in ("", HEADINGS) and has_no_third
    options = [column.option for column in columns]
    first = findings.decide("rater", "Which column has the groups that rate?", options, rater.name, sure or is_implied)
    options = [*(one for one in options if one.name != first), Option(HEADINGS, "None: they stand across the top")]
    question, likeliest = "Which column has the groups that are rated?", target.name if target else HEADINGS
    second = findings.decide("target", question, options, likeliest, sure or not target or has_no_third)
    return table.column(first), None if second == HEADINGS else table.column(second)


def choose_value(table: Table, sides: Collection[Column | None], findings: Findings) -> Column:
    others = [column for column in table.columns if column not in sides]
    offered = [one for one in others if one in table.figure_columns or words.means(one.heading, "value")]
    offered = [column for column in offered if column.heading] or offered
    if not offered:
        raise IntergroupError(f'Row {table.header.number}: no column holds figures. Add one, headed "value".')
    plausible = [column for column in offered if not words.qualifies_a_figure(column.heading)]
    plausible = [column for column in plausible if column.holds_figures] or plausible
    called_so = [one for one in plausible if words.hints_at(one.heading, "value") or words.means(one.heading, "value")]
    if not any(words.hints_at(column.heading, "value") or column is plausible[0] for column in called_so):
        called_so = []  # in "Trust" and then "%" or "Average", a unit alone doesn't say which is meant
    likeliest = [column for column in offered if fold(column.heading) == "value"] or called_so or plausible
    options, proposed = [column.option for column in offered], (likeliest or offered)[0].name
    name = findings.decide("value", "Which column holds the figure?", options, proposed, len(likeliest) == 1)
    return table.column(name)


def choose_ratings(survey: Table, grid: Grid, findings: Findings) -> dict[Column, str]:
    """A column that names no known group may be a group that no respondent is in, or another question."""
    choices, options = findings.choices, findings.columns
    findings.decide("rater", "Which column is the person's group?", options, grid.rater.name, grid.is_rater_sure)
    rated = grid.groups_of([survey.column(name) for text in choices.ratings if (name := named(text, options))])
    if not choices.ratings:
        rated = grid.groups_of([column for column in grid.ratings if not named(choices.weight, [column.option])])
        unknown = {column: name for column, name in rated.items() if column not in grid.mentions}
        strangers = {one: name for one, name in unknown.items() if not choices.skips(name) and not choices.keeps(name)}
        if grid.doubt or strangers:
            why = f"In the file itself, no respondent's group is called {quoted(strangers.values())}."
            findings.doubts["ratings"] = grid.doubt or f"Do the right columns hold the ratings? {why}"
        if grid.mentions:
            rated = {column: name for column, name in rated.items() if strangers.get(column) != column.heading}
    findings.proposed["ratings"] = tuple(column.name for column in rated)
    if not rated or grid.rater in rated:
        raise IntergroupError("Choose the columns that hold the ratings, without the one of the person's group.")
    return rated


def find_grid(survey: Table, findings: Findings) -> Grid | None:
    prose = [one for one in survey.name_columns if len(one.words) > _MOST_WORDED_ANSWERS and " = " not in one.words[0]]
    ratable = [column for column in survey.columns if column.heading and column.answers and column not in prose]
    rater, is_sure = _rater(survey, ratable, findings.choices)
    if not rater:
        return None
    others = [column for column in ratable if column is not rater]
    mentions = _mentions(others, rater, survey.study)
    families = _families(others, mentions)
    families.sort(key=lambda one: (len(one) > 1, bool(_WARMTH.search(one[0].heading)), len(one)), reverse=True)
    ratings, doubt = families[0] if families else [], ""
    if len(families) > 1 and mentions and len({words.key(one) for one, _ in mentions.values()}) == len(mentions):
        ratings, doubt = list({*mentions, *ratings}), "The columns that name groups are worded in different ways."
    elif len(families) > 1:
        doubt = f'Other columns could be the ratings, such as "{families[1][0].heading[:80]}".'
    return Grid(rater, is_sure, mentions, ratings, doubt)


def _rater(survey: Table, ratable: list[Column], choices: Choices) -> tuple[Column | None, bool]:
    """The rater is likeliest to be the column whose answers the other headings name."""
    if chosen := named(choices.rater, [column.option for column in survey.columns]):
        return survey.column(chosen), True
    few = [column for column in survey.columns if len(column.counts) <= limits.POLL_NAMES and column.answers]
    known = {}
    for column in few:
        mentions = _mentions([other for other in ratable if other is not column], column, None)
        in_headings = len({words.key(group) for group, _ in mentions.values()})
        known[column] = sum(map(survey.is_study_group, column.words)) or in_headings
    if found := [column for column in few if known[column] >= min(2, len(column.answers))]:
        return max(found, key=known.__getitem__), len(found) == 1
    repeating = [one for one in few if not one.is_extra and 1 < len(one.answers) < one.filled]
    asked = [column for column in repeating if words.asks_for_a_group(column.heading)]
    worded = [column for column in repeating if column.holds_words]
    numbered = [column for column in repeating if 3 * len(column.answers) <= column.filled]
    likeliest = [column for column in asked if column.holds_words] or asked or worded or numbered
    rivals = [column for column in few if column.holds_words and not column.is_extra]
    last_resort = survey.columns if choices.ratings or choices.rows == "respondents" else []
    return next(iter(likeliest or last_resort), None), bool(rivals) and rivals == likeliest[:1]


def _mentions(columns: list[Column], rater: Column, study: Study | None) -> Mentions:
    """A short code counts only in its own case, and a number only alone: "us" is no country, nor Q2_1 a group."""
    known = {words.tidy(text_of(cell)) for cell in rater.answers[: limits.POLL_NAMES]}
    known |= set(map(words.without_remark, known))
    for group in study.groups if study else ():
        known |= {group.code, group.name, group.phrase, *group.other_names}
    ways = []
    for name in sorted(known, key=len, reverse=True):
        way = "[ ._]".join(map(re.escape, name.split()))
        if is_number(name):
            way = f"^{way}$"
        elif name < _FIRST_UNSPACED_LETTER:
            way = f"(?i:{way})" if len(name) > 3 else rf"(?:{way}|(?<![^_.\[])(?i:{way})(?=\]?$))"
            way = rf"(?<![^\W_]){way}(?=s?(?![^\W_]))"
        ways.append(way)
    pattern, mentions = re.compile(f"({'|'.join(ways)})s?"), {}
    for column in columns if known else ():
        heading = words.unnumbered(column.heading)
        for found in pattern.finditer(heading):  # the last one counts
            mentions[column] = found[1], (heading[: found.start()], heading[found.end() :])
    return mentions


def _families(columns: list[Column], mentions: Mentions) -> list[list[Column]]:
    """Columns of one family are worded alike: around a group's name if any has one, or else at their start."""
    asking = [column for column in columns if words.ASKS.search(column.heading) and not column.is_extra]
    stems = Counter(stem[0] for column in asking if (stem := _STEM.match(words.unnumbered(column.heading))))
    frames = [frame for _, frame in mentions.values()] or [(stem, "") for stem in stems if stems[stem] > 1]
    unknown = [column for column in columns if column not in mentions and not column.is_extra]
    bare = [column for column in unknown if not column.holds_words and not (mentions and column in asking)]
    families = []
    for frame in dict.fromkeys(frames or [("", "")]):
        alike = [column for column in unknown if words.name_in(frame, column.heading)] if any(frame) else bare
        families.append([column for column, (_, its_frame) in mentions.items() if its_frame == frame] + alike)
    return list(filter(None, families))
