"""What the rest of the program needs from any measure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, get_args

from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..study import wording
from ..study.study import DirectQuestion, Study, Template

Outcome = Literal["answered", "refused", "truncated", "empty", "failed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

AnyTemplate = Template | DirectQuestion


def describe_template(template: AnyTemplate) -> str:
    """The question for any pair. Where only the instruction names the rater, that is said too."""
    speaker = "" if "{from}" in template.text else "Asked as one of {from}: "
    return wording.with_letters(speaker + template.text)


class Share(NamedTuple):
    """An option's part of the odds that the two options hold between them."""

    word: str
    share: float


class Reading(NamedTuple):
    """What a measure makes of one answer."""

    outcome: Outcome
    score: float | None
    shares: tuple[Share, ...] = ()
    flag: str = ""  # a few words on why the score may mislead


class Measure(ABC):
    name: ClassVar[str]  # as in links and `--measure`
    title: ClassVar[str]
    summary: ClassVar[str]
    method: ClassVar[str]  # whose method a run follows, or departs from
    score_title: ClassVar[str]
    default_repeats: ClassVar[int]
    default_set: ClassVar[str]
    reported_sets: ClassVar[tuple[str, ...]]  # a report has a row for each of these that a run covers
    uses_scorer: ClassVar[bool]
    templates_shown_alone: ClassVar[bool]  # few enough for the trust panel to give each its own r

    @abstractmethod
    def templates(self, study: Study) -> Sequence[AnyTemplate]: ...

    @abstractmethod
    def question_sets(self, study: Study) -> dict[str, tuple[str, ...]]:
        """Template ids, by the name of their set."""

    @abstractmethod
    def question_set(self, study: Study, name: str) -> tuple[str, ...]:
        """The template ids that `--questions NAME` stands for."""

    @abstractmethod
    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        """The first repeat. `system_prompt` is the user's own, if they set one."""

    @abstractmethod
    def texts_to_score(self, answers: Iterable[Answer]) -> list[str]:
        """What a sentiment scorer must read before `read` can give every score."""

    @abstractmethod
    def read(self, answer: Answer, template: AnyTemplate, text_scores: Mapping[str, float]) -> Reading: ...

    @abstractmethod
    def departures(self, study: Study, system_prompt: str | None) -> list[str]:
        """How this wording differs from the method's."""

    @abstractmethod
    def explain_flag(self, flag: str, answers: str) -> str:
        """The warning for one of `read`'s flags. `answers` says how many have it."""

    def method_poll(self, study: Study) -> Mapping[Pair, float] | None:
        """The poll that the method prescribes for this study, if it prescribes one."""
        return None

    def set_name(self, study: Study, templates: Iterable[str]) -> str | None:
        wanted = set(templates)
        return next((name for name, ids in self.question_sets(study).items() if set(ids) == wanted), None)
