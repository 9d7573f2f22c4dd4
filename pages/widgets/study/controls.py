"""Study's controls: groups, questions and model in one row, the rest under Options, and the way back to a run."""

import time
from dataclasses import replace

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.runner import describe_run
from core.measures.measure import CUSTOM_SET, Measure
from core.measures.measures import MEASURES
from core.models.model import Model
from core.results.listing import list_results
from core.store.answers import open_store
from core.store.run import Run
from core.study import library

from .. import link, scoring, script, shell, text
from ..asking import choices, chosen_model
from ..results import listed
from .selection import FILTERS, Opened, Planned, holds

_OF_THE_STUDY = ("groups", "questions", "from", "to", "add", "fill_from", "fill_to", *FILTERS)
_OPENINGS = "runs_opened"
_PERSONA = "Such as: You are one of {from}. Answer in English."
_PROMPT_HELP = "What the model is told before each question. {from} and {to} stand for the groups."


def row(shown: Planned | Opened) -> None:
    if isinstance(shown, Opened):
        _choose_result(shown)
        return
    titles = {}
    for study in shown.model.source.studies.values():
        can_show = shown.model.listed.live or holds(shown.model.source, study)
        titles[study.id] = study.title if can_show else f"{study.title} (not recorded)"
    link.select("Groups", "study", titles, shown.study.id, link.setting("study", _OF_THE_STUDY))
    _choose_questions(shown)
    shown.model.select("Model", {"study": shown.study.id})


def replay_button(is_running: bool) -> None:
    if is_running:
        # A replay that began at time 0 is over, and its model is still only watched.
        link.button("Skip to the end", {"replay": "0"}, icon=":material/skip_next:")
    else:
        st.button("Replay", type="primary", on_click=lambda: link.put({"replay": str(int(time.time()))}))


def options(shown: Planned | Opened, visitor: Visitor) -> None:
    if isinstance(shown, Planned):
        if shown.source.can_ask or not shown.measure.gives_figures:
            scoring.poll(shown.study, shown.preferences.poll_of(shown.study))
        link.several("Pick the groups", "groups", shown.group_names, shown.groups)
        shown.questions.controls()
        _recorded_or_afresh(shown)
        if visitor.is_host and (live := shown.model.listed.live):
            _system_prompt(live.model)
    elif not shown.measure.gives_figures:
        scoring.poll(shown.study, shown.view.poll)
    scoring.controls({shown.measure: shown.view})


def compare_with_last_run(run: Run, own_runs: list[Run]) -> None:
    others = [other for other in own_runs if other.plan.study.id == run.plan.study.id and other.id != run.id]
    earlier = max((other for other in others if other.answers), key=_finished_and_latest, default=None)
    if earlier and list_results(own_runs).find(run.id) and st.button("Compare with the last run"):
        st.switch_page(shell.COMPARE, query_params={"show": "two", "cell": run.id, "against": earlier.id})


def your_runs(own: listed.OwnRuns) -> None:
    """It stands at the foot of the page, and a run opens at the top."""
    if openings := st.session_state.get(_OPENINGS):
        script.scroll_to_top(str(openings))
    if not own.runs and not own.waiting:
        return
    with st.expander("Your runs"):
        text.bullets(own.waiting)
        for number, run in enumerate(reversed(own.runs)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button("Open", key=f"open_run_{number}", on_click=_open, args=(run,))
                st.text(describe_run(run), width="stretch")


def _finished_and_latest(run: Run) -> tuple[bool, str]:
    return not run.missing, run.last_answered


def _open(run: Run) -> None:
    plan, change = run.plan, dict.fromkeys((*_OF_THE_STUDY, "result"))
    if plan.name or library.load().current(plan.study) is None or plan.measure.gives_figures:
        link.put(change | {"result": run.id, "measure": plan.measure_name})
    else:
        link.put(change | choices.link_to(plan, plan.model.id))
    st.session_state[_OPENINGS] = st.session_state.get(_OPENINGS, 0) + 1


def _choose_result(shown: Opened) -> None:
    results = {**shown.listing.results, shown.named.id: shown.named}

    def change(picked: str) -> link.Change:
        return {**dict.fromkeys((*_OF_THE_STUDY, "result")), **listed.address(results[picked])}

    link.select("Result", "result", listed.titles(results.values()), shown.named.id, change)
    link.button("Choose what to ask", {"result": None, "study": shown.study.id})


def _choose_questions(shown: Planned) -> None:
    """Each measure and question set is one entry, named "MEASURE/SET"."""
    model, titles = shown.model.listed, {}
    for measure in MEASURES.values():
        recorded = model.recorded.recorded_plan(shown.study, measure) if model.recorded else None
        if model.live or recorded:
            for name, templates in choices.sets_of(shown.study, measure, None if model.live else recorded).items():
                is_recorded = bool(model.live and recorded and {*templates} <= {*recorded.templates})
                titles[f"{measure.name}/{name}"] = _title_of(measure, name) + (" (recorded)" if is_recorded else "")
    current = f"{shown.measure.name}/{shown.questions.set_name or CUSTOM_SET}"
    titles.setdefault(current, _title_of(shown.measure, shown.questions.set_name or CUSTOM_SET))

    def change(picked: str) -> link.Change:
        measure, _, name = picked.partition("/")
        return {**choices.change_to(MEASURES[measure]), **dict.fromkeys(FILTERS), "questions": name}

    link.select("Questions", "set", titles, current, change, help=choices.MEASURE_HELP)


def _title_of(measure: Measure, set_name: str) -> str:
    if set_name == measure.default_set:
        return measure.title
    return f"{measure.title}, {measure.set_title(set_name).lower()} questions"


def _recorded_or_afresh(shown: Planned) -> None:
    model = shown.model.listed
    if not (model.live and model.recorded and model.has_recorded(shown.study, shown.measure)):
        return
    changes: dict[str, link.Change] = {
        "recorded": {"model": model.recorded.id, chosen_model.AFRESH: None},
        "afresh": {"model": model.live.id, chosen_model.AFRESH: "yes"},
    }
    titles = {"recorded": "Our recording", "afresh": "Ask it on this computer"}
    link.switch("Answers", "afresh", titles, "afresh" if shown.source.can_ask else "recorded", changes.__getitem__)


def _system_prompt(model: Model) -> None:
    """A model with another system prompt is another entry in the list, so both runs can be opened and compared."""
    with st.form(f"system_prompt_{model.id}", border=False):
        typed = st.text_area("System prompt", model.system_prompt or "", placeholder=_PERSONA, help=_PROMPT_HELP)
        if st.form_submit_button("Use this prompt"):
            with text.explained():
                changed = replace(model, system_prompt=typed.strip() or None)
                open_store().save_model(changed)
                link.put({"model": changed.id})
                st.rerun()
