"""Setting up a model of the user's own. The form opens on the one in use, so its key is asked for beside it."""

from collections.abc import Callable
from typing import get_args

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.sources import Source
from core.engine.trial import Trial, try_measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.models.model import Model, Thinking
from core.models.providers import PROVIDERS, parse_model, provider_for
from core.store.answers import open_store

from ... import link, live, shell, text
from ...asking import chosen_model
from . import builtin_form, server_forms

_KINDS = {"builtin": "Built in", "ollama": "Ollama", "openai": "OpenAI-compatible API"}
_VERDICTS: dict[str, Callable[[str], None]] = {"works": text.good_news, "doubtful": text.warning, "fails": text.problem}
_THINKING_HELP = "Some models reason before they answer, which takes time and counts against the length cap."
_SYSTEM_HELP = "Turn this off for a server that refuses system messages. The instructions then open each question."


def show(visitor: Visitor) -> None:
    form, side = st.columns([3, 2], gap="large")
    with side:
        in_use = _in_use(visitor)
    with form:
        server_forms.pulls()
        kind = _kind(in_use)
        saved = _saved_model(kind, in_use, visitor)
        if kind == "builtin":
            name, address = builtin_form.choose(), ""
        elif kind == "ollama":
            name, address = server_forms.ollama(saved)
        else:
            name, address = server_forms.api(saved)
        if name:
            _test_and_use(_with_settings(f"{kind}:{name}", address, saved))


def _in_use(visitor: Visitor) -> Source:
    source = chosen_model.select(visitor, "In use on every page", resets=("kind",))
    if not source.can_ask:
        text.small("Recordings work with no set-up. Choose a model of your own here to ask new questions.")
    st.page_link(shell.PAIR, label="Ask about one pair", icon=":material/forum:")
    st.page_link(shell.STUDY, label="Run a study", icon=":material/scatter_plot:")
    return source


def _kind(in_use: Source) -> str:
    kind = link.get("kind")
    if kind not in _KINDS:
        kind = in_use.model.provider if in_use.can_ask and in_use.model.provider in _KINDS else "builtin"
    st.segmented_control(
        "Where the model runs", _KINDS, format_func=_KINDS.__getitem__, required=True, **link.bound("kind", kind)
    )
    return kind


def _saved_model(kind: str, in_use: Source, visitor: Visitor) -> Model:
    """What the form opens on: the model in use, or else the latest of this kind, or else a blank."""
    if in_use.can_ask and in_use.model.provider == kind:
        return in_use.model
    on_servers = [model for model in visitor.models if model.provider == kind and model.address]
    return on_servers[-1] if on_servers else Model(kind, "")


def _with_settings(spec: str, address: str, saved: Model) -> Model:
    """The fields hold the saved model's settings. Their keys name it, so they start afresh for another."""
    own_cap = None if saved.max_tokens == PROVIDERS[saved.provider].default_max_tokens else saved.max_tokens
    with st.expander("Optional settings"):
        temperature = st.number_input(
            "Temperature",
            0.0,
            2.0,
            None if saved.temperature is None else float(saved.temperature),
            0.1,
            help="Higher gives more varied answers.",
            key=f"temperature_{saved.id}",
        )
        cap = st.number_input(
            "Length cap, in tokens", 1, value=own_cap, help="Local models get 1,024 by default.", key=f"cap_{saved.id}"
        )
        if not address:
            return parse_model(spec, temperature=temperature, max_tokens=cap)
        levels: list[Thinking | None] = [None, *get_args(Thinking)]
        thinking = st.selectbox(
            "Thinking",
            levels,
            levels.index(saved.thinking),
            format_func=lambda level: level.capitalize() if level else "The model's default",
            placeholder="The model's default",
            help=_THINKING_HELP,
            key=f"thinking_{saved.id}",
        )
        system_role = st.toggle("Send a system message", saved.system_role, help=_SYSTEM_HELP, key=f"role_{saved.id}")
    return parse_model(spec, address, None, temperature, cap, thinking, system_role)


def _test_and_use(model: Model) -> None:
    provider = provider_for(model)
    if provider.download_size():
        live.download_button(provider)
        live.download_progress(model.spec)
        return
    with st.container(horizontal=True):
        use = st.button("Use this model", type="primary")
        test = st.button("Test it", help="Sends one question of each kind, just as a run would.")
    if use:
        _check_and_use(model)
    if test:
        _test(model)


def _check_and_use(model: Model) -> None:
    if model.address:
        with st.spinner("Checking the server"):
            trial = try_measure(model, QUICKEST_MEASURE)
        if trial.verdict == "fails":
            text.problem(f"Not saved. {trial.report}")
            st.button("Save it anyway", on_click=_use, args=(model,))
            return
    _use(model)
    st.rerun()


@text.explained()
def _use(model: Model) -> None:
    open_store().save_model(model)
    chosen_model.remember(model.id)
    link.put({"model": model.id})


def _test(model: Model) -> None:
    shown: list[Trial] = []
    for measure in MEASURES.values():
        with st.spinner("Asking"):
            trial = try_measure(model, measure)
        if trial not in shown:  # a fault of the server's is said once
            _VERDICTS[trial.verdict](f"{measure.title}: {trial.report}")
        shown.append(trial)
