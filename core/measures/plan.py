"""A plan: which questions go to which model."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError
from ..models.model import Model, Prompt
from ..pairs import Pair
from ..study.study import Study
from .measure import AnyTemplate, Measure
from .measures import DEFAULT_MEASURE, measure_named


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
    measure_name: str = DEFAULT_MEASURE.name
    name: str = ""  # the user's own name for it, as one of several conditions

    def __post_init__(self) -> None:
        if not self.pairs:
            raise IntergroupError("These groups make no pair. Choose at least two, one of them not only a target.")
        if not all(map(self.study.can_pair, self.pairs)):
            raise IntergroupError("A pair needs two different groups of the study. Choose another.")
        if not self.templates or set(self.templates) != self.wording.keys():
            raise IntergroupError("The study has no such questions. Choose another question set, or a template.")
        if len(set(self.pairs)) < len(self.pairs) or len(set(self.templates)) < len(self.templates):
            raise IntergroupError("A pair or template is listed twice. List each once.")
        if not 1 <= self.repeats <= limits.REPEATS:
            raise IntergroupError(f"{self.repeats} repeats are not possible. Choose from 1 to {limits.REPEATS}.")
        limits.check_count(self.size, limits.QUESTIONS, "questions", "Choose fewer groups, templates or repeats.")

    @classmethod
    def of(
        cls,
        study: Study,
        model: Model,
        question_set: str,
        repeats: int,
        groups: Collection[str] | None = None,
        measure: Measure = DEFAULT_MEASURE,
    ) -> "Plan":
        return cls(study, model, study.pairs(groups), measure.question_set(study, question_set), repeats, measure.name)

    def with_study(self, today: Study) -> "Plan":
        """Take the study's present title and polls, unless that would change a question."""
        if self.measure.gives_figures:
            asked_about = self.study.poll()
            today = today.with_poll_first(asked_about.id if asked_about else None)
        is_same = self.measure.templates(today) == self.measure.templates(self.study)
        return replace(self, study=today) if is_same else self

    @property
    def measure(self) -> Measure:
        return measure_named(self.measure_name)

    @property
    def question_set(self) -> str | None:
        return self.measure.set_name(self.study, self.templates)

    @property
    def size(self) -> int:
        return len(self.pairs) * len(self.templates) * self.repeats

    @cached_property
    def wording(self) -> dict[str, AnyTemplate]:
        every = self.measure.templates(self.study)
        return {template.id: template for template in every if template.id in self.templates}

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """Every pair is asked once before any is asked twice, so that the picture forms early.

        Only the target changes from one question to the next, so a server can reuse most of each prompt.
        """
        measure, system_prompt = self.measure, self.model.system_prompt
        first = [
            Question(pair, template.id, measure.prompt(self.study, template, pair, system_prompt))
            for template in self.wording.values()
            for pair in self.pairs
        ]
        return tuple(
            Question(pair, template, prompt._replace(repeat=repeat))
            for repeat in range(1, self.repeats + 1)
            for pair, template, prompt in first
        )

    @cached_property
    def template_of(self) -> dict[Prompt, AnyTemplate]:
        return {question.prompt: self.wording[question.template] for question in self.questions}

    def options(self, prompt: Prompt) -> tuple[str, ...]:
        return self.measure.options(self.template_of[prompt])

    @cached_property
    def prompts(self) -> tuple[Prompt, ...]:
        return tuple(dict.fromkeys(question.prompt for question in self.questions))
