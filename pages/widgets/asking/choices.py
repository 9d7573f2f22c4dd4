"""The controls that say what to ask, and whom. With a recording chosen, they offer what it holds."""

from dataclasses import dataclass, replace

import streamlit as st

from core import limits
from core.engine.money import time_for
from core.engine.sources import Source
from core.measures.measure import Measure, describe_template
from core.measures.measures import DEFAULT_MEASURE, MEASURES, QUICKEST_MEASURE
from core.measures.plan import Plan
from core.store.answers import open_store
from core.study.study import Study

from .. import link, text

_SETS_HELP = 'Yes-no: "Do A like B?" Open: "How do A feel about B?" Mixed takes half of each, as the paper does.'
_REPEATS_HELP = "How often each question is asked. A model answers differently each time. A recording holds no more."
_MEASURE_HELP = "\n\n".join(f"**{measure.title}**: {measure.summary}" for measure in MEASURES.values())
_LONG_RUN_SECONDS = 600
_MOST_NAME_CHARACTERS = 80


def warn_of_stand_in(chosen: Source) -> None:
    if link.get("model", chosen.id) != chosen.id:
        name = link.get("model").partition("~")[0][:_MOST_NAME_CHARACTERS]
        text.warning(f"The model in this link, {name}, is gone or not available here. This is {chosen.label}.")
        with text.explained():
            open_store().models()  # names the cause, if it is the store


def chosen_measure() -> Measure:
    return MEASURES.get(link.get("measure"), DEFAULT_MEASURE)


def measure() -> None:
    titles, chosen = {name: option.title for name, option in MEASURES.items()}, chosen_measure().name
    link.switch("How to ask", "measure", titles, chosen, lambda name: change_to(MEASURES[name]), help=_MEASURE_HELP)


def change_to(chosen: Measure) -> link.Change:
    """What choosing a measure does to the address."""
    return {"measure": chosen.name, "questions": None, "repeats": None, "replay": None}


def recorded_otherwise(recording: Source | None, plan: Plan) -> list[Measure]:
    """The measures by which it holds the plan's study, if the plan's own is not one of them."""
    held = [measure for measure in MEASURES.values() if recording and recording.covers(plan.study, measure)]
    return [] if plan.measure in held else held


def offer(measure: Measure, news: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.good_news(news)
        link.button(f"Use the {measure.title.lower()}", change_to(measure))


def time_of_each_measure(chosen: Source, plan: Plan) -> None:
    """Says how long the other measures would take, and suggests the quickest where this one is slow."""
    if not chosen.can_ask or not (run := chosen.run_of(plan)).missing:
        return
    times = {}
    for other in MEASURES.values():
        if other is not plan.measure and (templates := other.question_set(plan.study, other.default_set)):
            rival = replace(plan, measure_name=other.name, templates=templates, repeats=other.default_repeats)
            rival_run = chosen.run_of(rival)
            times[other] = f"would take {time_for(rival_run)}" if rival_run.missing else "is answered already"
    if QUICKEST_MEASURE in times and time_for(run).seconds > _LONG_RUN_SECONDS:
        offer(QUICKEST_MEASURE, f"That is a long wait. The direct question {times[QUICKEST_MEASURE]}.")
    else:
        text.small(*(f'"{other.title}" {time}.' for other, time in times.items()))


@dataclass(frozen=True)
class Questions:
    """Which templates are asked, and how often, of those that can be."""

    measure: Measure
    offered: dict[str, str]  # descriptions, by id
    sets: dict[str, tuple[str, ...]]
    templates: tuple[str, ...]
    repeats: int
    most_repeats: int

    @classmethod
    def from_link(cls, study: Study, measure: Measure, recorded: Plan | None) -> "Questions":
        held = [template for template in measure.templates(study) if not recorded or template.id in recorded.templates]
        offered = {template.id: describe_template(template) for template in held}
        sets = {name: ids for name, ids in measure.question_sets(study).items() if ids and set(ids) <= offered.keys()}
        usual_set = sets.get(measure.default_set, tuple(offered))
        listed = link.listed("questions", offered)
        templates = sets.get(link.get("questions"), usual_set) if listed is None else tuple(listed)
        usual, most = (recorded.repeats, recorded.repeats) if recorded else (measure.default_repeats, limits.REPEATS)
        return cls(measure, offered, sets, templates, link.whole_number("repeats", usual, most), most)

    def controls(self) -> None:
        if len(self.sets) > 1:
            likeliest_first = (link.get("questions"), self.measure.default_set, *self.sets)
            same = (name for name in likeliest_first if name in self.sets and {*self.sets[name]} == {*self.templates})
            titles = {name: self.measure.set_title(name) for name in self.sets}
            link.switch("Question set", "set", titles, next(same, None), link.setting("questions"), help=_SETS_HELP)
        link.several("Questions", "questions", self.offered, self.templates)
        link.number("Repeats", "repeats", self.repeats, self.most_repeats, help=_REPEATS_HELP)


def link_to(plan: Plan, source_id: str) -> dict[str, str | list[str]]:
    """The address of a plan: on the One pair page if it has one pair, or else on the Study page."""
    address: dict[str, str | list[str]] = {
        "model": source_id,
        "study": plan.study.id,
        "questions": plan.question_set or list(plan.templates),
        "repeats": str(plan.repeats),
        "measure": plan.measure_name,
    }
    if len(plan.pairs) == 1:
        address["from"], address["to"] = (plan.study.by_code[code].name for code in plan.pairs[0])
    else:
        address["groups"] = list(dict.fromkeys(code for pair in plan.pairs for code in pair))
    return address
