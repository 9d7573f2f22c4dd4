import html
import re
import sys

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from core.disk.files import ROOT
from core.store.answers import open_store
from pages.widgets import live


class Visit:
    """One browser tab, without the browser."""

    def __init__(self, page, query):
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        if page:
            self.app.switch_page(f"pages/{page}.py")
        self.app.query_params.update(query)
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def find(self, kind, label):
        starting = [widget for widget in self.app.get(kind) if widget.label.startswith(label)]
        [widget] = [widget for widget in starting if widget.label == label] or starting
        return widget

    def press(self, label):
        self.find("button", label).click()
        return self.run()

    def confirm(self, label, yes="Yes, delete"):
        """A browser reruns only a dialog. Here the whole page runs, so the button that opened it is pressed again."""
        self.find("button", label).click()
        return self.press(yes)

    def set(self, kind, label, value):
        self.find(kind, label).set_value(value)
        return self.run()

    def run_and_lag(self):
        """As a browser that sends its next request before it has drawn the reply, with the controls from before."""
        held = [state for state in self.app._tree.get_widget_states().widgets if not state.HasField("trigger_value")]
        self.run()
        self.app._run(WidgetStates(widgets=held))
        assert not self.app.exception
        return self

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        self.app.query_params.clear()
        return self.run()

    @property
    def buttons(self):
        return [button.label for button in self.app.button if button.key != "redraw"]  # that one is never seen

    @property
    def charts(self):
        return len(self.app.get("vega_lite_chart"))

    @property
    def headline(self):
        [headline] = [block.proto.body for block in self.app.get("html") if block.proto.body.startswith("<h1")]
        return html.unescape(re.sub("<.*?>", "", headline))

    @property
    def text(self):
        blocks = (re.sub(r"(?s)<style>.*?</style>|<.*?>", "", block.proto.body) for block in self.app.get("html"))
        metrics = (f"{metric.label}: {metric.value}" for metric in self.app.metric)
        return "\n".join([*map(html.unescape, blocks), *(text.value for text in self.app.text), *metrics])


@pytest.fixture
def visit(monkeypatch):
    # So that a slow machine and a fast one draw the same page.
    monkeypatch.setattr(live, "WAIT_LIMIT", None)
    monkeypatch.setattr(live, "LIVE_WAIT_LIMIT", None)
    monkeypatch.setattr("core.engine.queue.job._SNAPSHOT_SECONDS", 0)
    # AppTest starts cold on every run, and searches all packages for components. The browser tests cover that.
    monkeypatch.setattr(PagesManager, "uses_pages_directory", False)
    monkeypatch.setattr("streamlit.testing.v1.app_test.PagesManager", type("Warm", (PagesManager,), {}))
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", lambda: [])
    # AppTest leaves the page there, and a process that a later test forks would run it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return lambda page="", /, **query: Visit(page, query)


@pytest.fixture
def saved(model):
    open_store().save_model(model)
    return model
