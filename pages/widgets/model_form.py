"""Setting up a live model."""

import streamlit as st

from core.engine import downloads
from core.errors import IntergroupError
from core.models import keys
from core.models.model import Model
from core.models.ollama_server import SUGGESTED, Ollama
from core.models.openai_api import OFFICIAL, OpenAICompatible
from core.models.providers import parse_model, provider_for
from core.store.answers import open_store
from core.visitor import Visitor

from . import builtin_form, link, live, shell, text

_KINDS = {"builtin": "Built in", "ollama": "Ollama", "openai": "OpenAI-compatible API"}
_KEY_HELP = (
    "Kept in memory until Intergroup stops, and sent to this address only. Leave it empty to use OPENAI_API_KEY "
    "(OpenAI) or INTERGROUP_API_KEY (other addresses), from the environment or Streamlit's secrets."
)


def show(visitor: Visitor) -> None:
    form, side = st.columns([3, 2], gap="large")
    with side:
        _in_use(visitor)
    with form:
        kind = link.switch("Where the model runs", "kind", _KINDS)
        name, address = {"builtin": _built_in, "ollama": _ollama, "openai": _api}[kind]()
        with st.expander("Optional settings"):
            prompt = st.text_input("System prompt", placeholder="The study's own", help="It may use {from} and {to}.")
            temperature = st.number_input("Temperature", 0.0, 2.0, None, 0.1, help="Higher gives more varied answers.")
            cap = st.number_input("Length cap, in tokens", 1, value=None, help="Local models get 1,024 by default.")
        if name:
            _test_and_use(parse_model(f"{kind}:{name}", address, prompt or None, temperature, cap))


def _in_use(visitor: Visitor) -> None:
    if not (source := visitor.sources.get(link.get("model"))):
        text.good_news("Recordings work with no set-up. Choose a live model here to ask questions of your own.")
        return
    text.good_news(f"In use on every page: {source.label}")
    st.page_link(shell.PAIR, label="Ask about one pair", icon=":material/forum:")
    st.page_link(shell.STUDY, label="Run a study", icon=":material/scatter_plot:")


def _built_in() -> tuple[str, str]:
    return builtin_form.choose(), ""


def _ollama() -> tuple[str, str]:
    address = Ollama.resolve_address(st.text_input("Address", placeholder="This computer").strip())
    try:
        installed = Ollama(Model("ollama", "", address)).list_models()
    except IntergroupError as error:
        text.problem(str(error))
        st.button("Look again")
        return "", address
    text.small(
        f"Ollama is running at {address}. The paper's two GPT models are retired; its three open ones are listed."
    )
    # Bare tags, since a label that changed after a pull would come back as a typed name.
    name = st.selectbox("Model", list(dict.fromkeys([*installed, *SUGGESTED])), accept_new_options=True, key="tag")
    if not name or name in installed or f"{name}:latest" in installed:
        return name or "", address
    text.table(("Not installed yet. Good choices:", "Size"), SUGGESTED.items())
    model = parse_model(f"ollama:{name}", address)
    if not live.download_progress(model.spec) and st.button(
        "Pull this model", type="primary", icon=":material/download:"
    ):
        downloads.start(model.spec, provider_for(model).download)
        st.rerun()
    return "", address


def _api() -> tuple[str, str]:
    typed = st.text_input("Address", placeholder=OFFICIAL, help="OpenAI, OpenRouter, LM Studio, vLLM and others.")
    address = OpenAICompatible.resolve_address(typed.strip())
    # The field belongs to one address, so that a key never follows the user to another.
    held = "A key is in memory" if keys.is_typed(address) else ""
    if key := st.text_input(
        "API key", type="password", help=_KEY_HELP, key=f"key_{address}", placeholder=held, autocomplete="off"
    ):
        keys.remember(address, key)
    elif held and st.button("Forget the key"):
        keys.forget(address)
        st.rerun()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    field, offered = row.container(), st.session_state.setdefault("listed_models", {})
    if row.button("List the server's models"):
        with text.explained():
            offered[address] = OpenAICompatible(Model("openai", "", address)).list_models()
            text.small(f"The server offers {len(offered[address])}.")
    name = field.selectbox(
        "Model",
        offered.get(address, []),
        None,
        placeholder="Pick or type a name",
        accept_new_options=True,
        key="api_model",
    )
    text.small("The paper's two GPT models are retired, so no current OpenAI model repeats them exactly.")
    return name or "", address


def _test_and_use(model: Model) -> None:
    provider = provider_for(model)
    with st.container(horizontal=True):
        if needs_download := provider.download_size():
            live.download_button(provider)
        use = not needs_download and st.button("Use this model", type="primary")
        test = not needs_download and st.button("Test it", help="Sends one short question.")
    live.download_progress(model.spec)
    if use:
        open_store().save_model(model)
        link.put({"model": model.id})
        st.rerun()
    if test:
        with text.explained(), st.spinner("Asking"):
            text.good_news(f"It works. The model replied: {provider.test().text[:300] or '(nothing)'}")
