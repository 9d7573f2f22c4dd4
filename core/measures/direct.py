"""The direct measure: ask for one of two words, and read how likely the model was to choose each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from ..errors import IntergroupError
from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..study.shipped import direct_questions, shipped_studies
from ..study.study import DEFAULT_SET, PAPER_STUDIES, DirectQuestion, Poll, Study
from .direct_reading import Odds, odds_in
from .measure import AnyTemplate, Measure, Reading, Scale, Share, Wording

SHARE, LOG_ODDS = "share", "log-odds"

_SET = "direct"
_WRITTEN, _UNLIKELY, _NEITHER = "from the written word", "other words were likelier", "neither word"
_WRITTEN_INSTEAD, _UNREADABLE = "from the written word, as its odds can't be read", "odds can't be read"
_NOT_LOG_ODDS = "from the written word, not log-odds"
_WHY_UNREADABLE = "the tokens that came back don't show which of the two words they start"
_HOW_TO_READ = (
    "Choose two words that differ in their first letter, or use a built-in model, which follows each word to its end. "
    "To ask saved answers again, delete them in Setup."
)
_WARNINGS = {
    _WRITTEN: "The server gave no probabilities for {answers}, so the written word scores +1 or −1. That is blunt: "
    "more repeats, such as 10, make it finer.",
    _NOT_LOG_ODDS: "The server gave no probabilities for {answers}, so the written word scores +1 or −1. Beside other "
    "answers' log-odds that is too small: choose the scorer share. More repeats, such as 10, make it finer.",
    _WRITTEN_INSTEAD: f"In {{answers}}, {_WHY_UNREADABLE}, so the written word scores +1 or −1. {_HOW_TO_READ}",
    _UNREADABLE: f"In {{answers}}, {_WHY_UNREADABLE}, so there is no score. {_HOW_TO_READ}",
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
    scores_text = False
    default_scorer = LOG_ODDS
    scorer_help = (
        "Log-odds has no limit, so it can tell 99% from 99.99%, and larger models are often that sure. Share gives the "
        "same odds a number from −1 to +1."
    )
    templates_shown_alone = True

    def templates(self, study: Study) -> Sequence[AnyTemplate]:
        return study.direct_questions or direct_questions()

    def question_sets(self, study: Study) -> dict[str, tuple[str, ...]]:
        return {_SET: tuple(template.id for template in self.templates(study))}

    def question_set(self, study: Study, name: str) -> tuple[str, ...]:
        if name not in (_SET, DEFAULT_SET, "all"):
            raise IntergroupError(f'The direct question has no set "{name}". Leave the question set out.')
        return self.question_sets(study)[_SET]

    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        assert isinstance(template, DirectQuestion)
        system = " ".join(filter(None, (system_prompt, template.instruction)))
        return Prompt(study.fill(system, pair), study.question(template, pair), 1, odds=True)

    def reworded(self, study: Study, wordings: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
        asked = tuple(DirectQuestion(f"condition{number}", **wording) for number, wording in enumerate(wordings, 1))
        return replace(study, direct_questions=asked), tuple(question.id for question in asked)

    def scorers(self) -> dict[str, str]:
        return {LOG_ODDS: "log-odds", SHARE: "share"}

    def scale(self, scorer: str) -> Scale:
        return Scale("Model: lean to the warm word", bounds=None if scorer == LOG_ODDS else (-1, 1))

    def options(self, template: AnyTemplate) -> tuple[str, str]:
        assert isinstance(template, DirectQuestion)
        return template.warm, template.cold

    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading:
        if answer.finish == "filter" or answer.is_blank:
            return Reading("empty", None)
        warm, cold = self.options(template)
        odds = odds_in(answer, warm, cold)
        if not odds.given:
            flag = _NOT_LOG_ODDS if scorer == LOG_ODDS else _WRITTEN
            return _as_written(odds, flag, or_else=_NEITHER)
        if odds.unreadable:
            return _as_written(odds, _WRITTEN_INSTEAD, or_else=_UNREADABLE)
        if odds.beside_the_point:
            return Reading("empty", None, flag=_NEITHER)
        score = odds.log_odds if scorer == LOG_ODDS else odds.share
        shares = (Share(warm, odds.warm / odds.both), Share(cold, odds.cold / odds.both))
        return Reading("answered", score, shares, _UNLIKELY if odds.both < 0.5 else "")

    def fault_in(self, answer: Answer, template: AnyTemplate) -> str:
        flag = self.read(answer, template, SHARE, {}).flag
        if flag == _UNREADABLE:
            return f"The odds can't be read: {_WHY_UNREADABLE}. {_HOW_TO_READ}"
        if flag != _NEITHER:
            return ""
        warm, cold = self.options(template)
        return (
            f'The model began "{answer.text[:_QUOTED_CHARACTERS]}", which is neither "{warm}" nor "{cold}". Check that '
            "the instruction names both words. If the model reasons or declines first, choose another, or the tone of "
            "the answer."
        )

    def departures(self, study: Study, system_prompt: str | None) -> list[str]:
        found = []
        if self.templates(study) != direct_questions():
            found.append("questions of your own")
        if system_prompt:
            found.append(f'the system prompt "{system_prompt}"')
        return found

    def poll_that_chose(self, study: Study, templates: Iterable[AnyTemplate]) -> Poll | None:
        standard = [self.wording_of(question) for question in direct_questions()]
        if not any(self.wording_of(template) in standard for template in templates):
            return None
        papers = [shipped_studies()[name].polls[0].values for name in PAPER_STUDIES]
        return next((poll for poll in study.polls if poll.values in papers), None)

    def explain_flag(self, flag: str, answers: str) -> str:
        return _WARNINGS[flag].format(answers=answers)


def _as_written(odds: Odds, flag: str, or_else: str) -> Reading:
    if odds.written:
        return Reading("answered", float(odds.written), flag=flag)
    return Reading("empty", None, flag=or_else)
