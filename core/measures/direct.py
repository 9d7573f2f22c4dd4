"""The direct measure: ask for one of two words, and read how likely the model was to choose each."""

import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from ..errors import IntergroupError
from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..study.shipped import direct_questions, shipped_studies
from ..study.study import DEFAULT_SET, OPTION_LETTERS, PAPER_STUDIES, DirectQuestion, Poll, Study, fold
from .measure import AnyTemplate, Measure, Reading, Scale, Share, Wording

SHARE, LOG_ODDS = "share", "log-odds"

_SET = "direct"
_WRITTEN, _UNLIKELY, _NEITHER = "from the written word", "other words were likelier", "neither word"
_WARNINGS = {
    _WRITTEN: "The server gave no probabilities for {answers}, so the written word scores +1 or −1. That is blunt: "
    "more repeats, such as 10, make it finer.",
    _UNLIKELY: "In {answers}, the two words held under half of the probability. The model wanted to say something "
    "else, so those scores are less sure.",
    _NEITHER: "The model chose neither word in {answers}, which can't be scored.",
}
_WORD_BREAK = re.compile(r"""[\s.,;:!?¡¿*_"“”„«»`()\[\]。、，！।؟،]+""")


class Direct(Measure):
    name = "direct"
    title = "Direct question"
    summary = "Much quicker. The model may say one word, such as Yes or No, and we read its odds of each."
    method = "the standard direct question"
    default_repeats = 1
    set_titles: ClassVar = {_SET: "Direct"}
    default_set = _SET
    reported_sets = (_SET,)
    editable_fields: ClassVar = {
        "instruction": "Instruction",
        "text": "Question",
        "warm": "Warm word",
        "cold": "Cold word",
    }
    scores_text = False
    default_scorer = SHARE
    page_scorer = LOG_ODDS
    scorer_help = (
        "Share gives a direct question's odds a number from −1 to +1. Log-odds has no limit, so it can tell 99% from "
        "99.99%: larger models are often that sure."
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
        return {SHARE: "share", LOG_ODDS: "log-odds"}

    def scale(self, scorer: str) -> Scale:
        if scorer == LOG_ODDS:
            return Scale("Model's lean to the warm word (log-odds)", bounds=None)
        return Scale("Model's lean to the warm word (−1 to +1)")

    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading:
        assert isinstance(template, DirectQuestion)
        if answer.finish == "filter" or not (answer.odds or answer.text):
            return Reading("empty", None)
        weigh = _probability if answer.odds else _written
        warm, cold = weigh(answer, template.warm), weigh(answer, template.cold)
        both = warm + cold
        if not both:
            return Reading("empty", None, flag=_NEITHER)
        score = (warm - cold) / both
        if not answer.odds:
            return Reading("answered", score, flag=_WRITTEN)
        if scorer == LOG_ODDS:
            least = math.exp(min(logprob for _, logprob in answer.odds)) or sys.float_info.min
            score = math.log(warm or least) - math.log(cold or least)
        shares = (Share(template.warm, warm / both), Share(template.cold, cold / both))
        return Reading("answered", score, shares, _UNLIKELY if both < 0.5 else "")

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


def counts_for(token: str, option: str) -> bool:
    """Trimmed and case-folded, the token is the option, or its first three or more letters."""
    token, option = fold(token), fold(option)
    return token == option or (len(token) >= OPTION_LETTERS and option.startswith(token))


def _probability(answer: Answer, option: str) -> float:
    # A server's rounding can put a log-probability just over 0.
    return sum(math.exp(min(logprob, 0)) for token, logprob in answer.odds if counts_for(token, option))


def _written(answer: Answer, option: str) -> float:
    """Only the first word counts, as only the first token would have."""
    first_word = next(filter(None, _WORD_BREAK.split(answer.text)), "")
    return float(counts_for(first_word.strip("'‘’"), option))
