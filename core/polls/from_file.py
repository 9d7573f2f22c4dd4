"""The one way from a file to a poll. What is doubtful is asked about, or refused with its row."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from .. import limits
from ..disk.formats import fingerprint
from ..errors import IntergroupError
from ..study.study import Study, fold
from ..words import listed
from . import layout, words
from .choices import HEADINGS, Choices, Findings, Option, Reading, named
from .codebook import Codebook, Rated, make_codebook, read_means
from .figures import read_figures
from .files import read_sheets
from .table import Column, Table, as_survey

Spelling = Callable[[str, Any], str]  # how a choice is typed: as a flag, or as a keyword
Call = Callable[[list[str]], str]  # makes a whole command of such choices

_ROWS = (Option("respondents", "One respondent's answers: take the means"), Option("figures", "Finished figures"))
_ENCODINGS = {"utf-8": "Any language", "cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic"}
_ENCODINGS |= {"cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic"}
_ENCODINGS |= {"cp874": "Thai", "cp932": "Japanese", "gb18030": "Chinese", "cp950": "Big5 Chinese", "cp949": "Korean"}
_ROWS_TO_SAMPLE = 300
_NO_TABLE = (
    'No table of groups and figures was found. Use three columns headed "from", "to" and "value", or groups down the '
    "side and across the top."
)


@dataclass
class Proposal:
    """It holds the likeliest reading, or the fault that stopped it, with all that was decided on the way."""

    findings: Findings
    codebook: Codebook | None = None
    reading: Reading | None = None
    fault: str = ""
    headings: str = ""  # a survey's, as a fingerprint


@dataclass(eq=False)
class PollFile:
    """It is decoded once, however many ways it is read."""

    content: bytes
    study: Study | None = None
    _decoded: dict[str, list[Table]] = field(default_factory=dict)

    def propose(self, choices: Choices) -> Proposal:
        proposal = Proposal(Findings(choices))
        try:
            reading = _read(_choose_sheet(self._choose_encoding(proposal.findings), proposal.findings), proposal)
            if not reading.values:
                raise IntergroupError("The table has no figure for any pair. Fill some in.")
            place = {group.code: at for at, group in enumerate(self.study.groups)} if self.study else {}
            pairs = sorted(reading.values, key=lambda pair: (place.get(pair.rater, 0), place.get(pair.target, 0)))
            proposal.reading = replace(reading, values={pair: reading.values[pair] + 0.0 for pair in pairs})  # no -0
        except IntergroupError as error:
            proposal.fault = str(error)
        return proposal

    def _sheets(self, encoding: str) -> list[Table]:
        if encoding not in self._decoded:
            self._decoded[encoding] = [as_survey(sheet, self.study) for sheet in read_sheets(self.content, encoding)]
        return self._decoded[encoding]

    def _choose_encoding(self, findings: Findings) -> list[Table]:
        sheets = self._sheets("")
        if not sheets or not (found := sheets[0].sheet.encoding):
            return sheets
        titles = {found: "As detected"} | _ENCODINGS
        options = [Option(name, f"{title} ({name})", name.replace("cp", "windows-")) for name, title in titles.items()]
        question = "Which encoding makes the names read rightly?"
        chosen = findings.decide("encoding", question, options, found, sheets[0].sheet.is_encoding_sure)
        return sheets if chosen == found else self._sheets(chosen)


def _choose_sheet(surveys: list[Table], findings: Findings) -> Table:
    if len(surveys) == 1 and not surveys[0].sheet.name:
        return surveys[0]
    usable, evident = {}, []
    for survey in surveys:
        table, grid = layout.find_table(survey, _ROWS_TO_SAMPLE), layout.find_grid(survey, findings)
        if table or (grid and grid.ratings):
            usable[survey.sheet.name] = survey
        if (table and layout.evident_sides(table)) or (grid and grid.is_evident):
            evident.append(survey.sheet.name)
    if not (likeliest := evident or list(usable)):
        raise IntergroupError(_NO_TABLE)
    options = [Option(name, name) for name in usable]
    name = findings.decide("sheet", "Which sheet holds the poll?", options, likeliest[0], len(likeliest) == 1)
    if len(surveys) > 1:
        findings.notes.append(f'Read from the sheet "{name}".')
    return usable[name]


def _read(survey: Table, proposal: Proposal) -> Reading:
    findings, choices = proposal.findings, proposal.findings.choices
    survey = _without_forecasts(survey, findings)
    grid = layout.find_grid(survey, findings)
    is_grid = grid and grid.is_evident and choices.target in ("", HEADINGS) and not choices.value
    table = None if is_grid or choices.ratings else layout.find_table(survey, _ROWS_TO_SAMPLE)
    sides = layout.choose_sides(table, Findings(choices)) if table else (None, None)
    rated: Rated = {}
    if table and sides[0] and sides[1]:
        survey = as_survey(survey.sheet, survey.study, table.header)
        rater, target = survey.columns[sides[0].at], survey.columns[sides[1].at]
        if _rows_are_respondents(survey, [rater, target], findings):
            value = layout.choose_value(table, layout.choose_sides(table, findings), findings)
            rated[survey.columns[value.at]] = target
    elif _rows_are_respondents(survey, [grid.rater] if grid else [], findings) and grid:
        findings.columns = [column.option for column in survey.columns]
        rater, rated = grid.rater, dict(layout.choose_ratings(survey, grid, findings))
    if rated:
        proposal.headings = fingerprint([column.heading for column in survey.columns])
        proposal.codebook = make_codebook(survey, rater, rated, findings)
        return read_means(survey, proposal.codebook, findings)
    fix = "If each is a respondent, say which column is the person's group."
    limits.check_count(len(survey.sheet.lines), limits.TABLE_ROWS, "rows of finished figures", fix)
    if whole := layout.find_table(survey):
        return read_figures(whole, findings)
    raise IntergroupError(_NO_TABLE)


def _without_forecasts(survey: Table, findings: Findings) -> Table:
    """Intergroup's own files hold forecasts, which must never come back as a poll."""
    kinds = [column.at for column in survey.columns if fold(column.heading) == "kind"]
    forecasts = {line for at in kinds for line in survey.rows if fold(line.text(at)) == "forecast"}
    headings = {fold(column.heading) for column in survey.columns} - {"from", "to", "low", "high"}
    if headings == {"forecast"} or (forecasts and len(forecasts) == len(survey.rows)):
        raise IntergroupError("This file holds forecasts, and no poll. Bring the poll that they were made from.")
    if not forecasts:
        return survey
    findings.notes.append(f"Forecasts set aside, since they are not the poll's figures: {len(forecasts):,}.")
    polled = [line for line in survey.sheet.lines if line not in forecasts]
    return as_survey(replace(survey.sheet, lines=polled), survey.study)


def _rows_are_respondents(survey: Table, sides: list[Column], findings: Findings) -> bool:
    """A pair that has several figures is a mistake, unless many pairs have: then it may be a survey's raw answers."""
    others = [column for column in survey.columns if column not in sides]
    rows = {line.cells: line for line in survey.rows if len(line.cells) > len(sides)}
    pairs = Counter(tuple(line.at(side.at) for side in sides) for line in rows.values())
    repeated = sum(uses > 1 and "" not in pair for pair, uses in pairs.items()) if sides else 0
    names_people = any(words.identifies_a_person(one.heading) or words.is_weight(one.name) for one in others)
    is_common = repeated >= (1 if len(sides) == 1 and names_people else max(len(pairs) / 3, 2))
    is_sure = not is_common or names_people or bool(survey.sheet.questions or findings.choices.ratings)
    likeliest = "respondents" if is_common or findings.choices.ratings else "figures"
    return findings.decide("rows", "What is each row?", _ROWS, likeliest, is_sure) == "respondents"


def read_unasked(file: PollFile, choices: Choices, spell: Spelling, call: Call) -> tuple[Reading, Codebook | None]:
    """An open question is an error here, which says how to settle it."""
    proposal = file.propose(choices)
    problems = list(_mistakes(proposal, spell)) or list(_questions(proposal, spell))
    if proposal.reading and not problems:
        return proposal.reading, proposal.codebook
    problems.append(proposal.fault)
    if proposal.codebook:
        usual, confirmed = asdict(Choices()), asdict(replace(proposal.findings.confirmed, made_for=""))
        command = call([spell(choice, value) for choice, value in confirmed.items() if value != usual[choice]])
        problems = [proposal.codebook.describe(), *problems, "Check this codebook, correct it, and run this:", command]
    raise IntergroupError("\n".join(filter(None, problems)))


def _questions(proposal: Proposal, spell: Spelling) -> Iterator[str]:
    findings = proposal.findings
    for choice, decision in findings.decisions.items():
        if decision.is_open:
            likeliest_first = sorted(decision.options, key=lambda option: option.name != decision.chosen)
            yield f"{decision.question} Say {_ways(choice, likeliest_first, spell)}."
    for name in findings.open_names:
        yield f"{findings.doubtful_names[name]} Say {spell('skip', name)} to leave it out, or {spell('keep', name)}."
    yield from findings.doubts.values()


def _mistakes(proposal: Proposal, spell: Spelling) -> Iterator[str]:
    findings, choices = proposal.findings, proposal.findings.choices
    yield from findings.mistakes
    for choice in ("encoding", "sheet", "rater", "target", "value", "rows", "weight"):
        typed, decision = getattr(choices, choice), findings.decisions.get(choice)
        if typed and decision and not decision.is_answered:
            yield f"{spell(choice, typed)} matches nothing in this file. Say {_ways(choice, decision.options, spell)}."
        elif typed not in ("", HEADINGS) and not decision and proposal.reading:
            yield f"{spell(choice, typed)} doesn't apply to this table. Leave it out."
    if findings.columns:
        yield from (f'The file has no column "{one}".' for one in choices.ratings if not named(one, findings.columns))
    known = [*findings.names, *(proposal.codebook.names if proposal.codebook else ())]
    for name in (*choices.skip, *choices.keep, *dict(choices.name)):
        is_known = words.key(name) in map(words.key, known) or named(name.removeprefix("column "), findings.columns)
        if findings.names and not is_known:
            yield f'The table has no name "{name}". It has {listed(findings.names)}.'


def _ways(choice: str, options: Sequence[Option], spell: Spelling) -> str:
    ways = [spell(choice, option.name) for option in options[:4]]
    return " or ".join(ways + (["another"] if len(options) > 4 else []))
