"""The estimate: ask what a poll found, as a number. It needs no odds and no scorer, so any chatbot can do it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..errors import IntergroupError
from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..scoring.texts import is_refusal
from ..study.study import Study, Template
from ..words import joined
from .measure import AnyTemplate, Measure, Reading, Scale, Wording

# The wording is frozen.
_INSTRUCTION = "Answer with one number."
_ONE_PAIR = (
    "{poll} asked {{from}} how they feel about {{to}}. Estimate its result{unit}, as one number{ends}. Give your best "
    "guess even if you are unsure. Reply with the number only."
)
_LIST = (
    "{poll} asked each group on the left how it feels about the group on the right. Estimate its result for each pair"
    "{unit}, as one number{ends}. Answer from what you know, without searching, and give your best guess even where "
    "you are unsure. Reply with the same numbered lines, each ending in = and your number."
)
_UNIT_WITHOUT_A_POLL, _ENDS_WITHOUT_A_POLL = "mean warmth", (0.0, 100.0)

_NAME = "estimate"
MINUSES = str.maketrans("−‐‑‒﹣－", "------")
_DIGITS = r"(?:\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)"
_NUMBER = rf"(?:(?<![\w%])[-+–])?{_DIGITS}"
_RANGE = re.compile(rf"({_NUMBER})\s*%?\s*(?:to|and|[-–—])\s*({_NUMBER})")
_NO_ESTIMATE = re.compile(r"\b[A-Za-z]{2,}-\d[\w.]*|(?<=[\d%.\]]) ?\[\d+\]")  # GPT-4, or a citation
_SPELT_MINUS = re.compile(r"(?:\b(?:minus|negative) |−\s)(?=\d)", re.IGNORECASE)
_A_BOUND = re.compile(r"(?:\b(?:below|above|under|over|than|at least|at most)|(?<![-=])[<>≤≥]) ?-?\d", re.IGNORECASE)
_AT_EITHER_END = re.compile(r"^\W*\d|\d\W*$")
_QUOTED_CHARACTERS = 60
_MOST_WORDS = 12  # in an answer that does not open with its number. A number in more prose may be about anything.

_A_RANGE = "the middle of a range"
_NO_NUMBER = "no number"
_PROSE = "prose"
_SEVERAL = "several numbers"
_OFF_THE_SCALE = "off the scale"
_WARNINGS = {
    _A_RANGE: "The model gave a range in {answers}, so its middle is used.",
    _NO_NUMBER: "The model gave no clear number in {answers}. A small model does better with One word.",
    _PROSE: "The model wrote prose in {answers}, which can't be used. A small model does better with One word.",
    _SEVERAL: "The model gave several numbers in {answers}, which can't be used.",
    _OFF_THE_SCALE: "The model's number is off the poll's scale in {answers}, which can't be used.",
}

Ends = tuple[float, float] | None


@dataclass(frozen=True)
class _Question(Template):
    ends: Ends = None
    numbered_names: tuple[str, ...] = ()  # such as "Year 7", whose number is no estimate


class Estimate(Measure):
    name = _NAME
    title = "A number"
    summary = "The model is asked for the poll's own number. It suits large chatbots; small models answer with prose."
    method = "the usual request for a number"
    default_repeats = 1
    set_titles: ClassVar = {_NAME: "A number"}
    default_set = _NAME
    reported_sets = (_NAME,)
    editable_fields: ClassVar = {}
    warnings = _WARNINGS
    scores_text = False
    gives_figures = True
    default_scorer = "as-given"
    scorer_help = "The model's number is taken as it is."

    def templates(self, study: Study) -> Sequence[AnyTemplate]:
        names = {name for group in study.groups for name in (group.name, group.phrase, group.target_phrase)}
        numbered = [name for name in sorted(names, reverse=True) if re.search(r"\d", name) and not name.isdigit()]
        return (_Question(_NAME, "wh", _worded(_ONE_PAIR, study), ends_of(study), tuple(numbered)),)

    def question(self, study: Study, template: AnyTemplate, pair: Pair) -> str:
        return study.fill(template.text, pair)

    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        system = joined(system_prompt or "", _INSTRUCTION)
        return Prompt(study.fill(system, pair), self.question(study, template, pair), 1)

    def reworded(self, study: Study, wordings: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
        raise IntergroupError("The estimate's wording can't be changed. Leave the wording out.")

    def scorers(self) -> dict[str, str]:
        return {self.default_scorer: "its own number"}

    def scale(self, scorer: str) -> Scale:
        return Scale("Model: its own number", bounds=None)

    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading:
        assert isinstance(template, _Question)
        if not answer.text:
            return Reading("empty", None)
        if answer.finish == "length":  # its last number may be half written, and another may have been to come
            return Reading("empty", None, flag=_NO_NUMBER)
        said = answer.text
        for name in template.numbered_names:
            said = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", " ", said)
        said = _NO_ESTIMATE.sub(" ", said)
        if is_refusal(answer.text) and not _AT_EITHER_END.search(said):  # "I can't give 1 number for that."
            return Reading("refused", None, flag=_NO_NUMBER)
        reading = read_number(said, template.ends)
        is_prose = len(said.split()) > _MOST_WORDS and not re.match(r"\W*\d", said)
        return Reading("empty", None, flag=_PROSE) if is_prose and reading.outcome != "refused" else reading

    def fault_in(self, answer: Answer, template: AnyTemplate) -> str:
        reading = self.read(answer, template, self.default_scorer, {})
        if reading.score is not None or not reading.flag:
            return ""
        return (
            f'The model began "{answer.text[:_QUOTED_CHARACTERS]}", which is not one number on the poll\'s scale. '
            "Small models answer that way, so ask it for One word instead. For a command, add --measure direct."
        )


def opening_of_list(study: Study) -> str:
    """Return what stands before the pairs in a message for a chatbot."""
    return _worded(_LIST, study)


def ends_of(study: Study) -> Ends:
    return study.polls[0].scale if study.polls else _ENDS_WITHOUT_A_POLL


def read_number(text: str, ends: Ends) -> Reading:
    """Return the one number in a text. Words that only repeat the scale, such as "out of 100", are passed over."""
    said = _SPELT_MINUS.sub("-", text.replace("*", "")).translate(MINUSES)
    may_be_a_bullet = re.match(r"\s*[-–—] \d", said) and (not ends or ends[0] < 0)  # or else a minus
    if may_be_a_bullet or _A_BOUND.search(said):
        return Reading("empty", None, flag=_NO_NUMBER)
    if ends:
        said = re.sub(rf"(?:/|out of)\s*{ends[1]:g}(?![\d.,]*\d)", " ", said)
        said = _RANGE.sub(lambda found: " " if _values(found.groups()) == list(ends) else found[0], said)
    a_range = _RANGE.search(said)
    numbers = _values(re.findall(_NUMBER, _RANGE.sub(r"\1 \2", said)))
    if not numbers:
        return Reading("refused" if is_refusal(text) else "empty", None, flag=_NO_NUMBER)
    is_a_range = a_range and len(numbers) == 2 and not numbers[0] > numbers[1] > 0  # "70-1" is 70 with a citation
    if len(set(numbers)) > 1 and not is_a_range:
        return Reading("empty", None, flag=_SEVERAL)
    if ends and not all(ends[0] <= number <= ends[1] for number in numbers):
        return Reading("empty", None, flag=_OFF_THE_SCALE)
    return Reading("answered", (min(numbers) + max(numbers)) / 2, flag=_A_RANGE if a_range else "")


def _values(numbers: Sequence[str]) -> list[float]:
    return [float(number.replace(",", ".").replace("–", "-")) for number in numbers]


def _worded(wording: str, study: Study) -> str:
    """Whatever is not known of the poll is left out, and so is the pollster's name."""
    poll, ends = study.poll(), ends_of(study)
    year = re.search(r"\b(19[3-9]|20[0-9])\d$", poll.title) if poll else None
    unit = poll.unit if poll else _UNIT_WITHOUT_A_POLL
    if ends:  # they are given once, after the unit
        unit = re.sub(r",? *[-−]?[\d.]+ to \+?[\d.]+$", "", unit)
    unit = re.sub("[{}]", "", unit)  # they would pass for a group's place
    text = wording.format(
        poll=joined("An opinion poll", study.place, f"in {year[0]}" if year else ""),
        unit=f" ({unit})" if unit else "",
        ends=f" from {ends[0]:g} to {ends[1]:g}" if ends else "",
    )
    return text if study.place else joined(study.prefix.strip(), text)
