"""What models are called on pages and in exports."""

from pathlib import PurePath
from textwrap import shorten
from urllib.parse import urlsplit

from .model import LOCAL_MAX_TOKENS, Model

RECORDED = "recorded"
BUILTIN_TITLES = {"135m": "SmolLM2-135M", "360m": "SmolLM2-360M", "1.7b": "SmolLM2-1.7B", "3b": "SmolLM3-3B"}


def model_title(model: Model) -> str:
    if model.provider != "builtin":
        return model.name
    return BUILTIN_TITLES.get(model.name, PurePath(model.name).stem)


def model_label(model: Model) -> str:
    """The title, and whatever sets the model apart from others of its name."""
    parts = [model_title(model)]
    if model.address:
        parts.append(urlsplit(model.address).netloc)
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
