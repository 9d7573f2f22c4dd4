"""Drawing the form that a provider describes. It opens on `saved`, and knows no provider by name."""

import streamlit as st

from core.models import keys
from core.models.form import Form
from core.models.model import Model
from core.models.providers import PROVIDERS, provider_for

from ... import confirm, text

_KEY_HELP = (
    "Kept in memory until Intergroup stops, and sent to this address only. Leave it empty to use OPENAI_API_KEY "
    "(OpenAI) or INTERGROUP_API_KEY (other APIs), from the environment or Streamlit's secrets."
)


def show(form: Form, saved: Model, address: str) -> str:
    """Returns the name of the model that is chosen, if any."""
    with st.container():  # always there, so that a new address doesn't shift the name that is being typed below
        if form.problem:
            text.problem(form.problem)
        if form.takes_key:
            _key_field(address)
        text.small(form.note)
    if form.problem:
        st.button("Look again")
        return ""
    return _chosen_name(form, saved) or _typed_name(form, saved, address)


def typed_address(saved: Model) -> str:
    provider = PROVIDERS[saved.provider]
    if not (field := provider.address_field):
        return ""
    typed = st.text_input(
        field.label,
        saved.address,
        placeholder=field.placeholder,
        help=field.hint,
        key=f"address_{saved.id}",
        persist_state="session",
    )
    return provider.resolve_address(typed.strip())


def _chosen_name(form: Form, saved: Model) -> str:
    if not form.choices:
        return ""
    choices = {choice.name: choice for choice in form.choices}
    opens_on = saved.name or form.opens_on
    name = st.radio(
        "Which model",
        choices,
        list(choices).index(opens_on) if opens_on in choices else len(choices) - 1,
        format_func=lambda name: choices[name].title,
        captions=[choice.caption for choice in form.choices],
        key=f"choice_{saved.id}",
    )
    chosen = choices[name]
    if chosen.removal and st.button("Remove it from this computer", icon=":material/delete:", type="tertiary"):
        confirm.deletion(chosen.removal.consequence, chosen.removal.remove)
    elif chosen.warning:
        text.warning(chosen.warning)
    return name


def _typed_name(form: Form, saved: Model, address: str) -> str:
    """A text box, since a drop-down list drops what was typed in it unless Enter is pressed."""
    key, field = f"name_{saved.id}", form.name_field
    opens_on = saved.name or form.opens_on
    st.session_state.setdefault(key, "" if opens_on in [choice.name for choice in form.choices] else opens_on)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    typed = row.text_input(
        field.label, placeholder=field.placeholder, help=field.hint, key=key, persist_state="session"
    )

    listed = st.session_state.setdefault("listed_models", {})
    place_of_list = row.empty()
    if form.lists_on_request and row.button("List the server's models"):
        with text.explained():
            listed[address] = provider_for(Model(saved.provider, "", address)).list_models()
            text.small(f"The server offers {len(listed[address])}.")
    if names := form.names or (form.lists_on_request and listed.get(address)):
        place_of_list.selectbox("Or pick one", names, None, key=f"pick_{key}", on_change=_copy_the_pick, args=(key,))
    return (typed or "").strip().strip('"')  # Windows copies a path in quotes


def _copy_the_pick(key: str) -> None:
    st.session_state[key], st.session_state[f"pick_{key}"] = st.session_state[f"pick_{key}"], None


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
