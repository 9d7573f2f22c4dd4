"""Room for a class's connections. macOS starts a program with 256 open files, and each browser takes four or more."""

import asyncio
import selectors
import sys
from contextlib import suppress

_WANTED = 10_240  # the most that macOS grants
_TIGHT = 1_024


def make_room() -> None:
    if sys.platform == "win32":
        return
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED if most == resource.RLIM_INFINITY else min(_WANTED, most)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
    if wanted < _TIGHT:
        asyncio.new_event_loop = _new_event_loop


def _new_event_loop() -> asyncio.AbstractEventLoop:
    """From within its own loop, Streamlit makes another for each browser: three files, which no page of ours uses."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.SelectorEventLoop()
    return _IdleLoop(selectors.SelectSelector())


class _IdleLoop(asyncio.SelectorEventLoop):
    """Without the pipe through which other threads would wake it."""

    _csock = None

    def _make_self_pipe(self) -> None:
        pass

    def _close_self_pipe(self) -> None:
        pass
