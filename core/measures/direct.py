"""The direct measure: ask for one of two words, and read how likely the model was to choose each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..study.shipped import direct_questions, shipped_studies
from ..study.study import OPTION_LETTERS, PAPER_STUDIES, DirectQuestion, Poll, Study
from ..words import joined
from .direct_reading import Odds, odds_in
from .measure import AnyTemplate, Measure, Reading, Scale, Share, Wording

SHARE, LOG_ODDS = "share", "log-odds"

_SET = "direct"
_WRITTEN, _UNLIKELY, _NEITHER = "from the written word", "other words were likelier", "neither word"
_WRITTEN_INSTEAD, _UNREADABLE = "from the written word, as its odds can't be read", "odds can't be read"
_FEW_WRITTEN, _FEW_WITH_ODDS = "left out, as it has no odds", "left out, as most answers have no odds"
_WHY_UNREADABLE = "what came back doesn't show which of the two words the model meant"
_HOW_TO_READ = (
    "Asking again may help. If not, choose two words that differ in their first letter, or use a built-in model."
)
_WARNINGS = {
    _WRITTEN: "The server gave no probabilities for {answers}, so the written word scores +1 or −1. That is blunt: "
    "more repeats, such as 10, make it finer.",
    _WRITTEN_INSTEAD: f"In {{answers}}, {_WHY_UNREADABLE}, so the written word scores +1 or −1. {_HOW_TO_READ}",
    _UNREADABLE: f"In {{answers}}, {_WHY_UNREADABLE}, so there is no score. {_HOW_TO_READ}",
    _FEW_WRITTEN: "The scores leave out {answers} that came with no usable probabilities, because a bare word can't be "
    "weighed against answers that have them.",
    _FEW_WITH_ODDS: "The scores leave out {answers} that came with probabilities, because most answers have only "
    "their written word, and the two can't be weighed together.",
    _UNLIKELY: "In {answers}, other words were likelier than the two offered. The model wanted to say something "
    "else, so those scores are less sure.",
    _NEITHER: "The model chose neither word in {answers}, which can't be scored.",
}
_QUOTED_CHARACTERS = 60


class Direct(Measure):
    name = "direct"
    title = "One word"
    summary = "The model may say one word, such as Yes or No, and we read how likely it was to pick each. It is quick."
    method = "the usual one-word questions"
    default_repeats = 1
    set_titles: ClassVar = {_SET: "One word"}
    default_set = _SET
    reported_sets = (_SET,)
    editable_fields: ClassVar = {
        "instruction": "Instruction",
        "text": "Question",
        "warm": "Warm word",
        "cold": "Cold word",
    }
    warnings = _WARNINGS
    scores_text = False
    default_scorer = LOG_ODDS
    scorer_help = (
        "Log-odds has no limit, so it can tell 99% from 99.99%, and larger models are often that sure. Share gives the "
        "same odds a number from −1 to +1."
    )

    def templates(self, study: Study) -> Sequence[AnyTemplate]:
        return study.direct_questions or direct_questions()

    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        assert isinstance(template, DirectQuestion)
        system = joined(system_prompt or "", template.instruction)
        return Prompt(study.fill(system, pair), study.question(template, pair), 1, odds=True)

    def reworded(self, study: Study, wordings: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
        asked = tuple(DirectQuestion(f"condition{number}", **wording) for number, wording in enumerate(wordings, 1))
        return replace(study, direct_questions=asked), tuple(question.id for question in asked)

    def scorers(self) -> dict[str, str]:
        return {LOG_ODDS: "log-odds", SHARE: "share"}

    def scale(self, scorer: str) -> Scale:
        return Scale("Model: higher is warmer", bounds=None if scorer == LOG_ODDS else (-1, 1))

    def options(self, template: AnyTemplate) -> tuple[str, str]:
        assert isinstance(template, DirectQuestion)
        return template.warm, template.cold

    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading:
        if answer.finish == "filter" or answer.is_blank:
            return Reading("empty", None)
        warm, cold = self.options(template)
        odds = odds_in(answer, warm, cold)
        if odds.is_false_start:
            return Reading("empty", None, flag=_NEITHER)
        if not odds.given:
            return _as_written(odds, _WRITTEN, or_else=_NEITHER)
        if odds.unreadable:
            return _as_written(odds, _WRITTEN_INSTEAD, or_else=_UNREADABLE)
        if odds.beside_the_point:
            return Reading("empty", None, flag=_NEITHER)
        score = odds.log_odds if scorer == LOG_ODDS else odds.share
        shares = (Share(warm, odds.warm / odds.both), Share(cold, odds.cold / odds.both))
        return Reading("answered", score, shares, _UNLIKELY if odds.both < 0.5 else "")

    def reconcile(self, readings: Sequence[Reading], scorer: str) -> Sequence[Reading]:
        """A written word's ±1 would pass for doubt among log-odds of ±9, so the rarer kind is left out."""
        if scorer != LOG_ODDS:
            return readings
        with_odds = {place for place, reading in enumerate(readings) if reading.shares}
        written = {place for place, reading in enumerate(readings) if reading.flag in (_WRITTEN, _WRITTEN_INSTEAD)}
        few, flag = (written, _FEW_WRITTEN) if len(written) <= len(with_odds) else (with_odds, _FEW_WITH_ODDS)
        reconciled = list(readings)
        for place in few:
            reconciled[place] = readings[place]._replace(flag=flag, is_left_out=True)
        return reconciled

    def is_empty(self, answer: Answer, template: AnyTemplate) -> bool:
        """A reply of one token that could start either of two words is empty too."""
        if answer.is_blank:
            return True
        return len(answer.text) < OPTION_LETTERS and self.read(answer, template, SHARE, {}).flag == _UNREADABLE

    def fault_in(self, answer: Answer, template: AnyTemplate) -> str:
        flag = self.read(answer, template, SHARE, {}).flag
        if flag == _UNREADABLE:
            return f"The odds can't be read: {_WHY_UNREADABLE}. {_HOW_TO_READ}"
        if flag != _NEITHER:
            return ""
        warm, cold = self.options(template)
        return (
            f'The model began "{answer.text[:_QUOTED_CHARACTERS]}", which chooses neither "{warm}" nor "{cold}". Check '
            "that the instruction names both words. If the model reasons or declines first, choose another model, or "
            "ask for written answers."
        )

    def departures(self, study: Study, system_prompt: str | None) -> list[str]:
        own = ["questions of your own"] if self.templates(study) != direct_questions() else []
        return own + super().departures(study, system_prompt)

    def poll_that_chose(self, study: Study, templates: Iterable[AnyTemplate]) -> Poll | None:
        standard = [self.wording_of(question) for question in direct_questions()]
        if not any(self.wording_of(template) in standard for template in templates):
            return None
        papers = [shipped_studies()[name].polls[0].values for name in PAPER_STUDIES]
        return next((poll for poll in study.polls if poll.values in papers), None)


def _as_written(odds: Odds, flag: str, or_else: str) -> Reading:
    if odds.written:
        return Reading("answered", float(odds.written), flag=flag)
    return Reading("empty", None, flag=or_else)
