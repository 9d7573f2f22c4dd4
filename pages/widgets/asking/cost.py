"""The host's prices and limits for a paid model."""

from functools import partial

import streamlit as st

from core.engine.money import Spending, change_limit, format_money, limit_for
from core.models.model import Model, Usage

from .. import text
from ..wiring import wired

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
    # Opening it reads the limit again, since another tab may have changed it.
    with st.popover("Cost", icon=":material/payments:", type="tertiary", key=f"cost_{place}", on_change="rerun"):
        text.small("Optional. Give both prices, from your provider's site. A token is about three quarters of a word.")
        for name, label in _LABELS.items():
            wiring = wired(f"cost_{name}_{place}", getattr(limit, name), partial(_change, model, name), model.id)
            st.session_state[wiring["key"]] = getattr(limit, name)  # as its default, it could not be emptied
            st.number_input(label, 0 if name == "tokens" else 0.0, value=None, **wiring)
        text.small("A limit holds for all this model's runs in the app, until you change it.")
        if limit.used.total:
            st.button("Count from zero again", f"cost_reset_{place}", on_click=_change, args=(model, "used", Usage()))


@text.explained()
def _change(model: Model, name: str, value: object) -> None:
    change_limit(model, **{name: value})
