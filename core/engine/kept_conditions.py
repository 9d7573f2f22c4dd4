"""The conditions that the host has set up on the Study page, kept for each study."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..disk.settings import Settings
from ..errors import IntergroupError
from ..models.model import Model
from ..store.run import Run
from ..study import library
from ..study.study import Study
from .conditions import Condition, check_names
from .runner import Runner
from .sources import Live


@dataclass(frozen=True)
class _Kept:
    conditions: tuple[Condition, ...]


_KEPT = Settings(library.KEPT_CONDITIONS, _Kept)


def of_study(study: Study) -> list[Condition]:
    kept = _KEPT.get(study.id)
    return list(kept.conditions) if kept else []


def save(study: Study, condition: Condition, in_place_of: Condition | None = None) -> None:
    conditions = of_study(study)
    if in_place_of in conditions:
        conditions[conditions.index(in_place_of)] = condition
    else:
        conditions.append(condition)
    check_names(conditions)
    _KEPT.put(study.id, _Kept(tuple(conditions)))


def remove(study: Study, condition: Condition) -> None:
    """Its answers stay, and so does its place on Compare if it was run."""
    _KEPT.put(study.id, _Kept(tuple(other for other in of_study(study) if other != condition)))


def base_models(models: Iterable[Model]) -> dict[str, Model]:
    """What a kept condition can name, by id. The system prompt is the condition's to set."""
    plain = (model.without_system_prompt for model in models)
    return {model.id: model for model in plain}


def runner_of(condition: Condition, study: Study, models: Iterable[Model]) -> Runner:
    model = next((one for one in base_models(models).values() if condition.model in (one.id, one.full_id)), None)
    if not model:
        raise IntergroupError("Its model has been deleted. Edit it to choose another.")
    return condition.runner(Live(model), study)


def runs(models: Sequence[Model]) -> list[Run]:
    """Those of every study. One may have all its answers without ever being started, and so without a stored plan."""
    found = []
    for study in library.load().studies.values():
        for condition in of_study(study):
            with suppress(IntergroupError):  # the Study page says what is wrong with it
                found.append(runner_of(condition, study, models).run)
    return [run for run in found if len(run.plan.pairs) > 1]
