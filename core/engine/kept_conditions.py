"""Conditions that earlier releases kept for each study. Each becomes a stored plan: a run that is yet to finish."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..disk.settings import Settings
from ..errors import IntergroupError, StoreError
from ..models.model import Model
from ..store.answers import open_store
from ..study import library
from .conditions import Condition
from .sources import Live


@dataclass(frozen=True)
class _Kept:
    conditions: tuple[Condition, ...]


_KEPT = Settings(library.KEPT_CONDITIONS, _Kept)


def turn_into_runs(models: Iterable[Model]) -> list[str]:
    """Return why any can't be run as things stand. Those stay as they are, for a later try."""
    by_id = {model.without_system_prompt.full_id: model.without_system_prompt for model in models}
    studies, problems = library.load().studies, []
    for study_id, kept in _KEPT.all().items():
        if study_id not in studies:
            continue
        waiting = []
        for condition in kept.conditions:
            try:
                if not (model := by_id.get(condition.model or "")):
                    raise IntergroupError(f"Connect {(condition.model or 'its model').partition('~')[0]} again.")
                plan = condition.runner(Live(model), studies[study_id]).plan
                open_store().save_model(plan.model)
                open_store().save_plan(plan)
            except StoreError:
                raise
            except IntergroupError as error:
                waiting.append(condition)
                problems.append(f'"{condition.name}", on {studies[study_id].title}, can\'t be run yet. {error}')
        if not waiting:
            _KEPT.delete(study_id)
        elif len(waiting) < len(kept.conditions):
            _KEPT.put(study_id, _Kept(tuple(waiting)))
    return problems
