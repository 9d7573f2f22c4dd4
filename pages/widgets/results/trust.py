"""How far can I trust this? One verdict and three numbers, with the rest folded away."""

import streamlit as st

from core.charts import chance
from core.results.checks.robustness import breakdowns, r_by_template
from core.results.checks.trust import assess, finer_checks
from core.results.figures import format_r
from core.results.result import Result

from .. import live, text
from . import charts


def show(result: Result) -> None:
    trust = assess(result)
    st.header("How far can I trust this?", anchor="trust")
    text.lead(trust.verdict)
    for column, check in zip(st.columns(3, border=True), trust.checks, strict=True):
        with column:
            st.metric(check.label, check.value)
            text.small(check.meaning)
    if result.run and result.measure.templates_shown_alone:
        st.text("Does the wording matter? Here is each question alone.")
        text.table(("Question", "r"), ((question, format_r(r)) for question, r in r_by_template(result).items()))
    with (more := st.expander("More checks", key="more_checks", on_change="rerun")):
        if more.open:
            text.table(("Check", "Result", "What it means"), finer_checks(trust))
            left, right = st.columns(2, gap="large")
            with left:
                if trust.permutations:
                    charts.show(chance.histogram(trust.permutations, result.caption), "chance")
            with right:
                for choice, rs in breakdowns(result, live.WAIT_LIMIT).items():
                    text.table((choice, "r"), ((name, format_r(r)) for name, r in rs.items()))
