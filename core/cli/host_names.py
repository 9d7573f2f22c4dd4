"""The names under which the app answers. Refusing others keeps strange web pages from reaching it (DNS rebinding)."""

import logging
import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from ..errors import IntergroupError
from .terminal import say

OWN_NAMES = ("localhost", "127.0.0.1")
_STREAMLIT_LOGGER = "streamlit.web.server.starlette.starlette_websocket"
_REFUSAL = "Rejecting WebSocket connection"


def checked_name(text: str) -> str:
    if name := _name_in(text):
        return name
    raise IntergroupError(f'"{text}" is not a host name. Give --allow-host one such as hub.example.org.')


def explain_refusals(allowed: Collection[str]) -> None:
    """A refused page only stays blank, and Streamlit's own warning names no fix."""
    explained = set(allowed)

    def in_our_words(record: logging.LogRecord) -> bool:
        if not str(record.msg).startswith(_REFUSAL):
            return True
        for header in record.args or ():  # Origin and Host
            name = _name_in(str(header or ""))
            if name and name not in explained:
                explained.add(name)
                say(
                    f"Refused a page that was opened at {name}. If that is your own proxy, as in a notebook, start "
                    f"again with --allow-host {name}\nWithout --classroom, whoever can open that address can use "
                    "your models and keys."
                )
        return False

    logging.getLogger(_STREAMLIT_LOGGER).addFilter(in_our_words)


def _name_in(address: str) -> str:
    """The host of a name, a name and port, or a whole link; "" if it has none that is safe to paste in a terminal."""
    with suppress(ValueError):
        name = urlsplit(address if "//" in address else f"//{address}").hostname or ""
        if re.fullmatch(r"(\*\.)?[a-z0-9][a-z0-9._-]*", name):
            return name
    return ""
