"""Setting up a model of the user's own. The form opens on the one in use, so its key is asked for beside it."""

from collections.abc import Callable
from typing import Any, get_args

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine import downloads
from core.engine.sources import Source
from core.engine.trial import Trial, try_measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.models.form import Pulling
from core.models.model import Model, Thinking
from core.models.providers import PROVIDERS, parse_model, provider_for
from core.store.answers import open_store

from ... import link, live, shell, text
from ...asking import chosen_model
from . import provider_form

_VERDICTS: dict[str, Callable[[str], None]] = {"works": text.good_news, "doubtful": text.warning, "fails": text.problem}
_THINKING_HELP = "Some models reason before they answer, which takes time and counts against the length cap."
_SYSTEM_HELP = "Turn this off for a server that refuses system messages. The instructions then open each question."


def show(visitor: Visitor) -> None:
    form, side = st.columns([3, 2], gap="large")
    with side:
        in_use = _in_use(visitor)
    with form:
        with text.explained():
            _form(in_use, visitor)
        _downloads_under_way()


def _form(in_use: Source, visitor: Visitor) -> None:
    saved = _saved_model(_kind(in_use), in_use, visitor)
    address = provider_form.typed_address(saved)
    form = PROVIDERS[saved.provider].setup_form(address)
    name = provider_form.show(form, saved, address)
    if form.problem:
        return
    spec = f"{saved.provider}:{name}"
    if name and form.pulling and name not in form.pulling.installed:
        _offer_to_pull(parse_model(spec, address), form.pulling)
    else:
        settings = _settings(saved, address)
        _test_and_use(parse_model(spec, address, **settings) if name else None)


def _downloads_under_way() -> None:
    """Every model's, whatever the form shows."""
    for spec in downloads.running():
        provider, _, name = spec.partition(":")
        if provider in PROVIDERS:
            text.small(f"Downloading {PROVIDERS[provider].title_of(name)}. You can leave this page meanwhile.")
            live.download_progress(spec)


def _in_use(visitor: Visitor) -> Source:
    choice = chosen_model.from_link(visitor)
    choice.select("In use on every page", {"kind": None}, may_connect=False)
    source = choice.source
    if not source.can_ask:
        text.small("Its recorded answers need no set-up. New questions need a model that is set up here.")
    st.page_link(shell.PAIR, label="Ask about one pair", icon=":material/forum:")
    st.page_link(shell.STUDY, label="Run a study", icon=":material/scatter_plot:")
    return source


def _kind(in_use: Source) -> str:
    labels = {name: provider.label for name, provider in PROVIDERS.items()}
    kind = link.get("kind")
    if kind not in labels:
        kind = in_use.model.provider if in_use.can_ask else next(iter(labels))
    link.switch("Where the model runs", "kind", labels, kind)
    return kind


def _saved_model(kind: str, in_use: Source, visitor: Visitor) -> Model:
    """What the form opens on: the model in use, or else the latest of this kind, or else a blank."""
    if in_use.can_ask and in_use.model.provider == kind:
        return in_use.model
    on_servers = [model for model in visitor.models if model.provider == kind and model.address]
    return on_servers[-1] if on_servers else Model(kind, "")


def _settings(saved: Model, address: str) -> dict[str, Any]:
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
            return {"temperature": temperature, "max_tokens": cap}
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
    return {"temperature": temperature, "max_tokens": cap, "thinking": thinking, "system_role": system_role}


def _offer_to_pull(model: Model, pulling: Pulling) -> None:
    text.table(("Not installed yet. Good choices:", "Size"), pulling.suggested.items())
    download = downloads.find(model.spec)
    if download and download.running:
        return
    if download and download.problem:
        text.problem(download.problem)
    if st.button("Pull this model", type="primary", icon=":material/download:"):
        downloads.start(model.spec, provider_for(model).download)
        st.rerun()


def _test_and_use(model: Model | None) -> None:
    """The buttons stand there before there is a name, since one that is still being typed arrives with the click."""
    if model and provider_for(model).download_size():
        live.download_button(provider_for(model))
        if (download := downloads.find(model.spec)) and download.problem:
            text.problem(download.problem)
        return
    with st.container(horizontal=True):
        use = st.button("Use this model", key="use_model", type="primary")
        test = st.button("Test it", key="test_model", help="Sends one question of each kind, just as a run would.")
    if not model:
        if use or test:
            text.problem("Name a model first.")
    elif use:
        _check_and_use(model)
    elif test:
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
