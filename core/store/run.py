"""A run: a plan and the answers it has so far, wherever they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ..measures.plan import Plan
from ..models.model import Answer, Prompt

Origin = Literal["yours", "recorded", "imported"]


@dataclass(frozen=True, eq=False)
class Run:
    """Never changed once made, and compared by identity, so what is derived from it can be memoised."""

    plan: Plan
    answers: Mapping[Prompt, Answer]
    failures: Mapping[Prompt, str] = field(default_factory=dict)
    origin: Origin = "yours"
    made_with: str = ""

    @property
    def missing(self) -> int:
        return len(self.plan.prompts) - len(self.answers)

    @cached_property
    def texts(self) -> list[str]:
        """What a sentiment scorer must read."""
        return self.plan.measure.texts_to_score(self.answers.values())

    @property
    def blank(self) -> list[Prompt]:
        """The prompts whose answers hold nothing at all."""
        return [prompt for prompt, answer in self.answers.items() if not (answer.text or answer.odds)]

    @property
    def dates(self) -> str:
        days = sorted({answer.time[:10] for answer in self.answers.values()})
        return " to ".join(dict.fromkeys(days[:1] + days[-1:]))

    def within(self, plan: Plan) -> "Run":
        """The part of this run that answers `plan`. Matching on the exact wording means nothing is mislabelled."""
        return replace(
            self,
            plan=plan,
            answers={prompt: self.answers[prompt] for prompt in plan.prompts if prompt in self.answers},
            failures={prompt: self.failures[prompt] for prompt in plan.prompts if prompt in self.failures},
        )
