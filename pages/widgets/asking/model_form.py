"""Connecting a model. The form draws what a provider describes, and opens on the model in use."""

from collections.abc import Callable
from typing import Any, NoReturn, get_args

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine import downloads
from core.engine.sources import Source
from core.engine.trial import Trial, try_measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.models import keys
from core.models.model import Model, Thinking
from core.models.provider import Form, Pulling
from core.models.providers import PROVIDERS, parse_model, provider_for
from core.store.answers import open_store
from core.words import count

from .. import confirm, link, live, text
from . import chosen_model

OnSaved = Callable[[], None] | None

_VERDICTS: dict[str, Callable[[str], None]] = {"works": text.good_news, "doubtful": text.warning, "fails": text.problem}
_KEY_HELP = "Leave it empty if the server needs no key, or if you set OPENAI_API_KEY for it before you started."
_THINKING_HELP = "Some models think before they answer, which takes longer and costs more."
_SYSTEM_HELP = "Turn this off for a server that refuses system messages. The instructions then open each question."
_CAP_HELP = "A token is about three quarters of a word. Models on this computer stop at 1,024 unless you say otherwise."
_NO_ODDS = (
    "The model is saved, but its server gives no probabilities. So One word shows only which word the model chose, "
    "and not how sure it was."
)


def open_if_chosen(choice: chosen_model.ModelChoice) -> None:
    """A page's list of models can open the form, which spares a trip to Setup."""
    if choice.is_connecting:
        _dialog(choice.visitor)


def _close() -> None:
    link.put({chosen_model.CONNECT: None, "kind": None})


@st.dialog("Connect a model", width=720, on_dismiss=_close)
def _dialog(visitor: Visitor) -> None:
    show(visitor, _close)


def show(visitor: Visitor, on_saved: OnSaved = None) -> None:
    """A dialog gives `on_saved`, which is called just before the page is drawn afresh."""
    with text.explained():
        _form(visitor, on_saved)
    _downloads_under_way()


def _form(visitor: Visitor, on_saved: OnSaved) -> None:
    in_use = chosen_model.from_link(visitor).source
    saved = _saved_model(_kind(in_use), in_use, visitor)
    address = _typed_address(saved)
    form = PROVIDERS[saved.provider].setup_form(address)
    name = _key_and_name(form, saved, address, may_remove=not on_saved)  # a dialog can't open another to confirm
    if form.problem:
        return
    spec = f"{saved.provider}:{name}"
    if name and form.pulling and name not in form.pulling.installed:
        _offer_to_pull(parse_model(spec, address), form.pulling)
    else:
        settings = _settings(saved, address)
        _test_and_use(parse_model(spec, address, **settings) if name else None, on_saved)


def _downloads_under_way() -> None:
    """Show every model's download, whichever model the form is on."""
    for spec in downloads.running():
        provider, _, name = spec.partition(":")
        if provider in PROVIDERS:
            text.small(f"Downloading {PROVIDERS[provider].title_of(name)}. You can leave this page meanwhile.")
            live.download_progress(spec)


def _kind(in_use: Source) -> str:
    labels = {name: provider.label for name, provider in PROVIDERS.items()}
    kind = link.get("kind")
    if kind not in labels:
        kind = in_use.model.provider if in_use.can_ask else next(iter(labels))
    link.switch("Where the model runs", "kind", labels, kind)
    return kind


def _saved_model(kind: str, in_use: Source, visitor: Visitor) -> Model:
    """Return what the form opens on: the model in use, or else the latest of this kind, or else a blank."""
    if in_use.can_ask and in_use.model.provider == kind:
        return in_use.model
    on_servers = [model for model in visitor.models if model.provider == kind and model.address]
    return on_servers[-1] if on_servers else Model(kind, "")


def _key_and_name(form: Form, saved: Model, address: str, may_remove: bool) -> str:
    with st.container():  # always there, so that a new address doesn't shift the name that is being typed below
        if form.problem:
            text.problem(form.problem)
        if form.takes_key:
            _key_field(address)
        text.small(form.note)
    if form.problem:
        st.button("Look again")
        return ""
    return _chosen_name(form, saved, may_remove) or _typed_name(form, saved, address)


def _typed_address(saved: Model) -> str:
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


def _chosen_name(form: Form, saved: Model, may_remove: bool) -> str:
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
    if (
        may_remove
        and chosen.removal
        and st.button("Remove it from this computer", icon=":material/delete:", type="tertiary")
    ):
        confirm.deletion(chosen.removal.consequence, chosen.removal.remove)
    elif chosen.warning:
        text.warning(chosen.warning)
    return name


def _typed_name(form: Form, saved: Model, address: str) -> str:
    """This is a text box, since a drop-down list drops what was typed in it unless Enter is pressed."""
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
            text.small(f"The server offers {count(len(listed[address]), 'model')}.")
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
        text.small(f"Your key for {address} is kept until Intergroup stops.")
        st.button("Forget the key", on_click=_forget_key, args=(address,))


def _forget_key(address: str) -> None:
    keys.forget(address)
    st.session_state[f"key_{address}"] = ""


def _settings(saved: Model, address: str) -> dict[str, Any]:
    """The fields hold the saved model's settings. Their keys name it, so they start afresh for another."""
    own_cap = None if saved.max_tokens == PROVIDERS[saved.provider].default_max_tokens else saved.max_tokens
    with st.expander("Options"):
        temperature = st.number_input(
            "Temperature",
            0.0,
            2.0,
            None if saved.temperature is None else float(saved.temperature),
            0.1,
            help="The higher it is, the more the answers vary.",
            key=f"temperature_{saved.id}",
        )
        cap = st.number_input("Length cap, in tokens", 1, value=own_cap, help=_CAP_HELP, key=f"cap_{saved.id}")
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
    text.small(f"{model.name} is not installed yet.")
    text.table(("Good choices", "Size"), pulling.suggested.items())
    download = downloads.find(model.spec)
    if download and download.running:
        return
    if download and download.problem:
        text.problem(download.problem)
    if st.button("Pull this model", type="primary", icon=":material/download:"):
        downloads.start(model.spec, provider_for(model).download)


def _test_and_use(model: Model | None, on_saved: OnSaved) -> None:
    """The buttons stand there before there is a name, since one that is still being typed arrives with the click."""
    needs_download = bool(model and provider_for(model).download_size())
    if model and needs_download and not on_saved:  # the page behind a dialog offers the download itself
        live.download_button(provider_for(model))
        if (download := downloads.find(model.spec)) and download.problem:
            text.problem(download.problem)
        return
    with st.container(horizontal=True):
        use = st.button("Use this model", key="use_model", type="primary")
        hint = "This sends one real question of each kind."
        test = st.button("Test it", key="test_model", help=hint, disabled=needs_download)
    if not model:
        if use or test:
            text.problem("Name a model first.")
        return
    if test:
        st.session_state.pop("checked_model", None)
        _test(model)
    if use:
        _check_and_use(model, on_saved)
    checked, trial = st.session_state.get("checked_model", (None, None))
    if checked == model:
        _ask_how_to_go_on(model, trial, on_saved)


def _check_and_use(model: Model, on_saved: OnSaved) -> None:
    if not model.address:
        _finish(model, on_saved)
    with st.spinner("Checking the server"):
        trial = try_measure(model, QUICKEST_MEASURE)
    if trial.verdict != "fails" and trial.gives_odds:
        _finish(model, on_saved)
    if trial.verdict != "fails":
        _use(model)
    st.session_state["checked_model"] = (model, trial)


def _ask_how_to_go_on(model: Model, trial: Trial, on_saved: OnSaved) -> None:
    if trial.verdict == "fails":
        text.problem(f"The model was not saved. {trial.report}")
        if st.button("Save it anyway"):
            _finish(model, on_saved)
        return
    text.warning(_NO_ODDS)
    with st.container(horizontal=True):
        for measure in MEASURES.values():
            if measure.gives_figures and st.button(f'Ask it for "{measure.title}" instead', type="primary"):
                link.put({"measure": measure.name})
                _finish(model, on_saved)
        if st.button("Go on as it is"):
            _finish(model, on_saved)


def _use(model: Model) -> None:
    open_store().save_model(model)
    chosen_model.remember(model.id)
    link.put({"model": model.id})


def _finish(model: Model, on_saved: OnSaved) -> NoReturn:
    _use(model)
    st.session_state.pop("checked_model", None)
    if on_saved:
        on_saved()
    st.rerun()


def _test(model: Model) -> None:
    shown: list[Trial] = []
    for measure in MEASURES.values():
        with st.spinner("Asking"):
            trial = try_measure(model, measure)
        if trial not in shown:  # a fault of the server's is said once
            _VERDICTS[trial.verdict](f"{measure.title}: {trial.report}")
        shown.append(trial)
