"""API keys: held in memory only, sent only to the address they are for, and struck from every message."""

import os
import re
from functools import cache

from ..errors import IntergroupError

CUSTOM_VARIABLE = "INTERGROUP_API_KEY"
_VARIABLES = (CUSTOM_VARIABLE, "OPENAI_API_KEY", "OLLAMA_API_KEY")
_HIDDEN = "[key hidden]"
_SHORTEST_KEY = 9  # shorter ones are placeholders such as "ollama", which an answer may well contain

_typed: dict[str, str] = {}
_ever_typed: set[str] = set()  # a forgotten key may still be in use by a running job


def remember(address: str, key: str) -> None:
    _typed[address] = _checked(key)
    _ever_typed.add(_typed[address])


def forget(address: str) -> None:
    _typed.pop(address, None)


def is_typed(address: str) -> bool:
    return address in _typed


def use_custom(address: str) -> None:
    """An address given with --base-url gets our own variable, whichever provider's address it is."""
    if key := os.environ.get(CUSTOM_VARIABLE):
        remember(address, key)


def key_for(address: str, variable: str) -> str:
    """A typed key comes first. The caller names the variable that is meant for this address, if any is."""
    return _typed.get(address) or _checked(os.environ.get(variable, ""))


def redact(message: str) -> str:
    """Hide known keys in a server's words, and anything shaped like one, since servers echo keys half masked."""
    return re.sub(r"\bsk-[\w*.-]{4,}", _HIDDEN, without_keys(message, shortest=4))


def known(shortest: int = _SHORTEST_KEY) -> list[str]:
    """Return every key that has been typed or set, longest first."""
    every = _ever_typed | {os.environ.get(variable, "").strip() for variable in _VARIABLES}
    return sorted((key for key in every if len(key) >= shortest), key=len, reverse=True)


def without_keys(text: str, shortest: int = _SHORTEST_KEY) -> str:
    for key in known(shortest):
        text = _in_any_spelling(key).sub(_HIDDEN, text)
    return text


@cache
def _in_any_spelling(key: str) -> re.Pattern[str]:
    """A server may echo a key with any of its characters escaped, as in a URL, JSON or HTML."""
    characters = []
    for character in key:
        code = ord(character)
        characters.append(rf"(?:\\?{re.escape(character)}|(?i:%(?:25)*{code:x}|\\u{code:04x}|&#x{code:x};|&#{code};))")
    return re.compile("".join(characters))


def _checked(key: str) -> str:
    key = key.strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise IntergroupError("The API key holds a space or an invisible character. Copy it again from its source.")
    return key
