"""Starting, watching and stopping a run. Nothing is spent without a press of its button."""

from dataclasses import dataclass

import streamlit as st

from core.analysis import notes
from core.engine import downloads, jobs
from core.engine.cost import Budget, Prices, describe_estimate, describe_usage
from core.engine.job import Job
from core.engine.sources import Source, current_run
from core.measures.plan import Plan
from core.models.builtin.weights import DEFAULT_SIZE
from core.models.model import Model
from core.models.names import model_title
from core.models.provider import Provider
from core.models.providers import parse_model, provider_for
from core.store.answers import open_store
from core.store.recordings import Recording
from core.store.run import Run
from core.visitor import Visitor

from . import link, live, shell, text

_LARGE_RUN = 200  # paid requests, beyond which the app asks first


@dataclass(frozen=True)
class Asker:
    visitor: Visitor
    source: Source
    plan: Plan

    @property
    def job(self) -> Job | None:
        return jobs.find(self.plan) if isinstance(self.source, Model) else None

    @property
    def running(self) -> bool:
        return bool(self.job and self.job.running)

    def run(self) -> Run:
        return current_run(self.source, self.plan)

    def button(self) -> None:
        """Stop, Download or Ask: whichever comes next."""
        if isinstance(self.source, Recording):
            return
        provider = provider_for(self.source)
        if (job := self.job) and job.running:
            if self.visitor.may_stop(job) and st.button("Stop", icon=":material/stop:"):
                job.stop()
                st.rerun()
        elif self.run().missing and provider.download_size():
            if self.visitor.is_host:
                download_button(provider)
        elif missing := self.run().missing:
            label = f"Ask {notes.count(missing, 'question')}"
            pressed = st.button(label, type="primary", icon=":material/play_arrow:", key="ask")
            if pressed and provider.paid and missing > _LARGE_RUN:
                _confirm(self)
            elif pressed:
                self.start()

    @text.explained()
    def start(self) -> None:
        self.visitor.start(self.plan, _budget(self.plan.model))
        st.rerun()

    def status(self) -> None:
        """One line that says where the run stands, then anything that went wrong."""
        run, job = self.run(), self.job
        self._other_jobs()
        if isinstance(self.source, Recording):
            if run.missing:
                self._offer_live_model(run)
            return
        if job and job.running:
            return
        provider, prices = provider_for(self.source), _prices(self.source)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.small(
                "Stopped. Ask again to go on." if job and job.stopped and not job.problem and run.missing else "",
                notes.requests_ahead(run),
                describe_estimate(run, prices) if run.missing and provider.paid else "",
                describe_usage(job.usage, prices) if job and job.asked else "",
                provider.caveat,
            )
            if provider.paid and run.missing and self.visitor.is_host:
                _cost_settings(self.source)
        if not live.download_progress(self.source.spec) and provider.download_size() and not self.visitor.is_host:
            text.warning("Your host has yet to download this model. Choose a recording meanwhile.")
        for problem in notes.problems(run, job.problem if job and (run.missing or job.unsaved) else None):
            text.problem(problem)
        if job and job.unsaved:
            text.warning('Some answers could not be stored. Download the run file under "Take it away" to keep them.')
        empty = len(run.answers) - len(run.texts)
        if empty and self.visitor.is_host and st.button(f"Ask again for {notes.count(empty, 'empty answer')}"):
            open_store().discard_empty(self.plan)
            st.rerun() if run.missing or (provider.paid and empty > _LARGE_RUN) else self.start()

    def progress(self) -> None:
        if (job := self.job) and job.running:
            total = len(self.plan.prompts)
            pause = jobs.endpoint_of(self.plan.model).pause_seconds
            outlook = (
                f"The server needs a pause: {pause:.0f} s more." if pause > 3 else notes.time_left(job.seconds_left)
            )
            st.progress(job.done / total, f"{job.done:,} of {total:,} questions. {outlook}")

    def _other_jobs(self) -> None:
        """A run must stay within reach of Stop, whatever has been selected or edited since."""
        for job in jobs.running():
            if job is not self.job and self.visitor.may_stop(job):
                plan = job.plan
                what = plan.study.title if len(plan.pairs) > 1 else "one pair"  # a guest's own words stay private
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    text.small(f"Also running: {what}, {model_title(plan.model)}, {job.done:,} of {plan.size:,}.")
                    st.button("Stop it", key=f"stop_{id(job)}", type="tertiary", on_click=job.stop)

    def _offer_live_model(self, run: Run) -> None:
        models = self.visitor.models
        missing = f"{notes.count(run.missing, 'question')} here {'was' if run.missing == 1 else 'were'} not recorded."
        if not models:
            text.warning(f"{missing} Your host allows recordings only.")
        else:
            usual = parse_model(f"builtin:{DEFAULT_SIZE}")
            model = usual if models[0].provider == "builtin" and usual in models else models[0]
            text.warning(f"{missing} A live model, such as {model_title(model)}, can answer.")
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Switch to a live model", type="primary", on_click=link.put, args=({"model": model.id},))
                if self.visitor.is_host:
                    st.page_link(shell.SETUP, label="Or set up another", icon=":material/settings:")


def download_button(provider: Provider) -> None:
    name = provider.model.spec
    busy = bool((download := downloads.find(name)) and download.running)
    label = f"Download the model ({provider.download_size() / 1e6:,.0f} MB)"
    if st.button(label, type="primary", icon=":material/download:", disabled=busy, help="Once, from Hugging Face."):
        downloads.start(name, provider.download)
        st.rerun()


@st.dialog("Send this many paid requests?")
@text.explained()
def _confirm(asker: Asker) -> None:
    st.text(notes.requests_ahead(asker.run()))
    st.text(describe_estimate(asker.run(), _prices(asker.plan.model)))
    text.small("You can stop at any time. Every answer that has arrived is kept.")
    with st.container(horizontal=True):
        if st.button("Yes, ask them", type="primary"):
            asker.start()
        if st.button("Cancel"):
            st.rerun()


def _cost_settings(model: Model) -> None:
    labels = {
        "in": "Price of a million tokens in",
        "out": "Price of a million tokens out",
        "money": "Stop after spending",
        "tokens": "Stop after this many tokens",
    }
    with st.popover("Cost", icon=":material/payments:", type="tertiary"):
        text.small("Optional. Give both prices, from your provider's site. A token is about three quarters of a word.")
        for name, label in labels.items():
            least, key = 0 if name == "tokens" else 0.0, f"cost_{name}_{model.id}"
            st.number_input(label, least, value=None, key=key, persist_state="session")


def _setting(name: str, model: Model) -> float | None:
    value: float | None = st.session_state.get(f"cost_{name}_{model.id}")
    return value


def _prices(model: Model) -> Prices | None:
    sent, received = _setting("in", model), _setting("out", model)
    return None if sent is None or received is None else Prices(sent, received)


def _budget(model: Model) -> Budget:
    tokens = _setting("tokens", model)
    return Budget(None, None if tokens is None else int(tokens), _setting("money", model), _prices(model))
