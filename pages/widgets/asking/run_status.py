"""Where a run stands while it is not running: what is left, what it will cost, and what went wrong."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.money import RAISE_IT, describe_cost, describe_time, describe_usage, limit_for, usage_in
from core.engine.runner import Runner, questions_ahead
from core.models.names import model_title
from core.models.providers import provider_for, suggested_among
from core.words import count

from .. import link, live, shell, text
from . import choices, cost


def summary(visitor: Visitor, runner: Runner, title: str, place: str) -> None:
    run, job, model = runner.run, runner.job, runner.plan.model
    limit = limit_for(model) if runner.paid and visitor.is_host else None
    sentences = [title]
    if job and job.stopped and not job.problem and run.missing:
        sentences.append("Stopped. Ask again to go on.")
    sentences.append(questions_ahead(run))
    if run.missing:
        sentences.append(describe_time(run))
    if limit and run.missing:
        sentences.append(describe_cost(run, limit.prices))
    if limit and job and job.asked:
        sentences.append(describe_usage(usage_in([run]), limit.prices))
    if limit:
        sentences.append(cost.describe_limit(limit))
    if not run.missing:
        sentences.append(provider_for(model).caveat)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.small(*sentences)
        if limit and run.missing:
            cost.settings(model, place)


def problems(visitor: Visitor, runner: Runner, place: str) -> None:
    if visitor.is_host:
        live.download_progress(runner.plan.model.spec, place)
    elif runner.download_size:
        text.warning("Your host has yet to download this model. Choose a recording meanwhile.")
    for problem in visitor.explain(runner.problems()):
        if not problem.endswith(RAISE_IT) or limit_for(runner.plan.model).is_used_up:  # it may have been raised since
            text.problem(problem)
    if runner.unsaved:
        text.warning('Some answers could not be stored. Download the run file under "Download" to keep them.')


def not_recorded(visitor: Visitor, runner: Runner, title: str, place: str, may_switch: bool) -> None:
    verb = "was" if runner.run.missing == 1 else "were"
    reason = f"{title} {count(runner.run.missing, 'question')} here {verb} not recorded.".strip()
    if not may_switch:
        text.warning(reason)
        return
    _offer_live_model(visitor, reason, place)
    for measure in choices.recorded_otherwise(runner.source, runner.plan):
        label = f"Show what was recorded: {measure.title.lower()}"
        link.button(label, choices.change_to(measure), key=f"{place}_{measure.name}")


def _offer_live_model(visitor: Visitor, reason: str, place: str) -> None:
    models = visitor.models
    if not models:
        text.warning(f"{reason} Your host allows recordings only.")
        return
    model = suggested_among(models)
    text.warning(f"{reason} A live model, such as {model_title(model)}, can answer.")
    with st.container(horizontal=True, vertical_alignment="center"):
        link.button("Switch to a live model", {"model": model.id}, type="primary", key=f"{place}_switch")
        if visitor.is_host:
            st.page_link(shell.SETUP, label="Or set up another", icon=":material/settings:")
