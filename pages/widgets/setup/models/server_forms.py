"""Choosing a model on a server: Ollama, or an API. Each form opens on `saved`, and returns a name and an address."""

import streamlit as st

from core.engine import downloads
from core.errors import IntergroupError
from core.models import keys
from core.models.model import Model
from core.models.providers import parse_model, provider_for
from core.models.servers import http
from core.models.servers.faults import RefusedError
from core.models.servers.ollama_server import SUGGESTED, Ollama
from core.models.servers.openai_api import OFFICIAL, OpenAICompatible

from ... import live, text

_PULL = "ollama:"  # starts the name of each pull among the downloads
_KEY_HELP = (
    "Kept in memory until Intergroup stops, and sent to this address only. Leave it empty to use OPENAI_API_KEY "
    "(OpenAI) or INTERGROUP_API_KEY (other APIs), from the environment or Streamlit's secrets."
)


def ollama(saved: Model) -> tuple[str, str]:
    address = Ollama.resolve_address(_address_field(saved, "This computer"))
    try:
        installed = Ollama(Model("ollama", "", address)).list_models()
    except IntergroupError as error:
        text.problem(str(error))
        if isinstance(error, RefusedError):
            _key_field(address)
        st.button("Look again")
        return "", address
    if keys.is_typed(address) or not http.is_this_computer(address):
        _key_field(address)
    text.small("Ollama is running. The paper's two GPT models are retired; its three open ones are listed.")
    # Bare tags, since a label that changed after a pull would come back as a typed name.
    name = _name_field(saved, [*installed, *SUGGESTED], index=0)
    if not name or name in installed or f"{name}:latest" in installed:
        return name, address
    text.table(("Not installed yet. Good choices:", "Size"), SUGGESTED.items())
    _pull_button(parse_model(f"ollama:{name}", address))
    return "", address


def api(saved: Model) -> tuple[str, str]:
    typed = _address_field(saved, OFFICIAL, "OpenAI, OpenRouter, LM Studio, vLLM and others.")
    address = OpenAICompatible.resolve_address(typed)
    _key_field(address)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    field = row.container()
    offered = st.session_state.setdefault("listed_models", {})
    if row.button("List the server's models"):
        with text.explained():
            offered[address] = OpenAICompatible(Model("openai", "", address)).list_models()
            text.small(f"The server offers {len(offered[address])}.")
    with field:
        name = _name_field(saved, offered.get(address, []), index=0 if saved.name else None)
    if address == OFFICIAL:
        text.small("The paper's two GPT models are retired, so no current OpenAI model repeats them exactly.")
    return name, address


def pulls() -> None:
    """Every pull under way, whatever the form shows."""
    for name in downloads.running():
        if name.startswith(_PULL):
            text.small(f"Pulling {name.removeprefix(_PULL)}. You can leave this page meanwhile.")
            live.download_progress(name)


def _pull_button(model: Model) -> None:
    download = downloads.find(model.spec)
    if download and download.running:
        return
    if download and download.problem:
        text.problem(download.problem)
    if st.button("Pull this model", type="primary", icon=":material/download:"):
        downloads.start(model.spec, provider_for(model).download)
        st.rerun()


def _address_field(saved: Model, placeholder: str, explanation: str | None = None) -> str:
    key = f"address_{saved.id}"
    typed = st.text_input(
        "Address", saved.address, placeholder=placeholder, help=explanation, key=key, persist_state="session"
    )
    return typed.strip()


def _name_field(saved: Model, offered: list[str], index: int | None) -> str:
    names = [name for name in dict.fromkeys([saved.name, *offered]) if name]
    name = st.selectbox(
        "Model",
        names,
        index,
        placeholder="Pick or type a name",
        accept_new_options=True,
        key=f"name_{saved.id}",
        persist_state="session",
    )
    return (name or "").strip()


def _key_field(address: str) -> None:
    """The field belongs to one address, so that a key never follows the user to another."""
    typed = st.text_input("API key", type="password", help=_KEY_HELP, key=f"key_{address}", autocomplete="off")
    if typed:
        keys.remember(address, typed)
    if not keys.is_typed(address):
        text.small(f"A key typed here goes only to {address}. It is never saved, so type it again after a restart.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.small(f"A key for {address} is in memory.")
        st.button("Forget the key", on_click=_forget_key, args=(address,))


def _forget_key(address: str) -> None:
    keys.forget(address)
    st.session_state[f"key_{address}"] = ""
