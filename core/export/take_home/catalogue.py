"""The published results, sorted by study, with the names by which the page finds and links them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...disk.files import slug
from ...models.names import model_label
from ...pairs import Pair
from ...results import notes, paper
from ...results.result import Result
from ...study.nationalities import find_nationality
from ...study.shipped import shipped_studies
from ...study.study import Group, Study
from ...words import unused
from .sources import ADDED

Json = dict[str, Any]


@dataclass(frozen=True)
class Shelf:
    """The results that share their groups and their poll."""

    key: str  # its name in the page's address
    title: str
    results: tuple[Result, ...]

    @property
    def study(self) -> Study:
        return self.results[-1].study  # a recording's, if there is one, which knows the most names

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(dict.fromkeys(pair for result in reversed(self.results) for pair in result.pairs))

    @cached_property
    def models(self) -> dict[str, str]:
        """A title for each result, by its name in the page's address."""
        titles: dict[str, str] = {}
        for result in self.results:
            title = unused(_model_name(result), titles.values(), "{}, run {}")
            titles[slug(f"{result.name} {result.measure.name}", titles)] = title
        return titles

    def link_to(self, result: Result) -> dict[str, str]:
        return {"view": "study", "study": self.key, "model": list(self.models)[self.results.index(result)]}

    @property
    def sources(self) -> list[str]:
        found = notes.poll_notes(self.results[-1]) or ["It has no poll, so nothing validates its scores."]
        if not all(result.run for result in self.results):
            found.append(paper.about().sample_tables)
        return found

    @property
    def entry(self) -> Json:
        """What the page's search and lists need."""
        return {
            "key": self.key,
            "title": self.title,
            "models": [{"key": key, "title": title} for key, title in self.models.items()],
            "names": [[group.code, _all_names(group)] for group in self.study.groups],
            "pairs": [{**pair._asdict(), "name": self.study.describe(pair)} for pair in self.pairs],
        }


def shelve(results: Sequence[Result]) -> list[Shelf]:
    """The shipped studies come first and in their usual order, so that their links stay the same."""
    alike: dict[object, list[Result]] = {}
    for result in results:
        groups = tuple((group.code, group.name) for group in result.study.groups)
        figures = frozenset(result.poll.cells) if result.poll else None
        alike.setdefault((result.study.id, groups, figures), []).append(result)

    shelves: list[Shelf] = []
    for together in sorted(alike.values(), key=lambda together: _place(together[-1])):
        study, poll = together[-1].study, together[-1].poll
        title = study.title
        if any(shelf.title == title for shelf in shelves):
            title += f" ({poll.title if poll else ADDED})"
        shelves.append(Shelf(slug(study.id, [shelf.key for shelf in shelves]), title, tuple(together)))
    return shelves


def _place(result: Result) -> int:
    usual = list(shipped_studies())
    return usual.index(result.study.id) if result.origin == "recorded" else len(usual)


def _model_name(result: Result) -> str:
    asking = result.measure.title.lower() if result.question_set == result.measure.default_set else result.asking
    if result.origin == "recorded":
        return f"{result.model} · {asking}"
    if result.run and not result.run.plan.name:
        return f"{model_label(result.run.plan.model.without_address)} ({result.origin}) · {asking}"
    return f"{result.label} · {asking}"


def _all_names(group: Group) -> list[str]:
    names = [group.name, group.phrase, group.target_phrase, group.code, *group.other_names]
    if nation := find_nationality(group.name):
        names += [nation.name, *nation.other_names]
    return [name for name in dict.fromkeys(names) if name]
