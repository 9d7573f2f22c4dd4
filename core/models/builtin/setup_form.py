"""Choosing a built-in model in Setup, and removing a downloaded one."""

from functools import partial

from ...errors import IntergroupError
from ...words import file_size
from ..form import Choice, Field, Form, Removal
from . import memory
from .engine import ENGINE
from .weights import SIZES, Size

_OWN_FILE = Choice("", "A GGUF file of your own", "Any chat model that llama.cpp can run")


def form(caveat: str) -> Form:
    return Form(
        note=f"Runs on this computer, with no key. {caveat}",
        choices=(*map(_choice, SIZES.values()), _OWN_FILE),
        name_field=Field("The file's path", "~/Downloads/model.gguf"),
        opens_on=memory.largest_that_fits().name,
    )


def _choice(size: Size) -> Choice:
    needed = file_size(memory.memory_needed(size.converted_bytes, size.cache_bytes_a_token))
    state = "Downloaded" if size.file else f"A download of {file_size(size.download_bytes)}"
    warning = "" if memory.fits(size) else "This model may not fit this computer's free memory or disk."
    removal = None
    if on_disk := size.bytes_on_disk:
        consequence = f"{size.title}, which frees {file_size(on_disk)}. Its answers stay."
        removal = Removal(consequence, partial(_remove, size))
    return Choice(size.name, size.title, f"{state}; needs {needed} of memory", warning, removal)


def _remove(size: Size) -> None:
    if not ENGINE.unload():
        raise IntergroupError("A built-in model is answering right now. Stop that run first.")
    size.remove()
