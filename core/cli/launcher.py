"""`intergroup serve`: starting the app, and a class if one is asked for."""

import os
import signal
import time
import webbrowser
from argparse import Namespace
from dataclasses import replace
from importlib import import_module
from typing import Any, NoReturn

from ..classroom import Classroom, Rules, hosting
from ..classroom.hosting import DEFAULT_PORT, EVERY_ADDRESS, LOOPBACK
from ..classroom.room import class_list, interrupted_class, is_same_code
from ..disk.files import ROOT
from ..engine.queue.endpoint import Endpoint
from ..errors import IntergroupError
from ..models.model import Model
from ..models.names import RECORDED
from ..models.providers import parse_model, takes_address
from . import web_server
from .main import say
from .web_server import NameCheck, WebServer

_CLASS_FLAGS = ("model", "base_url", "budget", "share", "guest_groups", "code", "listen", "concurrency")
_SLOW_IMPORTS = ("pandas", "pyarrow", "altair", "pydantic.type_adapter", "scipy.special")


def serve(options: Namespace) -> NoReturn:
    if not options.classroom and any(getattr(options, flag) for flag in _CLASS_FLAGS):
        raise IntergroupError("Those flags set up a class. Add --classroom, or choose your model in Setup.")
    names = [*web_server.OWN_NAMES, *map(web_server.checked_name, options.allow_host)]
    rules = class_rules(options) if options.classroom else None
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os._exit(0))  # all work is stored as it arrives, so nothing is left to save
    say("Starting Intergroup.")
    for name in _SLOW_IMPORTS:  # now, so that the first visitor doesn't wait for them
        import_module(name)
    import streamlit

    app, loop = streamlit.App(ROOT / "app.py"), web_server.running_loop()
    web_server.make_room_for_connections()
    hosting.guest_server = WebServer(NameCheck(app, names, for_guests=True), loop)
    ports = list(hosting.ports_from(DEFAULT_PORT)) if options.port is None else [options.port]
    room = None
    if rules:
        room = hosting.open_to_guests(rules, port_is_fixed=options.port is not None)
        ports = _ports_beside(room.rules, ports[0])
    listener = hosting.listen(LOOPBACK, ports)
    hosting.app_port = listener.getsockname()[1]
    WebServer(NameCheck(app, names, for_guests=False), loop).start(listener)

    link = f"http://localhost:{hosting.app_port}"
    if room:
        link = f"{link}/?host={room.rules.host_key}"
        _announce(room, link)
    else:
        say(f"Intergroup is at {link}")
    say("Press Ctrl-C to stop it.")
    if not options.no_browser:
        webbrowser.open(link)
    while True:
        time.sleep(1)  # on Windows, Ctrl-C interrupts no other kind of wait


def class_rules(options: Namespace) -> Rules:
    """A class that goes on keeps its rules. Only a flag that is given changes them."""
    if options.concurrency is not None:
        Endpoint(1).set_concurrency(options.concurrency)  # to refuse a bad number now
    rules = Rules(f"http://{LOOPBACK}:{DEFAULT_PORT}", every_address=True)
    earlier = interrupted_class()
    if earlier and is_same_code(earlier.code, options.code or earlier.code):
        rules = earlier.rules or replace(rules, code=earlier.code)

    host, port = hosting.host_and_port(rules)
    every_address = options.listen == EVERY_ADDRESS if options.listen else rules.every_address
    if every_address:
        host = next(iter(hosting.network_addresses()), LOOPBACK)
    elif options.listen:
        host = options.listen
    given: dict[str, Any] = {
        "address": f"http://{host}:{port if options.port is None else options.port}",
        "every_address": every_address,
        "requests": options.budget,
        "share": options.share,
        "guest_groups": options.guest_groups,
        "concurrency": options.concurrency,
    }
    if options.code:
        given |= {"code": options.code, "keeps_code": True}
    if options.model or options.base_url:
        specs = options.model or [model.spec for model in rules.models]
        given |= {"models": _class_models(specs, options.base_url), "custom_address": bool(options.base_url)}
    return replace(rules, **{rule: value for rule, value in given.items() if value is not None})


def _class_models(specs: list[str], base_url: str) -> tuple[Model, ...]:
    models = []
    for spec in specs:
        if not spec.startswith(f"{RECORDED}:"):  # guests always have those
            models.append(parse_model(spec, base_url if takes_address(spec) else ""))
    return tuple(models)


def _ports_beside(rules: Rules, first: int) -> list[int]:
    """Some systems would let the host's server take this computer's share of a port that the guests' has."""
    guests_port = hosting.host_and_port(rules)[1]
    return [port for port in hosting.ports_from(first) if not (rules.every_address and port == guests_port)]


def _announce(room: Classroom, hosts_link: str) -> None:
    rules, allowed = room.rules, "replays only"
    if rules.models:
        models = ", ".join(model.spec for model in rules.models)
        allowed = f"{models}, with {room.requests_left:,} of {rules.requests:,} requests left"
    say(f"Guests open:  {rules.address}\nJoin code:    {rules.code}\nThey can use: {allowed}")
    if room.records.members:
        say(f"{room.records.entry.title} goes on, with its rules, guests and guesses. Setup can start a new one.")
    if problem := class_list().unread:
        say(f"Some earlier classes can't be read. {problem}")
    say(f"Your own link, which unlocks Setup; don't show it to the class:\n{hosts_link}")
