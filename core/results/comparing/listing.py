"""Every result that can be opened or compared, each with a name of its own and an id for links."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from textwrap import shorten
from urllib.parse import urlsplit

from ...disk.formats import fingerprint
from ...measures.plan import Plan
from ...models.model import Model
from ...models.names import model_label, model_title
from ...models.providers import provider_type
from ...store.run import Run
from ...study.study import Poll, Study
from .. import notes, paper
from ..report import by_question_set
from ..result import Result, View
from ..scored import result_of

ORIGINS = ("yours", "imported", "recorded", "published")  # in the order that they are listed

_SETS_IN_IDS = {"wh": "open", "custom": "chosen"}


@dataclass(frozen=True, eq=False)
class Listed:
    """A result, which is scored only when it is asked for. The paper's sample tables have no run."""

    id: str
    outline: Result  # all but the scores
    number: int = 1  # among runs that would otherwise have the same name

    @property
    def study(self) -> Study:
        return self.outline.study

    @property
    def run(self) -> Run | None:
        return self.outline.run

    @property
    def origin(self) -> str:
        return self.outline.origin

    @property
    def name(self) -> str:
        condition = self.run.plan.name if self.run else ""
        return _numbered(condition or self.outline.model, self.number)

    @property
    def asking(self) -> str:
        return notes.describe_asking(self.outline.measure, self.outline.question_set)

    @property
    def title(self) -> str:
        return f"{self.name} ({self.origin}) · {self.study.title} · {self.asking}"

    def poll(self, chosen: Collection[str]) -> Poll | None:
        """The first of its study's polls that is chosen, or else its own."""
        return next((poll for poll in self.study.polls if poll.id in chosen), self.study.poll())

    def result(self, view: View, wait_limit: float | None = None) -> Result:
        if not self.run:
            return replace(self.outline, view=View(poll=view.poll))
        model = _numbered(self.outline.model, self.number)
        return _renamed(result_of(self.run, view, wait_limit), model, self.outline.question_set)

    def likeness(self, other: "Listed") -> tuple[bool, ...]:
        """Highest for the result that makes the fairest rival."""
        return self.study.title == other.study.title, self.name != other.name, self.asking == other.asking


def list_results(runs: Iterable[Run]) -> dict[str, Listed]:
    """By id, the user's own first. Nothing is scored."""
    answered = [run for run in runs if run.answers]
    models = {run.plan.model for run in answered}
    parts = []
    for run in answered:
        model = _model_name(run, models)
        parts += [_outline(part, model, name) for name, part in by_question_set(run).items() if part.answers]
    ids = _ids(parts)
    every = [Listed(ids[part], part) for part in parts if part in ids]
    every += [Listed(_id(table.model, table), table) for table in paper.sample_tables()]
    found: dict[str, Listed] = {}
    seen: Counter[str] = Counter()
    for listed in sorted(every, key=lambda listed: ORIGINS.index(listed.origin)):
        seen[listed.title] += 1
        found[listed.id] = replace(listed, number=seen[listed.title])
    return found


def condition_id(plan: Plan, origin: str = "yours") -> str:
    """It follows all that was asked, so a link keeps its meaning after the condition is edited."""
    return fingerprint([origin, plan.name, plan.model.id, plan.study.id, plan.prompts])[:10]


def _model_name(run: Run, models: Iterable[Model]) -> str:
    """With its settings, unless the run has a name already, and with its address only if a namesake has another."""
    model = run.plan.model
    if run.origin == "recorded" or run.plan.name:
        return model_title(model)
    if any(other.name == model.name and other.address != model.address for other in models):
        return model_label(model)
    return model_label(replace(model, address=""))


def _outline(run: Run, model: str, question_set: str) -> Result:
    plan = run.plan
    return Result(
        study=plan.study,
        model=model,
        origin=run.origin,
        measure=plan.measure,
        question_set=question_set,
        scorer="",
        view=View().under(plan.measure),
        pairs=plan.pairs,
        scores={},
        run=run,
    )


def _ids(parts: list[Result]) -> dict[Result, str]:
    """A run that is part of a fuller one under the same name gets no id. The others are numbered, the fullest first."""
    ids: dict[Result, str] = {}
    kept: defaultdict[str, list[Run]] = defaultdict(list)
    runs = {part: part.run for part in parts if part.run}
    for part, run in sorted(runs.items(), key=lambda item: -len(item[1].answers)):
        model = model_title(run.plan.model) if run.origin == "recorded" else _model_in_ids(run.plan.model)
        first_id = condition_id(run.plan, run.origin) if run.plan.name else _id(model, part)
        rivals = kept[first_id]
        if any(_contains(rival, run) for rival in rivals):
            continue
        rivals.append(run)
        if len(rivals) == 1:
            ids[part] = first_id
        else:
            ids[part] = _id(_numbered(first_id if run.plan.name else model, len(rivals)), part)
    return ids


def _id(model: str, result: Result) -> str:
    """Links that people have saved hold these ids, so this text must not follow changes to what pages show."""
    question_set = _SETS_IN_IDS.get(result.question_set, result.question_set)
    return fingerprint(f"{model} ({result.origin}) · {result.study.title} · {question_set}")[:10]


def _model_in_ids(model: Model) -> str:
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


def _contains(whole: Run, part: Run) -> bool:
    return whole.plan.study.asked == part.plan.study.asked and part.answers.items() <= whole.answers.items()


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}, run {number}"


@lru_cache(maxsize=128)
def _renamed(result: Result, model: str, question_set: str) -> Result:
    """Cached, since charts and statistics are cached by the result's identity."""
    return replace(result, model=model, question_set=question_set)
