"""The host's prices and limits for a paid model."""

import streamlit as st

from core.engine.money.cost import format_money
from core.engine.money.spending import Spending, change_limit, limit_for
from core.models.model import Model, Usage

from .. import text

_LABELS = {
    "price_in": "Price of a million tokens in",
    "price_out": "Price of a million tokens out",
    "money": "Stop after spending",
    "tokens": "Stop after this many tokens",
}


def describe_limit(limit: Spending) -> str:
    parts = []
    if limit.tokens is not None:
        parts.append(f"{limit.used.total:,} of {limit.tokens:,} tokens")
    if limit.money is not None and limit.prices:
        parts.append(f"{format_money(limit.prices.of(limit.used))} of {format_money(limit.money)}")
    return f"Your limit: {' and '.join(parts)} used." if parts else ""


def settings(model: Model, place: str) -> None:
    limit = limit_for(model)
    with st.popover("Cost", icon=":material/payments:", type="tertiary", key=f"cost_{place}"):
        text.small("Optional. Give both prices, from your provider's site. A token is about three quarters of a word.")
        for name, label in _LABELS.items():
            key = f"cost_{name}_{place}"
            st.session_state[key] = getattr(limit, name)
            least = 0 if name == "tokens" else 0.0
            st.number_input(label, least, value=None, key=key, on_change=_change, args=(model, name, key))
        text.small("A limit holds for all this model's runs in the app, until you change it.")
        if limit.used.total:
            st.button("Count from zero again", key=f"cost_reset_{place}", on_click=_reset, args=(model,))


@text.explained()
def _reset(model: Model) -> None:
    change_limit(model, used=Usage())


@text.explained()
def _change(model: Model, name: str, key: str) -> None:
    change_limit(model, **{name: st.session_state[key]})
