"""A run: a plan and the answers it has so far, wherever they came from."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from ..disk.formats import fingerprint
from ..measures.plan import Plan
from ..models.model import Answer, Prompt

Origin = Literal["yours", "recorded", "imported"]
More = ParamSpec("More")
Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Run:
    """A run never changes, and is compared by identity, so what is derived from it can be memoised."""

    plan: Plan
    answers: Mapping[Prompt, Answer]
    failures: Mapping[Prompt, str] = field(default_factory=dict)
    origin: Origin = "yours"
    made_with: str = ""
    saved_scorer: str = ""  # how it was being scored when its file was saved
    saved_without_refusals: bool = False
    reply: str = ""  # the whole text that its answers were read from, if they were pasted from a chatbot
    derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def id(self) -> str:
        """This name in links follows all that was asked, so it means the same whatever is run or edited later."""
        plan = self.plan
        identity: list[object] = [self.origin, plan.name, plan.model.full_id, plan.study.id, plan.prompts]
        if self.origin == "imported":  # two files may answer one plan
            identity.append([(answer.time, answer.text, answer.odds) for answer in self.answers.values()])
        if plan.measure.gives_figures:  # two polls may be described in the same words
            identity.append([poll.id for poll in plan.study.polls[:1]])
        if self.reply:
            identity.append(self.reply)
        return fingerprint(identity)[:10]

    @property
    def missing(self) -> int:
        return len(self.plan.prompts) - len(self.answers)

    @cached_property
    def texts(self) -> list[str]:
        return self.plan.measure.texts_to_score(self.answers.values())

    @cached_property
    def blank(self) -> list[Prompt]:
        """These questions may be asked again, since their answers hold nothing to go by."""
        measure, template_of = self.plan.measure, self.plan.template_of
        return [prompt for prompt, answer in self.answers.items() if measure.is_empty(answer, template_of[prompt])]

    @property
    def dates(self) -> str:
        days = sorted({answer.time[:10] for answer in self.answers.values()})
        return f"{days[0]} to {days[-1]}" if len(days) > 1 else "".join(days)

    @property
    def last_answered(self) -> str:
        return max((answer.time for answer in self.answers.values()), default="")

    def without_blanks(self) -> "Run":
        blank = set(self.blank)
        return replace(self, answers={prompt: answer for prompt, answer in self.answers.items() if prompt not in blank})

    def within(self, plan: Plan) -> "Run":
        """Return the part that answers `plan`. Matching on the exact wording means nothing is mislabelled."""
        return replace(
            self,
            plan=plan,
            answers={prompt: self.answers[prompt] for prompt in plan.prompts if prompt in self.answers},
            failures={prompt: self.failures[prompt] for prompt in plan.prompts if prompt in self.failures},
        )


def kept_with_run(derive: Callable[Concatenate[Run, More], Derived]) -> Callable[Concatenate[Run, More], Derived]:
    """Cache for as long as the run lasts. A cache of fixed size would keep nothing once there were more runs."""

    @wraps(derive)
    def cached(run: Run, /, *more: More.args, **named: More.kwargs) -> Derived:
        key = (derive, more, *named.items())
        if key not in run.derived:
            run.derived[key] = derive(run, *more, **named)
        kept: Derived = run.derived[key]
        return kept

    return cached
