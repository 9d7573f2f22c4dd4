"""Passes connections from another address on to the app, which can't change the address it listens on."""

import asyncio
import socket
import threading
from contextlib import closing, suppress

from ...errors import IntergroupError

_PORTS_TO_TRY = 100
_CHUNK_BYTES = 65_536
_CLOSING_SECONDS = 10


class Forwarder:
    """Listens on the app's own port number if that is free on `address`, so that a restart gives the same link."""

    def __init__(self, address: str, app_address: str, app_port: int) -> None:
        self._listener = _listen(address, app_port)
        self.port: int = self._listener.getsockname()[1]
        self._app = (app_address, app_port)
        self._guests: dict[asyncio.Task[None], asyncio.StreamWriter] = {}  # by their relay
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="intergroup-forward", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Returns once every guest is cut off, and the app has let go of their connections."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._accept, sock=self._listener, backlog=socket.SOMAXCONN)
        await self._closing.wait()
        server.close()
        for guest in self._guests.values():
            guest.transport.abort()
        if self._guests:
            await asyncio.wait(self._guests.keys(), timeout=_CLOSING_SECONDS)

    def _accept(self, from_guest: asyncio.StreamReader, to_guest: asyncio.StreamWriter) -> None:
        if self._closing.is_set():
            to_guest.transport.abort()
            return
        relay = self._loop.create_task(self._relay(from_guest, to_guest))
        self._guests[relay] = to_guest
        relay.add_done_callback(self._guests.pop)

    async def _relay(self, from_guest: asyncio.StreamReader, to_guest: asyncio.StreamWriter) -> None:
        with closing(to_guest), suppress(OSError):
            from_app, to_app = await asyncio.open_connection(*self._app)
            with closing(to_app):
                await asyncio.gather(_copy(from_guest, to_app), _copy(from_app, to_guest))
                await from_app.read()  # until the app has closed its end


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await reader.read(_CHUNK_BYTES):
            writer.write(chunk)
            await writer.drain()
    with suppress(OSError):
        writer.write_eof()


def _listen(address: str, first_port: int) -> socket.socket:
    for port in range(first_port, first_port + _PORTS_TO_TRY):
        with suppress(OSError, OverflowError):
            return socket.create_server((address, port))
    raise IntergroupError(f"Can't listen on {address}. Check that this computer is still on that network.")
