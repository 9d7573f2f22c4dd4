"""Conditions: named variants of one study's run, to be asked together and compared."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

from .. import limits
from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.measures import DEFAULT_MEASURE, measure_named
from ..measures.plan import Plan
from ..models.providers import takes_address
from ..study.study import DEFAULT_SET, Study, fold
from .runner import Runner
from .sources import Live, Source, open_source, source_named

Wording = str | Mapping[str, str]  # an open question, or a direct one's instruction, text, warm and cold


@dataclass(frozen=True)
class Condition:
    """What is left as None is as in the run that it varies."""

    name: str
    _: KW_ONLY
    model: str | None = None
    base_url: str | None = None
    measure: str | None = None
    system_prompt: str | None = None
    prefix: str | None = None
    temperature: float | None = None
    wording: Sequence[Wording] | None = None  # asked in place of the study's questions
    phrases: Mapping[str, str] | None = None  # what the questions call each group, by the group's name
    questions: str | None = None
    repeats: int | None = None
    groups: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise IntergroupError("A condition has no name. Give it one, such as Persona.")
        limits.check_count(len(self.name), limits.NAME_CHARACTERS, "characters in a condition's name", "Shorten it.")
        for name in ("wording", "groups"):
            if isinstance(getattr(self, name), str):
                raise IntergroupError(f'The {name} of "{self.name}" must be a list. Put it in square brackets.')

    def with_defaults(self, defaults: "Defaults") -> "Condition":
        """Fill in whatever it leaves open. An address passes only to a model of the same provider."""
        if self.model and defaults.model and self.model.partition(":")[0] != defaults.model.partition(":")[0]:
            defaults = replace(defaults, base_url=None)
        left_open = [field.name for field in fields(self) if getattr(self, field.name) is None]
        return replace(self, **{name: getattr(defaults, name) for name in left_open})

    def runner(self, source: Source, study: Study) -> Runner:
        """`source` stands for its model."""
        source = self._with_settings(source)
        measure = measure_named(self.measure or DEFAULT_MEASURE.name)
        codes = [study.group_named(name).code for name in self.groups] if self.groups is not None else None
        study = self._rephrased(study)
        if self.wording is not None:
            study, templates = _reworded(study, measure, self.wording)
        else:
            templates = measure.question_set(study, self.questions or DEFAULT_SET)
        repeats = source.default_repeats(measure) if self.repeats is None else self.repeats
        plan = Plan(study, source.model, study.pairs(codes), templates, repeats, measure.name, self.name.strip())
        return Runner(source, plan)

    def _with_settings(self, source: Source) -> Source:
        if self.system_prompt is None and self.temperature is None:
            return source
        if not source.can_ask:
            raise IntergroupError("A recording's system prompt and temperature are fixed. Use a model of your own.")
        model = source.model
        if self.system_prompt is not None:
            model = replace(model, system_prompt=self.system_prompt)
        if self.temperature is not None:
            model = replace(model, temperature=float(self.temperature))
        return Live(model)

    def _rephrased(self, study: Study) -> Study:
        groups = dict(study.by_code)
        for name, phrase in (self.phrases or {}).items():
            group = study.group_named(name)
            groups[group.code] = replace(group, phrase=phrase, target_phrase="", possessive="")
        prefix = study.prefix if self.prefix is None else self.prefix
        return replace(study, groups=tuple(groups.values()), prefix=prefix)


@dataclass(frozen=True)
class Defaults(Condition):
    """These come from a command's flags or a call's arguments. Alone they are a plain run: one unnamed condition."""

    name: str = ""

    def __post_init__(self) -> None:
        pass


def _check_names(conditions: Sequence[Condition]) -> None:
    if not conditions:
        raise IntergroupError("There are no conditions. Give at least one.")
    names = [fold(condition.name) for condition in conditions]
    for condition in conditions:
        if names.count(fold(condition.name)) > 1:
            raise IntergroupError(f'Two conditions are called "{condition.name}". Rename one.')


def open_runners(study: str, conditions: Sequence[Condition], defaults: Defaults, **settings: Any) -> list[Runner]:
    """Commands and the API name their models as text. `settings` are those of `open_source`."""
    _check_names(conditions)
    if defaults.model and defaults.base_url and takes_address(defaults.model):
        open_source(defaults.model, defaults.base_url)  # this address gets the key, and no other that a condition names
    runners = []
    for given in conditions:
        condition = given.with_defaults(defaults)
        try:
            source = source_named(condition.model or "", condition.base_url or "", **settings)
            runners.append(condition.runner(source, source.study_named(study)))
        except IntergroupError as error:
            if not condition.name:
                raise
            raise IntergroupError(f'In the condition "{condition.name}": {error}') from None
    return runners


def _reworded(study: Study, measure: Measure, wording: Sequence[Wording]) -> tuple[Study, tuple[str, ...]]:
    wordings = [{"text": question} if isinstance(question, str) else question for question in wording]
    for number, parts in enumerate(wordings, start=1):
        if measure.editable_fields and parts.keys() != measure.editable_fields.keys():
            raise IntergroupError(
                f"This wording doesn't suit the measure {measure.name}: question {number} has {', '.join(parts)}. "
                f"Give {', '.join(measure.editable_fields)}."
            )
    return measure.reworded(study, wordings)
