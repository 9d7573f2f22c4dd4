"""The controls that say what to ask, and whom. With a recording chosen, they offer what it holds."""

from dataclasses import replace

import streamlit as st

from core import limits
from core.classroom.visitor import Visitor
from core.engine.money.estimates import time_for
from core.engine.sources import Source
from core.measures.measure import Measure, describe_template
from core.measures.measures import DEFAULT_MEASURE, MEASURES, QUICKEST_MEASURE
from core.measures.plan import Plan
from core.results.result import View
from core.store.answers import open_store
from core.study.study import Study

from .. import link, text
from . import chosen_model

_SETS_HELP = 'Yes-no: "Do A like B?" Open: "How do A feel about B?" Mixed takes half of each, as the paper does.'
_REPEATS_HELP = "How often each question is asked. A model answers differently each time. A recording holds no more."
_MEASURE_HELP = "\n\n".join(f"**{measure.title}**: {measure.summary}" for measure in MEASURES.values())
_LONG_RUN_SECONDS = 600
_MOST_NAME_CHARACTERS = 80


def source(visitor: Visitor) -> Source:
    if twins := [model for model in visitor.models if model.spec == link.get("model")]:
        link.put({"model": twins[0].id})  # a link may name a model as the command line does
    return chosen_model.select(visitor, "Model", width=250)


def warn_of_stand_in(chosen: Source) -> None:
    if link.get("model", chosen.id) != chosen.id:
        name = link.get("model").partition("~")[0][:_MOST_NAME_CHARACTERS]
        text.warning(f"The model in this link, {name}, is gone or not available here. This is {chosen.label}.")
        with text.explained():
            open_store().models()  # names the cause, if it is the store


def study(chosen: Source, asked: Measure) -> Study:
    studies = chosen.studies
    covered = [name for name, option in studies.items() if chosen.covers(option, asked)]
    titles = {}
    for name, option in studies.items():
        titles[name] = option.title if name in covered else f"{option.title} (not recorded)"
    first = next(iter(covered or studies))
    return studies[link.select("Study", "study", titles, first, ("groups", "questions", "poll"), width=230)]


def measure() -> Measure:
    titles = {name: option.title for name, option in MEASURES.items()}
    chosen = MEASURES.get(link.get("measure"), DEFAULT_MEASURE)
    in_link = link.bound("measure", chosen.name)
    in_link["on_change"] = lambda: link.put(change_to(MEASURES[st.session_state[in_link["key"]]]))
    st.segmented_control(
        "How to ask", titles, format_func=titles.__getitem__, required=True, help=_MEASURE_HELP, **in_link
    )
    return chosen


def change_to(chosen: Measure) -> dict[str, str | None]:
    """What choosing a measure does to the address."""
    scorer = chosen.page_scorer if chosen.page_scorer != chosen.default_scorer else None
    return {"measure": chosen.name, "scorer": scorer, "questions": None, "repeats": None, "replay": None}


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
        with st.container(horizontal=True, vertical_alignment="center"):
            text.good_news(f"That is a long wait. The direct question {times[QUICKEST_MEASURE]}.")
            st.button("Use the direct question", on_click=link.put, args=(change_to(QUICKEST_MEASURE),))
    else:
        text.small(*(f'"{other.title}" {time}.' for other, time in times.items()))


def groups(study: Study, recorded: Plan | None) -> list[str]:
    held = {code for pair in recorded.pairs for code in pair} if recorded else study.by_code.keys()
    names = {group.code: group.name for group in study.groups if group.code in held}
    codes = link.listed("groups", names)
    codes = list(names) if codes is None else codes
    link.several("Groups", "groups", names, codes)
    return codes


def questions(study: Study, chosen: Measure, recorded: Plan | None) -> tuple[tuple[str, ...], int]:
    """The templates' ids, and the number of repeats."""
    held = [template for template in chosen.templates(study) if not recorded or template.id in recorded.templates]
    wordings = {template.id: describe_template(template) for template in held}
    sets = {name: ids for name, ids in chosen.question_sets(study).items() if ids and set(ids) <= wordings.keys()}
    usual_set = sets.get(chosen.default_set, tuple(wordings))
    listed = link.listed("questions", wordings)
    templates = sets.get(link.get("questions"), usual_set) if listed is None else tuple(listed)

    if len(sets) > 1:
        likeliest_first = (link.get("questions"), chosen.default_set, *sets)
        current = next((name for name in likeliest_first if set(sets.get(name, ())) == set(templates)), None)
        in_link = link.bound("questions", current, key="link_question_set")
        st.segmented_control("Question set", sets, format_func=chosen.set_title, help=_SETS_HELP, **in_link)
    link.several("Questions", "questions", wordings, templates)
    usual, most = (recorded.repeats, recorded.repeats) if recorded else (chosen.default_repeats, limits.REPEATS)
    return templates, link.number("Repeats", "repeats", usual, most, help=_REPEATS_HELP)


def poll(study: Study, view: View) -> View:
    if len(study.polls) < 2:
        return view
    titles = {option.id: option.title for option in study.polls}
    listed = link.listed("poll", titles)  # Compare lists one for each study
    usual = listed[0] if listed else study.polls[0].id
    return replace(view, poll=link.select("Poll", "poll", titles, usual, width=215))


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
