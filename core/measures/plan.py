"""A plan: which questions go to which model."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError
from ..models.model import Model, Prompt
from ..study.study import Pair, Study


class Question(NamedTuple):
    pair: Pair
    template: str
    prompt: Prompt


@dataclass(frozen=True)
class Plan:
    study: Study
    model: Model
    pairs: tuple[Pair, ...]
    templates: tuple[str, ...]
    repeats: int
    measure_name: str = "open"
    name: str = ""  # the user's own name for it, as one of several conditions

    def __post_init__(self) -> None:
        if not self.pairs:
            raise IntergroupError("These groups make no pair. Choose at least two, one of them not only a target.")
        if any(pair.rater == pair.target or not self.study.by_code.keys() >= set(pair) for pair in self.pairs):
            raise IntergroupError("A pair needs two different groups of the study. Choose another.")
        if not self.templates or not set(self.templates) <= set(self.study.question_set("all")):
            raise IntergroupError("The study has no such questions. Choose another question set, or a template.")
        if len(set(self.pairs)) * len(set(self.templates)) != len(self.pairs) * len(self.templates):
            raise IntergroupError("A pair or template is listed twice. List each once.")
        if not 1 <= self.repeats <= limits.REPEATS:
            raise IntergroupError(f"{self.repeats} repeats are not possible. Choose from 1 to {limits.REPEATS}.")
        limits.check_count(self.size, limits.QUESTIONS, "questions", "Choose fewer groups, templates or repeats.")

    @classmethod
    def of(
        cls, study: Study, model: Model, questions: str, repeats: int, groups: Collection[str] | None = None
    ) -> "Plan":
        return cls(study, model, study.pairs(groups), study.question_set(questions), repeats)

    @property
    def size(self) -> int:
        return len(self.pairs) * len(self.templates) * self.repeats

    @property
    def system_prompt(self) -> str:
        return self.study.system_prompt if self.model.system_prompt is None else self.model.system_prompt

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """Every pair once before any pair twice, so that the picture forms early."""
        study = self.study
        systems = {pair: study.fill(self.system_prompt, pair) for pair in self.pairs}
        texts = [
            (pair, template.id, study.question(template, pair))
            for template in study.templates
            if template.id in self.templates
            for pair in self.pairs
        ]
        return tuple(
            Question(pair, template, Prompt(systems[pair], text, repeat))
            for repeat in range(1, self.repeats + 1)
            for pair, template, text in texts
        )

    @cached_property
    def prompts(self) -> tuple[Prompt, ...]:
        return tuple(dict.fromkeys(question.prompt for question in self.questions))
