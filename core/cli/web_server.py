"""One app behind two servers: the host's, on this computer only, and the guests', while a class is open."""

import asyncio
import logging
import re
import socket
import sys
import threading
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from ..classroom.hosting import GUEST_HEADER
from ..errors import IntergroupError
from .main import say

OWN_NAMES = ("localhost", "127.0.0.1")
_WANTED_FILES = 10_240  # the most that macOS grants
_TOO_FEW_FILES = 1_024
_LARGEST_MESSAGE_BYTES = 200 * 2**20  # as in Streamlit's own server
_PING_SECONDS = 30
_CLOSING_SECONDS = 3


class WebServer:
    """It serves an app on a loop that another thread runs. Streamlit needs all of its connections on one loop."""

    def __init__(self, app: ASGIApp, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        # They would print each visitor's address, code and key. A level won't do, since Streamlit resets it.
        for name in ("uvicorn.access", "uvicorn.error"):
            logging.getLogger(name).addFilter(lambda record: record.levelno >= logging.ERROR)
        self._config = uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="off",  # Streamlit starts itself at the first request, on either server
            log_config=None,
            ws_max_size=_LARGEST_MESSAGE_BYTES,
            ws_ping_interval=_PING_SECONDS,
            ws_ping_timeout=_PING_SECONDS,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        self._running: tuple[uvicorn.Server, Future[None]] | None = None

    def start(self, listener: socket.socket) -> None:
        server = uvicorn.Server(self._config)
        self._running = server, asyncio.run_coroutine_threadsafe(server.serve([listener]), self._loop)

    def stop(self) -> None:
        """Return once everyone is cut off, and the port is free."""
        if self._running:
            server, serving = self._running
            server.should_exit = True
            serving.result()


def running_loop() -> asyncio.AbstractEventLoop:
    """It has a thread of its own, where uvicorn leaves Ctrl-C to us."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="intergroup-web", daemon=True).start()
    return loop


class NameCheck:
    """It lets in only the app's own pages, so that a web page elsewhere can't reach it (as by DNS rebinding).

    Guests may come by any name, since the join code keeps strangers out.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], for_guests: bool) -> None:
        self._app = app
        self._names = names
        self._for_guests = for_guests
        self._explained: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            headers = MutableHeaders(scope=scope)
            stranger = self._stranger(headers.get("host", ""), headers.get("origin"))
            if stranger is not None:
                self._explain(_name_in(stranger))
                await send({"type": "websocket.close"})
                return
            # Streamlit's own check has one list of names for both servers, so it is shown a name that passes.
            headers["host"], headers["origin"] = "localhost", "http://localhost"
            if self._for_guests:
                headers[GUEST_HEADER] = "yes"
        await self._app(scope, receive, send)

    def _stranger(self, host: str, origin: str | None) -> str | None:
        if not self._for_guests and not self._is_allowed(host):
            return host
        if origin is None or origin.partition("://")[2] == host or self._is_allowed(origin):
            return None  # some proxies rewrite Host, but not Origin
        return origin

    def _is_allowed(self, address: str) -> bool:
        return any(fnmatchcase(_name_in(address), name) for name in self._names)

    def _explain(self, name: str) -> None:
        """A refused page only stays blank, so the terminal names the fix."""
        if name and name not in self._explained:
            self._explained.add(name)
            say(
                f"Refused a page that was opened at {name}. If that is your own proxy, as in a notebook, start "
                f"again with --allow-host {name}\nWithout --classroom, whoever can open that address can use "
                "your models and keys."
            )


def checked_name(text: str) -> str:
    if name := _name_in(text):
        return name
    raise IntergroupError(f'"{text}" is not a host name. Give --allow-host one such as hub.example.org.')


def _name_in(address: str) -> str:
    """Return the host of a name or a link, or "" if it has none that is safe to paste in a terminal."""
    with suppress(ValueError):
        name = urlsplit(address if "//" in address else f"//{address}").hostname or ""
        if re.fullmatch(r"(\*\.)?[a-z0-9][a-z0-9._-]*", name):
            return name
    return ""


def make_room_for_connections() -> None:
    """macOS starts a program with 256 open files. Each browser takes one, and Streamlit three more for its loop."""
    if sys.platform == "win32":
        return
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_FILES if most == resource.RLIM_INFINITY else min(_WANTED_FILES, most)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
    if wanted < _TOO_FEW_FILES:
        asyncio.new_event_loop = _IdleLoop


class _IdleLoop(asyncio.BaseEventLoop):
    """It stands in for a browser's loop, which no page of ours uses, and opens no file."""

    def run_until_complete(self, future: Any) -> Any:
        future.close()  # Streamlit only tidies the loop up, and there is nothing in it
