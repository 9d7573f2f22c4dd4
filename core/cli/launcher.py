"""`intergroup serve`. The pages import their own copy of `core`, so all that they need travels in the environment."""

import ipaddress
import os
import socket
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from ..errors import IntergroupError
from ..files import ROOT
from .terminal import say

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_CLASS_REQUESTS = 2_000
_SLOW_IMPORTS = ("pandas", "pyarrow", "altair", "pydantic.type_adapter", "scipy.special", "streamlit.web.cli")


def serve(options: Namespace) -> int:
    class_flags = (
        options.model,
        options.budget,
        options.guest_groups,
        options.code,
        options.listen,
        options.concurrency,
    )
    if not options.classroom and (options.base_url or any(class_flags)):
        raise IntergroupError("Those flags set up a class. Add --classroom, or choose your model in Setup.")
    address = options.listen or ("0.0.0.0" if options.classroom else _LOOPBACK)
    port = _free_port(address, options.port)
    local = f"http://{'localhost' if address in ('0.0.0.0', _LOOPBACK) else address}:{port}"
    flags = {"server.address": address, "server.port": port, "server.headless": True, "logger.hideWelcomeMessage": True}
    say("Starting Intergroup.")
    for name in _SLOW_IMPORTS:  # now, so that the first visitor doesn't wait for them
        import_module(name)
    if options.classroom:
        local = _open_classroom(options, address, port, local)
        flags["server.allowedHosts"] = "*"  # the join code guards the door, whatever name guests come by
    else:
        say(f"Intergroup is at {local}")
    say("Press Ctrl-C to stop it.")

    from streamlit.web import cli

    if not options.no_browser:
        threading.Thread(target=_browse_when_listening, args=(address, port, local), daemon=True).start()
    arguments = ["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in flags.items())]
    cli.main(arguments, standalone_mode=False)
    return 0


def _open_classroom(options: Namespace, address: str, port: int, local: str) -> str:
    """Returns the host's own link."""
    from .. import classroom
    from ..engine.cost import Budget
    from ..engine.endpoint import Endpoint
    from ..models.names import RECORDED
    from ..models.providers import parse_model

    live = (spec for spec in options.model if not spec.startswith(f"{RECORDED}:"))  # guests always have those
    models = tuple(parse_model(spec, "" if spec.startswith("builtin:") else options.base_url) for spec in live)
    requests = Budget(requests=_CLASS_REQUESTS if options.budget is None else options.budget).requests or 0
    if options.concurrency is not None:
        Endpoint(1).set_concurrency(options.concurrency)  # to refuse a bad number now
    public = f"http://{_network_address() if address == '0.0.0.0' else address}:{port}"
    code = {"code": options.code} if options.code else {}
    rules = classroom.Rules(
        public, models, requests, options.guest_groups, options.concurrency, bool(options.base_url), **code
    )
    os.environ[classroom.VARIABLE] = rules.to_json()
    allowed = f"{', '.join(model.spec for model in models)}, up to {requests:,} requests" if models else "replays only"
    link = f"{local}/?host={rules.host_key}"
    say(f"Guests open:  {public}\nJoin code:    {rules.code}\nThey can use: {allowed}")
    say(f"Your own link, which unlocks Setup; don't show it to the class:\n{link}")
    return link


def _free_port(address: str, chosen: int | None) -> int:
    for port in _USUAL_PORTS if chosen is None else [chosen]:
        with suppress(OSError, OverflowError), socket.create_server((address, port)) as probe:
            return int(probe.getsockname()[1])
    raise IntergroupError(f"Can't listen on {address}, port {chosen or 8501}: it may be in use. Choose another --port.")


def _network_address() -> str:
    """Read from the interfaces, so that nothing is sent anywhere to find it. Home and school ranges come first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    entries = (entry for name, found in psutil.net_if_addrs().items() if name in up for entry in found)
    addresses = (ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET)
    usable = [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
    return min(usable, key=lambda text: not text.startswith(("192.168.", "10.")), default=_LOOPBACK)


def _browse_when_listening(address: str, port: int, link: str) -> None:
    while True:
        with suppress(OSError), socket.create_connection((address.replace("0.0.0.0", _LOOPBACK), port), 1):
            break
        time.sleep(0.05)
    webbrowser.open(link)
