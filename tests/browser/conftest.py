import random
import re
import socket
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect

from core.store.answers import open_store
from scripts.harness.app import chromium, find_browser, running_app
from tests.browser.tabs import WAIT_LIMIT_MS, Tabs
from tests.browser.warm_start import warm_start
from tests.support import skip_outside_ci

# A page is left before optimising its scripts or collecting its garbage would pay.
_V8_FLAGS = "--no-turbofan --no-maglev --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=512"
_NEVER_GIVEN_OUT = range(20_000, 30_000)  # by the system, to a socket that asks for any port
# A run that a newer one has replaced may still be reading the session's state while that one changes it.
_STREAMLITS_RACE = re.compile(r'session_state\.py", line .*\n(?: {4}.*\n)*RuntimeError: dictionary changed size')
expect.set_options(timeout=WAIT_LIMIT_MS)


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        skip_outside_ci("no Chromium or Chrome was found; install one, or set INTERGROUP_BROWSER to its path")
    with chromium(f"--js-flags={_V8_FLAGS}") as launched:
        yield launched


@pytest.fixture(scope="session")
def tabs(browser):
    return Tabs(browser)


@pytest.fixture(scope="session")
def port():
    """One app after another listens on it, since a tab knows its compiled scripts by their address."""
    for number in random.SystemRandom().sample(_NEVER_GIVEN_OUT, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", number)):
            return number
    pytest.fail("no port is free")


@pytest.fixture
def allowed():
    """What a tab may fetch from: the test's own apps, and nowhere else."""
    return ["blob:", "data:"]


@pytest.fixture
def serve(home, model, port, allowed):
    """Starts a cold server that knows the test model, in place of any earlier one."""
    open_store().save_model(model)
    with ExitStack() as running:

        def check_log(app):
            _, *faults = app.log.read_text().split("Traceback")
            assert [fault for fault in faults if not _STREAMLITS_RACE.search(fault)] == []

        def start(*flags):
            running.close()
            app = running.enter_context(running_app(home, *flags, port=port, start=warm_start))
            running.callback(check_log, app)
            allowed.append(app.url)
            return app

        yield start


@pytest.fixture
def visit(tabs, allowed):
    """Opens a link as a new visitor."""
    fetched = []

    def note(request):
        fetched.append(request.url)

    with ExitStack() as lent:

        def open_link(link, width=1280, height=720):
            allowed.append("/".join(link.split("/")[:3]))
            tab = lent.enter_context(tabs.lent(width, height))
            tab.on("request", note)  # a route would turn the browser's cache off
            lent.callback(tab.remove_listener, "request", note)
            tab.goto(link)
            return tab

        yield open_link
    assert [url for url in fetched if not url.startswith(tuple(allowed))] == []


@pytest.fixture
def open_tab(visit):
    return lambda app, path="": visit(f"{app.url}/{path}")
