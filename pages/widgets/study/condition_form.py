"""The form for one condition. It keeps only what differs from the study, so the rest follows later edits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from core import limits
from core.classroom.visitor import Visitor
from core.engine import kept_conditions
from core.engine.conditions import Condition, Wording
from core.engine.sources import Live
from core.measures.measure import Measure
from core.measures.measures import MEASURES, measure_named
from core.measures.plan import Plan
from core.study.study import Study

from .. import text

_EDITED = "condition_being_edited"  # in the session while the form is open; None for a new condition
_PROMPT_HELP = (
    "What the model is told before each question; {from} and {to} stand for the groups. It replaces the study's own, "
    "or goes before the one-word instruction of a direct question."
)


def begin(edited: Condition | None = None) -> None:
    st.session_state[_EDITED] = edited


def show_if_begun(visitor: Visitor, study: Study, selected: Plan) -> None:
    if _EDITED in st.session_state:
        _dialog(visitor, study, selected, st.session_state[_EDITED])


def _close() -> None:
    st.session_state.pop(_EDITED, None)


@st.dialog("A condition", width=920, on_dismiss=_close)
@text.explained()
def _dialog(visitor: Visitor, study: Study, selected: Plan, edited: Condition | None) -> None:
    start = edited or _from_selection(study, selected)
    models = kept_conditions.base_models(visitor.models)
    labels = {key: Live(model).label for key, model in models.items()}
    name = st.text_input("Name", edited.name if edited else "", placeholder="Such as: Persona")
    with st.container(horizontal=True):
        place = list(models).index(start.model) if start.model in models else 0
        model = st.selectbox("Model to ask", labels, place, format_func=labels.__getitem__)
        measure = _measure(start)
    if measure.name != start.measure:
        start = replace(start, questions=None, repeats=None, wording=None)
    system_prompt = _system_prompt(start, _sends_own_prompt(study, measure))

    with st.expander("Wording and language"):
        prefix = st.text_input("Before each question", study.prefix if start.prefix is None else start.prefix)
        wording = _wording(study, measure, start)
        phrases = _phrases(study, start)
    with st.expander("Temperature, repeats and groups"):
        temperature = st.number_input("Temperature", 0.0, 2.0, start.temperature, 0.1, placeholder="The model's own")
        repeats = st.number_input("Times to ask each", 1, limits.REPEATS, start.repeats or measure.default_repeats)
        names = [group.name for group in study.groups]
        chosen = [name for name in start.groups or names if name in names]
        groups = st.multiselect("Groups to ask about", names, chosen, wrap=True)

    preview = st.container()
    saving = st.button("Save the condition", type="primary")
    condition = Condition(
        name.strip() if saving else "Preview",
        model=model,
        measure=measure.name,
        system_prompt=system_prompt,
        prefix=None if prefix.strip() == study.prefix.strip() else prefix,
        temperature=temperature,
        wording=wording,
        phrases=phrases or None,
        questions=start.questions,
        repeats=repeats,
        groups=None if len(groups) == len(names) else groups,
    )
    prompt = kept_conditions.runner_of(condition, study, visitor.models).plan.prompts[0]
    with preview:
        text.small(f"The first question will be: {prompt.system} {prompt.text}")
    if saving:
        kept_conditions.save(study, condition, edited)
        _close()
        st.rerun()


def _from_selection(study: Study, selected: Plan) -> Condition:
    codes = {code for pair in selected.pairs for code in pair}
    hand_picked = [selected.measure.wording_of(template) for template in selected.wording.values()]
    return Condition(
        "The selection",
        model=selected.model.without_system_prompt.id,
        measure=selected.measure_name,
        system_prompt=selected.model.system_prompt,
        questions=selected.question_set,
        wording=None if selected.question_set else hand_picked,
        repeats=selected.repeats,
        groups=[group.name for group in study.groups if group.code in codes],
    )


def _measure(start: Condition) -> Measure:
    titles = {name: measure.title for name, measure in MEASURES.items()}
    place = list(titles).index(start.measure) if start.measure in titles else 0
    return measure_named(st.selectbox("Way of asking", titles, place, format_func=titles.__getitem__))


def _sends_own_prompt(study: Study, measure: Measure) -> bool:
    asked = study, measure.templates(study)[0], study.pairs()[0]
    return measure.prompt(*asked, None) != measure.prompt(*asked, "")


def _system_prompt(start: Condition, study_has_one: bool) -> str | None:
    """None keeps the usual one, and "" sends none."""
    example = "Leave empty for the usual one. A persona: You are one of {from}. Answer in English."
    typed = st.text_area("System prompt", start.system_prompt or "", placeholder=example, help=_PROMPT_HELP, height=90)
    if typed.strip():
        return typed.strip()
    if study_has_one and st.checkbox("Leave out the study's own system prompt too", start.system_prompt == ""):
        return ""
    return None


def _wording(study: Study, measure: Measure, start: Condition) -> Sequence[Wording] | None:
    asked = measure.question_set(study, start.questions or measure.default_set)
    usual = [measure.wording_of(template) for template in measure.templates(study) if template.id in asked]
    own = [dict(question) for question in start.wording or () if isinstance(question, Mapping)]
    text.small("The questions. {from} is the group that feels, and {to} the group that it is about.")
    edited = st.data_editor(
        own or usual,
        column_config=dict(measure.editable_fields),
        num_rows="dynamic",
        key=f"wording_{measure.name}",
        alt="Questions",
    )
    rows = [{part: _typed(cell) for part, cell in row.items()} for row in edited]
    filled = [row for row in rows if any(row.values())]
    return None if filled == usual else filled


def _phrases(study: Study, start: Condition) -> dict[str, str]:
    usual = {group.name: group.phrase for group in study.groups}
    own = start.phrases or {}
    rows = [{"Group": name, "In a question": own.get(name, phrase)} for name, phrase in usual.items()]
    edited = st.data_editor(rows, disabled=["Group"], key="condition_phrases", alt="What questions call each group")
    typed = {row["Group"]: _typed(row["In a question"]) for row in edited}
    return {name: phrase for name, phrase in typed.items() if phrase and phrase != usual[name]}


def _typed(cell: object) -> str:
    """An emptied cell comes back as None or NaN."""
    return cell.strip() if isinstance(cell, str) else ""
