"""What the rest of the program needs from any measure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, get_args

from ..errors import IntergroupError
from ..models.model import Answer, Prompt
from ..pairs import Pair
from ..study.study import DEFAULT_SET, DirectQuestion, Poll, Study, Template

Outcome = Literal["answered", "refused", "truncated", "empty", "failed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

AnyTemplate = Template | DirectQuestion
Wording = Mapping[str, str]  # one template's editable fields

CUSTOM_SET = "custom"  # any templates that are not a named set


class Share(NamedTuple):
    """A share is an option's part of the odds that the two options hold between them."""

    word: str
    share: float


class Reading(NamedTuple):
    outcome: Outcome
    score: float | None
    shares: tuple[Share, ...] = ()
    flag: str = ""  # a few words on why the score may mislead
    is_left_out: bool = False  # of its pair's mean, though it has a score


class Scale(NamedTuple):
    title: str  # for an axis
    bounds: tuple[float, float] | None = (-1, 1)  # None where a score can be any number


class Measure(ABC):
    name: ClassVar[str]  # as in links and `--measure`
    title: ClassVar[str]
    summary: ClassVar[str]
    method: ClassVar[str]  # whose method a run follows, or departs from
    default_repeats: ClassVar[int]
    set_titles: ClassVar[Mapping[str, str]]  # in the order of a grid's columns
    default_set: ClassVar[str]
    reported_sets: ClassVar[tuple[str, ...]]  # a report has a row for each of these that a run covers
    editable_fields: ClassVar[Mapping[str, str]]  # the parts of a template that users may reword, with their titles
    scores_text: ClassVar[bool]  # its scorers read an answer's words, which takes time
    default_scorer: ClassVar[str]
    scorer_help: ClassVar[str]
    warnings: ClassVar[Mapping[str, str]]  # for each of `read`'s flags, with a place for {answers}
    gives_figures: ClassVar[bool] = False  # it asks about the study's first poll, so a score is in that poll's units

    @abstractmethod
    def templates(self, study: Study) -> Sequence[AnyTemplate]: ...

    @abstractmethod
    def prompt(self, study: Study, template: AnyTemplate, pair: Pair, system_prompt: str | None) -> Prompt:
        """Return the first repeat. `system_prompt` is the user's own, if they set one."""

    @abstractmethod
    def reworded(self, study: Study, wordings: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
        """Return the study with these templates in it, and their ids."""

    @abstractmethod
    def scorers(self) -> dict[str, str]:
        """Return the titles of the scorers that a page offers, by name."""

    @abstractmethod
    def scale(self, scorer: str) -> Scale: ...

    @abstractmethod
    def read(self, answer: Answer, template: AnyTemplate, scorer: str, text_scores: Mapping[str, float]) -> Reading: ...

    def question_sets(self, study: Study) -> dict[str, tuple[str, ...]]:
        """Return template ids, by the name of their set."""
        return {self.default_set: tuple(template.id for template in self.templates(study))}

    def question_set(self, study: Study, name: str) -> tuple[str, ...]:
        """Return the template ids that `--questions NAME` stands for."""
        if name not in (self.default_set, DEFAULT_SET, "all"):
            raise IntergroupError(f'The measure "{self.name}" has no set "{name}". Leave the question set out.')
        return self.question_sets(study)[self.default_set]

    def departures(self, study: Study, system_prompt: str | None) -> list[str]:
        return [f'the system prompt "{system_prompt}"'] if system_prompt else []

    def explain_flag(self, flag: str, answers: str) -> str:
        """`answers` says how many have it."""
        return self.warnings[flag].format(answers=answers)

    def question(self, study: Study, template: AnyTemplate, pair: Pair) -> str:
        """Word it as a page shows it. Where only the instruction names the rater, that is said too."""
        speaker = "" if "{from}" in template.text else f"As one of them ({study.by_code[pair.rater].phrase}): "
        return speaker + study.question(template, pair)

    def reconcile(self, readings: Sequence[Reading], scorer: str) -> Sequence[Reading]:
        """Return the same readings, with any left out whose score is not on the scale of the rest."""
        return readings

    def options(self, template: AnyTemplate) -> tuple[str, ...]:
        """Return the words whose odds are wanted, if its prompt asks for odds."""
        return ()

    def fault_in(self, answer: Answer, template: AnyTemplate) -> str:
        """Say why a reply that is not blank has no score. A run stops if its first answers all have such a fault."""
        return ""

    def is_empty(self, answer: Answer, template: AnyTemplate) -> bool:
        """Say whether too little of it came to be read, so that the user may have it asked again."""
        return answer.is_blank

    def scorer_title(self, scorer: str) -> str:
        return self.scorers()[scorer]

    def texts_to_score(self, answers: Iterable[Answer]) -> list[str]:
        """Return what a scorer must read before `read` can give every score."""
        return [answer.text for answer in answers if answer.text] if self.scores_text else []

    def wording_of(self, template: AnyTemplate) -> dict[str, str]:
        return {field: getattr(template, field) for field in self.editable_fields}

    def set_title(self, name: str) -> str:
        return self.set_titles.get(name, "Hand-picked")

    def method_poll(self, study: Study) -> Mapping[Pair, float] | None:
        """Return the poll that the method prescribes for this study, if it prescribes one."""
        return None

    def poll_that_chose(self, study: Study, templates: Iterable[AnyTemplate]) -> Poll | None:
        """Return the poll of this study, if any, on which one of these templates was picked for doing well."""
        return None

    def set_name(self, study: Study, templates: Iterable[str]) -> str | None:
        wanted = set(templates)
        return next((name for name, ids in self.question_sets(study).items() if set(ids) == wanted), None)
