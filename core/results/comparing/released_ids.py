"""The ids in links from releases that named a result by its title. None of this text may change."""

from collections import Counter
from collections.abc import Iterable
from textwrap import shorten
from urllib.parse import urlsplit

from ...disk.formats import fingerprint
from ...models.model import Model
from ...models.names import model_title
from ...models.providers import provider_type
from ..result import Result, id_by_title


def released_ids(results: Iterable[Result]) -> dict[str, Result]:
    """Runs that had the same id were numbered, the fullest first."""
    runs = [(result.run, result) for result in results if result.run]
    found: dict[str, Result] = {}
    namesakes: Counter[str] = Counter()
    for run, result in sorted(runs, key=lambda listed: -len(listed[0].answers)):
        plan = run.plan
        if plan.name:
            name = first_id = fingerprint([run.origin, plan.name, plan.model.full_id, plan.study.id, plan.prompts])[:10]
        else:
            name = model_title(plan.model) if run.origin == "recorded" else _with_settings(plan.model)
            first_id = id_by_title(name, result)
        namesakes[first_id] += 1
        number = namesakes[first_id]
        found[first_id if number == 1 else id_by_title(f"{name}, run {number}", result)] = result
    return found


def _with_settings(model: Model) -> str:
    parts = [model_title(model)]
    if model.address and (host := urlsplit(model.address).netloc):
        parts.append(host)
    if model.temperature is not None:
        parts.append(f"temperature {model.temperature:g}")
    if model.max_tokens != provider_type(model).default_max_tokens:
        parts.append(f"cap {model.max_tokens}")
    if model.system_prompt is not None:
        parts.append(f'"{shorten(model.system_prompt, 40, placeholder="…")}"')
    parts += [f"{name} {value}" for name, value in model.further_settings]
    return ", ".join(parts)
