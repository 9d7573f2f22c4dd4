"""One pair's controls. They show the selection, and each change goes to the address."""

from functools import partial

import streamlit as st

from core.measures.measures import MEASURES
from core.models.names import model_title
from core.store import history
from core.study.names import countries, nationalities, natural_phrase
from core.study.own_question import OwnQuestion, groups_to_name
from core.study.study import Group, fold
from core.words import in_words, rtl_safe

from .. import link, scoring, text
from ..asking import choices, chosen_model
from .selection import CHECK, EARLIER, HALFWAY, MOST_BESIDE, MOST_EARLIER, OWN_QUESTION, Selection

_SIDES = {"from": "How do", "to": "feel about"}
_BEST_SUITED = ""
_MOST_ASKED_BEFORE = 50
_EXAMPLE = "Do {from} trust {to}?"


def groups_and_model(chosen: Selection) -> None:
    may_type = chosen.visitor.may_type_groups
    known = [group for study in chosen.model.source.studies.values() for group in study.groups]
    labels = {group.name: _all_its_names(group) for group in (*known, *(nationalities() if may_type else ()))}
    names = [group.name for group in chosen.found.groups] if chosen.found else chosen.names
    for (side, label), name in zip(_SIDES.items(), names, strict=True):
        title = f"{label} (pick or type)" if may_type and side == "from" else label
        change = partial(_change_group, chosen, side)
        link.select(title, side, labels | {name: labels.get(name, name)}, name, change, accept_new_options=may_type)
    swapped = _leaving(chosen) | {"from": chosen.names[1], "to": chosen.names[0]}
    link.button("Swap", swapped, icon=":material/swap_horiz:")
    chosen.model.select("according to")


def options(chosen: Selection) -> None:
    titles = {name: measure.title for name, measure in MEASURES.items()}
    link.switch("Ask for", "measure", titles, chosen.measure.name, _change_measure, help=choices.MEASURE_HELP)
    _poll(chosen)
    first, *others = chosen.models
    labels = {name: label for name, label in chosen_model.entries(chosen.visitor).items() if name != first.entry.id}
    beside = [model.entry.id for model in others]
    link.several("Other models beside it", "beside", labels, beside, max_selections=MOST_BESIDE)
    if chosen.questions:
        chosen.questions.controls()
    scoring.controls({chosen.measure: chosen.view})
    if chosen.found and chosen.visitor.may_type_groups and chosen.measure.editable_fields and not chosen.unnamed:
        with st.expander("Your own question", expanded=bool(chosen.own)):
            _own_question_form(chosen)


def remarks(chosen: Selection) -> None:
    """Say what the user should settle before asking."""
    chosen.model.warn_if_gone()
    if unnamed := chosen.unnamed:
        names = in_words([group.phrase for group in unnamed])
        text.warning(f"Your question seems not to be in English. Name {names} in its language, and it can be asked.")
        with st.container(border=True):
            _own_question_form(chosen)
    if not chosen.found or chosen.own or not chosen.visitor.may_type_groups:
        return
    for side, group in zip(_SIDES, chosen.found.groups, strict=True):
        if group.code not in chosen.found.reference.by_code and (phrase := natural_phrase(group)):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.small(f'"{group.phrase}" is asked just as typed. Did you mean "{phrase}"?')
                link.button("Yes, use that", {side: phrase}, key=f"natural_{side}")


def remember(chosen: Selection) -> None:
    """List the pair as the host's run starts. A class's pairs are never listed."""
    first, *others = (runs.pair for runs in chosen.runs)
    plan = first.plan
    asked = history.of_plan(plan, first.source.id)
    address, title = dict(asked.link), asked.title
    del address["study"]  # to name one would be to say that its poll suits the pair
    address |= {name: values for name in (*OWN_QUESTION, "scorer", "poll", "study") if (values := link.every(name))}
    if others:
        address["beside"] = [runner.source.id for runner in others]
        title += f", beside {in_words([model_title(runner.plan.model) for runner in others])}"
    if chosen.own:
        title += f", “{rtl_safe(plan.study.fill(chosen.own.text, plan.pairs[0]))}”"
    history.remember(history.AskedPair(title, address))


def asked_before(chosen: Selection) -> None:
    sources = chosen.visitor.sources  # a pair goes from the list when its model does
    pairs = [asked for asked in history.asked_pairs() if asked.link["model"][0] in sources]
    if not pairs or not chosen.visitor.is_host:
        return
    with st.expander("Pairs that you asked before"):
        for asked in pairs[:_MOST_ASKED_BEFORE]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                cleared = dict.fromkeys(("beside", "scorer", *OWN_QUESTION))
                link.button("Open", {**_leaving(chosen), **cleared, **asked.link}, key=f"open_{asked.key}")
                st.text(asked.title, width="stretch")
                st.button("Forget", key=f"forget_{asked.key}", type="tertiary", on_click=history.forget, args=(asked,))


def _all_its_names(group: Group) -> str:
    """A group's label holds its other names and its country's, so that typing one of them finds it."""
    name = group.phrase if fold(group.phrase) == fold(f"{group.name} people") else group.name
    others = [*group.other_names, *countries().get(group.name, [])[:1]]
    return f"{name} ({', '.join(others)})" if others else name


def _change_group(chosen: Selection, side: str, name: str) -> link.Change:
    """A recorded pair that was only passed on the way, between changing one group and the other, is not kept."""
    was_passed = side == "to" and chosen.is_halfway and not any(runs.pair.source.can_ask for runs in chosen.runs)
    change = _leaving(chosen, keep=not was_passed) | dict(zip(_SIDES, chosen.names, strict=True)) | {side: name}
    return change | {HALFWAY: "yes" if side == "from" else None}


def _leaving(chosen: Selection, keep: bool = True) -> dict[str, str | list[str] | None]:
    """Return the change to the address on going to another pair. An answered pair stays on the chart."""
    change: dict[str, str | list[str] | None] = dict.fromkeys(("study", CHECK, HALFWAY))
    if keep and chosen.runs and chosen.runs[0].pair.run.answers and not chosen.own:
        kept = (chosen.names, *chosen.earlier)[:MOST_EARLIER]
        change |= {name: [names[side] for names in kept] for side, name in enumerate(EARLIER)}
    return change


def _change_measure(name: str) -> link.Change:
    return choices.change_to(MEASURES[name])


def _poll(chosen: Selection) -> None:
    """To choose a study for groups that are not known to be of its kind is to say that they are."""
    titles = {_BEST_SUITED: "Whichever suits these groups"}
    for study in chosen.model.source.studies.values():
        if chosen.visitor.may_type_groups or study == chosen.study or all(map(study.find_group, chosen.names)):
            titles[study.id] = study.title

    def change(picked: str) -> link.Change:
        return {"study": picked or None, "questions": None, CHECK: None}

    link.select("Scale it by the poll of", "study", titles, chosen.study.id if chosen.study else _BEST_SUITED, change)
    if chosen.found:
        scoring.poll(chosen.found.reference, chosen.preferences.poll_of(chosen.found.reference))


def _own_question_form(chosen: Selection) -> None:
    assert chosen.found
    before, groups = chosen.own or OwnQuestion(""), groups_to_name(chosen.found)
    with st.form(f"own_question_{hash((before, tuple(groups)))}", border=False):
        question = st.text_input("Question, with {from} and {to} for the groups", before.text, placeholder=_EXAMPLE)
        warm, cold, instruction = before.warm, before.cold, before.instruction
        if "warm" in chosen.measure.editable_fields:
            with st.container(horizontal=True):
                warm = st.text_input("Warm answer", warm)
                cold = st.text_input("Cold answer", cold)
            instruction = st.text_input("Instruction", instruction, placeholder=before.usual_instruction)
        text.small('In another language, name each group in it. Where it has two forms, write "Polacy / Polaków".')
        forms = dict(before.forms)  # those of other groups too, which another pair may need again
        for number, group in enumerate(groups, start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.text(group.phrase, width=150)  # a label would read it as Markdown
                typed = st.text_input(f"Group {number}", forms.get(group.code, ""), label_visibility="collapsed")
            forms[group.code] = typed.strip()
        if st.form_submit_button("Use this question", type="primary"):
            with text.explained():
                named = tuple((code, form) for code, form in forms.items() if form)
                own = OwnQuestion(question.strip(), warm.strip(), cold.strip(), instruction.strip(), named)
                own.put_to(chosen.found)  # names any fault while the text is still in the form
                link.put(_address_of(own))
                st.rerun()
    if before.text:
        link.button("Back to the usual questions", dict.fromkeys((*OWN_QUESTION, "questions", CHECK)))


def _address_of(own: OwnQuestion) -> link.Change:
    forms = dict(own.forms)
    return {
        "question": own.text,
        "warm": own.warm,
        "cold": own.cold,
        "instruction": own.instruction or None,
        "reworded": list(forms) or None,
        "forms": list(forms.values()) or None,
        "questions": None,
        CHECK: None,
    }
