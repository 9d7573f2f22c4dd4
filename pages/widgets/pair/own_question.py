"""A question of the user's own, typed on the One pair page and kept in its address."""

import streamlit as st

from core.results.pair.sentences import in_words
from core.study.own_question import OwnQuestion, groups_to_name

from .. import link, text
from .selection import CHECK, OWN_QUESTION, Selection

_EXAMPLE = "Do {from} trust {to}?"


def ask_for_names(chosen: Selection) -> None:
    if unnamed := chosen.unnamed:
        names = in_words([group.phrase for group in unnamed])
        text.warning(f"Your question seems not to be in English. Name {names} in its language, and it can be asked.")
        with st.container(border=True):
            form(chosen)


def form(chosen: Selection) -> None:
    assert chosen.setting
    before, groups = chosen.own or OwnQuestion(""), groups_to_name(chosen.setting)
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
                own.put_to(chosen.setting)  # names any fault while the text is still in the form
                link.put(_address(own))
                st.rerun()
    if before.text:
        link.button("Back to the usual questions", dict.fromkeys((*OWN_QUESTION, "questions", CHECK)))


def _address(own: OwnQuestion) -> link.Change:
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
