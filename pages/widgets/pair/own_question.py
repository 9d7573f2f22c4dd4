"""A question of the user's own, typed on the One pair page and kept in its address."""

from collections.abc import Sequence

import streamlit as st

from core.measures.measure import Measure
from core.study.own_question import OwnQuestion
from core.study.study import Group, Study

from .. import link, text

IN_LINK = ("question", "warm", "cold", "instruction", "reworded", "forms")
_EXAMPLE = "Do {from} trust {to}?"


def from_link() -> OwnQuestion | None:
    if not link.get("question"):
        return None
    forms = zip(st.query_params.get_all("reworded"), st.query_params.get_all("forms"), strict=False)
    return OwnQuestion(
        link.get("question"), link.get("warm", "Yes"), link.get("cold", "No"), link.get("instruction"), tuple(forms)
    )


def form(study: Study, groups: Sequence[Group], measure: Measure) -> None:
    """`groups` are those of the pair and of its comparison pairs, as they are before any rewording."""
    before = from_link() or OwnQuestion("")
    with st.form(f"own_question_{hash((before, tuple(groups)))}", border=False):
        question = st.text_input("Question, with {from} and {to} for the groups", before.text, placeholder=_EXAMPLE)
        warm, cold, instruction = before.warm, before.cold, before.instruction
        if "warm" in measure.editable_fields:
            with st.container(horizontal=True):
                warm = st.text_input("Warm answer", warm)
                cold = st.text_input("Cold answer", cold)
            instruction = st.text_input("Instruction", instruction, placeholder=before.usual_instruction)
        text.small('In another language, name each group in it. Where it has two forms, write "Polacy / Polaków".')
        forms = {}
        for number, group in enumerate(groups, start=1):
            role = "Group" if number <= 2 else "Comparison group"
            typed = st.text_input(f"{role} {number}", dict(before.forms).get(group.code, group.phrase))
            if typed.strip() != group.phrase:
                forms[group.code] = typed.strip()
        if st.form_submit_button("Use this question", type="primary"):
            with text.explained():
                own = OwnQuestion(
                    question.strip(), warm.strip(), cold.strip(), instruction.strip(), tuple(forms.items())
                )
                own.put_to(study)  # names any fault while the text is still in the form
                _to_link(own)
                st.rerun()
    if before.text:
        st.button("Back to the usual questions", on_click=link.put, args=(dict.fromkeys(IN_LINK),))


def _to_link(own: OwnQuestion) -> None:
    forms = dict(own.forms)
    link.put(
        {
            "question": own.text,
            "warm": own.warm,
            "cold": own.cold,
            "instruction": own.instruction or None,
            "reworded": list(forms) or None,
            "forms": list(forms.values()) or None,
            "questions": None,
        }
    )
