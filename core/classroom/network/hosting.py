"""Opening and closing the class. Its rules travel in the environment, from the launcher or from Setup."""

import os
import threading
from dataclasses import replace
from functools import lru_cache

from ...engine.queue import jobs
from ...errors import IntergroupError
from ...models import keys
from ..room import Classroom
from ..rules import Rules, new_code
from .forwarder import Forwarder

VARIABLE = "INTERGROUP_CLASSROOM"

_lock = threading.RLock()  # thirty first visits at once must meet in one classroom
_forwarder: Forwarder | None = None


def current() -> Classroom | None:
    with _lock:
        return _classroom(os.environ.get(VARIABLE, ""))


def open_class(rules: Rules, address: str, app_address: str, app_port: int) -> None:
    """Let guests in at `address` while the app runs. Every visit waits on the lock until the join code is required."""
    global _forwarder
    with _lock:
        if current():
            raise IntergroupError("A class is already open. Reload the page to see it.")
        _forwarder = Forwarder(address, app_address, app_port)
        _follow(replace(rules, address=f"http://{address}:{_forwarder.port}"))


def can_close() -> bool:
    """Under --classroom the app itself listens on the network, so the join code must stay required."""
    return _forwarder is not None


def close_class() -> None:
    """Guests are cut off first: with no class, whoever is connected is the host."""
    global _forwarder
    with _lock:
        room, forwarder = current(), _forwarder
        if not room or not forwarder:
            return
        _forwarder = None
    forwarder.close()  # outside the lock, which guests' last visits may be waiting for
    with _lock:
        _dismiss(room)
        del os.environ[VARIABLE]
        _classroom.cache_clear()


def begin_next_class() -> None:
    """Under the same rules, with no members and nothing spent."""
    with _lock:
        if room := current():
            _dismiss(room)
            _follow(replace(room.rules, code=room.rules.code if room.rules.keeps_code else new_code()))


def _dismiss(room: Classroom) -> None:
    room.records.mark_ended()
    for job in jobs.running():
        if job.owner in room.records.members.nicknames:
            job.stop()


def _follow(rules: Rules) -> None:
    os.environ[VARIABLE] = rules.to_json()
    _classroom.cache_clear()


@lru_cache(maxsize=1)
def _classroom(text: str) -> Classroom | None:
    if not text:
        return None
    rules = Rules.from_json(text)
    for model in rules.models:
        if rules.concurrency and model.address:
            jobs.endpoint_of(model).set_concurrency(rules.concurrency)
        if rules.custom_address and model.address:
            keys.use_custom(model.address)
    return Classroom(rules)
