"""A survey is read through its codebook: what the user chose, or else what the file declares, or else a proposal.

Numbers alone can't show what they mean, so a proposal is put to the user unless they plainly fill an ordinary scale.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise, product, repeat
from statistics import fmean
from typing import NamedTuple

import numpy as np

from .. import limits
from ..disk.formats import fingerprint
from ..errors import IntergroupError
from ..pairs import Pair
from ..study.study import fold
from ..words import quoted
from . import words
from .cells import Cell, is_blank, is_number, text_of
from .choices import NONE, Findings, Option, Reading, Scale, checked_scale
from .groups import Groups
from .table import Column, Table

Rated = dict[Column, str | Column]  # each column of ratings, with its group or the column that names one in each row

_ORDINARY_SCALES = ((1, 4), (1, 5), (-2, 2), (1, 7), (-3, 3), (1, 10), (-5, 5), (0, 10), (0, 100), (1, 101))
_USUAL_CODE = re.compile(r"-\d|[7-9]|-?(\d)\1+|-?9+[4-8]")  # for no answer
_LEADING_CODE = re.compile(r"(\d+(?:\.0)?) = ")
_LONGEST_UNFOLDED = 11
_NAMELESS = re.compile(r"-?\d+|(A|AO|SQ)\d+|[QqVv]\d[\w.]*|column \d+|.*\?.*")


class Answer(NamedTuple):
    text: str  # "5", "Very warm" or, with its label, "5 = Very warm"
    people: int
    number: float | None  # that it counts as
    is_plain: bool  # a number that counts as itself


@dataclass(frozen=True)
class Codebook:
    rater: Column
    rated: Rated
    names: dict[str, str]  # the group of each rater's answer, and of each column of ratings
    weight: Column | None
    answers: dict[Cell, Answer]
    scale: Scale

    def folded(self) -> Iterator[Answer]:
        """A long run of plain numbers becomes one answer, with no number of its own."""
        for is_plain, alike in groupby(self.answers.values(), lambda answer: answer.is_plain):
            run = list(alike)
            if is_plain and len(run) > _LONGEST_UNFOLDED:
                run = [Answer(f"{run[0].text} to {run[-1].text}", sum(answer.people for answer in run), None, True)]
            yield from run

    def describe(self) -> str:
        lines = [f"Person's group: {self.rater.name}", f"Weight: {self.weight.name if self.weight else 'none'}"]
        lines += [f'"{text}" stands for {name}' for text, name in self.names.items() if words.tidy(text) != name]
        lines.append(f"{'Given':>9}  {'Counts as':<10} Answer")
        for answer in self.folded():
            counts_as = "no answer" if answer.number is None else f"{answer.number:g}"
            lines.append(f"{answer.people:>9,}  {'itself' if answer.is_plain else counts_as:<10} {answer.text}")
        return "\n".join(lines)


def make_codebook(survey: Table, rater: Column, rated: Rated, findings: Findings) -> Codebook:
    sides = [rater, *(target for target in rated.values() if isinstance(target, Column))]
    groups = sorted(text_of(cell) for side in sides for cell in side.answers)
    answers = sorted({text_of(cell) for column in rated for cell in column.answers})
    columns = [column.name for column in (*sides, *rated)]
    findings.look_at(fingerprint([columns, groups, answers, survey.study and survey.study.id]))
    weight = _choose_weight(survey, {*sides, *rated}, findings)
    names = _name_groups(survey, sides, rated, findings)
    counted = [column for column in rated if not findings.choices.skips(names.get(column.name, ""))]
    return Codebook(rater, rated, names, weight, *_read_answers(survey, counted, findings))


def _choose_weight(survey: Table, taken: Collection[Column], findings: Findings) -> Column | None:
    columns = [column for column in survey.figure_columns if column not in taken]
    varying = [column for column in columns if len(column.counts) > 1]
    hinted = [column for column in varying if words.MENTIONS_WEIGHT.search(f"{column.name} {column.heading}")]
    of_no_body = [column for column in varying if not words.BODY_WEIGHT.search(column.heading)]
    called_so = [column for column in of_no_body if words.is_weight(column.heading) or words.is_weight(column.name)]
    unnamed = [column for column in varying if column not in called_so and not column.is_extra]
    others = {column: mean for column in unnamed if (mean := _mean_if_like_weights(survey, column))}
    likeliest = (
        called_so
        or [column for column in hinted if column in of_no_body]
        or [column for column, mean in others.items() if 0.5 < mean < 2]
    )
    options = [Option(NONE, "None: everyone counts the same"), *(column.option for column in columns)]
    proposed = likeliest[0].name if likeliest else NONE
    is_sure = len(called_so) < 2 and not others and set(hinted) <= set(called_so)
    name = findings.decide("weight", "Which column is the weight?", options, proposed, is_sure)
    return next((column for column in varying if column.name == name), None)


def _mean_if_like_weights(survey: Table, column: Column) -> float | None:
    """Any column of fractions or large numbers could be the weight. Row numbers may be large too, but they rise."""
    with suppress(IntergroupError):
        values = list(survey.numbers(filter(is_number, column.answers)).values())
        is_large = max(values) > 1000 and values != sorted(values)
        if min(values) >= 0 and (is_large or any(value % 1 for value in values)):
            return fmean(values)
    return None


def _name_groups(survey: Table, sides: list[Column], rated: Rated, findings: Findings) -> dict[str, str]:
    """A rater's group that no one rates, beside a rated one that no one is in, may be one group with two names."""
    given = {fold(text): name for text, name in findings.choices.name if name}
    texts = [text_of(cell) for side in sides for cell in side.counts if cell != ""]
    limits.check_count(len(set(texts)), limits.POLL_NAMES, "groups", "Check which column is the person's group.")
    names = {text: given.get(fold(text)) or words.tidy(text) for text in texts}
    raters = [text for text in map(text_of, sides[0].answers) if not words.is_statistic(words.tidy(text))]
    targets = [text_of(cell) for side in sides[1:] for cell in side.answers]
    for column, group in rated.items():
        if isinstance(group, str):
            ways = (fold(column.name), fold(column.heading), f"column {column.at + 1}")
            names[column.name] = next((given[way] for way in ways if way in given), words.tidy(group))
            targets.append(column.name)

    def unmatched(texts: list[str], others: list[str]) -> list[str]:
        known = {words.key(name) for name in (*(names[text] for text in others), *findings.choices.skip)}
        return [one for one in texts if words.key(names[one]) not in known and not survey.is_study_group(names[one])]

    lone_raters = [text for text in unmatched(raters, targets) if fold(text) not in given]
    lone_targets = unmatched(targets, raters)
    # Those that the user has named count too, or naming one would undo what is proposed for the rest.
    nameless = [text for text in raters if _NAMELESS.fullmatch(text) and (text in lone_raters or fold(text) in given)]
    codes = sorted(nameless, key=lambda text: (len(text), text))
    unsettled = [text for text in lone_targets if _NAMELESS.fullmatch(names[text]) and fold(text) not in given]
    rated_keys = [words.key(names[text]) for text in targets if len(names[text]) > 3]
    for text in lone_raters:
        if lone_targets or text in codes or any(key in words.key(text) for key in rated_keys):
            unsettled.append(text)
    names |= {text: words.without_remark(names[text]) for text in unsettled}
    if len(codes) == len(targets):
        taken = {words.key(names[code]) for code in codes if code not in lone_raters}
        for code, target in zip(codes, targets, strict=True):
            if code in lone_raters and words.key(names[target]) not in taken:
                names[code] = names[target]
    if unsettled:
        advice = "A group must have the same name where it rates and where it is rated."
        findings.doubts["name"] = f"Which group is meant by {quoted(unsettled)}? {advice}"
    findings.proposed["name"] = (*findings.choices.name, *((text, names[text]) for text in unsettled))
    return names


def _read_answers(survey: Table, columns: list[Column], findings: Findings) -> tuple[dict[Cell, Answer], Scale]:
    people: Counter[Cell] = sum((column.counts for column in columns), Counter())
    del people[""]
    plain = survey.figures(filter(is_number, people))
    texts = [text_of(cell) for cell in people if cell not in plain]
    labelled = [text for text in texts if not is_blank(text) or fold(text) == "none"]  # as in "How much trust?"
    limits.check_count(len(labelled), limits.POLL_NAMES, "worded answers", "Check which columns are the ratings.")
    of_labels = words.likeliest_numbers(labelled)
    in_questions = {label.strip() for column in columns for label in words.LABEL_IN_QUESTION.findall(column.heading)}
    shifted = _following_labels(plain, of_labels | dict.fromkeys(in_questions) | words.likeliest_numbers(in_questions))
    proposed: dict[Cell, float | None] = dict.fromkeys(people) | plain | shifted | dict(of_labels)
    given = _given_numbers(people, plain, findings)
    numbers = proposed | given
    counts: dict[float, int] = Counter()
    for cell, number in numbers.items():
        if number is not None:
            counts[number] += people[cell]
    low, high = _choose_scale(counts, given.values(), findings)

    odd = [number for number in _standing_out(counts) if low <= number <= high and findings.choices.missing != "keep"]
    codes = [cell for cell in plain if plain[cell] in odd and cell not in given]
    answers = {}
    for cell in sorted(people, key=lambda cell: (proposed[cell] is None, proposed[cell] or 0, text_of(cell))):
        number = numbers[cell]
        if number is not None and (cell in codes or not low <= number <= high):
            number = None
        answers[cell] = Answer(text_of(cell), people[cell], number, cell in plain and plain[cell] == number)
    unsettled = [text for text in labelled if text not in given]
    is_scale_given = None not in findings.choices.scale
    is_clear = set(plain.values()).isdisjoint(numbers[text] for text in unsettled)  # or only some codes have labels
    if is_clear and is_scale_given and words.agree_with_scale(unsettled, low, high):
        unsettled = []
    moved = [cell for cell in shifted.keys() - given if not is_scale_given or low <= plain[cell] <= high]
    if doubtful := [answers[cell] for cell in answers if cell in (*unsettled, *codes, *moved)]:
        question = f"What should {quoted(answer.text for answer in doubtful)} count as?"
        findings.doubts["answer"] = f"{question} Higher must mean warmer, and some may mean no answer."
    findings.proposed["answer"] = (*findings.choices.answer, *((one.text, one.number) for one in doubtful))
    return answers, (low, high)


def _following_labels(plain: dict[Cell, float], of_labels: dict[str, float | None]) -> dict[Cell, float | None]:
    """Shift bare codes to follow their labels. Between 1 = "0, dislike" and 11 = "10, like", each is one less."""
    coded = {float(found[1]): number for text, number in of_labels.items() if (found := _LEADING_CODE.match(text))}
    moved = {code: number for code, number in sorted(coded.items()) if number is not None and number != code}
    numbers: dict[Cell, float | None] = {}
    for cell, code in plain.items():
        if code in coded and coded[code] is None:
            numbers[cell] = None
        elif len(moved) > 1 and min(moved) <= code <= max(moved):
            numbers[cell] = float(np.interp(code, list(moved), list(moved.values())))
    return numbers


def _given_numbers(cells: Collection[Cell], plain: dict[Cell, float], findings: Findings) -> dict[Cell, float | None]:
    """The user may name an answer in full, or by its code or its label alone."""
    given: dict[Cell, float | None] = {}
    for typed, number in findings.choices.answer:
        matches = (
            [cell for cell in cells if fold(typed) in (fold(text_of(cell)), text_of(plain.get(cell, "")))]
            or [cell for cell in cells if text_of(cell).startswith(f"{typed} = ")]
            or [cell for cell in cells if fold(text_of(cell)).endswith(f" = {fold(typed)}")]
        )
        given |= dict.fromkeys(matches, number)
        if not matches:
            findings.mistakes.append(f'No answer in the file is "{typed}".')
    return given


def _choose_scale(counts: dict[float, int], given: Collection[float | None], findings: Findings) -> Scale:
    choices = findings.choices
    codes = {number for number in counts if _is_usual_code(number) and number not in given}
    low, high = _likeliest_scale(counts, set() if choices.missing == "keep" else codes)
    has_codes = any(not low <= number <= high for number in counts)
    is_settled = None not in choices.scale or choices.missing == "keep" or (choices.missing and has_codes)
    if counts and not is_settled and (has_codes or not _fills_scale(sorted(counts), low, high)):
        findings.doubts["scale"] = f"Does the scale run from {low:g} to {high:g}? Anything outside it is no answer."
    lowest_given, highest_given = choices.scale
    scale = (low if lowest_given is None else lowest_given, high if highest_given is None else highest_given)
    findings.proposed["scale"] = scale
    return scale


def _likeliest_scale(counts: dict[float, int], codes: set[float]) -> Scale:
    """Take the shortest ordinary scale that leaves out only usual codes, or an unbroken run such as 0 to 5."""
    for low, high in _ORDINARY_SCALES:
        inside = sorted(number for number in counts if low <= number <= high)
        is_most = 2 * sum(counts[number] for number in counts if number > high) <= sum(counts.values())
        if inside and is_most and codes.issuperset(counts.keys() - inside) and high + 1 not in counts:
            is_run = len(inside) > 5 and inside[0] <= 1 and all(b - a == 1 for a, b in pairwise(inside))
            return (inside[0], inside[-1]) if is_run else (low, high)
    ratings = [number for number in counts if number not in codes or abs(number) <= 50] or [1, 5]
    return min(ratings), max(ratings)


def _fills_scale(numbers: list[float], low: float, high: float) -> bool:
    """Every step of a short scale is given. A thermometer is answered in fives, or all along its length."""
    if (low, high) != (0, 100):
        return (low, high) in _ORDINARY_SCALES and numbers == list(range(int(low), int(high) + 1))
    ratings = [number for number in numbers if not _is_usual_code(number)]
    if all(number % 5 == 0 for number in numbers):
        return max(ratings, default=0) > 50
    return len(ratings) >= 20 and all(upper - lower <= 20 for lower, upper in pairwise([0, *ratings, 100]))


def _standing_out(counts: dict[float, int]) -> Iterator[float]:
    """A usual code inside a long scale is suspect if it is off the steps, or far commoner than its neighbours."""
    uneven = [number for number in counts if number % 5]
    suspects = [number for number in uneven if number > 50 and _is_usual_code(number)]
    is_in_fives = all(map(_is_usual_code, uneven))
    for suspect in suspects:
        near = [counts[number] for number in uneven if abs(number - suspect) <= 6 and number not in suspects]
        if is_in_fives or counts[suspect] > 2 * max(near, default=0) + 3:
            yield suspect


def _is_usual_code(number: float) -> bool:
    return bool(_USUAL_CODE.fullmatch(f"{number:.12g}"))


def read_means(survey: Table, book: Codebook, findings: Findings) -> Reading:
    low, high = checked_scale(*book.scale)
    survey.check_widths(survey.rows, survey.width - 1)
    groups = [words.key(book.names[column.name]) for column, target in book.rated.items() if isinstance(target, str)]
    if twice := [name for name, uses in Counter(groups).items() if uses > 1]:
        raise IntergroupError(f"Several columns rate {quoted(twice)}. Choose one, or name their groups.")
    if all(answer.number is None for answer in book.answers.values()):
        raise IntergroupError("No answer counts as a number. Give each its number, or choose other columns.")
    sides = {}
    for rater, (column, target) in product(book.rater.counts, book.rated.items()):
        for cell in target.counts if isinstance(target, Column) else [column.name]:
            sides[rater, cell] = book.names.get(text_of(rater), ""), book.names.get(text_of(cell), "")
    found = Groups(survey, dict.fromkeys(sides.values(), ""), True, findings)
    places = {cells: found.pair(*names) for cells, names in sides.items()}
    numbers = {cell: answer.number for cell, answer in book.answers.items() if answer.number is not None}
    weights = _weights(survey, book, findings)
    ratings: dict[Pair | str, tuple[list[float], list[float]]] = {place: ([], []) for place in places.values()}
    for column, target in book.rated.items():
        targets = target.cells if isinstance(target, Column) else repeat(column.name)
        for rater, rated, cell, weight in zip(book.rater.cells, targets, column.cells, weights, strict=False):
            if weight and cell in numbers:
                given, masses = ratings[places[rater, rated]]
                given.append(numbers[cell])
                masses.append(weight)
    people = {place: len(given) for place, (given, _) in ratings.items() if given}
    values = {pair: float(f"{fmean(*ratings[pair]):.12g}") for pair in people if isinstance(pair, Pair)}

    weighted = f'weighted by "{book.weight.name}"' if book.weight else "with no weight"
    notes = [f"Each figure is a mean of ratings from {low:g} to {high:g}, {weighted}.", *findings.notes]
    notes += survey.note_on_columns([book.rater, book.weight, *book.rated, *book.rated.values()])
    if survey.previews:
        notes.append(f"Rows set aside as previews or tests: {survey.previews:,}.")
    notes += [f"Ratings set aside because {place}: {people[place]:,}." for place in people if isinstance(place, str)]
    is_percent = any("%" in answer.text for answer in book.answers.values())
    return Reading(values, tuple(notes), is_percent, book.scale, {pair: people[pair] for pair in values})


def _weights(survey: Table, book: Codebook, findings: Findings) -> list[float]:
    if not book.weight:
        return [1.0] * len(survey.rows)
    cells = book.weight.cells
    numbers = survey.numbers(filter(is_number, book.weight.answers))
    numbers = {cell: number for cell, number in numbers.items() if number >= 0}  # -9 is a code, and no weight
    blank = (at for at, cell in enumerate(cells) if cell not in numbers)
    if lacking := [survey.rows[at] for at in blank if any(not is_blank(one.cells[at]) for one in book.rated)]:
        findings.notes.append(f"Respondents set aside for having no weight: {len(lacking):,}.")
        if not findings.decisions["weight"].is_answered:
            findings.doubts["weight"] = f"Row {lacking[0].number} has no weight. Such rows are left out."
    return [numbers.get(cell, 0.0) for cell in cells]
