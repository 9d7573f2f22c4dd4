"""What models are called on pages and in exports."""

import re
from textwrap import shorten
from urllib.parse import urlsplit

from .model import LOCAL_MAX_TOKENS, Model
from .providers import provider_type

RECORDED = "recorded"

_DATE = r"\d{4}-\d\d-\d\d|\d\d-\d{4}|\d\d-\d\d(?![\d.]*[bm])|\d{3,8}"
_QUANTISATION = r"i?q\d(-[01kslmx]+)*|b?fp?\d+|int\d|\dbit"
_INCIDENTAL = re.compile(rf"(?<=[-:@. ])({_DATE}|{_QUANTISATION})\b|:\d+$")
_FILLERS = {"latest", "preview", "instruct", "it", "chat", "meta", "free", "nitro", "cloud", "gguf", "mlx", "awq", "hf"}


def model_title(model: Model) -> str:
    return provider_type(model).title_of(model.name)


def model_label(model: Model) -> str:
    """Return the title, and whatever sets the model apart from others of its name."""
    parts = [model_title(model)]
    if host := urlsplit(model.address).netloc:
        parts.append(host)
    if model.temperature is not None:
        parts.append(f"temperature {model.temperature:g}")
    if model.max_tokens not in (None, LOCAL_MAX_TOKENS):
        parts.append(f"cap {model.max_tokens}")
    if model.thinking:
        parts.append(f"thinking {model.thinking}")
    if not model.system_role:
        parts.append("no system role")
    if model.system_prompt is not None:
        parts.append(f'"{shorten(model.system_prompt, 40, placeholder="…")}"')
    return ", ".join(parts)


def same_model(asked: str, served: str) -> bool:
    """Say whether a reply names the model that was asked for, perhaps with its maker, date, tag or file type."""
    if not served:
        return True
    asked_words, served_words = _telling_words(asked), _telling_words(served)
    if "".join(asked_words) == "".join(served_words):
        return True
    if _sizes(asked_words) and _sizes(served_words):
        return False
    # A name with no size stands for whichever size the server has.
    return _without_sizes(asked_words) == _without_sizes(served_words)


def _telling_words(name: str) -> list[str]:
    """Return what is left of a name without the parts that differ between spellings of one model."""
    last_part = re.split(r"[/\\]", name.lower())[-1]
    words = re.findall(r"\d+x\d+b|\d+(?:\.\d+)?[bm]\b|\d+|[a-z]+", _INCIDENTAL.sub(" ", last_part.replace("_", "-")))
    return [word for word in words if word not in _FILLERS]


def _sizes(words: list[str]) -> list[str]:
    return [word for word in words if re.fullmatch(r"[\d.x]+[bm]", word) and word[0].isdigit()]


def _without_sizes(words: list[str]) -> list[str]:
    return [word for word in words if word not in _sizes(words)]
