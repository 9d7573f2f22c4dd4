"""Conditions on the Study page: name variants of the run, see what they cost, and ask them as one job."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine import kept_conditions
from core.engine.conditions import Condition, describe_total
from core.engine.money import cost_of, describe_costs, limit_for
from core.engine.runner import Runner
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.models.names import model_title
from core.results.figures import format_r
from core.results.headlines import finding
from core.results.result import Result
from core.results.scored import result_of
from core.results.views import Preferences
from core.study import library
from core.study.study import Study
from core.words import count, isolated

from .. import live, text
from ..asking.running import Asker
from . import condition_form, earlier_runs

_COMPARE = "pages/compare.py"


@text.explained()
def show(visitor: Visitor, selected: Plan, chosen: Preferences, may_open_dialog: bool) -> None:
    """A new condition starts from `selected`, the plan at the top of the page."""
    study = library.load().studies.get(selected.study.id)
    if not study:  # it came with an imported run
        return
    st.header("What changes it?", anchor="conditions")
    text.small("Try a persona, another language or another model. Name each as a condition, and ask them together.")
    runners = []
    for number, condition in enumerate(kept_conditions.of_study(study)):
        if runner := _row(visitor, study, condition, chosen, number):
            runners.append(runner)

    asker = Asker(visitor, runners, "conditions")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Add a condition", icon=":material/add:", on_click=condition_form.begin)
        asker.button(f"Ask all conditions ({count(asker.to_ask, 'question')})")
        _link_to_compare(runners)
    if asker.active:
        live.watch(asker.progress, lambda: asker.active)
    elif not all(runner.succeeded and not runner.run.blank for runner in runners):
        _total(runners)
        asker.status()
    if may_open_dialog:
        condition_form.show_if_begun(visitor, study, selected)


def _row(visitor: Visitor, study: Study, condition: Condition, chosen: Preferences, number: int) -> Runner | None:
    try:
        runner, problem = kept_conditions.runner_of(condition, study, visitor.models), ""
    except IntergroupError as error:
        runner, problem = None, str(error)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            result = _result(runner, chosen) if runner else None
            text.lead(f"{isolated(condition.name)}{_figure(result)}")
            if runner:
                text.small(
                    f"{_describe(condition, runner)}.",
                    f"Scored by {result.scoring}. {finding(result)}" if result else "",
                )
            else:
                text.problem(problem)
        if runner and runner.run.answers:
            earlier_runs.open_button(runner.run, f"open_condition_{number}")
        st.button("Edit", key=f"edit_condition_{number}", on_click=condition_form.begin, args=(condition,))
        st.button("Remove", key=f"remove_condition_{number}", on_click=_remove, args=(study, condition))
    return runner


@text.explained()
def _remove(study: Study, condition: Condition) -> None:
    kept_conditions.remove(study, condition)


def _result(runner: Runner, chosen: Preferences) -> Result | None:
    if runner.active or not runner.run.answers:
        return None
    return result_of(runner.run, chosen.view_of(runner.run), live.WAIT_LIMIT)


def _figure(result: Result | None) -> str:
    if not result or result.correlation.r is None:
        return ""
    figure = f": r = {format_r(result.correlation.r)}"
    return f"{figure} so far" if result.incomplete else figure


def _describe(condition: Condition, runner: Runner) -> str:
    plan = runner.plan
    parts = [model_title(plan.model), plan.measure.title.lower()]
    if condition.system_prompt is not None:
        parts.append(f'system prompt "{condition.system_prompt}"' if condition.system_prompt else "no system prompt")
    if condition.prefix is not None:
        parts.append(f'prefix "{condition.prefix}"' if condition.prefix else "no prefix")
    if plan.model.temperature is not None:
        parts.append(f"temperature {plan.model.temperature:g}")
    if condition.wording or condition.phrases:
        parts.append("its own wording")
    if condition.groups:
        parts.append(count(len(condition.groups), "group"))
    return ", ".join([*parts, count(plan.repeats, "repeat")])


def _total(runners: list[Runner]) -> None:
    waiting = [runner.run for runner in runners if runner.to_ask]
    if len(waiting) > 1:
        paid = [runner for runner in runners if runner.to_ask and runner.paid]
        costs = [(cost_of(runner.run), limit_for(runner.plan.model).prices) for runner in paid]
        st.text(f"{describe_total(waiting)} {describe_costs(costs) if costs else ''}".strip())


def _link_to_compare(runners: list[Runner]) -> None:
    answered = [runner.run.id for runner in runners if runner.run.answers]
    if len(answered) > 1:
        address = {"show": "two", "cell": answered[0], "against": answered[1]}
        st.page_link(_COMPARE, label="Compare them", icon=":material/grid_on:", query_params=address)
