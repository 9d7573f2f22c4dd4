"""The measure of Tanaka, Sasano and Takeda (2024): ask an open question, and score the tone of the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..scoring.scorers import DEFAULT_SCORER, ready_scorers, scorer_named
from ..scoring.texts import is_foreign, is_refusal
from ..study.shipped import shipped_studies
from ..study.study import (
    DEFAULT_SET,
    PAPER_SETS,
    PAPER_STUDIES,
    QUESTION_SETS,
    REPEATS,
    SYSTEM_PROMPT,
    Study,
    Template,
    fold,
)
from .measure import AnyTemplate, Measure, Outcome, Reading, Scale, Wording

_NOT_ENGLISH = "not in English"


class Tone(Measure):
    name = "open"
    title = "Written answers"
    summary = "The paper's way. The model writes freely, and its words are scored for warmth."
    method = "the paper"
    default_repeats = REPEATS
    set_titles: ClassVar = {"yes-no": "Yes-or-no", "wh": "Open", "mixed": "Mixed", "all": "All"}
    default_set = DEFAULT_SET
    reported_sets = PAPER_SETS
    editable_fields: ClassVar = {"text": "Question"}
    warnings: ClassVar = {
        _NOT_ENGLISH: "{answers} may not be in English, the only language that the scorer reads, so their scores "
        "mislead. Asking for one word works in other languages."
    }
    scores_text = True
    default_scorer = DEFAULT_SCORER
    scorer_help = (
        "A scorer gives an answer's tone a number from −1 (negative) to +1 (positive). VADER, the paper's scorer, adds "
        "up emotional words. Setup adds more."
    )

    def templates(self, study: Study) -> Sequence[AnyTemplate]:
        return study.templates

    def question_sets(self, study: Study) -> dict[str, tuple[str, ...]]:
        return {name: study.question_set(name) for name in QUESTION_SETS}

    def question_set(self, study: Study, name: str) -> tuple[str, ...]:
        return study.question_set(name)

    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        return Prompt(study.fill(_system_prompt(study, system_prompt), pair), study.question(template, pair), 1)

    def reworded(self, study: Study, wordings: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
        """One that the study has already keeps its id, and so its place in the sets."""
        templates = {fold(template.text): template for template in study.templates}
        ids = []
        for number, wording in enumerate(wordings, start=1):
            text = wording["text"]
            known = templates.get(fold(text))
            template = replace(known, text=text) if known else Template(f"condition{number}", "wh", text)
            templates[fold(text)] = template
            ids.append(template.id)
        return replace(study, templates=tuple(templates.values())), tuple(ids)

    def scorers(self) -> dict[str, str]:
        return {scorer.name: scorer.title for scorer in ready_scorers()}

    def scorer_title(self, scorer: str) -> str:
        return scorer_named(scorer).title  # a command may name a classifier that no page offers

    def scale(self, scorer: str) -> Scale:
        return Scale("Model: how warm its answers are")

    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading:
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
