"""Choosing a built-in model in Setup, and removing a downloaded one."""

from functools import partial

import streamlit as st

from core.errors import IntergroupError
from core.models.builtin import memory
from core.models.builtin.provider import Builtin
from core.models.builtin.weights import SIZES, Size
from core.words import file_size

from ... import confirm, text

_OWN_FILE = "file"


def choose() -> str:
    """The model's name, or "" while there is none."""
    st.text(f"Runs on this computer, with no key. {Builtin.caveat}")
    titles = {name: size.title for name, size in SIZES.items()} | {_OWN_FILE: "A GGUF file of your own"}
    captions = [*map(_caption, SIZES.values()), "Any chat model that llama.cpp can run"]
    suggested = list(SIZES).index(memory.largest_that_fits().name)
    name = st.radio("Size", titles, suggested, format_func=titles.__getitem__, captions=captions, key="builtin_size")
    if name == _OWN_FILE:
        return st.text_input("The file's path", placeholder="~/Downloads/model.gguf").strip().strip('"')
    size = SIZES[name]
    if size.bytes_on_disk and st.button("Remove it from this computer", icon=":material/delete:", type="tertiary"):
        consequence = f"{size.title}, which frees {file_size(size.bytes_on_disk)}. Its answers stay."
        confirm.deletion(consequence, partial(_remove, size))
    elif not memory.fits(size):
        text.warning("This model may not fit this computer's free memory or disk.")
    return name


def _caption(size: Size) -> str:
    needed = file_size(memory.memory_needed(size.converted_bytes, size.cache_bytes_a_token))
    state = "Downloaded" if size.file else f"A download of {file_size(size.download_bytes)}"
    return f"{state}; needs {needed} of memory"


def _remove(size: Size) -> None:
    from core.models.builtin.engine import ENGINE

    if not ENGINE.unload():
        raise IntergroupError("A built-in model is answering right now. Stop that run first.")
    size.remove()
