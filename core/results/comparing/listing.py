"""Every result that can be opened or compared, each under a name of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from ...models.model import Model
from ...models.names import model_label, model_title
from ...store.run import Run
from ...study.study import DEFAULT_SET
from .. import paper
from ..report import by_question_set
from ..result import Result, outline
from .released_ids import released_ids

ORIGINS = ("yours", "imported", "recorded", "published")  # in the order that they are listed


@dataclass(frozen=True)
class Listing:
    """Its results are outlines, by id: `scored.under` scores the ones that are wanted."""

    results: dict[str, Result]
    parts: dict[str, Result]  # those that a fuller run contains. They are not offered, but their links still open.

    def find(self, wanted: str) -> Result | None:
        return self.results.get(wanted) or self.parts.get(wanted) or self._by_released_id.get(wanted)

    @property
    def usual(self) -> Result:
        """The user's first, or else the first recording with the paper's usual questions."""
        return next(one for one in self.results.values() if one.origin != "recorded" or one.question_set == DEFAULT_SET)

    @cached_property
    def _by_released_id(self) -> dict[str, Result]:
        return released_ids(self.results.values())


def list_results(runs: Iterable[Run], with_addresses: bool = True) -> Listing:
    """The user's own first. Models of one name are told apart by their addresses, or else by numbers."""
    answered = sorted((run for run in runs if run.answers), key=lambda run: ORIGINS.index(run.origin))
    by_id: dict[str, tuple[Run, str]] = {}
    for run in answered:
        for question_set, part in by_question_set(run).items():
            if part.answers:
                by_id.setdefault(part.id, (part, question_set))
    contained = _contained([run for run, _ in by_id.values()])
    addresses: defaultdict[str, set[str]] = defaultdict(set)
    for run in answered:
        addresses[run.plan.model.name].add(run.plan.model.address)

    listing = Listing({}, {})
    namesakes: Counter[str] = Counter()
    for run, question_set in sorted(by_id.values(), key=lambda part: part[0] in contained):
        model = _model_name(run, has_namesake=with_addresses and len(addresses[run.plan.model.name]) > 1)
        named = replace(outline(run), model=model, question_set=question_set)
        namesakes[named.title] += 1
        shelf = listing.parts if run in contained else listing.results
        shelf[run.id] = replace(named, number=namesakes[named.title])
    listing.results.update((table.id, table) for table in paper.sample_tables())
    return listing


def _model_name(run: Run, has_namesake: bool) -> str:
    """With its settings, unless the run has a name already, and with its address only if a namesake has another."""
    model = run.plan.model
    if run.origin == "recorded" or run.plan.name:
        return model_title(model)
    return model_label(model if has_namesake else model.without_address)


def _contained(runs: list[Run]) -> set[Run]:
    """Such as a first try with three groups, once the whole study is asked."""
    wholes: defaultdict[tuple[str, str, Model, str, str | None], list[Run]] = defaultdict(list)
    contained = set()
    for run in sorted(runs, key=lambda run: -len(run.answers)):
        plan = run.plan
        rivals = wholes[run.origin, plan.name, plan.model, plan.study.id, plan.question_set]
        if any(_contains(rival, run) for rival in rivals):
            contained.add(run)
        else:
            rivals.append(run)
    return contained


def _contains(whole: Run, part: Run) -> bool:
    return part.answers.items() <= whole.answers.items() and whole.plan.study.asked == part.plan.study.asked
