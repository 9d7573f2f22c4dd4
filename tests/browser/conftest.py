from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from core.store.answers import open_store
from scripts.harness.app import chromium, find_browser, running_app
from tests.browser.support import UNWATCHED
from tests.browser.warm_start import warm_start
from tests.support import skip_outside_ci

_WAIT_LIMIT_MS = 90_000
# A tab is closed before optimising its scripts or collecting its garbage would pay.
_FOR_SHORT_VISITS = ("--js-flags=--no-turbofan --no-maglev --min-semi-space-size=64 --initial-old-space-size=512",)
expect.set_options(timeout=_WAIT_LIMIT_MS)


@pytest.fixture(scope="package")
def browser():
    if not find_browser():
        skip_outside_ci("no Chromium or Chrome was found; install one, or set INTERGROUP_BROWSER to its path")
    with chromium(*_FOR_SHORT_VISITS) as launched:
        yield launched


@pytest.fixture
def allowed():
    """What a tab may fetch from: the test's own apps, and nowhere else."""
    return ["blob:", "data:"]


@pytest.fixture
def serve(home, model, allowed):
    """Starts a cold server that knows the test model."""
    open_store().save_model(model)
    with ExitStack() as stack:
        apps = []

        def start(*flags):
            apps.append(stack.enter_context(running_app(home, *flags, start=warm_start)))
            allowed.append(apps[-1].url)
            return apps[-1]

        yield start
        assert not [app for app in apps if "Traceback" in app.log.read_text()]


@pytest.fixture
def open_tab(browser, allowed):
    """Each tab is a new visitor."""
    contexts, fetched = [], []

    def open_at(app, path=""):
        allowed.append(app.url)
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}, **UNWATCHED))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(_WAIT_LIMIT_MS)
        tab.on("request", lambda request: fetched.append(request.url))  # a route would turn the browser's cache off
        tab.goto(f"{app.url}/{path}")
        return tab

    yield open_at
    for context in contexts:
        context.close()
    assert [url for url in fetched if not url.startswith(tuple(allowed))] == []
