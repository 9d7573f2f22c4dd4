"""The controls that say what to ask, and whom. With a recording chosen, they offer what it holds."""

from dataclasses import replace

import streamlit as st

from core import limits
from core.analysis import notes
from core.analysis.result import View
from core.engine.sources import Source, source_label
from core.measures.plan import Plan
from core.store.answers import open_store
from core.store.recordings import DEFAULT_RECORDING, Recording
from core.study import wording
from core.study.study import DEFAULT_SET, REPEATS, Study
from core.visitor import Visitor

from . import link, text

_SETS_HELP = 'Yes-no: "Do A like B?" Open: "How do A feel about B?" Mixed takes half of each, as the paper does.'
_REPEATS_HELP = "How often each question is asked. A model answers differently each time. A recording holds no more."


def source(visitor: Visitor) -> Source:
    sources = visitor.sources
    if twins := [model for model in visitor.models if model.spec == link.get("model")]:
        link.put({"model": twins[0].id})  # a link may name a model as the command line does
    labels = {name: source_label(option) for name, option in sources.items()}
    return sources[link.select("Model", "model", labels, DEFAULT_RECORDING, width=265)]


def warn_of_stand_in(chosen: Source) -> None:
    if link.get("model", chosen.id) != chosen.id:
        text.warning("The model in this link is not available here, so this is a recording instead.")
        with text.explained():
            open_store().models()  # names the cause, if it is the store


def groups(study: Study, chosen: Source) -> list[str]:
    recorded = _recorded(study, chosen)
    held = {code for pair in recorded.pairs for code in pair} if recorded else study.by_code.keys()
    names = {group.code: group.name for group in study.groups if group.code in held}
    codes = link.listed("groups", names)
    codes = list(names) if codes is None else codes
    link.several("Groups", "groups", names, codes)
    return codes


def questions(study: Study, chosen: Source) -> tuple[tuple[str, ...], int]:
    """The templates' ids, and the number of repeats."""
    recorded = _recorded(study, chosen)
    held = recorded.templates if recorded else study.question_set("all")
    offered = (name for name in notes.SET_TITLES if name != "custom" and study.question_set(name))
    sets = {name: study.question_set(name) for name in offered if set(study.question_set(name)) <= set(held)}
    listed = link.listed("questions", held)
    templates = tuple(listed) if listed is not None else sets.get(link.get("questions"), sets.get(DEFAULT_SET, held))

    current = next((name for name in (link.get("questions"), *sets) if sets.get(name) == templates), None)
    in_link = link.bound("questions", current, key="link_question_set")
    st.segmented_control("Question set", sets, format_func=notes.SET_TITLES.__getitem__, help=_SETS_HELP, **in_link)
    wordings = {t.id: wording.with_letters(t.text) for t in study.templates if t.id in held}
    link.several("Templates", "questions", wordings, templates)
    usual, most = (recorded.repeats, recorded.repeats) if recorded else (REPEATS, limits.REPEATS)
    return templates, link.number("Repeats", "repeats", usual, most, help=_REPEATS_HELP)


def poll(study: Study, view: View) -> View:
    if len(study.polls) < 2:
        return view
    titles = {option.id: option.title for option in study.polls}
    return replace(view, poll=link.select("Poll", "poll", titles, study.polls[0].id, width=215))


def link_to(plan: Plan, chosen: Source) -> dict[str, str | list[str]]:
    """The address of a plan: on the One pair page if it has one pair, or else on the Study page."""
    rater, target = (plan.study.by_code[code].name for code in plan.pairs[0])
    codes = list(dict.fromkeys(code for pair in plan.pairs for code in pair))
    return {
        **({"from": rater, "to": target} if len(plan.pairs) == 1 else {"groups": codes}),
        "model": chosen.id,
        "study": plan.study.id,
        "questions": plan.study.set_name(plan.templates) or list(plan.templates),
        "repeats": str(plan.repeats),
    }


def _recorded(study: Study, chosen: Source) -> Plan | None:
    return chosen.plan_of(study) if isinstance(chosen, Recording) else None
