"""Which column rates, which groups are rated, and where the figures stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError
from ..study.study import Study, fold
from . import words
from .cells import Line, Sheet, is_number, text_of
from .choices import HEADINGS, Findings, Option, named
from .table import Column, Table, candidates

_YEAR = re.compile(r"(19|20)\d\d")
_MOST_WORDED_ANSWERS = 25
_WARMTH = re.compile(r"warm|feel|like|favou?r|therm|sympath|opinion|trust", re.IGNORECASE)
_FIRST_UNSPACED_LETTER = "\u0e00"  # Thai, Chinese and Japanese put no space around a name


class Sides(NamedTuple):
    rater: Column
    target: Column | None  # with none, the table is a matrix
    sure: bool = True


class Mention(NamedTuple):
    group: str
    frame: words.Frame


@dataclass(frozen=True)
class Grid:
    """In a survey of this layout, one column is the person's group, and each of several others rates a group."""

    rater: Column
    is_rater_sure: bool
    mentions: dict[Column, Mention]
    ratings: list[Column]  # the likeliest
    doubt: str

    @property
    def is_evident(self) -> bool:
        """Its headings name groups, or ask one question about several things."""
        if len({mention.group for mention in self.mentions.values()}) >= 2:
            return True
        before, _ = words.shared_frame([column.heading for column in self.ratings])
        return before.endswith(("[", " - ")) and not words.means(self.rater.heading, "from")

    def groups_of(self, ratings: Collection[Column]) -> dict[Column, str]:
        """Each rates the group that its heading names, or else the part in which that differs from the rest."""
        mentions = [self.mentions[column] for column in ratings if column in self.mentions]
        uses = Counter(words.key(mention.group) for mention in mentions)
        frames = Counter(mention.frame for mention in mentions)
        frame = frames.most_common(1)[0][0] if frames else words.shared_frame([one.heading for one in ratings])
        groups = {}
        for column in sorted(ratings, key=lambda column: column.at):
            mention = self.mentions.get(column)
            if mention and uses[words.key(mention.group)] == 1:
                groups[column] = mention.group
            else:
                groups[column] = words.name_in(frame, column.heading) or column.heading or column.name
        return groups


def find_table(sheet: Sheet, study: Study | None) -> Table | None:
    if any(len(line.cells) > limits.POLL_NAMES for line in sheet.lines):
        return None
    tried = []
    for table in candidates(sheet, study):
        if evident_sides(table):
            return table
        tried.append(table)
    return next(filter(_has_likely_header, tried), None) or _without_header(sheet, study)


def _has_likely_header(table: Table) -> bool:
    """A header that says nothing we know has words above the figures, and the figures start beneath it."""
    if not table.name_columns or not table.figure_columns:
        return False
    if any(table.is_name(column.heading) or is_number(column.heading) for column in table.name_columns):
        return False  # a row like the others, or a title with a year
    is_list = len(table.name_columns) > 1
    for column in table.figure_columns:
        is_year = is_list and _YEAR.fullmatch(column.heading)
        if column.heading and column.at not in table.header.words and not is_year:
            return False
        if column.at in table.body[0].words and not table.body[0].figures:
            return False  # the header is further down
    headed = [column for column in table.figure_columns if column.heading]
    if is_list:
        return bool(headed) or all(column.heading for column in table.name_columns)
    return len(headed) >= 2


def _without_header(sheet: Sheet, study: Study | None) -> Table | None:
    pairs = [line for line in sheet.lines if len(line.words) >= 2 and line.figures and not words.is_note(line.text(0))]
    if not pairs:
        return None
    known = {words.key(text) for line in pairs for text in line.words.values()}
    start = sheet.lines.index(pairs[0])
    while start and words.key(sheet.lines[start - 1].text(0)) in known:
        start -= 1  # a first pair with a blank or a faulty figure
    table = Table(sheet, Line(0, ()), sheet.lines[start:], study)
    return table if len(table.name_columns) >= 2 and table.figure_columns else None


def evident_sides(table: Table) -> Sides | None:
    """They are evident if the header names both, or has the rows' groups across the top."""
    raters, targets = _headed(table, "from"), _headed(table, "to")
    # "respondent" may stand above numbers, and "about 60" may be a figure.
    if (
        raters
        and targets
        and (raters[0].holds_figures == targets[0].holds_figures or fold(raters[0].heading) == "from")
    ):
        return Sides(raters[0], targets[0], sure=len(raters) == len(targets) == 1)
    filled = [column for column in table.columns if column.answers]
    shared = {column: _groups_across_the_top(table, column) for column in table.name_columns or filled[:1]}
    raters = sorted((column for column in shared if shared[column]), key=shared.__getitem__, reverse=True)
    raters = [column for column in raters if words.means(column.heading, "from")] or raters
    return Sides(raters[0], None, sure=len(raters) == 1) if raters else None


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
    if not is_list:
        columns = columns or table.name_columns
        likeliest = [column for column in columns if words.asks_for_a_group(column.heading)] or columns
        return Sides(likeliest[0], None, sure=len(columns) == 1)
    if len(columns) < 2:
        columns = table.name_columns
    first, second = sharing[0] if sharing else columns[:2]
    if not table.header.cells or words.are_in_order(first.heading, second.heading):
        return Sides(first, second, sure=len(columns) == 2)
    for test, sure in ((words.means, len(columns) == 2), (words.hints_at, False)):  # one heading settles the other
        forwards = test(first.heading, "from") or test(second.heading, "to")
        backwards = test(first.heading, "to") or test(second.heading, "from")
        if forwards != backwards:
            return Sides(first, second, sure) if forwards else Sides(second, first, sure)
    return Sides(first, second, sure=False)


def choose_sides(table: Table, findings: Findings) -> Sides:
    guess, choices = evident_sides(table) or _likeliest_sides(table), findings.choices
    columns = [column for column in table.columns if column.holds_words or column in (guess.rater, guess.target)]
    if choices.rater or choices.target:  # groups may go by numbers
        columns = [column for column in table.columns if column.answers]
    likeliest = guess.target if guess.target and named(choices.target, [guess.rater.option]) else guess.rater
    has_no_third = sum(not column.is_extra for column in table.name_columns) <= 2
    sure = guess.sure or (fold(choices.target) not in ("", HEADINGS) and has_no_third)
    options = [column.option for column in columns]
    rater = findings.decide("rater", "Which column has the groups that rate?", options, likeliest.name, sure)

    options = [option for option in options if option.name != rater]
    options.append(Option(HEADINGS, "None: they stand across the top"))
    other = guess.rater if guess.target and guess.target.name == rater else guess.target
    sure = guess.sure or guess.target is None or has_no_third
    question = "Which column has the groups that are rated?"
    target = findings.decide("target", question, options, other.name if other else HEADINGS, sure)
    return Sides(table.column(rater), None if target == HEADINGS else table.column(target))


def choose_value(table: Table, sides: Sides, findings: Findings) -> Column:
    others = [column for column in table.columns if column not in (sides.rater, sides.target)]
    called_so = [column for column in others if words.means(column.heading, "value")]
    with_figures = [column for column in table.figure_columns if column in others]
    if any(column.heading for column in called_so + with_figures):
        with_figures = [column for column in with_figures if column.heading]
    plausible = [column for column in with_figures if not words.qualifies_a_figure(column.heading)]
    plausible = [column for column in plausible if not words.is_bookkeeping(column.heading)]
    likeliest = (
        [column for column in called_so if fold(column.heading) == "value"]
        or [column for column in called_so if column in plausible]
        or [column for column in called_so if not column.holds_figures and not plausible]
        or [column for column in plausible if words.hints_at(column.heading, "value")]
        or plausible
    )
    offered = [column.option for column in others if column in called_so or column in with_figures]
    if not offered:
        raise IntergroupError(f'Row {table.header.number}: no column holds figures. Add one, headed "value".')
    sure = len(likeliest) == 1
    if sure and likeliest[0] in plausible[1:] and not words.hints_at(likeliest[0].heading, "value"):
        sure = plausible[0].is_extra  # "Trust" and then "%" or "Average": a unit alone doesn't say which is meant
    proposed = likeliest[0].name if likeliest else offered[0].name
    return table.column(findings.decide("value", "Which column holds the figure?", offered, proposed, sure))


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
            question = f"Do the right columns hold the ratings? No respondent is in {words.quoted(strangers.values())}."
            findings.doubts["ratings"] = grid.doubt or question
        if grid.mentions:
            rated = {column: name for column, name in rated.items() if strangers.get(column) != column.heading}
    findings.proposed["ratings"] = tuple(column.name for column in rated)
    if not rated or grid.rater in rated:
        raise IntergroupError("Choose the columns that hold the ratings, without the one of the person's group.")
    return rated


def find_grid(survey: Table, findings: Findings) -> Grid | None:
    ratable = [column for column in survey.columns if column.heading and column.answers and not _is_free_text(column)]
    rater, is_sure = _rater(survey, ratable, findings.choices.rater)
    if not rater and (findings.choices.ratings or findings.choices.rows == "respondents"):
        rater = next(iter(survey.columns), None)
    if not rater:
        return None
    others = [column for column in ratable if column is not rater]
    mentions = _mentions(others, rater, survey.study)
    families = _families(others, mentions)
    families.sort(key=lambda one: (len(one) > 1, bool(_WARMTH.search(one[0].heading)), len(one)), reverse=True)
    ratings, doubt = families[0] if families else [], ""
    if len(families) > 1 and mentions and len({words.key(one.group) for one in mentions.values()}) == len(mentions):
        ratings, doubt = list({*mentions, *ratings}), "The columns that name groups are worded in different ways."
    elif len(families) > 1:
        doubt = f'Other columns could be the ratings, such as "{families[1][0].heading[:80]}".'
    return Grid(rater, is_sure, mentions, ratings, doubt)


def _is_free_text(column: Column) -> bool:
    return column.holds_words and len(column.words) > _MOST_WORDED_ANSWERS and " = " not in column.words[0]


def _rater(survey: Table, ratable: list[Column], typed: str) -> tuple[Column | None, bool]:
    """It is likeliest to be the column whose answers the other headings name."""
    if chosen := named(typed, [column.option for column in survey.columns]):
        return survey.column(chosen), True
    few = [column for column in survey.columns if len(column.counts) <= limits.POLL_NAMES and column.answers]
    known = {}
    for column in few:
        mentions = _mentions([other for other in ratable if other is not column], column, None)
        in_headings = len({words.key(mention.group) for mention in mentions.values()})
        known[column] = sum(map(survey.is_study_group, column.words)) or in_headings
    if found := [column for column in few if known[column] >= min(2, len(column.answers))]:
        return max(found, key=known.__getitem__), len(found) == 1
    repeating = [one for one in few if not one.is_extra and 1 < len(one.answers) < one.filled]
    asked = [column for column in repeating if words.asks_for_a_group(column.heading)]
    worded = [column for column in repeating if column.holds_words]
    numbered = [column for column in repeating if 3 * len(column.answers) <= column.filled]
    likeliest = [column for column in asked if column.holds_words] or asked or worded or numbered
    rivals = [column for column in few if column.holds_words and not column.is_extra]
    return next(iter(likeliest), None), rivals == likeliest[:1]


def _mentions(columns: list[Column], rater: Column, study: Study | None) -> dict[Column, Mention]:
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
            mentions[column] = Mention(found[1], (heading[: found.start()], heading[found.end() :]))
    return mentions


def _families(columns: list[Column], mentions: dict[Column, Mention]) -> list[list[Column]]:
    """Columns of one family are worded alike: around a group's name if any has one, or else at their start."""
    families = []
    for frame in dict.fromkeys(mention.frame for mention in mentions.values()):
        family = [column for column in mentions if mentions[column].frame == frame]
        for column in columns:
            is_bare = not (column.holds_words or words.ASKS.search(column.heading) or column in mentions)
            fits = words.name_in(frame, column.heading) and (any(frame) or is_bare)
            if fits and column not in family and not column.is_extra:
                family.append(column)
        families.append(family)
    alike = defaultdict(list)
    for column in columns:
        stem = re.match(r".*(\[| - |: )|.*_|\S+ \S+ ", words.unnumbered(column.heading))
        if stem and words.ASKS.search(column.heading) and not column.is_extra:
            alike[stem[0]].append(column)
    numeric = [column for column in columns if not column.holds_words and not column.is_extra]
    return families or [family for family in alike.values() if len(family) > 1] or ([numeric] if numeric else [])
