"""`intergroup serve`. The pages import their own copy of `core`, so all that they need travels in the environment."""

import os
import signal
import socket
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from .. import classroom
from ..classroom.network.addresses import EVERY_ADDRESS, LOOPBACK, network_addresses
from ..classroom.records import damage, interrupted_meeting
from ..classroom.rules import USUAL_REQUESTS, Rules, new_code, plain_code
from ..disk.files import ROOT
from ..engine.queue.endpoint import Endpoint
from ..errors import IntergroupError
from ..models.model import Model
from ..models.names import RECORDED
from ..models.providers import parse_model, takes_address
from . import host_names, open_files
from .main import INTERRUPTED
from .terminal import say

_USUAL_PORTS = range(8501, 8601)
_CLASS_FLAGS = ("model", "base_url", "budget", "share", "guest_groups", "code", "listen", "concurrency")
_SLOW_IMPORTS = ("pandas", "pyarrow", "altair", "pydantic.type_adapter", "scipy.special", "streamlit.web.cli")


def serve(options: Namespace) -> int:
    if not options.classroom and any(getattr(options, flag) for flag in _CLASS_FLAGS):
        raise IntergroupError("Those flags set up a class. Add --classroom, or choose your model in Setup.")
    names = [*host_names.OWN_NAMES, *map(host_names.checked_name, options.allow_host)]
    address = options.listen or (EVERY_ADDRESS if options.classroom else LOOPBACK)
    port = _free_port(address, options.port)
    own_name = "localhost" if address in (EVERY_ADDRESS, LOOPBACK) else address
    link = f"http://{own_name}:{port}"
    # Until Streamlit sets its own. An import or click would turn a KeyboardInterrupt into some other error.
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    say("Starting Intergroup.")
    open_files.make_room()
    for name in _SLOW_IMPORTS:  # now, so that the first visitor doesn't wait for them
        import_module(name)
    if options.classroom:
        rules = _class_rules(options, address, port)
        os.environ[classroom.VARIABLE] = rules.to_json()
        link = f"{link}/?host={rules.host_key}"
        _announce(rules, link)
    else:
        say(f"Intergroup is at {link}")
    say("Press Ctrl-C to stop it.")

    from streamlit.web import cli

    if not options.no_browser:
        threading.Thread(target=_browse_when_listening, args=(address, port, link), daemon=True).start()
    host_names.explain_refusals(names)
    allowed = ["*"] if options.classroom else names  # the join code keeps strangers out, whatever name guests come by
    flags = [
        f"--server.address={address}",
        f"--server.port={port}",
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in allowed),
        *(f"--server.corsAllowedOrigins={name}" for name in names),  # some proxies rewrite Host, but not Origin
    ]
    cli.main(["run", str(ROOT / "app.py"), *flags], standalone_mode=False)
    return 0


def _class_rules(options: Namespace, address: str, port: int) -> Rules:
    if options.concurrency is not None:
        Endpoint(1).set_concurrency(options.concurrency)  # to refuse a bad number now
    if address == EVERY_ADDRESS:
        address = next(iter(network_addresses()), LOOPBACK)
    interrupted = interrupted_meeting()
    return Rules(
        address=f"http://{address}:{port}",
        models=_class_models(options),
        requests=USUAL_REQUESTS if options.budget is None else options.budget,
        share=options.share,
        guest_groups=options.guest_groups,
        concurrency=options.concurrency,
        custom_address=bool(options.base_url),
        code=options.code or (interrupted.code if interrupted else new_code()),
        keeps_code=bool(options.code),
    )


def _class_models(options: Namespace) -> tuple[Model, ...]:
    models = []
    for spec in options.model:
        if not spec.startswith(f"{RECORDED}:"):  # guests always have those
            models.append(parse_model(spec, options.base_url if takes_address(spec) else ""))
    return tuple(models)


def _announce(rules: Rules, hosts_link: str) -> None:
    allowed = "replays only"
    if rules.models:
        allowed = f"{', '.join(model.spec for model in rules.models)}, up to {rules.requests:,} requests"
    say(f"Guests open:  {rules.address}\nJoin code:    {rules.code}\nThey can use: {allowed}")
    interrupted = interrupted_meeting()
    if interrupted and plain_code(interrupted.code) == plain_code(rules.code):
        say(f"{interrupted.title} goes on, with its guests and guesses. Setup can start a new one.")
    if problem := damage():
        say(f"Some earlier classes can't be read. {problem}")
    say(f"Your own link, which unlocks Setup; don't show it to the class:\n{hosts_link}")


def _free_port(address: str, chosen: int | None) -> int:
    for port in _USUAL_PORTS if chosen is None else [chosen]:
        with suppress(OSError, OverflowError), socket.create_server((address, port)) as probe:
            return int(probe.getsockname()[1])
    raise IntergroupError(f"Can't listen on {address}, port {chosen or 8501}: it may be in use. Choose another --port.")


def _browse_when_listening(address: str, port: int, link: str) -> None:
    while True:
        with suppress(OSError), socket.create_connection((address.replace(EVERY_ADDRESS, LOOPBACK), port), 1):
            break
        time.sleep(0.05)
    webbrowser.open(link)
