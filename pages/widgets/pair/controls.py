"""The One pair page's controls. They show the selection, and each change goes to the address."""

from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from core.study.nationalities import nationalities
from core.study.study import Group, fold
from core.study.typed import natural_phrase

from .. import link, scoring, text
from ..asking import choices, chosen_model
from . import own_question
from .selection import CHECK, MOST_BESIDE, Selection

_SIDES = {"from": "Feelings of", "to": "about"}
_OF_THE_GROUPS = dict.fromkeys(("study", "poll", CHECK))
_NO_FORECAST = ""


def show(chosen: Selection) -> tuple[AbstractContextManager[object], AbstractContextManager[object]]:
    """Returns the places of the next step's button, and of further menus."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen_model.select(chosen.visitor, "Model", width=210)
        _groups(chosen)
        choices.measure()
    with (second_row := st.container(horizontal=True, vertical_alignment="bottom")):
        next_step = st.container(horizontal=True, width="content")
        _ruler(chosen)
        # A new question gets a new panel, which is closed.
        with st.popover("More models, and questions", icon=":material/tune:", key=f"more_{hash(chosen.own)}"):
            _more(chosen)
    choices.warn_of_stand_in(chosen.models[0].named)
    _offer_natural_phrases(chosen)
    return next_step, second_row


def _groups(chosen: Selection) -> None:
    typing = chosen.visitor.may_type_groups
    known = [group for study in chosen.models[0].named.studies.values() for group in study.groups]
    labels = {group.name: _all_its_names(group) for group in (*known, *(nationalities() if typing else ()))}
    names = chosen.names
    if setting := chosen.setting:
        names = (setting.study.by_code[setting.pair.rater].name, setting.study.by_code[setting.pair.target].name)
    for (side, label), name in zip(_SIDES.items(), names, strict=True):
        title = f"{label} (pick or type)" if typing and side == "from" else label
        change = partial(_change_group, side)
        link.select(title, side, labels | {name: name}, name, change, accept_new_options=typing, width=170)
    swapped = {"from": chosen.names[1], "to": chosen.names[0], CHECK: None}
    if setting and setting.likeness == "alike":
        swapped["study"] = setting.ruler.id  # the other direction alone might have had another
    link.button("Swap", swapped, icon=":material/swap_horiz:")


def _all_its_names(group: Group) -> str:
    """So that typing any of them finds it."""
    name = group.phrase if fold(group.phrase) == fold(f"{group.name} people") else group.name
    return f"{name} ({', '.join(group.other_names)})" if group.other_names else name


def _change_group(side: str, name: str) -> link.Change:
    return _OF_THE_GROUPS | {side: name}


def _ruler(chosen: Selection) -> None:
    """To choose a study for groups that are not known to be of its kind is to say that they are."""
    setting = chosen.setting
    if not setting:
        return
    titles, current = {}, setting.ruler.id
    if setting.likeness == "unlike":
        titles[_NO_FORECAST], current = f"{setting.ruler.title}, no forecast", _NO_FORECAST
    for study in chosen.models[0].named.studies.values():
        if chosen.visitor.may_type_groups or study.id == current or all(map(study.find_group, chosen.names)):
            titles[study.id] = study.title

    def change(picked: str) -> link.Change:
        return _OF_THE_GROUPS | {"study": picked or None, "questions": None}

    link.select("Ruler", "study", titles, current, change, width=230)


def _more(chosen: Selection) -> None:
    first, *others = chosen.models
    labels = {name: label for name, label in chosen_model.entries(chosen.visitor).items() if name != first.entry.id}
    beside = [model.entry.id for model in others]
    link.several("Other models beside it", "beside", labels, beside, max_selections=MOST_BESIDE)
    if chosen.questions:
        chosen.questions.controls()
    if chosen.setting:
        scoring.poll(chosen.setting.ruler, chosen.view)
    if chosen.setting and chosen.visitor.may_type_groups and not chosen.unnamed:
        with st.expander("Your own question", expanded=bool(chosen.own), icon=":material/edit:"):
            own_question.form(chosen)


def _offer_natural_phrases(chosen: Selection) -> None:
    setting = chosen.setting
    if not setting or chosen.own or not chosen.visitor.may_type_groups:
        return
    for side, code in zip(_SIDES, setting.pair, strict=True):
        if code not in setting.ruler.by_code and (phrase := natural_phrase(setting.study.by_code[code])):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.small(f'"{code}" is asked just as typed. Would "{phrase}" read better?')
                link.button('Add "people"', {side: phrase}, key=f"natural_{side}")
