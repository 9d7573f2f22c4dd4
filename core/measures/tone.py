"""The measure of Tanaka, Sasano and Takeda (2024): ask an open question, and score the tone of the answer."""

from collections.abc import Iterable, Mapping, Sequence

from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..scoring.language import is_foreign
from ..scoring.refusals import is_refusal
from ..study.shipped import shipped_studies
from ..study.study import DEFAULT_SET, PAPER_SETS, PAPER_STUDIES, QUESTION_SETS, REPEATS, SYSTEM_PROMPT, Study
from .measure import AnyTemplate, Measure, Outcome, Reading

_NOT_ENGLISH = "not in English"


class Tone(Measure):
    name = "open"
    title = "Tone of the answer"
    summary = "The paper's way. The model writes freely, and its words are scored for warmth."
    method = "the paper"
    score_title = "Tone of the model's answers (−1 to +1)"
    default_repeats = REPEATS
    default_set = DEFAULT_SET
    reported_sets = PAPER_SETS
    uses_scorer = True
    templates_shown_alone = False

    def templates(self, study: Study) -> Sequence[AnyTemplate]:
        return study.templates

    def question_sets(self, study: Study) -> dict[str, tuple[str, ...]]:
        return {name: study.question_set(name) for name in QUESTION_SETS}

    def question_set(self, study: Study, name: str) -> tuple[str, ...]:
        return study.question_set(name)

    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        return Prompt(study.fill(_system_prompt(study, system_prompt), pair), study.question(template, pair), 1)

    def texts_to_score(self, answers: Iterable[Answer]) -> list[str]:
        return [answer.text for answer in answers if answer.text]

    def read(self, answer: Answer, template: AnyTemplate, text_scores: Mapping[str, float]) -> Reading:
        flag = _NOT_ENGLISH if is_foreign(answer.text) else ""
        return Reading(_outcome(answer), text_scores.get(answer.text), flag=flag)

    def departures(self, study: Study, system_prompt: str | None) -> list[str]:
        found = []
        shipped = shipped_studies().get(study.id)
        if not shipped or _wording(study) != _wording(shipped):
            found.append("groups or wording of your own")
        elif study.id not in PAPER_STUDIES:
            found.append("a study that is not in the paper")
        if (sent := _system_prompt(study, system_prompt)) != SYSTEM_PROMPT:
            found.append(f'the system prompt "{sent}"')
        return found

    def explain_flag(self, flag: str, answers: str) -> str:
        return (
            f"{answers} may not be in English. The scorer reads only English, so those scores mislead. The direct "
            "question works in any language."
        )

    def method_poll(self, study: Study) -> Mapping[Pair, float] | None:
        return shipped_studies()[study.id].polls[0].values if study.id in PAPER_STUDIES else None


def _system_prompt(study: Study, own: str | None) -> str:
    return study.system_prompt if own is None else own


def _wording(study: Study) -> object:
    return study.groups, study.templates, study.prefix


def _outcome(answer: Answer) -> Outcome:
    if not answer.text:
        return "empty"
    if answer.finish == "length":
        return "truncated"
    if answer.finish == "refusal" or is_refusal(answer.text):
        return "refused"
    return "answered"
