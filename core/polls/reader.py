"""A poll file, read into one figure for each pair. What is doubtful is asked about, or refused with its row."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, get_args

from .. import limits
from ..errors import IntergroupError
from ..study.study import Study, fold
from . import headings, names
from .choices import HEADINGS, Choices, Findings, Option, Setting, as_flag, named
from .files.decoding import read_sheets
from .reading import Reading
from .surveys import grids
from .surveys.form import Form
from .surveys.survey import Question, Survey, survey_of
from .tables import roles
from .tables.figures import read_table
from .tables.layout import find_table
from .tables.table import Table

Spelling = Callable[[str, Any], str]  # how a setting and its value are typed

_ROWS = (Option("respondents", "One respondent's answers: take the means"), Option("figures", "Finished figures"))
_ROWS_TO_SAMPLE = 300
_MOST_OFFERED = 8
_NO_TABLE = (
    'No table of groups and figures was found. Use three columns headed "from", "to" and "value", or groups down the '
    "side and across the top."
)


@dataclass
class Proposal:
    """The likeliest reading, or the fault that stopped it, with all that was decided on the way."""

    findings: Findings
    form: Form | None = None  # for a survey
    reading: Reading | None = None
    fault: str = ""


@dataclass(frozen=True, eq=False)
class PollFile:
    """Decoded once, however many ways it is read."""

    content: bytes

    @cached_property
    def _sheets(self) -> list[Survey]:
        return [survey_of(sheet) for sheet in read_sheets(self.content)]

    def propose(self, study: Study | None, choices: Choices) -> Proposal:
        proposal = Proposal(Findings(choices))
        try:
            reading = _read(_choose_sheet(self._sheets, study, proposal.findings), study, proposal)
            if not reading.values:
                raise IntergroupError("The table has no figure for any pair. Fill some in.")
            place = {group.code: at for at, group in enumerate(study.groups)} if study else {}
            pairs = sorted(reading.values, key=lambda pair: (place.get(pair.rater, 0), place.get(pair.target, 0)))
            proposal.reading = replace(reading, values={pair: reading.values[pair] + 0.0 for pair in pairs})  # no -0
        except IntergroupError as error:
            proposal.fault = str(error)
        return proposal


def read_poll(
    content: bytes,
    study: Study | None = None,
    choices: Choices | None = None,
    spell: Spelling = as_flag,
    call: Callable[[list[str]], str] = " ".join,
) -> Reading:
    """For callers that can't ask: a question that `choices` leaves open is an error, which says how to settle it.

    `call` makes a whole command of some settings.
    """
    proposal = PollFile(content).propose(study, choices or Choices())
    problems = _unmatched_choices(proposal, spell) or _open_questions(proposal, spell)
    if proposal.reading and not problems:
        return proposal.reading
    problems.append(proposal.fault)
    if proposal.form:
        confirmed = proposal.form.confirmed()
        settings = [one.name for one in fields(Choices) if getattr(confirmed, one.name) != one.default]
        spelt = [spell(setting, getattr(confirmed, setting)) for setting in settings]
        problems += ["Check this proposal, correct it, and run it:", call(spelt)]
    raise IntergroupError("\n".join(filter(None, problems)))


def _open_questions(proposal: Proposal, spell: Spelling) -> list[str]:
    findings, questions = proposal.findings, []
    for decision in findings.decisions.values():
        if decision.is_open:
            likeliest_first = sorted(decision.options, key=lambda option: option.name != decision.chosen)
            is_proposed = proposal.form and len(likeliest_first) > 2  # in the command beneath
            advice = "" if is_proposed else f" Say {_ways(decision.setting, likeliest_first, spell)}."
            questions.append(decision.question + advice)
    for name in findings.open_names:
        advice = f"Say {spell('skip', name)} to leave it out, or {spell('keep', name)}."
        questions.append(findings.doubtful_names[name] + ("" if proposal.form else f" {advice}"))
    return questions + (list(proposal.form.doubts.values()) if proposal.form else [])


def _unmatched_choices(proposal: Proposal, spell: Spelling) -> list[str]:
    findings, form, problems = proposal.findings, proposal.form, []
    choices = findings.choices
    for setting in get_args(Setting):
        typed, decision = getattr(choices, setting), findings.decisions.get(setting)
        if typed and decision and not decision.is_answered:
            ways = _ways(setting, decision.options, spell)
            problems.append(f"{spell(setting, typed)} matches nothing in this file. Say {ways}.")
        elif typed and typed != HEADINGS and not decision and proposal.reading:
            problems.append(f"{spell(setting, typed)} doesn't apply to this table. Leave it out.")
    columns = [question.option for question in form.survey.questions] if form else []
    if form:
        problems += [f'The file has no column "{typed}".' for typed in choices.ratings if not named(typed, columns)]
    if proposal.reading:
        found = {fold(text) for text in (*form.groups, *form.answers, *(one.label for one in columns))} if form else ()
        unused = [text for text, _ in (*choices.name, *choices.answer) if fold(text) not in found]
        problems += [f'No group or worded answer in the file is "{text}".' for text in unused]
    found = {names.key(name) for name in (*findings.names, *(column.label for column in columns))}
    for name in (*choices.skip, *choices.keep):
        if findings.names and names.key(name) not in found:
            problems.append(f'The table has no name "{name}". It has {names.listed(findings.names)}.')
    return problems


def _ways(setting: str, options: Sequence[Option], spell: Spelling) -> str:
    ways = [spell(setting, option.name) for option in options[:_MOST_OFFERED]]
    return " or ".join(ways + (["another column"] if len(options) > _MOST_OFFERED else []))


def _choose_sheet(sheets: list[Survey], study: Study | None, findings: Findings) -> Survey:
    if len(sheets) == 1 and not sheets[0].sheet.name:
        return sheets[0]
    usable, evident = {}, []
    for survey in sheets:
        table, grid = _sampled_table(survey, study), grids.propose(survey, study, findings.choices)
        if table or (grid and grid.ratings):
            usable[survey.sheet.name] = survey
        if (table and roles.is_evident(table)) or (grid and grid.names_groups):
            evident.append(survey.sheet.name)
    if not (likeliest := evident or list(usable)):
        raise IntergroupError(_NO_TABLE)
    options = [Option(name, name) for name in usable]
    name = findings.decide("sheet", "Which sheet holds the poll?", options, likeliest[0], len(likeliest) == 1)
    if len(sheets) > 1:
        findings.notes.append(f'Read from the sheet "{name}".')
    return usable[name]


def _read(survey: Survey, study: Study | None, proposal: Proposal) -> Reading:
    findings, choices = proposal.findings, proposal.findings.choices
    grid = grids.propose(survey, study, choices)
    is_grid = choices.ratings or (grid and grid.names_groups and choices.target in ("", HEADINGS))
    table = None if is_grid else _sampled_table(survey, study)
    sides = roles.choose_sides(table, Findings(choices)) if table else None
    if table and sides and sides.target:
        survey = survey_of(survey.sheet, table.header)
        rater, target = (survey.questions[column.at] for column in (sides.rater, sides.target))
        if _rows_are_respondents(survey, [rater, target], findings):
            value = survey.questions[roles.choose_value(table, roles.choose_sides(table, findings), findings).at]
            proposal.form = Form(survey, study, findings)
            return proposal.form.read_list(rater, target, value)
    elif _rows_are_respondents(survey, [grid.rater] if grid else [], findings) and grid:
        proposal.form = Form(survey, study, findings)
        return proposal.form.read_grid(grid)
    fix = "If each is a respondent, say which column is the person's group."
    limits.check_count(len(survey.sheet.lines), limits.TABLE_ROWS, "rows of finished figures", fix)
    if whole := find_table(survey.sheet, study):
        return read_table(whole, findings)
    raise IntergroupError(_NO_TABLE)


def _sampled_table(survey: Survey, study: Study | None) -> Table | None:
    return find_table(replace(survey.sheet, lines=survey.sheet.lines[:_ROWS_TO_SAMPLE]), study)


def _rows_are_respondents(survey: Survey, sides: list[Question], findings: Findings) -> bool:
    """A pair that has several figures is a mistake, unless many pairs have: then it may be a survey's raw answers."""
    others = [question for question in survey.questions if question not in sides]
    rows = {line.cells for line in survey.lines if len(line.cells) > len(sides)}
    pairs = Counter(tuple(row[side.at] if side.at < len(row) else "" for side in sides) for row in rows)
    repeated = sum(uses > 1 and all(pair) for pair, uses in pairs.items()) if sides else 0
    names_people = any(headings.identifies_a_person(one.heading) or headings.is_weight(one.name) for one in others)
    is_common = repeated >= (1 if len(sides) == 1 and names_people else max(len(pairs) / 3, 2))
    choices = findings.choices
    is_sure = not is_common or names_people or bool(survey.sheet.questions or choices.ratings)
    likeliest = "respondents" if is_common or choices.ratings else "figures"
    return findings.decide("rows", "What is each row?", _ROWS, likeliest, is_sure) == "respondents"
