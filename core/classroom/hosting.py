"""Opening and closing the class. Its guests have a server of their own, which runs only while it is open."""

import ipaddress
import secrets
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol
from urllib.parse import urlsplit

from ..engine.queue import jobs
from ..errors import IntergroupError
from ..models import keys
from .room import Classroom, Rules, new_code

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
GUEST_HEADER = "intergroup-guest"  # marks each connection that came through the guests' server
DEFAULT_PORT = 8501
_PORTS_TO_TRY = 100


class GuestServer(Protocol):
    def start(self, listener: socket.socket) -> None: ...

    def stop(self) -> None: ...


# The launcher sets these two.
guest_server: GuestServer | None = None
app_port = DEFAULT_PORT

_room: Classroom | None = None
_lock = threading.RLock()


def current() -> Classroom | None:
    return _room


def open_class(rules: Rules) -> Classroom:
    """From now on, each visitor needs the join code or the host's key."""
    global _room
    for model in rules.models:
        if rules.concurrency and model.address:
            jobs.endpoint_of(model).set_concurrency(rules.concurrency)
        if rules.custom_address and model.address:
            keys.use_custom(model.address)
    _room = Classroom(rules)
    return _room


def open_to_guests(rules: Rules, port_is_fixed: bool = False) -> Classroom:
    """Open the class at the address in its rules, or at the next free port."""
    with _lock:
        if _room:
            raise IntergroupError("A class is already open. Reload the page to see it.")
        if not guest_server:
            raise IntergroupError("A class needs the app to be started with the intergroup command. Start it that way.")
        host, port = host_and_port(rules)
        listener = listen(EVERY_ADDRESS if rules.every_address else host, [port] if port_is_fixed else ports_from(port))
        room = open_class(replace(rules, address=f"http://{host}:{listener.getsockname()[1]}"))
        guest_server.start(listener)
        return room


def open_new_class(rules: Rules, host: str) -> None:
    """The new class allows what those rules allow, under a new code and key."""
    new = replace(rules, code=new_code(), keeps_code=False, host_key=secrets.token_urlsafe())
    open_to_guests(replace(new, address=f"http://{host}:{app_port}", every_address=False))


def close_class() -> None:
    """Guests are cut off first, so that nothing arrives after the end."""
    global _room
    with _lock:
        if _room and guest_server:
            guest_server.stop()
            _dismiss(_room)
            _room = None


def begin_next_class() -> None:
    """The next class has the same rules, with no members and nothing spent."""
    with _lock:
        if room := _room:
            _dismiss(room)
            open_class(replace(room.rules, code=room.rules.code if room.rules.keeps_code else new_code()))


def _dismiss(room: Classroom) -> None:
    room.records.change_entry(ended=True)
    for job in jobs.running():
        if job.owner in room.records.nicknames:
            job.stop()


def host_and_port(rules: Rules) -> tuple[str, int]:
    address = urlsplit(rules.address)
    return address.hostname or LOOPBACK, address.port or 80


def ports_from(first: int) -> range:
    return range(first, first + _PORTS_TO_TRY)


def listen(address: str, ports: Iterable[int]) -> socket.socket:
    """Take the first of the ports that is free."""
    tried = list(ports)
    for port in tried:
        with suppress(OSError, OverflowError):
            return socket.create_server((address, port), backlog=socket.SOMAXCONN)
    raise IntergroupError(
        f"Can't listen on {address}, port {tried[0]}. If the port is in use, choose another --port. If this computer "
        "has left that network, open a new class in Setup, or give --listen its new address."
    )


def network_addresses() -> list[str]:
    """Read the interfaces, so that nothing is sent anywhere. Home and school ranges come first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        if name in up:
            found += [ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: not address.startswith(("192.168.", "10.")))
