"""The choices that make a reading of a survey: the user's where given, and otherwise proposed."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Any

from ... import limits
from ...errors import IntergroupError
from ...study.study import Study, fold
from .. import headings, names
from ..choices import NONE, Choices, Findings, Option, named
from ..files.numbers import Cell, is_blank, is_number, marks_for, number_in
from ..files.sheets import text_of
from ..reading import Reading, check_scale
from . import grids, scales
from .grids import Grids
from .means import Key, Rated, means
from .survey import Question, Survey


@dataclass
class Form:
    """Filled in a step at a time, so that the steps before a fault can still be shown and changed."""

    survey: Survey
    study: Study | None
    findings: Findings
    doubts: dict[str, str] = field(default_factory=dict)  # by the choice that would settle each
    ratings: list[Question] = field(default_factory=list)  # none, where a row holds one rating and names its target
    groups: dict[str, str] = field(default_factory=dict)  # the name of each rater's answer and column of ratings
    unnamed: list[str] = field(default_factory=list)  # those of them that are only a number or a question
    answers: dict[str, float | None] = field(default_factory=dict)
    histogram: Counter[float] = field(default_factory=Counter)
    scale: scales.Scale | None = None
    percent: bool = False

    def read_grid(self, proposed: Grids) -> Reading:
        """One row a respondent, and one column for each group that is rated."""
        choices, options = self.findings.choices, [question.option for question in self.survey.questions]
        question = "Which column is the person's group?"
        self.findings.decide("rater", question, options, proposed.rater.name, proposed.is_rater_sure)
        typed = {self.survey.question(name) for text in choices.ratings if (name := named(text, options))}
        grid = grids.groups_of(typed, proposed.mentions) if choices.ratings else self._likeliest_ratings(proposed)
        self.ratings = list(grid)
        weight = self._choose_weight({proposed.rater, *proposed.mentions, *grid})
        if not grid or proposed.rater in grid:
            raise IntergroupError("Choose the columns that hold the ratings, without the one of the person's group.")
        self._name_groups(proposed, grid)
        columns = [Rated(question, self.groups[question.name]) for question in grid]
        for name, uses in Counter(names.key(self.groups[question.name]) for question in grid).items():
            if uses > 1:
                raise IntergroupError(f'{uses} columns rate "{name[:60]}". Choose one, or name their groups.')
        return self._read(proposed.rater, columns, weight)

    def read_list(self, rater: Question, target: Question, value: Question) -> Reading:
        """One row a rating."""
        return self._read(rater, [Rated(value, target)], self._choose_weight({rater, target, value}))

    def _likeliest_ratings(self, proposed: Grids) -> grids.Grid:
        """A column that names no known group may be a group that no respondent is in, or another question."""
        choices = self.findings.choices
        weights = [one for one in proposed.ratings if named(choices.weight, [one.option]) or self._averages_one(one)]
        grid = {one: group for one, group in proposed.ratings.items() if one in proposed.mentions or one not in weights}
        if proposed.doubt:
            self.doubts["ratings"] = proposed.doubt
        settled = {names.key(name) for name in (*choices.skip, *choices.keep)}
        strangers = [one for one in grid if one not in proposed.mentions and names.key(grid[one]) not in settled]
        own_scales = {question: self._own_scale(question) for question in grid}
        known_scales = [scale for question, scale in own_scales.items() if question not in strangers]
        if strangers and (known_scales or len(set(own_scales.values())) > 1):
            listed = names.listed(f'"{grid[question][:60]}"' for question in strangers)
            self.doubts.setdefault("ratings", f"No respondent belongs to {listed}: a group, or another question?")
        usual = Counter(known_scales or own_scales.values()).most_common(1)
        odd = [one for one in strangers if grid[one] == one.heading and own_scales[one] != usual[0][0]]
        return {question: group for question, group in grid.items() if question not in odd}

    def _name_groups(self, proposed: Grids, grid: grids.Grid) -> None:
        answers = [text_of(cell) for cell in proposed.rater.counts if cell != ""]
        limits.check_count(len(answers), limits.POLL_NAMES, "groups", "Check which column is the person's group.")
        self.groups = {answer: names.tidy(answer) for answer in answers}
        numbered = sorted((answer for answer in answers if answer.isdigit() and answer not in grid.values()), key=int)
        if proposed.rater.holds_words:
            numbered = []
        if len(numbered) == len(grid):
            self.groups |= dict(zip(numbered, grid.values(), strict=True))
        self.groups |= {question.name: names.tidy(group) for question, group in grid.items()}
        unnamed = [*numbered, *(one.name for one in grid if "?" in grid[one] or names.is_variable(grid[one]))]
        keys = {fold(text): text for text in self.groups}
        for question in grid:
            keys = {fold(question.heading): question.name, f"column {question.at + 1}": question.name} | keys
        given = {keys[fold(text)]: name for text, name in self.findings.choices.name if fold(text) in keys and name}
        self.groups |= given
        self.unnamed = [text for text in unnamed if text not in given]
        if listed := names.listed(f'"{text[:60]}"' for text in self.unnamed):
            self.doubts["name"] = f"The file doesn't say which group is meant by {listed}."

    def _choose_weight(self, taken: set[Question]) -> Question | None:
        """Any column of fractions or large numbers could be one, whatever it is called."""
        columns = [one for one in self.survey.questions if one.holds_figures and one not in taken]
        called_so = [one for one in columns if headings.is_weight(one.heading) or headings.is_weight(one.name)]
        others = [] if called_so else [column for column in columns if not column.is_extra]
        possible = [column for column in others if _could_be_weights(list(self._numbers(column).values()))]
        likeliest = [column.name for column in called_so or filter(self._averages_one, possible)] or [NONE]
        options = [Option(NONE, "None: everyone counts the same"), *(column.option for column in columns)]
        is_sure = len(called_so) < 2 and not possible
        name = self.findings.decide("weight", "Which column is the weight?", options, likeliest[0], is_sure)
        return None if name == NONE else self.survey.question(name)

    def _read(self, rater: Question, columns: list[Rated], weight: Question | None) -> Reading:
        self.survey.check_widths()
        groups = self._codes(rater, columns)
        columns = [one for one in columns if not isinstance(one.target, str) or one.target in groups]
        numbers = self._rating_numbers([column.ratings for column in columns])
        key = Key(groups, numbers, self._choose_scale(), self.findings.choices.swap, self.study)
        weights = self._weights(weight, [column.ratings for column in columns])
        found = means(rater, columns, weights, key)
        weighted = f', weighted by "{weight.name}"' if weight else ""
        notes = self.findings.notes
        notes.append(f"Each figure is a mean of ratings from {key.scale[0]:g} to {key.scale[1]:g}{weighted}.")
        used = {rater, weight, *(one.ratings for one in columns), *(one.target for one in columns)}
        if unused := [f'"{one.heading[:60]}"' for one in self.survey.ratable if one not in used and not one.is_extra]:
            notes.append(f"Columns set aside: {names.listed(unused)}.")
        if self.survey.previews:
            notes.append(f"Rows set aside as previews or tests: {self.survey.previews:,}.")
        notes += [f"Ratings set aside, {reason}: {count:,}." for reason, count in found.set_aside.items()]
        respondents = {pair: found.respondents[pair] for pair in found.values}
        return Reading(found.values, tuple(notes), self.percent, key.scale, respondents)

    def _codes(self, rater: Question, columns: list[Rated]) -> dict[Cell, str]:
        """For each cell that names a group: the study's code for it, or else the file's own name."""
        raters = {cell: self.groups.get(text_of(cell), text_of(cell)) for cell in rater.counts if cell != ""}
        targets: dict[Cell, str] = {}
        for column in columns:
            cells = [column.target] if isinstance(column.target, str) else column.target.counts
            targets |= {cell: text_of(cell) for cell in cells if cell != ""}
        spelling = names.spellings([*list(raters.values())[:1], *targets.values(), *raters.values()])
        two_sided = {spelling[name] for name in raters.values()} & {spelling[name] for name in targets.values()}

        def verdict(name: str) -> names.Verdict:
            if names.find_group(self.study, name):
                return names.Verdict(True)
            is_no_answer = headings.is_no_opinion(name) or headings.is_total(name) or headings.is_worded_note(name)
            if (is_no_answer or (is_blank(name) and fold(name) != "none")) and name not in two_sided:
                return names.Verdict(False)
            return names.Verdict(False, names.lacked_by(self.study, name)) if self.study else names.Verdict(True)

        kept = names.choose_groups(spelling, verdict, self.findings)
        if self.study:
            kept = {text: names.group_named(self.study, name).code for text, name in kept.items()}
        else:
            uses = Counter({name: 1 + (name in two_sided) for name in kept.values()})
            self.findings.notes += names.lookalikes(uses)
        return {cell: kept[name] for cell, name in (raters | targets).items() if name in kept}

    def _rating_numbers(self, columns: list[Question]) -> dict[Cell, float]:
        words = list(dict.fromkeys(word for column in columns for word in column.words))
        limits.check_count(len(words), limits.POLL_NAMES, "worded answers", "Check which columns are the ratings.")
        given = {fold(text): number for text, number in self.findings.choices.answer}
        self.answers = {word: given.get(fold(word), number) for word, number in scales.likeliest_numbers(words).items()}
        open_words = [word for word in self.answers if fold(word) not in given and not headings.is_no_opinion(word)]
        warmths = [warmth for word in open_words if (warmth := scales.warmth_of(word)) is not None]
        if unnumbered := [f'"{word[:60]}"' for word in open_words if scales.stated_number(word) is None]:
            self.doubts["answer"] = f"Some answers are words: {names.listed(unnumbered)}. Higher must mean warmer."
        elif warmths and warmths[0] > warmths[-1]:
            self.doubts["answer"] = "The warmest answer has the lowest number, but higher must mean warmer."
        numbers = self._numbers(*columns) | {word: one for word, one in self.answers.items() if one is not None}
        self.percent = any("%" in text_of(cell) or getattr(cell, "percent", False) for cell in numbers)
        for column in columns:
            for cell in column.counts.keys() & numbers.keys():
                self.histogram[float(numbers[cell])] += column.counts[cell]
        if not self.histogram:
            raise IntergroupError("No rating is a number. Give each worded answer one, or choose other columns.")
        return numbers

    def _choose_scale(self) -> scales.Scale:
        choices = self.findings.choices
        likeliest = scales.likeliest_scale(self.histogram)
        outside = sorted(value for value in self.histogram if not likeliest[0] <= value <= likeliest[1])
        if choices.missing == "keep":
            likeliest = min([likeliest[0], *outside]), max([likeliest[1], *outside])
        low, high = (proposed if end is None else end for end, proposed in zip(choices.scale, likeliest, strict=True))
        self.scale = low, high
        is_settled = None not in choices.scale or choices.missing == "keep" or (choices.missing and outside)
        if not is_settled and scales.could_hold_codes(self.histogram, likeliest):
            seen = f"The ratings run from {min(self.histogram):g} to {max(self.histogram):g}"
            codes = names.listed(f"{value:g}" for value in outside) or "those at either end"
            self.doubts["scale"] = f"{seen}, and {codes} may mean no answer. What are the scale's ends?"
        check_scale(low, high)
        return self.scale

    def _weights(self, column: Question | None, ratings: list[Question]) -> list[float]:
        if not column:
            return [1.0] * len(self.survey.lines)
        numbers = self._numbers(column)
        if negative := [cell for cell, number in numbers.items() if number < 0]:
            row = self.survey.row_of(column, negative[0])
            raise IntergroupError(f"Row {row} has a negative weight. Correct it, or choose another column.")
        blank = (at for at, cell in enumerate(column.cells) if cell not in numbers)
        if lacking := [at for at in blank if any(not is_blank(question.cells[at]) for question in ratings)]:
            self.findings.notes.append(f"Respondents set aside for having no weight: {len(lacking):,}.")
            if not self.findings.decisions["weight"].is_answered:
                row = self.survey.lines[lacking[0]].number
                self.doubts["weight"] = f"Row {row} has no weight. With this weight, such rows are left out."
        return [numbers.get(cell, 0.0) for cell in column.cells]

    def _averages_one(self, column: Question) -> bool:
        values = list(self._numbers(column).values())
        return _could_be_weights(values) and 0.5 < fmean(values) < 2

    def _own_scale(self, question: Question) -> scales.Scale | None:
        """None for a long scale, whose ends a few answers don't show."""
        ratings = Counter({number: question.counts[cell] for cell, number in self._numbers(question).items()})
        return scale if ratings and max(map(abs, scale := scales.likeliest_scale(ratings))) <= 10 else None

    def _numbers(self, *columns: Question) -> dict[Cell, float]:
        numbers = {}
        cells = {column: list(filter(is_number, column.answers)) for column in columns}
        marks = marks_for(chain(*cells.values()), self.survey.sheet.separator)
        for column in columns:
            for cell in cells[column]:
                numbers[cell] = number_in(cell, marks, partial(self.survey.row_of, column, cell)).value
        return numbers

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.doubts or self.findings.open_names) or any(
            decision.is_open for decision in self.findings.decisions.values()
        )

    def confirmed(self) -> Choices:
        """The choices that give this same reading, with nothing left to ask."""
        findings = self.findings
        decided: dict[str, Any] = {setting: decision.chosen for setting, decision in findings.decisions.items()}
        if self.ratings:
            del decided["rows"]  # they imply it
        return replace(
            findings.choices,
            **decided,
            ratings=tuple(question.name for question in self.ratings),
            scale=self.scale or findings.choices.scale,
            name=(*findings.choices.name, *((text, self.groups[text]) for text in self.unnamed)),
            answer=tuple(self.answers.items()) if "answer" in self.doubts else findings.choices.answer,
            skip=(*findings.choices.skip, *findings.open_names),
        )


def _could_be_weights(values: list[float]) -> bool:
    """Row numbers and ids may be large too, but they rise."""
    is_unusual = any(value % 1 for value in values) or (max(values, default=0) > 1000 and values != sorted(values))
    return is_unusual and min(values) >= 0
